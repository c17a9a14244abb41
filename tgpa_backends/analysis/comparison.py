"""A Table 1 for the user's network: every model fitted alike, and judged on what it was not."""

from __future__ import annotations

import dataclasses
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from tgpa_backends.analysis.fitting import FITTED, ModelFit, fit, fitted_statistics, model_class
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.registry import BackendChoice
from tgpa_backends.measures.clustering import clustering
from tgpa_backends.measures.connectivity import components
from tgpa_backends.measures.degrees import assortativity
from tgpa_backends.measures.distances import quick_distances
from tgpa_backends.measures.spectrum import spectrum
from tgpa_backends.models.base import Model
from tgpa_backends.models.generation import draw_simple
from tgpa_backends.results.base import Result, frame_of
from tgpa_backends.results.tables import Table, show
from tgpa_backends.runtime.arrays import Floats, Ints, Seed
from tgpa_backends.runtime.checks import generator, whole_number
from tgpa_backends.runtime.errors import InputError, LimitError
from tgpa_backends.runtime.progress import track
from tgpa_backends.runtime.threads import blas_limit, run_tasks

if TYPE_CHECKING:
    import pandas as pd

RIVALS = (
    "contracted-tgpa",
    "tgpa",
    "gpa",
    "holme-kim",
    "barabasi-albert",
    "watts-strogatz",
    "erdos-renyi",
    "configuration",
)
HELD_OUT = {
    "clustering and degrees": ("global_clustering_3", "mean_local_clustering_3", "degree_distance"),
    "layout": ("mean_distance", "assortativity", "largest_component"),
    "spectrum": ("eigenvalue_1", "eigenvalue_2", "eigenvalue_3"),
}
_HELD_OUT = [name for group in HELD_OUT.values() for name in group]
_GIVEN = "configuration", "degree_distance"
_SOURCES_PAST = 2.5e9  # of nodes times edges, distances in the ensembles come from a sample


@dataclass(frozen=True)
class Cell:
    """One statistic of one model's graphs. `low` and `high` hold the middle 95% of them."""

    model: str
    statistic: str
    fitted: bool
    observed: float
    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Comparison(Result):
    """`ranks` is each model's mean rank, by closeness, over the held-out statistics; best first."""

    ranks: dict[str, float]
    replicates: int
    estimated_distances: bool
    fits: dict[str, ModelFit[Model]] = field(repr=False)
    cells: list[Cell] = field(repr=False)

    @property
    def sentence(self) -> str:
        """Which model wins, and where TGPA stands."""
        least = min(self.ranks.values())
        winners = [name for name, rank in self.ranks.items() if rank == least]
        verdict = f"On the held-out statistics, the closest is {' or '.join(winners)}."
        forms = [name for name in self.ranks if name.endswith("tgpa")]
        if forms and forms[0] not in winners:
            place = 1 + sum(rank < self.ranks[forms[0]] for rank in self.ranks.values())
            verdict += f" TGPA loses: at best, {forms[0]} is number {place} of {len(self.ranks)}."
        return verdict

    def to_frame(self) -> pd.DataFrame:
        """A row for each model and statistic."""
        return frame_of(self.cells)

    def to_csv(self) -> str:
        columns = [each.name for each in dataclasses.fields(Cell)]
        return Table("", columns, list(map(dataclasses.astuple, self.cells))).to_csv()

    def to_dict(self) -> dict[str, Any]:
        return {"verdict": self.sentence} | super().to_dict()

    def table(self) -> Table:
        rows = [
            (name, rank, self.fits[name].reached, self.fits[name].model)
            for name, rank in self.ranks.items()
        ]
        notes = [
            self.sentence,
            f"Each cell is the mean of {self.replicates} graphs, with their middle 95%. Degree "
            "distance is the largest gap from the network's cumulative degree distribution; the "
            "configuration model is given the degrees, so that does not count towards its rank.",
            *(["Distances are estimates, from sampled sources."] * self.estimated_distances),
        ]
        return Table("Models", ("model", "mean rank", "fit reached", "parameters"), rows, notes)

    def tables(self) -> list[Table]:
        groups = {"Fitted": FITTED} | {f"Held out: {k}": names for k, names in HELD_OUT.items()}
        return [*(self._group(title, names) for title, names in groups.items()), self.table()]

    def _group(self, title: str, names: Sequence[str]) -> Table:
        def entry(c: Cell) -> str:
            fixed = math.isnan(c.mean) or show(c.low) == show(c.high)
            return show(c.mean) if fixed else f"{show(c.mean)} ({show(c.low)} to {show(c.high)})"

        cells = {(cell.model, cell.statistic): cell for cell in self.cells}
        observed = [cells[next(iter(self.fits)), name].observed for name in names]
        rows = [[model, *(entry(cells[model, name]) for name in names)] for model in self.fits]
        columns = ["", *(name.replace("_", " ") for name in names)]
        return Table(title, columns, [["the network", *observed], *rows])


def compare(
    graph: object,
    models: Sequence[type[Model] | str] | type[Model] | str = RIVALS,
    *,
    replicates: int = 20,
    backend: BackendChoice = None,
    rng: Seed = None,
) -> Comparison:
    """`fit` each model, draw `replicates` graphs from it, and set them beside the network.

    Models are ranked only on statistics that the fit did not see, so TGPA can lose.
    """
    kinds = list(
        dict.fromkeys(map(model_class, [models] if isinstance(models, str | type) else models))
    )
    if not kinds:
        raise InputError("name at least one model to compare")
    prepared, rng = Prepared.of(graph, backend), generator(rng)
    replicates = whole_number("replicates", replicates, 2)
    exact = prepared.n * prepared.adjacency.edge_count <= _SOURCES_PAST

    def measure(task: tuple[Model, np.random.Generator]) -> Floats:
        drawn = Prepared(draw_simple(task[0], prepared.n, task[1]).matrix())
        return _statistics(drawn, prepared.degrees, exact, task[1])

    fits, ensembles = {}, {}
    with track("Comparing models", len(kinds)) as advance:
        for kind in kinds:
            fits[kind.name] = found = fit(prepared, kind, rng=rng)
            tasks = [
                (found.model, generator(seed)) for seed in rng.integers(2**63, size=replicates)
            ]
            with blas_limit:
                ensembles[kind.name] = np.array(list(run_tasks(measure, tasks, "Measuring")))
            advance(1)
    with blas_limit:
        observed = _statistics(prepared, prepared.degrees, exact, rng).tolist()
    cells = [
        Cell(
            model,
            name,
            name in FITTED or (model, name) == _GIVEN,
            value,
            *_mean_and_interval(column),
        )
        for model, graphs in ensembles.items()
        for name, value, column in zip([*FITTED, *_HELD_OUT], observed, graphs.T, strict=True)
    ]
    return Comparison(_ranks(cells), replicates, not exact, fits, cells)


def _statistics(
    prepared: Prepared, reference: Ints, exact: bool, rng: np.random.Generator
) -> Floats:
    third, bins = clustering(prepared, 3), prepared.n
    gap = np.cumsum(
        np.bincount(prepared.degrees, minlength=bins) - np.bincount(reference, minlength=bins)
    )
    try:
        eigenvalues = np.abs(spectrum(prepared, 3))
    except LimitError:
        eigenvalues = np.full(3, np.nan)
    held_out = [
        np.nan_to_num(third.global_coefficient),
        third.mean_local,
        np.abs(gap).max() / prepared.n,
        quick_distances(prepared, rng=rng, exact=exact).mean,
        assortativity(prepared),
        components(prepared).largest,
    ]
    return np.concatenate([fitted_statistics(prepared), held_out, eigenvalues])


def _mean_and_interval(values: Floats) -> list[float]:
    defined = values[~np.isnan(values)]
    if not len(defined):
        return [math.nan] * 3
    return [float(defined.mean()), *np.quantile(defined, [0.025, 0.975]).tolist()]


def _ranks(cells: list[Cell]) -> dict[str, float]:
    """Ties share their places, and a model whose statistic is undefined comes last."""

    def gap(cell: Cell) -> float:
        distance = abs(cell.mean - cell.observed)
        return math.inf if math.isnan(distance) else round(distance, 9)

    places, held_out = defaultdict(list), [cell for cell in cells if not cell.fitted]
    for cell in held_out:
        gaps = np.array([gap(rival) for rival in held_out if rival.statistic == cell.statistic])
        places[cell.model].append(((gaps < gap(cell)).sum() + (gaps <= gap(cell)).sum() + 1) / 2)
    ranks = {model: float(np.mean(own)) for model, own in places.items()}
    return dict(sorted(ranks.items(), key=lambda item: item[1]))
