"""Checks that must hold to the last digit: a backend against brute force, on one small graph."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tgpa_backends.conformance import brute_force as brute
from tgpa_backends.edges import Edges
from tgpa_backends.measures.clustering import clustering
from tgpa_backends.measures.connectivity import components, core_numbers
from tgpa_backends.measures.degrees import degrees
from tgpa_backends.measures.distances import distances
from tgpa_backends.models.copying import Copying
from tgpa_backends.models.generation import grow
from tgpa_backends.models.tgpa import TGPA
from tgpa_backends.protocol import Capability
from tgpa_backends.registry import Backend
from tgpa_backends.sampling.methods import METHODS
from tgpa_backends.sampling.selection import select_sample
from tgpa_backends.subject import Subject

Pairs = Iterator[tuple[Any, Any]]  # what the backend gave, and what is true


def contents(edges: Edges) -> dict[str, Any]:
    """All that a graph holds, in a form that ignores the order of its edges."""
    weights = np.ones(len(edges)) if edges.weights is None else edges.weights
    ends = edges.ends if edges.directed else np.sort(edges.ends, axis=1)
    return {
        "nodes": edges.n,
        "directed": edges.directed,
        "names": None if edges.names is None or not edges.n else edges.names.tolist(),
        "edges": Counter(zip(*ends.T.tolist(), weights.tolist(), strict=True)),
    }


def holdable(edges: Edges, backend: Backend) -> Edges:
    """`edges` without what the backend declares that it cannot hold."""
    can, rows, directed = backend.capabilities, np.arange(len(edges)), edges.directed
    if Capability.PARALLEL_EDGES not in can:
        rows = np.unique(edges.keys(directed), return_index=True)[1]
    ends, weights = edges.ends[rows], None if edges.weights is None else edges.weights[rows]
    if directed and Capability.DIRECTION_FLAG not in can:
        forward, back = (Edges(edges.n, pairs, True, weights) for pairs in (ends, ends[:, ::-1]))
        if contents(forward) == contents(back):
            once = ends[:, 0] <= ends[:, 1]
            ends, weights, directed = ends[once], None if weights is None else weights[once], False
    return Edges(edges.n, ends, directed, weights, edges.names if Capability.NAMES in can else None)


def _round_trip(subject: Subject, truth: Edges) -> Pairs:
    yield contents(subject.edges), contents(truth)
    yield subject.backend.size(subject.graph), (truth.n, len(truth))
    yield subject.directed, truth.directed


def _degrees(subject: Subject, truth: Edges) -> Pairs:
    arcs, plain = brute.arcs(truth), brute.simple(truth, directed=True)
    yield degrees(subject), brute.simple(truth).sum(axis=1)
    yield degrees(subject, simple=False), (arcs + arcs.T).sum(axis=1)
    if truth.directed:
        yield degrees(subject, mode="in"), plain.sum(axis=0)
        yield degrees(subject, mode="out"), plain.sum(axis=1)
        yield degrees(subject, mode="in", simple=False), arcs.sum(axis=0)
        yield degrees(subject, mode="out", simple=False), arcs.sum(axis=1)


def _neighbors(subject: Subject, truth: Edges) -> Pairs:
    arcs = brute.arcs(truth)
    for node, row in enumerate(arcs + arcs.T):
        found = sorted(subject.backend.neighbors(subject.graph, node))
        yield found, np.repeat(np.arange(truth.n), row)


def _triangles(subject: Subject, truth: Edges) -> Pairs:
    expected = brute.triangles(brute.simple(truth))
    yield subject.triangles, expected
    yield clustering(subject).cliques, expected.sum() // 3


def _components(subject: Subject, truth: Edges) -> Pairs:
    for directed in False, True:
        labels = components(subject, directed=directed).labels
        yield labels[:, None] == labels, brute.same_component(brute.simple(truth, directed))


def _cores(subject: Subject, truth: Edges) -> Pairs:
    yield core_numbers(subject), brute.core_numbers(brute.simple(truth))


def _distances(subject: Subject, truth: Edges) -> Pairs:
    for directed in {False, truth.directed}:
        table = brute.hops(brute.simple(truth, directed))
        expected = np.bincount(table[table > 0], minlength=1) // (1 if directed else 2)
        yield distances(subject, directed=directed).counts, expected
        graph = subject.simple_directed if directed else subject.simple
        for source, row in enumerate(table[:3]):
            found = subject.backend.distance_counts_from(graph, source)
            yield np.trim_zeros(found[1:], "b"), np.bincount(row[row > 0])[1:]


def _samples(subject: Subject, truth: Edges) -> Pairs:
    """Each method chooses as it does on the bare record, and the cut keeps all that it should."""
    for seed, method in enumerate(METHODS if truth.n else ()):
        chosen = select_sample(subject, method, 0.6, rng=seed)
        expected = select_sample(truth, method, 0.6, rng=seed).edges()
        names = None if truth.names is None else expected.names
        expected = Edges(expected.n, expected.ends, truth.directed, expected.weights, names)
        part = subject.backend.to_edges(chosen.cut())
        yield contents(part), contents(holdable(expected, subject.backend))


def _growth(subject: Subject, truth: Edges) -> Pairs:
    if Capability.GROWS_IN_PLACE in subject.backend.capabilities and len(truth):
        model = Copying(0.5) if truth.directed else TGPA(0.5, 0.3)
        grown = grow(subject.graph, model, 8, simple=False, backend=subject.backend, rng=0)
        before, after = contents(truth), contents(subject.backend.to_edges(grown))
        yield after["nodes"], truth.n + 8
        yield before["edges"] - after["edges"], Counter()
        yield {weight for _, _, weight in after["edges"] - before["edges"]}, {1}
        if names := after["names"] or before["names"]:
            yield names[: truth.n], before["names"]
            yield len(set(after["names"])), len(set(before["names"])) + 8


CHECKS: dict[str, Callable[[Subject, Edges], Pairs]] = {
    "round trip": _round_trip,
    "degrees": _degrees,
    "neighbours": _neighbors,
    "triangles": _triangles,
    "components": _components,
    "cores": _cores,
    "distances": _distances,
    "samples": _samples,
    "input unchanged": _round_trip,
    "growth in place": _growth,  # last, since it changes the graph
}


def failures(backend: Backend, edges: Edges, graph: object = None) -> dict[str, str]:
    """What went wrong, by check. `graph`, if given, is a native graph that should equal `edges`."""
    truth, found = holdable(edges, backend), {}
    for name, check in CHECKS.items():
        try:
            graph = backend.from_edges(truth) if graph is None else graph
            for got, expected in check(Subject(graph, backend), truth):
                if not np.array_equal(got, expected):
                    found[name] = f"got {got}, not {expected}"
                    break
        except Exception as error:  # a broken backend is a finding, and the other checks go on
            found[name] = f"raised {error!r}"
    return found


def awkward_graphs(rng: np.random.Generator) -> Iterator[tuple[str, Edges]]:
    """The cases on which the libraries' own calls part ways, then random ones."""
    paw = [(0, 1), (1, 2), (0, 2), (2, 3)]
    shapes = {
        "no nodes": (0, []),
        "no edges": (3, []),
        "a lone loop": (1, [(0, 0)]),
        "a paw": (5, paw),
        "a paw with a loop": (5, [*paw, (0, 0)]),
        "a paw with repeats": (5, [*paw, (0, 1), (1, 0), (3, 3), (3, 3)]),
        "a star": (12, [(0, v) for v in range(1, 12)]),
        "a ring": (11, [(v, (v + 1) % 11) for v in range(11)]),
    }
    for n in 6, 10, 15, 25, 40:
        shapes[f"{n} nodes at random"] = (
            n,
            rng.integers(n, size=(rng.integers(n, 4 * n), 2)).tolist(),
        )
    for name, (n, ends) in shapes.items():
        weights, names = rng.integers(2, 40, len(ends)) / 4, [f"né {v}" for v in range(n)]
        for directed in False, True:
            kind = f"{name}, {'directed' if directed else 'undirected'}"
            yield kind, Edges(n, ends, directed)
            yield f"{kind}, with names and weights", Edges(n, ends, directed, weights, names)
