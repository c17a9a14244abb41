"""Find a model's parameters by simulation."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

import numpy as np

from tgpa_backends.analysis.spaces import Space, spaces
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.registry import BackendChoice
from tgpa_backends.measures.clustering import clustering
from tgpa_backends.models import MODELS
from tgpa_backends.models.base import Model, Request
from tgpa_backends.results.base import Result, frame_of
from tgpa_backends.results.tables import Table, show
from tgpa_backends.runtime.arrays import Floats, Seed
from tgpa_backends.runtime.checks import generator, one_of
from tgpa_backends.runtime.errors import InputError, LimitError
from tgpa_backends.runtime.progress import track
from tgpa_backends.runtime.threads import run_tasks

if TYPE_CHECKING:
    import pandas as pd

M = TypeVar("M", bound=Model, covariant=True)

FITTED = ("edges", "global_clustering", "mean_local_clustering")
TOLERANCES = np.array([0.05, 0.15, 0.15])
_FLOORS = np.array([0, 0.01, 0.01])  # clustering this small is as good as none
# Edges come first in the end, as clustering is no reason to miss them. But the parameters that
# match them form a long valley, so at first they weigh little and clustering picks the place.
_EDGE_SCALES = (0.3, 0.2, 0.12, 0.07, 0.04, 0.02, 0.02, 0.02, 0.02)
_CLUSTERING_SCALE = 0.15

_POPULATION = 20  # for each dimension
_ENSEMBLE = 20
_LIKE = 2.5  # standard deviations


@dataclass(frozen=True)
class Match:
    """A statistic in the network, and over graphs of the fitted model. `error` is relative."""

    observed: float
    mean: float
    sd: float
    error: float
    reached: bool


@dataclass(frozen=True)
class ModelFit(Result, Generic[M]):
    """Pass `model` and `n` to `generate`.

    `spread` gives, for each number among the parameters, the range of the values tried whose
    graphs could not be told from the network's or from the fitted model's. `reached` is False if
    the best parameters miss a statistic by more than both its tolerance and its own variation.
    """

    model: M
    n: int
    reached: bool
    statistics: dict[str, Match]
    spread: dict[str, tuple[float, float]]
    simulations: int

    @property
    def sentence(self) -> str:
        name = type(self.model).__name__
        if self.reached:
            return f"{name} reaches this network's edges and clustering."
        missed = (key.replace("_", " ") for key, s in self.statistics.items() if not s.reached)
        return f"No parameters of {name} reach this network: the best miss its {', '.join(missed)}."

    def to_frame(self) -> pd.DataFrame:
        """A row for each fitted statistic."""
        rows = [{"statistic": name} | vars(match) for name, match in self.statistics.items()]
        return frame_of(rows, "statistic")

    def table(self) -> Table:
        rows = [
            (
                key.replace("_", " "),
                s.observed,
                s.mean,
                s.sd,
                f"{s.error:+.1%}" if s.observed else None,
            )
            for key, s in self.statistics.items()
        ]
        ranges = [f"{key} from {low:g} to {high:g}" for key, (low, high) in self.spread.items()]
        notes = [self.sentence, *([f"As good a fit: {'; '.join(ranges)}."] if ranges else [])]
        columns = "statistic", "network", "model", "standard deviation", "difference"
        return Table(f"{self.model} on {show(self.n)} nodes", columns, rows, notes)


@overload
def fit(
    graph: object, model: type[M], *, backend: BackendChoice = None, rng: Seed = None
) -> ModelFit[M]: ...
@overload
def fit(
    graph: object, model: str, *, backend: BackendChoice = None, rng: Seed = None
) -> ModelFit[Model]: ...
def fit(
    graph: object, model: type[Model] | str, *, backend: BackendChoice = None, rng: Seed = None
) -> ModelFit[Any]:
    """Fit a model class to the simple graph's nodes, edges, and global and mean local clustering.

    A cross-entropy search simulates a few hundred graphs of the network's size. The tolerances
    are 5% for edges and 15% for clustering. `backend` measures the network; simulations use the
    kernels.
    """
    kind, prepared = model_class(model), Prepared.of(graph, backend)
    if prepared.n < 4 or not prepared.degrees.any():
        raise InputError("a fit takes a graph with at least 4 nodes and an edge")
    search = _Search(prepared.n, fitted_statistics(prepared), generator(rng))
    places = spaces(kind, prepared.degrees)
    with track(f"Fitting {kind.__name__}"):
        finalists = list(dict.fromkeys(m for space in places for m in search.explore(space)))
        best = finalists[0]
        if len(finalists) > 1:
            means = search.simulate(finalists, _ENSEMBLE // 2).mean(axis=1)
            best = finalists[search.loss(means).argmin()]
        graphs = search.simulate([best], _ENSEMBLE, limited=False)[0]
    mean, sd, observed = graphs.mean(axis=0), graphs.std(axis=0, ddof=1), search.observed
    close = np.abs(mean - observed) <= np.maximum(TOLERANCES * (observed + _FLOORS), _LIKE * sd)
    error = np.divide(mean - observed, observed, out=np.full(3, np.nan), where=observed > 0)
    columns = (column.tolist() for column in (observed, mean, sd, error, close))
    statistics = dict(zip(FITTED, map(Match, *columns), strict=True))
    spread = search.spread(best, mean, sd)
    return ModelFit(best, prepared.n, bool(close.all()), statistics, spread, len(search.tried))


def model_class(model: object) -> type[Model]:
    if isinstance(model, str):
        one_of("the model", model, MODELS)
        return MODELS[model]
    if not (isinstance(model, type) and issubclass(model, Model)):
        raise InputError(f"expected a model class such as ContractedTGPA, not {model!r:.80}")
    return model


def fitted_statistics(prepared: Prepared) -> Floats:
    """The values of `FITTED`. A graph without wedges counts as unclustered."""
    found = clustering(prepared)
    return np.nan_to_num([prepared.degrees.sum() / 2, found.global_coefficient, found.mean_local])


class _Search:
    def __init__(self, n: int, observed: Floats, rng: np.random.Generator) -> None:
        self.n, self.observed, self.rng = n, observed, rng
        self.tried: list[tuple[Model, Floats]] = []

    def simulate(self, models: Sequence[Model], each: int, limited: bool = True) -> Floats:
        """Statistics by model and graph; NaN for a model that would be far too dense."""
        budget = int(12 * (self.observed[0] + self.n))
        request = Request(self.n, edge_budget=budget) if limited else Request(self.n)

        def measure(task: tuple[Model, int]) -> Floats:
            try:
                edges = task[0].draw(request, None, np.random.default_rng(task[1]))
            except LimitError:
                if not limited:
                    raise
                return np.full(len(FITTED), np.nan)
            return fitted_statistics(Prepared(edges, "scipy"))

        tasks = [(model, int(self.rng.integers(2**63))) for model in models for _ in range(each)]
        found = list(run_tasks(measure, tasks, "Simulating"))
        self.tried += [(model, values) for (model, _), values in zip(tasks, found, strict=True)]
        return np.reshape(found, (len(models), each, len(FITTED)))

    def loss(self, statistics: Floats, edge_scale: float = _EDGE_SCALES[-1]) -> Floats:
        """Squared relative differences, bounded for clustering so it cannot drown the edges."""
        gaps = (statistics - self.observed) / ((statistics + self.observed) / 2 + _FLOORS)
        gaps[..., 0] = np.log((statistics[..., 0] + 1) / (self.observed[0] + 1))
        gaps /= [edge_scale, _CLUSTERING_SCALE, _CLUSTERING_SCALE]
        return np.asarray(np.nan_to_num(np.square(gaps).sum(axis=-1), nan=np.inf))

    def explore(self, space: Space) -> list[Model]:
        """Draw each generation around the best quarter of the last; return the final best."""
        if not space.dimensions:
            return [space.model_at()]
        size, each = _POPULATION * space.dimensions, int(np.clip(2000 / self.observed[0], 1, 4))

        def around(elite: Floats, width: float) -> Floats:
            shape = width**2 * np.atleast_2d(np.cov(elite.T)) + 1e-6 * np.eye(space.dimensions)
            steps = self.rng.standard_normal((size, space.dimensions)) @ np.linalg.cholesky(shape).T
            return np.asarray(np.clip(self.rng.choice(elite, size) + steps, 0, 1))

        def models(points: Floats) -> list[Model]:
            return [space.model_at(*point) for point in points.tolist()]

        points = self.rng.random((3 * size, space.dimensions))
        for edge_scale in _EDGE_SCALES:
            losses = self.loss(self.simulate(models(points), each).mean(axis=1), edge_scale)
            elite = points[np.argsort(losses, kind="stable")[: size // 4]]
            points = around(elite, 0.8)
        for width in 2, 5:  # to see how far the parameters can stray
            self.simulate(models(around(elite, width)), 1)
        return models(np.vstack([elite.mean(axis=0), elite[:3]]))

    def spread(self, best: Model, mean: Floats, sd: Floats) -> dict[str, tuple[float, float]]:
        like = [best] + [
            model
            for model, values in self.tried
            if any(
                (np.abs(values - centre) <= _LIKE * sd).all() for centre in (self.observed, mean)
            )
        ]
        names = [f.name for f in dataclasses.fields(best) if f.metadata["kind"] in (int, float)]
        values = {name: [getattr(model, name) for model in like] for name in names}
        return {name: (min(v), max(v)) for name, v in values.items() if v[0] is not None}
