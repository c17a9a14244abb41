"""Degrees, and how they go together along edges."""

import math

import numpy as np

from tgpa_backends.arrays import Floats, Ints
from tgpa_backends.checks import one_of
from tgpa_backends.protocol import Mode
from tgpa_backends.registry import BackendChoice
from tgpa_backends.subject import Subject


def degrees(
    graph: object, *, mode: Mode = "all", simple: bool = True, backend: BackendChoice = None
) -> Ints:
    """Each node's degree, by ascending id.

    "all" counts neighbours in the simple undirected graph; "in" and "out" follow the arrows of a
    directed one. With ``simple=False`` every parallel edge counts, and a loop adds 2 to "all".
    """
    one_of("mode", mode, ("all", "in", "out"))
    subject = Subject.of(graph, backend)
    mode = mode if subject.directed else "all"
    if not simple and subject.held_whole:
        return subject.backend.degrees(subject.native, mode)
    if not simple:  # a matrix would merge the repeats that are to be counted
        ends = subject.structure.ends
        counted = {"all": ends.ravel(), "out": ends[:, 0], "in": ends[:, 1]}[mode]
        return np.bincount(counted, minlength=subject.n)
    return (
        subject.degrees if mode == "all" else subject.backend.degrees(subject.simple_directed, mode)
    )


def degree_distribution(
    graph: object, *, mode: Mode = "all", simple: bool = True, backend: BackendChoice = None
) -> Floats:
    """Entry k is the share of nodes with degree k. The options are those of `degrees`."""
    values = degrees(graph, mode=mode, simple=simple, backend=backend)
    return np.bincount(values) / max(len(values), 1)


def mean_neighbor_degree(graph: object, *, backend: BackendChoice = None) -> Floats:
    """For each node, the mean degree of its neighbours; NaN if it has none."""
    subject = Subject.of(graph, backend)
    own = subject.degrees.astype(np.float64)
    totals = subject.adjacency.matrix() @ own
    return np.asarray(np.divide(totals, own, out=np.full(len(own), np.nan), where=own > 0))


def assortativity(graph: object, *, backend: BackendChoice = None) -> float:
    """The correlation of the degrees at the two ends of an edge (Newman 2002).

    NaN when every edge end has the same degree. It does not depend on how nodes are numbered.
    """
    subject = Subject.of(graph, backend)
    own = subject.degrees.astype(np.float64)
    if not own.any() or own.max() == own[own > 0].min():
        return math.nan
    deviation = own - np.sum(own * own) / own.sum()
    covariance = np.sum(deviation * (subject.adjacency.matrix() @ deviation))
    return float(covariance / np.sum(own * deviation * deviation))
