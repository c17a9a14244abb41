"""A command's help, from its docstring and its example."""

import inspect
import re
from typing import Any


def help_texts(docstring: str | None, example: str) -> dict[str, Any]:
    """Typer's keywords. A summary that is given is wrapped, and one that it takes itself is cut."""
    sections = r"\n\n(?:\w[\w ]*\n-{3,}|>>>)"
    prose = re.split(sections, inspect.cleandoc(docstring or ""))[0].replace("`", "")
    summary = " ".join(prose.partition("\n\n")[0].split())
    return {"help": prose, "short_help": summary, "epilog": f"\b\nExample:\n  {example}"}
