"""Is a value surprising? The network beside rewired copies of itself."""

from __future__ import annotations

import hashlib
import math
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from tgpa_backends.analysis.ensembles import (
    LAYOUT,
    described,
    measure_draws,
    stored_seed,
    summary_of,
)
from tgpa_backends.analysis.statistics import (
    FROM_DISTANCES,
    Meter,
    Statistics,
    distances_are_exact,
    labelled,
)
from tgpa_backends.core.edges import Edges
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.protocol.records import Declared
from tgpa_backends.core.registry import BackendChoice
from tgpa_backends.jobs.folder import Folder
from tgpa_backends.jobs.job import open_job
from tgpa_backends.models.nulls.copies import NO_SWAP
from tgpa_backends.models.nulls.rewiring import SIDE_KEYS, Rewiring
from tgpa_backends.results.base import Result, frame_of
from tgpa_backends.results.tables import PValue, Table
from tgpa_backends.runtime.arrays import Floats, Seed
from tgpa_backends.runtime.checks import generator, whole_number

if TYPE_CHECKING:
    import pandas as pd

USUAL = ("global_clustering", "mean_local_clustering", "assortativity", "degeneracy")
_TIE = 1e-9  # values so close differ by rounding alone


@dataclass(frozen=True)
class Score:
    """One statistic of the network, and its `mean` and `sd` over the null graphs.

    `z` is NaN if they do not vary. `pvalue` is two-sided, and `adjusted` is Holm's correction of it
    for the number of statistics.
    """

    observed: float
    mean: float
    sd: float
    z: float
    pvalue: float
    adjusted: float


@dataclass(frozen=True)
class Significance(Result):
    """A `Score` for each statistic. `nulls` has its value on each of the null graphs.

    Each null had `sweeps` tries at a swap for each edge, from a common start. If the graph is
    not `rewirable`, every null is the graph itself.
    """

    statistics: dict[str, Score]
    keep: str
    connected: bool
    replicates: int
    sweeps: float
    rewirable: bool
    directed: bool
    estimated_distances: bool
    backend: str
    _nulls: dict[str, Floats] = field(repr=False, compare=False)

    @property
    def nulls(self) -> dict[str, Floats]:
        return self._nulls

    def to_frame(self) -> pd.DataFrame:
        """A row for each statistic."""
        rows = [{"statistic": name} | vars(score) for name, score in self.statistics.items()]
        return frame_of(rows, "statistic")

    def table(self) -> Table:
        floor = 2 / (self.replicates + 1)
        rows = [
            (
                name.replace("_", " "),
                *(s.observed, s.mean, s.sd, s.z),
                PValue(s.pvalue, floor),
                PValue(s.adjusted, floor * len(self.statistics)),
            )
            for name, s in self.statistics.items()
        ]
        kept = self.keep.replace("_", " ") + " and components" * self.connected
        notes = [
            f"Each null had {self.sweeps:.3g} tries at a swap for each edge. p is two-sided, and "
            "the adjusted p is Holm's. A z is a distance in standard deviations, and no test."
        ]
        if not self.rewirable:
            notes = [f"Nothing can be surprising: {NO_SWAP}."]
        if self.keep == "clustering":
            notes.append("This null is not uniform and only nears the clustering, so p is rough.")
        if self.directed:
            notes.append(
                "The nulls keep in- and out-degrees, but not mutual arcs. Named statistics of the "
                "undirected graph can differ for that reason alone."
            )
        if not all(np.isfinite(values).all() for values in self.nulls.values()):
            notes.append("A null's value that is not finite is left out of the mean, sd and z.")
        if self.estimated_distances:
            notes.append("Distances are estimates, from sampled sources.")
        columns = "statistic", "observed", "null mean", "null sd", "z", "p", "adjusted p"
        return Table(
            f"Beside {self.replicates:,} graphs with the same {kept}", columns, rows, notes
        )


def significance(
    graph: object,
    statistics: Statistics = USUAL,
    *,
    keep: str = "degrees",
    communities: str | None = None,
    connected: bool = False,
    sweeps: int | None = None,
    replicates: int = 200,
    attributes: Declared | None = None,
    executor: Executor | None = None,
    scheduler: Any = None,
    folder: Folder = None,
    backend: BackendChoice = None,
    rng: Seed = None,
) -> Significance:
    """Compare statistics of a network with those of rewired copies of it.

    The copies start from one that is itself rewired, which makes the p-values valid however slowly
    the swaps mix (Besag and Clifford 1989).

    Parameters
    ----------
    graph : graph
    statistics : str, function, list or dict
        Names such as "global_clustering", or functions from a graph to a number. A function gets
        graphs of your graph's type, with every attribute. A dict gives each its label.
    keep, communities, connected, sweeps, attributes
        The null model, as in `rewire`.
    replicates : int
        How many null graphs. No p-value can be under 2/(replicates + 1).
    executor, scheduler, folder
        Where they are drawn and saved, as in `ensemble`.
    backend : str or GraphBackend, optional
        The library that measures the network, and whose graphs your functions receive. The kernels
        compute the named statistics of the nulls.
    rng : int or numpy.random.Generator, optional
        One seed gives one result on every backend, wherever it runs.

    Returns
    -------
    Significance

    Examples
    --------
    >>> import networkx as nx
    >>> g = nx.les_miserables_graph()
    >>> found = significance(g, ["triangles", nx.radius], connected=True, rng=1)
    >>> found.statistics["triangles"].pvalue < 0.01
    True
    """
    seed = stored_seed(folder, rng)
    prepared, random = Prepared.of(graph, backend, attributes), generator(seed)
    replicates, chosen = whole_number("replicates", replicates, 2), labelled(statistics)
    exact = distances_are_exact(prepared.n, len(prepared.structure))
    meter = Meter(chosen, prepared.maker(), exact)
    if meter.has_functions:
        edges = prepared.edges.sorted()
    else:
        needed = prepared.with_only([*SIDE_KEYS, str(communities)])
        edges = needed.with_attributes(needed.attributes._replace(edges={})).sorted()
    observed = meter(edges, random, prepared)  # first, so that a faulty function fails at once
    chain = Rewiring.of(edges, keep, communities, connected, sweeps, random).moved_on(random)
    parameters = {}
    if folder is not None:
        null = {"keep": chain.keep, "communities": communities, "connected": bool(connected)}
        source = {"the network": _digest(edges), **null, "sweeps": sweeps}
        parameters = described(source, chain.draw, meter, replicates, seed)
    with open_job(executor, scheduler, LAYOUT, folder, parameters) as job:
        nulls = measure_draws([chain.draw], replicates, meter, len(chosen), job, random)[0].T
    pvalues = np.array([_two_sided(*pair) for pair in zip(observed, nulls, strict=True)])
    scores = map(_score, observed.tolist(), nulls, pvalues.tolist(), _holm(pvalues).tolist())
    return Significance(
        statistics=dict(zip(chosen, scores, strict=True)),
        keep=chain.keep,
        connected=bool(connected),
        replicates=replicates,
        sweeps=chain.sweeps,
        rewirable=chain.movable,
        directed=edges.directed,
        estimated_distances=not exact and any(s in FROM_DISTANCES for s in chosen.values()),
        backend=prepared.backend.name,
        _nulls=dict(zip(chosen, nulls, strict=True)),
    )


def _digest(edges: Edges) -> str:
    """Of the edges and every attribute, since a user's function may read any."""
    digest = hashlib.sha256(edges.digest().encode())
    for owner, name, column in edges.attributes.columns():
        digest.update(repr((owner, name, column.tolist())).encode())
    return digest.hexdigest()[:16]


def _score(observed: float, nulls: Floats, pvalue: float, adjusted: float) -> Score:
    mean, sd, _, _ = summary_of(nulls)
    z = (observed - mean) / sd if sd > _TIE * abs(mean) else math.nan
    return Score(observed, mean, sd, z, pvalue, adjusted)


def _two_sided(observed: float, nulls: Floats) -> float:
    """Twice the smaller tail, in which the network counts as one of the graphs."""
    defined = nulls[~np.isnan(nulls)]
    if math.isnan(observed) or not len(defined):
        return math.nan
    tied = np.isclose(defined, observed, rtol=_TIE, atol=0)
    tail = min(np.count_nonzero(tied | side) for side in (defined < observed, defined > observed))
    return min(1.0, 2 * (tail + 1) / (len(defined) + 1))


def _holm(pvalues: Floats) -> Floats:
    order = np.argsort(pvalues)  # NaN comes last
    tests, adjusted = np.count_nonzero(~np.isnan(pvalues)), np.empty(len(pvalues))
    adjusted[order] = np.maximum.accumulate(pvalues[order] * (tests - np.arange(len(order))))
    return np.minimum(adjusted, 1)
