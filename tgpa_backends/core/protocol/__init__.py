"""What a graph library must offer. Backends count; the core defines and divides.

Each part has a module here, and a module of the same name in each adapter's package.
"""

from typing import Protocol

from tgpa_backends.core.protocol.growth import Growth
from tgpa_backends.core.protocol.metrics import Metrics
from tgpa_backends.core.protocol.records import G, Records
from tgpa_backends.core.protocol.sampling import Sampling


class GraphBackend(Growth[G], Sampling[G], Metrics[G], Records[G], Protocol[G]):
    """What a graph library must offer to serve as a backend. Subclass it to get the defaults.

    Its methods are stateless calls on the library's graph type. Nodes are always named by
    *position*: 0 to n - 1 over the live nodes, in the library's own order. Only `extend` and
    `inserting` change a graph. The manual's page "Writing a backend" goes through an example.

    Attributes
    ----------
    name : str
        What ``backend=`` calls it.
    version : str
        The library's version.
    capabilities : Capability
        What its graphs can hold or do.
    bytes_per_edge : int
        The memory for each edge while a graph is built, to refuse one that cannot fit.
    nodes_are_ids : bool
        Whether users know a node by an id that a subgraph leaves as it is, as in NetworkX.
    slowness : float
        Its time for a visit to an edge, over a compiled library's.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> backend = tg.get_backend("igraph")
    >>> g = backend.from_edges(tg.Edges(3, [(0, 1), (1, 2)]))
    >>> backend.size(g), backend.degrees(g).tolist()
    ((3, 2), [1, 2, 1])
    """
