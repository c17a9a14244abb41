"""igraph's parsers for GraphML, GML and Pajek."""

import re
import subprocess
import sys
import tempfile
import threading
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import igraph as ig

from tgpa_backends.core.edges import Edges
from tgpa_backends.igraph.backend import IGraphBackend
from tgpa_backends.runtime.errors import FileFormatError

_TRIAL = """
import sys
from igraph import Graph, InternalError
try:
    getattr(Graph, sys.argv[1])(sys.argv[2])
except InternalError as error:
    sys.exit(str(error))
"""


class Parsed(NamedTuple):
    """The bare graph, and the attributes under their names in lower case."""

    edges: Edges
    of_nodes: dict[str, list[Any]]
    of_edges: dict[str, list[Any]]


def parse(text: str, format: str) -> Parsed:
    """Parse "GraphML", "GML" or "Pajek". Never through ``igraph.read``, which may unpickle."""
    reader = f"Read_{format}"
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        # They concern attributes that igraph cannot store, such as a drawing's coordinates.
        warnings.simplefilter("ignore", RuntimeWarning)
        path = Path(folder, "graph")
        path.write_bytes(text.encode())
        if threading.current_thread() is not threading.main_thread():
            _try_in_another_process(reader, path)
        try:
            graph = getattr(ig.Graph, reader)(str(path))
        except ig.InternalError as error:
            raise _refusal(str(error)) from None
    return Parsed(
        IGraphBackend().to_edges(graph, labelled=False),
        {name.lower(): graph.vs[name] for name in graph.vs.attributes()},
        {name.lower(): graph.es[name] for name in graph.es.attributes()},
    )


def _try_in_another_process(reader: str, path: Path) -> None:
    """Outside the main thread, igraph answers a broken file by aborting the process."""
    command = [sys.executable, "-P", "-W", "ignore", "-c", _TRIAL, reader, str(path)]
    trial = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if trial.returncode:
        raise _refusal(trial.stderr)


def _refusal(message: str) -> FileFormatError:
    """igraph's message, less the place in its own source."""
    return FileFormatError(" ".join(re.sub(r"Error at \S+: |-- [\w ]+$", "", message).split()))
