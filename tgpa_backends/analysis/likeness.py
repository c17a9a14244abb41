"""How close a twin came to its network."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tgpa_backends.analysis.statistics import NAMED, Measured
from tgpa_backends.core.edges import Edges
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.results.base import Result
from tgpa_backends.results.tables import Table

_SHOWN = ("edges", "global_clustering", "mean_local_clustering", "assortativity", "components")


@dataclass(frozen=True)
class Likeness(Result):
    """`overlap` is the share of the network's edges that join the same positions in the twin."""

    network: dict[str, float]
    twin: dict[str, float]
    overlap: float

    @classmethod
    def of(cls, network: Prepared, twin: Edges) -> Likeness:
        real = network.adjacency.edges()
        repeated = real.joining(twin.ends[(twin.ends < real.n).all(axis=1)])
        return cls(
            _facts(network), _facts(Prepared(twin, "scipy")), repeated.sum() / max(len(real), 1)
        )

    def table(self) -> Table:
        rows = [(name.replace("_", " "), v, self.twin[name]) for name, v in self.network.items()]
        note = f"The twin repeats {self.overlap:.1%} of the real edges. It is no anonymisation."
        return Table("How close the twin came", ("", "network", "twin"), rows, [note])


def _facts(graph: Prepared) -> dict[str, float]:
    found = Measured(graph, True, np.random.default_rng(0))
    facts = {name: NAMED[name](found) for name in (*_SHOWN, "largest_component", "degeneracy")}
    return {"nodes": graph.n} | facts | {"edges": int(facts["edges"])}
