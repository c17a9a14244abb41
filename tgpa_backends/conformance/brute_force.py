"""The definitions, written out on dense matrices. They share no code with any backend."""

import numpy as np
from scipy import optimize, special

from tgpa_backends.core.edges import Edges
from tgpa_backends.runtime.arrays import Ints


def arcs(edges: Edges) -> Ints:
    """Entry (u, v) counts the edges listed as u, v."""
    counts = np.zeros((edges.n, edges.n), np.int64)
    np.add.at(counts, tuple(edges.ends.T), 1)
    return counts


def simple(edges: Edges, directed: bool = False) -> Ints:
    counts = arcs(edges)
    linked = counts > 0 if directed and edges.directed else counts + counts.T > 0
    np.fill_diagonal(linked, False)
    return linked.astype(np.int64)


def triangles(matrix: Ints) -> Ints:
    exact = matrix.astype(np.float64)  # for the speed of BLAS
    return np.asarray((exact @ exact * exact).sum(axis=1) // 2, np.int64)


def hops(matrix: Ints) -> Ints:
    """Floyd-Warshall; -1 where there is no path."""
    table = np.where(matrix > 0, 1, np.inf)
    np.fill_diagonal(table, 0)
    for via in range(len(table)):
        table = np.minimum(table, table[:, [via]] + table[via])
    return np.where(np.isfinite(table), table, -1).astype(np.int64)


def same_component(matrix: Ints) -> Ints:
    """Entry (u, v) is 1 if each reaches the other."""
    reaches = hops(matrix) >= 0
    return (reaches & reaches.T).astype(np.int64)


def core_numbers(matrix: Ints) -> Ints:
    cores, inside = np.zeros(len(matrix), np.int64), np.ones(len(matrix), bool)
    for k in range(1, len(matrix)):
        while (weak := inside & (matrix @ inside < k)).any():
            inside &= ~weak
        cores[inside] = k
    return cores


def exponent(values: Ints, xmin: int) -> float:
    """The discrete power law's likelihood, maximised by a general optimiser."""
    mean_log = np.log(values[values >= xmin]).mean()
    best = optimize.minimize_scalar(
        lambda alpha: alpha * mean_log + np.log(special.zeta(alpha, xmin)),
        bounds=(1.01, 20),
        options={"xatol": 1e-9},
    )
    return float(best.x)
