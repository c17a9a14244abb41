"""Give a shuffled graph the triangles of another, class by class of nodes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tgpa_backends import kernels
from tgpa_backends.core.adjacency import Adjacency
from tgpa_backends.core.edges import Edges
from tgpa_backends.kernels.closure import Ledger
from tgpa_backends.kernels.drivers.cliques import clique_counts
from tgpa_backends.kernels.wiring import Groups, Wiring
from tgpa_backends.models.nulls.half_edges import ends_of, search_of
from tgpa_backends.runtime.arrays import Floats, Ints, Nodes
from tgpa_backends.runtime.progress import track

_CLOSE_ENOUGH = 0.01
_USUAL_ROUNDS, _MOST_ROUNDS = 150, 600
_REACH = 24
_WHOLE_GRAPH = 3.0  # the cost of a relative gap in a total, beside the same gap in every class


def degree_bins(degrees: Ints) -> Ints:
    """0, 1, 2 to 3, 4 to 7 and so on."""
    return np.frexp(degrees)[1].astype(np.int64)


def clustering_bins(graph: Adjacency) -> Ints:
    """0 for a node in no triangle, and then 1 to 3 by thirds of its local clustering."""
    local = clique_counts(graph.lists, 3) * _per_triangle(graph.degrees)
    return np.asarray(np.ceil(3 * local - 1e-9), np.int64)


def _per_triangle(degrees: Ints) -> Floats:
    return np.asarray((degrees > 1) / np.maximum(degrees * (degrees - 1) / 2, 1))


@dataclass(frozen=True, eq=False)
class ClassMeans:
    """For each class of nodes, the mean of four numbers over its members."""

    triangles: Floats
    local_clustering: Floats
    neighbor_log_degrees: Floats  # the sum over a node's neighbours
    degree_products: Floats  # its degree times the sum of theirs

    @classmethod
    def of(cls, graph: Adjacency, classes: Nodes, count: int = 0) -> ClassMeans:
        degrees, triangles = graph.degrees, clique_counts(graph.lists, 3)
        logs, plain = (
            graph.matrix() @ np.column_stack([np.log(np.maximum(degrees, 1)), degrees])
        ).T
        sizes = np.maximum(np.bincount(classes, minlength=count), 1)
        values = triangles, triangles * _per_triangle(degrees), logs, degrees * plain
        return cls(*(np.bincount(classes, each, count) / sizes for each in values))


def close_triangles(
    w: Wiring,
    groups: Groups,
    classes: Nodes,
    wanted: ClassMeans,
    community: Nodes,
    rng: np.random.Generator,
    *,
    connected: bool,
) -> None:
    """Trade edges until both clustering coefficients are within 1%, or trades no longer help."""
    degrees = np.diff(w.starts).astype(np.int64)
    if not (degrees > 1).any():
        return
    ledger, totals = _ledger(w, classes, wanted)
    count, state = len(wanted.triangles), kernels.random.stream(rng)
    search, spent = search_of(w, _REACH * connected), []
    room = np.zeros((3, 2 * w.n + 1), np.int32)
    concessions = iter([True] * 3)
    with track("Closing triangles"):
        for done in range(_MOST_ROUNDS):
            spent.append(float(np.sum(ledger.costs * ledger.gaps**2)))
            allowed = _CLOSE_ENOUGH * (1 if done < _USUAL_ROUNDS else 3)
            close = (np.abs(ledger.gaps[-2:]) <= allowed * totals).all()
            stalled = len(spent) > 8 and spent[-1] > (0.5 if close else 0.99) * spent[-8]
            if close and (stalled or spent[-1] <= 0.002 * spent[0]):
                return
            if stalled:  # some classes cannot get there, so let the others make up for them
                if not next(concessions, False):
                    return
                ledger.costs[-3:] *= 10
                spent.clear()
            # Visit the classes that are furthest off.
            need = np.sqrt(ledger.costs[:count] * ledger.gaps[:count] ** 2)
            chances = (need / np.maximum(np.bincount(classes, minlength=count), 1))[classes]
            chances = (chances + 0.1 * chances.mean() + 1e-300) * (degrees > 1)
            size = max(len(w.mate) // 4, 3000)
            times = rng.multinomial(size, chances / chances.sum())
            visits = rng.permutation(np.repeat(np.arange(w.n, dtype=np.int32), times))
            for part in np.array_split(visits, size // 2**17 + 1):  # so that Ctrl-C is heard
                kernels.closure.close_triangles(
                    w, groups, search, ledger, community, part, room, state
                )


def _ledger(w: Wiring, classes: Nodes, wanted: ClassMeans) -> tuple[Ledger, Floats]:
    """Also the wanted totals of triangles and of local clustering."""
    graph, count = Edges(w.n, ends_of(w)).adjacency(), len(wanted.triangles)
    now, sizes = ClassMeans.of(graph, classes, count), np.bincount(classes, minlength=count)
    triangles, local = sizes * wanted.triangles, sizes * wanted.local_clustering
    totals = np.array([triangles.sum(), local.sum()])
    gaps = [
        sizes * now.triangles - triangles,
        sizes * (now.neighbor_log_degrees - wanted.neighbor_log_degrees),
        np.array([np.sum(sizes * (now.degree_products - wanted.degree_products))]),
        np.array([np.sum(sizes * now.triangles), np.sum(sizes * now.local_clustering)]) - totals,
    ]
    # A class counts by its share of the triangles and, since the few triangles of small nodes make
    # most of the mean, by its share of the local clustering too.
    scale = totals[0] + 1
    importance = 1 + scale * local / (totals[1] + 1e-9) / (triangles + 1)
    at_ends = np.repeat(graph.degrees, graph.degrees)
    spread = len(at_ends) * at_ends.var()  # the products over this are the assortativity
    costs = [
        importance / (triangles + 1),
        1 / np.maximum(np.bincount(classes, graph.degrees, count), 1),
        np.array([_WHOLE_GRAPH * scale / (spread + 1) ** 2]),
        _WHOLE_GRAPH * scale / (totals + 1) ** 2,
    ]
    degree = np.maximum(graph.degrees, 1.0)
    of_nodes = classes, degree, np.log(degree), _per_triangle(graph.degrees)
    return Ledger(np.concatenate(gaps), np.concatenate(costs), *of_nodes), totals
