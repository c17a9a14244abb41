"""A study's trials as a DataFrame, and their summary."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from tgpa_backends.analysis.study.design import Trial
from tgpa_backends.analysis.study.fidelity import FEATURES
from tgpa_backends.analysis.study.trials import MAX_CANDIDATES, TESTS, Record
from tgpa_backends.results.base import Result, plain
from tgpa_backends.results.tables import Table
from tgpa_backends.tails.bootstrap import PLAUSIBLE

_CELL = ["family", "sampler", "fraction"]
_MEASURED = ("alpha", "xmin", "pvalue", "exponent", "low", "high")
_NUMBERS = [f"{test}_{name}" for test in TESTS for name in _MEASURED]
_Z = 1.96


@dataclass(frozen=True, eq=False)
class Study(Result):
    """What `sampling_study` found: the power-law tests of every sample.

    Attributes
    ----------
    manifest : dict
        The study's parameters, seed and library versions.
    parents : pandas.DataFrame
        A row for each graph that was sampled.
    trials : pandas.DataFrame
        A row for each sample, with the columns that the notes list.
    fidelity : pandas.DataFrame
        For your own network, a row for each of some further samples: how far its ``degrees``, local
        ``clustering`` and ``distances`` are from the network's, as Kolmogorov-Smirnov distances.
    backend : str or None
        The library that cut the samples and counted their degrees in this run, if one was named.

    Notes
    -----
    A sample has three tests: "degrees", "spectrum" (absolute eigenvalues) and "positive" (positive
    ones). Each gives columns such as ``degrees_alpha``. From Clauset's fit come ``alpha``,
    ``xmin``, ``tail``, ``pvalue``, ``plausible`` (p >= 0.1) and ``drift`` (alpha less the parent
    graph's). From `power_law_test` come ``heavy``, ``exponent``, its interval's ``low`` and
    ``high``, ``verdict`` and ``supported``.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> small = dict(graphs=1, n=200, fractions=[0.5], repeats=2, controls=False, screen=False)
    >>> study = tg.sampling_study(tg.BarabasiAlbert(2), replicates=20, rng=1, **small)
    >>> study.trials.groupby("sampler").size().to_dict()
    {'depth_first': 2, 'forest_fire': 2, 'random_edge': 2}
    """

    manifest: dict[str, Any] = field(repr=False)
    parents: pd.DataFrame = field(repr=False)
    trials: pd.DataFrame = field(repr=False)
    fidelity: pd.DataFrame = field(repr=False)
    backend: str | None = None

    @classmethod
    def of(
        cls,
        manifest: dict[str, Any],
        parents: dict[int, Record],
        trials: dict[Any, Record],
        fidelity: dict[Any, Record],
    ) -> Study:
        """Assemble a study from its saved records. To open a folder, use `load_study`."""
        gaps = pd.DataFrame(
            [Trial(*key)._asdict() | fidelity[key] for key in sorted(fidelity)],
            columns=["sampler", "fraction", "repeat", *FEATURES],
        ).astype(dict.fromkeys(FEATURES, float))
        rows = [{"graph": graph} | parents[graph] for graph in sorted(parents)]
        graphs = pd.DataFrame(rows or None, columns=None if rows else ["graph", "turned_down"])
        if not trials:
            return cls(manifest, graphs, pd.DataFrame(columns=[*Trial._fields, "family"]), gaps)
        about = ("family", "control", "exponent")
        frame = pd.DataFrame(
            {name: parents[key[0]][name] for name in about} | Trial(*key)._asdict() | trials[key]
            for key in sorted(trials)
        )
        floats = dict.fromkeys(frame.columns.intersection(["exponent", *_NUMBERS]), float)
        graphs, frame = graphs.astype(floats), frame.astype(floats)
        for table in graphs, frame:  # so that a control is never pooled with a subject of its kind
            table.loc[table["control"], "family"] += " control"
        for test in TESTS:
            before = frame["graph"].map(graphs.set_index("graph")[f"{test}_alpha"])
            frame[f"{test}_plausible"] = frame[f"{test}_pvalue"] >= PLAUSIBLE
            frame[f"{test}_supported"] = frame[f"{test}_verdict"] == "supported"
            frame[f"{test}_drift"] = frame[f"{test}_alpha"] - before
        return cls(manifest, graphs, frame, gaps)

    @property
    def turned_down(self) -> int:
        """How many candidate graphs failed a test before sampling."""
        return int(self.parents["turned_down"].sum())

    def summary(self) -> pd.DataFrame:
        """By family, sampler, fraction and test: both shares, and the drift, with 95% intervals.

        Samples of one graph are alike, so the shares' Wilson intervals use the effective number
        of trials that the spread between graphs implies. The drift is a median, with quartiles.
        """
        rows = []
        for cell, trials in self.trials.groupby(_CELL, sort=False):
            for test in TESTS:
                row = dict(zip(_CELL, cell, strict=True)) | {"test": test, "trials": len(trials)}
                for name in ("plausible", "supported"):
                    values = _share(trials[f"{test}_{name}"], trials["graph"])
                    row |= dict(zip([name, f"{name}_low", f"{name}_high"], values, strict=True))
                drift = trials[f"{test}_drift"].quantile([0.5, 0.25, 0.75])
                rows.append(row | dict(zip(["drift", "drift_q1", "drift_q3"], drift, strict=True)))
        return pd.DataFrame(rows)

    def sampler_ranking(self) -> pd.DataFrame:
        """For your own network, each sampler's mean gaps in `fidelity`, with the best first."""
        means = self.fidelity.groupby("sampler")[list(FEATURES)].mean()
        return means.assign(mean=means.mean(axis=1)).sort_values("mean", kind="stable")

    def to_frame(self) -> pd.DataFrame:
        """A copy of `trials`."""
        return self.trials.copy()

    def to_dict(self) -> dict[str, Any]:
        return {
            "manifest": self.manifest,
            "backend": self.backend,
            "trials": len(self.trials),
            "turned_down": self.turned_down,
            "summary": plain(self.summary().to_dict("records")),
            "sampler_ranking": plain(self.sampler_ranking().reset_index().to_dict("records")),
        }

    def tables(self) -> list[Table]:
        return [self.table(), self._ranking_table()] if len(self.fidelity) else [self.table()]

    def _ranking_table(self) -> Table:
        ranking = self.sampler_ranking()
        best = ranking[list(FEATURES)].dropna(axis=1).idxmin()
        notes = [
            f"Best for {'; for '.join(f'{feature}: {name}' for feature, name in best.items())}.",
            "Each cell is the Kolmogorov-Smirnov distance between a sample's distribution and the "
            "network's, from 0 (the same) to 1, as a mean over the fractions and repeats.",
        ]
        rows = list(ranking.itertuples(name=None))
        return Table("Which sampler keeps the network best", ["sampler", *ranking], rows, notes)

    def table(self) -> Table:
        rows = [
            [*cell, *(f"{_percent(t, 'plausible')} / {_percent(t, 'supported')}" for t in tests)]
            for cell, tests in self._summary_cells()
        ]
        notes = [
            "Each cell: the share of samples with p ≥ 0.1 / the share that our verdict supports, "
            'with 95% intervals. "positive" tests the positive eigenvalues alone.',
            f"{len(self.trials):,} trials. {self.turned_down:,} candidate graphs were turned down "
            "for failing a test before sampling.",
        ]
        if self.manifest["format_version"] == 1:
            notes.append("The fits and verdicts are those of release 0.1.0, whose rule differs.")
        if self.backend:
            notes.append(f"Samples were cut, and their degrees counted, by {self.backend}.")
        if missing := int((self.parents["turned_down"] == MAX_CANDIDATES).sum()):
            notes.append(
                f"{missing} of the graphs are left out: none of {MAX_CANDIDATES} candidates "
                "passed. screen=False (--no-screen) takes graphs as they come."
            )
        return Table("Samples that keep a power law", [*_CELL, *TESTS], rows, notes)

    def _summary_cells(self) -> list[tuple[list[str], list[Any]]]:
        records = self.summary().to_dict("records")
        cells = [records[i : i + len(TESTS)] for i in range(0, len(records), len(TESTS))]
        return [([str(tests[0][name]) for name in _CELL], tests) for tests in cells]


def _percent(row: dict[str, float], name: str) -> str:
    return f"{row[name]:.0%} ({100 * row[f'{name}_low']:.0f}-{100 * row[f'{name}_high']:.0f})"


def _share(passed: pd.Series[bool], graph: pd.Series[int]) -> tuple[float, float, float]:
    share, size = float(passed.mean()), float(len(passed))
    by_graph = passed.groupby(graph).mean()
    if len(by_graph) > 1 and by_graph.var() > 0:
        size = min(size, share * (1 - share) * len(by_graph) / float(by_graph.var()))
    middle = share + _Z**2 / (2 * size)
    spread = _Z * np.sqrt(share * (1 - share) / size + _Z**2 / (4 * size**2))
    low, high = np.clip(np.array([middle - spread, middle + spread]) / (1 + _Z**2 / size), 0, 1)
    return share, float(low), float(high)
