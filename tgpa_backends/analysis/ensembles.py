"""Draw many graphs and measure each: the one loop beneath `fit`, `compare` and `significance`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextvars import copy_context
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from tgpa_backends.analysis.statistics import Meter, Statistics, labelled
from tgpa_backends.core.edges import Edges
from tgpa_backends.core.registry import BackendChoice, get_backend
from tgpa_backends.jobs.folder import Folder, Layout
from tgpa_backends.jobs.job import Job, open_job
from tgpa_backends.models.base import Model, Request
from tgpa_backends.results.base import Result, frame_from
from tgpa_backends.results.tables import Table
from tgpa_backends.runtime.arrays import Floats, Seed
from tgpa_backends.runtime.checks import generator, whole_number
from tgpa_backends.runtime.errors import InputError
from tgpa_backends.runtime.progress import silence
from tgpa_backends.runtime.threads import single_threaded

if TYPE_CHECKING:
    import pandas as pd

Draw: TypeAlias = Callable[[np.random.Generator], Edges | None]  # None for a graph given up on
Measure: TypeAlias = Callable[[Edges, np.random.Generator], Floats]

LAYOUT = Layout("ensemble", version=1)


@dataclass(frozen=True)
class SimpleDraw:
    """The simple graph that `generate` would give."""

    model: Model
    request: Request

    def __call__(self, rng: np.random.Generator) -> Edges:
        drawn = self.model.draw(self.request, None, rng)
        return drawn.simplified() if self.model.multigraph else drawn


def measure_draws(
    draws: Sequence[Draw],
    replicates: int,
    measure: Measure,
    width: int,
    job: Job,
    rng: np.random.Generator,
) -> Floats:
    """Values by draw, replicate and statistic, of which there are `width`.

    Every graph has a seed of its own, so the result does not depend on where or when it is drawn.
    """
    found = np.full((len(draws), replicates, width), math.nan)
    seeds = rng.integers(2**63, size=found.shape[:2])
    shared, meter = list(map(job.workers.share, draws)), job.workers.share(measure)
    results = job.run(
        "graph",
        "Drawing and measuring",
        _measure_one,
        list(np.ndindex(seeds.shape)),
        lambda at: (shared[at[0]], meter, int(seeds[at])),
    )
    for at, values in results.items():
        found[at] = math.nan if values is None else values
    return found


def stored_seed(folder: Folder, rng: Seed) -> Seed:
    """A folder needs a seed that it can store."""
    return rng if folder is None else LAYOUT.seed(folder, rng)


def described(
    source: dict[str, Any], draw: Draw, meter: Meter, replicates: int, seed: Seed
) -> dict[str, Any]:
    """What a folder knows an ensemble by. A trial draw shows what `source` leaves unsaid."""
    trial = draw(np.random.default_rng(0))
    names = {label: s if isinstance(s, str) else None for label, s in meter.statistics.items()}
    return {
        "seed": seed,
        **source,
        "statistics": list(names.items()),
        "replicates": replicates,
        "a trial draw": None if trial is None else trial.digest(),
    }


def _measure_one(draw: Draw, measure: Measure, seed: int) -> list[float] | None:
    def work() -> list[float] | None:
        silence()
        rng = np.random.default_rng(seed)
        with single_threaded():
            edges = draw(rng)
            return None if edges is None else list(map(float, measure(edges, rng)))

    return copy_context().run(work)


@dataclass(frozen=True, eq=False)
class Ensemble(Result):
    """What `ensemble` found: statistics of many graphs from one model.

    Attributes
    ----------
    model : Model
        The model that the graphs came from.
    replicates : int
        The number of graphs.
    values : dict
        For each statistic, an array with its value on each graph.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> found = tg.ensemble(tg.BarabasiAlbert(2), 100, "edges", replicates=3, rng=1)
    >>> found.values["edges"].tolist()
    [197.0, 197.0, 197.0]
    """

    model: Model
    replicates: int
    values: dict[str, Floats] = field(repr=False)

    def to_frame(self) -> pd.DataFrame:
        """A row for each graph, and a column for each statistic."""
        return frame_from(**self.values)

    def table(self) -> Table:
        rows = [(name, *summary_of(values)) for name, values in self.values.items()]
        columns = "statistic", "mean", "standard deviation", "2.5%", "97.5%"
        return Table(f"{self.replicates:,} graphs of {self.model}", columns, rows)


def summary_of(values: Floats) -> tuple[float, float, float, float]:
    """The mean, standard deviation and middle 95% of the values that are defined."""
    defined = values[np.isfinite(values)]
    if not len(defined):
        return (math.nan,) * 4
    low, high = np.quantile(defined, [0.025, 0.975]).tolist()
    if not np.ptp(defined):
        return low, 0.0, low, high
    return float(defined.mean()), float(defined.std(ddof=1)), low, high


def ensemble(
    model: Model,
    n: int | None,
    statistics: Statistics,
    *,
    replicates: int = 100,
    executor: Executor | None = None,
    scheduler: Any = None,
    folder: Folder = None,
    backend: BackendChoice = None,
    rng: Seed = None,
) -> Ensemble:
    """Draw graphs from a model, and measure each.

    Parameters
    ----------
    model : Model
        One of ours or of your own.
    n : int or None
        The nodes of each graph. None suits a model that knows its size.
    statistics : str, function, list or dict
        Names such as "global_clustering", or functions from a graph to a number. A dict gives each
        its label.
    replicates : int
        How many graphs, at least 1.
    executor : concurrent.futures.Executor, optional
        Where they are drawn. Unset: on threads. Other processes need functions that pickle.
    scheduler : str or distributed.Client, optional
        A Dask cluster, in place of an executor.
    folder : str or path, optional
        Save each graph's values there. The same call then resumes, with the folder's seed if `rng`
        is unset. Your functions are known there by their labels alone.
    backend : str or GraphBackend, optional
        Whose graphs your functions receive. This package computes the named statistics itself.
    rng : int or numpy.random.Generator, optional
        One seed gives one result wherever it runs.

    Returns
    -------
    Ensemble

    Raises
    ------
    InputError
        If a statistic is unknown or does not give one number, or `folder` holds another run.
    ClusterError
        If the Dask cluster is lost.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> found = tg.ensemble(tg.ErdosRenyi(edges=50), 30, ["edges", lambda g: g.vcount()], rng=1)
    >>> found.to_frame().mean().tolist()
    [50.0, 30.0]
    """
    if not isinstance(model, Model):
        raise InputError(f"expected a model such as TGPA(p=0.8, r=0.1), not {model!r:.80}")
    replicates = whole_number("replicates", replicates, 1)
    meter = Meter(labelled(statistics), get_backend(backend).from_edges)
    draw, seed = SimpleDraw(model, Request(n)), stored_seed(folder, rng)
    source = {"model": model.to_dict(), "n": n}
    parameters = {} if folder is None else described(source, draw, meter, replicates, seed)
    with open_job(executor, scheduler, LAYOUT, folder, parameters) as job:
        width = len(meter.statistics)
        found = measure_draws([draw], replicates, meter, width, job, generator(seed))[0]
    return Ensemble(model, replicates, dict(zip(meter.statistics, found.T, strict=True)))
