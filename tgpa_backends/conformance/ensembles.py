"""Whether two ensembles of graphs could come from one process."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import stats
from scipy.sparse.csgraph import connected_components

from tgpa_backends.conformance import brute_force as brute
from tgpa_backends.core.edges import Edges

Ensemble = Mapping[str, list[float]]  # each statistic's value on each graph

FALSE_ALARM_RATE = 0.001
GRAPHS = 120
NODES = 100


@dataclass(frozen=True)
class Contrast:
    """A rank-sum test on one statistic. `effect` is the gap in means, in standard deviations."""

    process: str
    sides: str
    statistic: str
    effect: float
    pvalue: float
    shared: str  # the code that both sides run


def statistics(edges: Edges) -> dict[str, float]:
    matrix = brute.simple(edges)
    degrees = np.bincount(edges.ends.ravel(), minlength=edges.n)
    return {
        "edges": len(edges),
        "simple edges": int(matrix.sum()) // 2,
        "loops": edges.loops,
        "nodes of degree up to 1": int((degrees <= 1).sum()),
        "nodes of degree up to 2": int((degrees <= 2).sum()),
        "nodes of degree up to 5": int((degrees <= 5).sum()),
        "largest degree": int(degrees.max()),
        "triangles": int(brute.triangles(matrix).sum()) // 3,
        "components": int(connected_components(matrix)[0]),
        "top eigenvalue": round(float(np.linalg.eigvalsh(matrix)[-1]), 8),
    }


def ensemble(graphs: Iterable[Edges]) -> Ensemble:
    rows = [statistics(edges) for edges in graphs]
    return {name: [row[name] for row in rows] for name in rows[0]}


def contrast(
    process: str, ensembles: Mapping[str, Ensemble], shared: str = "nothing"
) -> Iterator[Contrast]:
    """Every pair of ensembles, on every statistic that is not one constant in both.

    Ranks bear the heavy tails here, and with ensembles of one size the test's normal
    approximation errs on the safe side.
    """
    for (left, first), (right, second) in combinations(ensembles.items(), 2):
        for statistic in first:
            a, b = np.array(first[statistic]), np.array(second[statistic])
            if np.ptp(np.append(a, b)):
                gap, spread = a.mean() - b.mean(), math.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2)
                effect = float(gap / spread) if spread else math.copysign(math.inf, gap)
                pvalue = float(stats.mannwhitneyu(a, b, method="asymptotic").pvalue)
                yield Contrast(process, f"{left} / {right}", statistic, effect, pvalue, shared)


def threshold(tests: int) -> float:
    """Bonferroni: the p-value under which one of so many tests counts as a disagreement."""
    return FALSE_ALARM_RATE / max(tests, 1)
