"""Where a command's new graph goes."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from tgpa_backends import io
from tgpa_backends.cli.options import note
from tgpa_backends.io.formats import WRITABLE
from tgpa_backends.io.streams import STANDARD_STREAM
from tgpa_backends.results.base import to_json

if TYPE_CHECKING:
    from tgpa_backends.core.edges import Edges

Output = Annotated[
    Path, Option("-o", "--output", metavar="FILE", help="The file to write; - is standard output.")
]
OutputFormat = Annotated[
    str | None,
    Option("--to", metavar="NAME", help=f"{', '.join(WRITABLE)}. Unset: by the output's suffix."),
]


def deliver(graph: Edges, output: Path, to: str | None, as_json: bool, **facts: Any) -> None:
    """Write the graph, in the same order on every backend, and say what was written.

    Without a file, the JSON holds the edges itself.
    """
    from tgpa_backends.io.naming import text_names

    graph = graph.sorted()
    facts |= {"nodes": graph.n, "edges": len(graph), "directed": graph.directed}
    if output != STANDARD_STREAM or not as_json:
        io.write_edges(graph, output, format=to)
    else:
        facts |= {"names": text_names(graph), "edge_list": graph.ends, "weights": graph.weights}
    if as_json:
        print(to_json({"edge_hash": graph.digest()} | facts))
    elif output != STANDARD_STREAM:
        note(f"wrote {graph.n:,} nodes and {len(graph):,} edges to {output}")
