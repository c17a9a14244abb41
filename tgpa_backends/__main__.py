"""``python -m tgpa_backends`` is the ``tgpa`` command."""

from tgpa_backends.cli import main

main()
