"""Clustering of order 2 and 3 (Yin, Benson and Leskovec 2018)."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.registry import BackendChoice
from tgpa_backends.kernels.drivers.cliques import clique_counts
from tgpa_backends.results.base import Result, frame_from
from tgpa_backends.results.tables import Table
from tgpa_backends.runtime.arrays import Floats, Ints
from tgpa_backends.runtime.checks import one_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Clustering(Result):
    """How often a wedge of this order is closed. `local` is 0 at a node without a wedge.

    `mean_local` counts those zeros, as the paper's Table 1 does; `mean_local_with_wedges` leaves
    such nodes out, as igraph and NetworKit do. `cliques` counts those of ``order + 1`` nodes.
    """

    order: int
    global_coefficient: float
    mean_local: float
    mean_local_with_wedges: float
    cliques: int
    backend: str
    local: Floats = field(repr=False)
    _degrees: Ints = field(repr=False)

    def by_degree(self) -> tuple[Ints, Floats]:
        """The degrees that occur, and the mean local coefficient at each."""
        nodes = np.bincount(self._degrees)
        present = np.flatnonzero(nodes)
        return present, np.bincount(self._degrees, self.local)[present] / nodes[present]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each node: its `degree` and `local` coefficient."""
        return frame_from(degree=self._degrees, local=self.local)

    def table(self) -> Table:
        rows = [
            ("global", self.global_coefficient),
            ("mean local", self.mean_local),
            ("mean local, nodes with a wedge", self.mean_local_with_wedges),
            (f"cliques of {self.order + 1} nodes", self.cliques),
        ]
        return Table(f"Clustering of order {self.order}, by {self.backend}", (), rows)


def clustering(graph: object, order: int = 2, *, backend: BackendChoice = None) -> Clustering:
    """Clustering of the simple undirected graph. Order 2 is the usual one.

    If K(l, u) counts the l-cliques at u, then u has W = (d(u) - l + 1) K(l, u) wedges of order l,
    of which l K(l + 1, u) are closed. The library counts order 2. None of them counts 4-cliques
    by node, so order 3 comes from a shared kernel.
    """
    one_of("order", order, (2, 3))
    prepared, order = Prepared.of(graph, backend), int(order)
    if order == 2:
        degrees, counted_by = prepared.degrees, prepared.backend.name
        smaller, larger = degrees, prepared.triangles
    else:
        degrees, counted_by = prepared.adjacency.degrees, "the shared kernel"
        smaller, larger = clique_counts(prepared.adjacency.lists, 4)
    wedges = degrees - (order - 1.0)
    wedges *= smaller
    all_wedges, wedged_nodes = float(wedges.sum()), int(np.count_nonzero(wedges > 0))
    local = np.divide(order * larger, np.maximum(wedges, 1, out=wedges), out=wedges)
    total, local_total = int(larger.sum()), float(local.sum())
    return Clustering(
        order=order,
        global_coefficient=ratio(order * total, all_wedges),
        mean_local=ratio(local_total, len(local)),
        mean_local_with_wedges=ratio(local_total, wedged_nodes),
        cliques=total // (order + 1),
        backend=counted_by,
        local=local,
        _degrees=degrees,
    )


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan
