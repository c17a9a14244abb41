"""``tgpa convert``"""

from pathlib import Path
from typing import Annotated

from typer import Argument

import tgpa_backends as tg
from tgpa_backends import io
from tgpa_backends.cli.options import Backend
from tgpa_backends.cli.output import OutputFormat
from tgpa_backends.cli.source import Source, with_source


@with_source
def convert(
    source: Source,
    output: Annotated[
        Path, Argument(metavar="OUTPUT", help="The file to write, or - for standard output.")
    ],
    to: OutputFormat = None,
    backend: Backend = None,
) -> None:
    """Rewrite a graph file in another format.

    Names, weights and direction come along; other attributes do not. The file is the same on every
    backend.
    """
    io.check_writable(output, to)
    if backend:
        tg.get_backend(backend)
    io.write_edges(source.read(), output, format=to)
