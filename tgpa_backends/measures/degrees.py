"""Degrees, and how they go together along edges."""

import math

import numpy as np

from tgpa_backends.core.adjacency import Adjacency
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.protocol.metrics import MODES, Mode
from tgpa_backends.core.registry import BackendChoice
from tgpa_backends.runtime.arrays import Floats, Ints
from tgpa_backends.runtime.checks import one_of
from tgpa_backends.runtime.errors import InputError


def degrees(
    graph: object, *, mode: Mode = "all", simple: bool = True, backend: BackendChoice = None
) -> Ints:
    """Each node's degree, in the order of the nodes.

    "all" counts neighbours in the simple undirected graph; "in" and "out" follow the arrows of a
    directed one. With ``simple=False`` every parallel edge counts, and a loop adds 2 to "all".
    """
    one_of("mode", mode, MODES)
    prepared = Prepared.of(graph, backend)
    mode = mode if prepared.directed else "all"
    if not simple and prepared.multigraph is not None:
        return prepared.backend.degrees(prepared.multigraph, mode)
    if not simple:  # a matrix would merge the repeats that are to be counted
        ends = prepared.structure.ends
        counted = {"all": ends.ravel(), "out": ends[:, 0], "in": ends[:, 1]}[mode]
        return np.bincount(counted, minlength=prepared.n)
    if mode == "all":
        return prepared.degrees.copy()  # a prepared graph keeps its own
    return prepared.backend.degrees(prepared.simple_directed, mode)


def degree_distribution(
    graph: object, *, mode: Mode = "all", simple: bool = True, backend: BackendChoice = None
) -> Floats:
    """Entry k is the share of nodes with degree k. The options are those of `degrees`."""
    values = degrees(graph, mode=mode, simple=simple, backend=backend)
    return np.bincount(values) / max(len(values), 1)


def mean_neighbor_degree(graph: object, *, backend: BackendChoice = None) -> Floats:
    """For each node, the mean degree of its neighbours; NaN if it has none."""
    prepared = Prepared.of(graph, backend)
    own = prepared.degrees.astype(np.float64)
    totals = prepared.adjacency.matrix() @ own
    return np.asarray(np.divide(totals, own, out=np.full(len(own), np.nan), where=own > 0))


def assortativity(
    graph: object,
    *,
    directed: bool = False,
    modes: tuple[Mode, Mode] = ("out", "in"),
    backend: BackendChoice = None,
) -> float:
    """The correlation of the degrees at the two ends of an edge (Newman 2002, 2003).

    Parameters
    ----------
    graph : graph
        Loops, repeats and weights play no part.
    directed : bool
        Follow the arcs of a directed graph.
    modes : pair of {"in", "out", "all"}
        With `directed`, which degree of each arc's source and which of its target to correlate.
    backend : str or GraphBackend, optional
        The library that is to count the degrees. Unset: the graph's own.

    Returns
    -------
    float
        From -1 to 1, or NaN if the degree at one end never varies. It does not depend on how the
        nodes are numbered.

    Examples
    --------
    >>> assortativity([(0, 1), (0, 2), (0, 3)])
    -1.0
    """
    if not isinstance(modes, tuple | list) or len(modes) != 2:
        raise InputError(f'modes is a pair such as ("out", "in"), not {modes!r}')
    for mode in modes:
        one_of("each of modes", mode, MODES)
    prepared = Prepared.of(graph, backend)
    if not (directed and prepared.directed):
        return _correlation(prepared.adjacency, prepared.degrees, prepared.degrees)
    at_source, at_target = (degrees(prepared, mode=mode) for mode in modes)
    return _correlation(prepared.arcs, at_source, at_target)


def _correlation(graph: Adjacency, at_source: Ints, at_target: Ints) -> float:
    """Pearson's, over the arcs, of two numbers that belong to nodes."""
    as_source = graph.degrees
    as_target = np.bincount(graph.indices, minlength=graph.n) if graph.directed else as_source
    deviations, squares = [], []
    for values, arcs in (at_source, as_source), (at_target, as_target):
        if not arcs.any() or not np.ptp(values[arcs > 0]):
            return math.nan
        deviations.append(values - np.average(values, weights=arcs))
        squares.append(np.sum(arcs * deviations[-1] ** 2))
    covariance = np.sum(deviations[0] * (graph.matrix() @ deviations[1]))
    return float(covariance / math.sqrt(squares[0] * squares[1]))


def reciprocity(graph: object) -> float:
    """The share of a directed graph's arcs whose reverse is an arc too.

    Parameters
    ----------
    graph : graph
        Loops, repeats and weights play no part.

    Returns
    -------
    float
        NaN if there are no edges, and otherwise 1 for an undirected graph.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> tg.reciprocity(tg.Edges(3, [(0, 1), (1, 0), (1, 2), (2, 0)], directed=True))
    0.5
    """
    prepared = Prepared.of(graph)
    pairs, arcs = prepared.adjacency.edge_count, len(prepared.arcs.indices)
    return 2 * (arcs - pairs) / arcs if arcs else math.nan
