from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tgpa_backends import io
from tgpa_backends.cli.source import Source, with_source
from tgpa_backends.io.formats import FORMATS


@with_source
def convert(
    source: Source,
    output: Annotated[
        Path, Argument(metavar="OUTPUT", help="The file to write, or - for standard output.")
    ],
    to: Annotated[
        str | None,
        Option("--to", metavar="NAME", help=f"{', '.join(FORMATS)}. Unset: by OUTPUT's suffix."),
    ] = None,
) -> None:
    """Rewrite a graph file in another format."""
    io.check_writable(output, to)
    io.write_edges(source.read(), output, format=to)
