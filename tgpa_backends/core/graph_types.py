"""Each backend's names and graph type, for the signatures that depend on a backend's name."""

from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

if TYPE_CHECKING:
    import graph_tool
    import igraph
    import networkit
    import networkx
    import scipy.sparse

    from tgpa_backends.core.edges import Edges
    from tgpa_backends.core.prepared import Prepared

IGraphName: TypeAlias = Literal["igraph"]
NetworKitName: TypeAlias = Literal["networkit"]
GraphToolName: TypeAlias = Literal["graphtool", "graph-tool", "graph_tool"]
NetworkXName: TypeAlias = Literal["networkx"]
SciPyName: TypeAlias = Literal["scipy"]

IGraph: TypeAlias = "igraph.Graph"
NetworKit: TypeAlias = "networkit.Graph"
GraphTool: TypeAlias = "graph_tool.Graph"
NetworkX: TypeAlias = "networkx.Graph[Any]"
SciPy: TypeAlias = "scipy.sparse.csr_array"


class Frame(Protocol):
    """A table of pandas, Polars or Arrow."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


# What stands for a graph without being one, so that a piece of it is a graph of another type.
StandIn: TypeAlias = "Prepared | Edges | Frame | list[Any] | tuple[Any, ...] | set[Any]"
