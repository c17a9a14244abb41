"""`rewire` and `twin`: from the user's graph to a random one of the same type."""

from __future__ import annotations

import math
from numbers import Real
from typing import Any, TypedDict, Unpack, overload

from tgpa_backends.core.edges import Edges, check_size
from tgpa_backends.core.graph_types import StandIn
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.protocol.records import Declared, G
from tgpa_backends.core.registry import BackendChoice
from tgpa_backends.models.base import Request
from tgpa_backends.models.nulls.rewiring import Rewiring
from tgpa_backends.models.nulls.twins import Twin
from tgpa_backends.runtime.arrays import Seed
from tgpa_backends.runtime.checks import generator
from tgpa_backends.runtime.errors import InputError

NO_SWAP = "no two edges of this graph were found that can be swapped, as in a star or a clique"


class _RewireOptions(TypedDict, total=False):
    communities: str | None
    connected: bool
    sweeps: int | None
    attributes: Declared | None
    rng: Seed


class _TwinOptions(TypedDict, total=False):
    communities: bool
    rng: Seed


@overload
def rewire(
    graph: StandIn,
    keep: str = "degrees",
    *,
    backend: BackendChoice = None,
    **options: Unpack[_RewireOptions],
) -> Any: ...
@overload
def rewire(
    graph: G, keep: str = "degrees", *, backend: None = None, **options: Unpack[_RewireOptions]
) -> G: ...
@overload
def rewire(
    graph: object,
    keep: str = "degrees",
    *,
    backend: BackendChoice,
    **options: Unpack[_RewireOptions],
) -> Any: ...
def rewire(
    graph: object,
    keep: str = "degrees",
    *,
    communities: str | None = None,
    connected: bool = False,
    sweeps: int | None = None,
    attributes: Declared | None = None,
    backend: BackendChoice = None,
    rng: Seed = None,
) -> Any:
    """Make a randomised copy of a graph, with its nodes and every attribute.

    Every node keeps its degree: its in- and out-degree if the graph is directed, and its side if it
    is two-mode. Weights and other edge attributes travel with their edges.

    Parameters
    ----------
    graph : graph
        It is not changed. Loops stay where they are. Repeated edges move together, and
        trade places with others that are repeated as often.
    keep : {"degrees", "joint_degrees", "communities", "clustering"}
        What else to keep: nothing; the number of edges between any two degrees; that between any
        two communities; or, nearly, the clustering at each degree and the degree correlation.
    communities : str, optional
        The node attribute that gives the communities. Unset: Louvain's method finds them.
    connected : bool
        Keep each component in one piece, on its own nodes.
    sweeps : int, optional
        How many swaps to try for each edge. Unset: a trial run measures how many it takes.
    attributes : mapping, optional
        The names and types of the attributes that you attached to a NetworKit graph.
    backend : str or GraphBackend, optional
        Whose graph to return. Unset: the input's library's, or the default backend's for a table.
    rng : int or numpy.random.Generator, optional
        One seed gives one graph on every backend.

    Returns
    -------
    graph
        A new graph on the same nodes.

    Raises
    ------
    InputError
        If no swap can be made, so that the copy would be the graph itself.

    References
    ----------
    Maslov and Sneppen (2002), "Specificity and stability in topology of protein networks", for the
    swaps.

    Carstens, Berger and Strona (2018), "A unifying framework for fast randomization of ecological
    networks with fixed (node) degrees", for curveball trades.

    Blondel, Guillaume, Lambiotte and Lefebvre (2008), "Fast unfolding of communities in large
    networks", for Louvain's method.

    Examples
    --------
    >>> import networkx as nx
    >>> import tgpa_backends as tg
    >>> g = nx.karate_club_graph()
    >>> h = tg.rewire(g, "communities", communities="club", rng=1)
    >>> dict(h.degree) == dict(g.degree), h.nodes[0]["club"]
    (True, 'Mr. Hi')
    """
    prepared = Prepared.of(graph, backend, attributes)
    return prepared.maker()(rewired(prepared.edges, keep, communities, connected, sweeps, rng))


def rewired(
    edges: Edges, keep: str, communities: str | None, connected: bool, sweeps: int | None, rng: Seed
) -> Edges:
    """`rewire`, for a graph that is already a record."""
    random = generator(rng)
    chain = Rewiring.of(edges.sorted(), keep, communities, connected, sweeps, random)
    if not chain.movable:
        raise InputError(f"{NO_SWAP}, while keeping its {chain.keep.replace('_', ' ')}")
    return chain.draw(random)


@overload
def twin(
    graph: StandIn,
    scale: float = 1,
    *,
    backend: BackendChoice = None,
    **options: Unpack[_TwinOptions],
) -> Any: ...
@overload
def twin(
    graph: G, scale: float = 1, *, backend: None = None, **options: Unpack[_TwinOptions]
) -> G: ...
@overload
def twin(
    graph: object, scale: float = 1, *, backend: BackendChoice, **options: Unpack[_TwinOptions]
) -> Any: ...
def twin(
    graph: object,
    scale: float = 1,
    *,
    communities: bool = True,
    backend: BackendChoice = None,
    rng: Seed = None,
) -> Any:
    """Draw a synthetic graph like this one, from its `Twin` model.

    It has the degrees, node for node, and nearly the clustering by degree, degree correlation,
    communities and components. It has no names or attributes, but it is no anonymisation.

    Parameters
    ----------
    graph : graph
        Its simple undirected graph is imitated.
    scale : float
        How many times as many nodes to draw. A whole number keeps the mean degree and clustering;
        a fraction takes some of the communities, and is only as typical as they are.
    communities : bool
        False makes a rougher twin, which repeats about as few edges as a random graph with these
        degrees, unless its triangles need cliques of hubs. Its clustering by degree is rough.
    backend : str or GraphBackend, optional
        Whose graph to return. Unset: the input's library's, or the default backend's for a table.
    rng : int or numpy.random.Generator, optional
        One seed gives one graph on every backend.

    Returns
    -------
    graph
        Undirected, simple and of one mode.

    Raises
    ------
    InputError
        If the graph has no nodes, or `scale` is not a positive number.

    References
    ----------
    Blondel, Guillaume, Lambiotte and Lefebvre (2008), "Fast unfolding of communities in large
    networks", for Louvain's method.

    Examples
    --------
    >>> import networkx as nx
    >>> import tgpa_backends as tg
    >>> h = tg.twin(nx.karate_club_graph(), scale=10, rng=1)
    >>> h.number_of_nodes(), h.number_of_edges(), nx.is_connected(h)
    (340, 780, True)
    """
    prepared = Prepared.of(graph, backend)
    return prepared.backend.from_edges(draw_twin(prepared, scale, communities, rng))


def draw_twin(network: Prepared, scale: float, communities: bool, rng: Seed) -> Edges:
    """`twin`, without building a library's graph."""
    if isinstance(scale, bool) or not isinstance(scale, Real) or not 0 < float(scale) < math.inf:
        raise InputError(f"scale must be a positive number, not {scale!r}")
    check_size(min(float(scale), 1e99) * network.n, 0)
    request = Request(
        max(round(scale * network.n), 1), bytes_per_edge=network.backend.bytes_per_edge
    )
    return Twin.of(network, communities=communities).draw(request, None, generator(rng))
