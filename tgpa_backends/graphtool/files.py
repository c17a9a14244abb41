"""graph-tool's reader and writer for its binary format."""

import io
import threading

import graph_tool as gt

from tgpa_backends.edges import Edges
from tgpa_backends.errors import FileFormatError
from tgpa_backends.graphtool.backend import GraphToolBackend

# The hook that unpickles object properties is shared by the whole process.
_unpickler_lock = threading.Lock()


def parse(data: bytes) -> Edges:
    """The graph, without unpickling the Python objects that the file may hold."""
    graph = gt.Graph()
    with _unpickler_lock:
        gt.libgraph_tool_core.set_unpickler(lambda stream: None)
        try:
            graph.load(io.BytesIO(data), fmt="gt")
        except (OSError, ValueError, RuntimeError, MemoryError) as error:
            raise FileFormatError(f"the file is damaged or cut short ({error})") from None
        finally:
            gt.libgraph_tool_core.set_unpickler(gt.gt_io.unpickler)
    for properties, name in ((graph.vp, "name"), (graph.ep, "weight")):
        if name in properties and properties[name].value_type() == "python::object":
            raise FileFormatError(
                f"the property {name!r} holds pickled objects, which are never loaded; "
                "save it as strings or numbers"
            )
    return GraphToolBackend().to_edges(graph)


def render(edges: Edges) -> bytes:
    stream = io.BytesIO()
    GraphToolBackend().from_edges(edges).save(stream, fmt="gt")
    return stream.getvalue()
