"""Violin plots of a sampling study, after the paper's Figures 2 and 3."""

import os
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from tgpa_backends.analysis.study.outcome import Study
from tgpa_backends.reporting.canvas import axes, save
from tgpa_backends.runtime.checks import one_of
from tgpa_backends.runtime.errors import InputError

_TESTS = {
    "degrees": ("degrees", "#d5301c"),
    "spectrum": ("absolute eigenvalues", "#0072b2"),
    "positive": ("positive eigenvalues", "#009e73"),
}
MEASURES = {
    "plausible": "Samples with p ≥ 0.1",
    "supported": "Samples that our verdict supports",
    "drift": "Exponent less the parent's",
}


def plot_study(
    study: Study,
    ax: Axes | None = None,
    *,
    sampler: str | None = None,
    family: str | None = None,
    measure: str = "plausible",
    legend: bool = True,
) -> Axes:
    """Draw violins of a study's outcome by fraction, for one sampler and one family of graphs.

    A violin of shares has a value for each graph. A bar marks the median, and a dot the mean.

    Parameters
    ----------
    study : Study
        From `sampling_study` or `load_study`.
    ax : matplotlib.axes.Axes, optional
        Unset: those of a new pyplot figure.
    sampler, family : str, optional
        Unset: the study's first of each.
    measure : {"plausible", "supported", "drift"}
        The share of samples with p of at least 0.1, the share whose verdict is "supported", or how
        far the exponent moves from the parent graph's.
    legend : bool
        Whether to name the three tests.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> small = {"graphs": 1, "n": 200, "fractions": [0.5], "repeats": 2, "controls": False}
    >>> tg.plot_study(tg.sampling_study(tg.TGPA(1), **small, rng=1)).get_title()
    'tgpa, depth first'
    """
    trials = study.trials
    if trials.empty:
        raise InputError("the study has no trials to plot")
    sampler, family = sampler or trials["sampler"].iloc[0], family or trials["family"].iloc[0]
    one_of("measure", measure, MEASURES)
    sampler = one_of("sampler", sampler, trials["sampler"].unique())
    family = one_of("family", family, trials["family"].unique())
    trials, ax = trials[(trials["sampler"] == sampler) & (trials["family"] == family)], axes(ax)
    fractions = sorted(trials["fraction"].unique())
    for offset, (test, (_, color)) in enumerate(_TESTS.items(), -1):
        for place, fraction in enumerate(fractions):
            cell = trials[trials["fraction"] == fraction]
            values = cell[f"{test}_{measure}"].dropna()
            if measure != "drift":
                values = values.groupby(cell["graph"]).mean()
            _violin(ax, values.to_numpy(float), place + 0.28 * offset, color)
    ax.set_xticks(range(len(fractions)), [f"{fraction:g}" for fraction in fractions])
    ax.set(title=f"{family}, {sampler}".replace("_", " "), xlabel="Fraction of nodes sampled")
    ax.set_ylabel(MEASURES[measure])
    if measure == "drift":
        ax.axhline(0, color="0.8", linewidth=0.8, zorder=0)
        ax.set_yscale("symlog", linthresh=1)
        ax.yaxis.set_major_formatter("{x:g}")
    else:
        ax.set_ylim(-0.05, 1.05)
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    if legend:
        ax.legend(handles=_legend_entries(), fontsize="small")
    return ax


def _legend_entries() -> list[Patch]:
    return [Patch(color=color, alpha=0.6, label=label) for label, color in _TESTS.values()]


def _violin(ax: Axes, values: np.ndarray, place: float, color: str) -> None:
    if not len(values):
        return
    if np.ptp(values) > 1e-9:
        parts: Any = ax.violinplot(values, [place], widths=0.26, showextrema=False)
        parts["bodies"][0].set(facecolor=color, alpha=0.35)
    ax.hlines(np.median(values), place - 0.12, place + 0.12, color=color)
    ax.plot(place, values.mean(), "o", color=color, markersize=3)


def save_study_plot(study: Study, path: str | os.PathLike[str], measure: str) -> None:
    """A grid of `plot_study`: a row for each sampler and a column for each family."""
    samplers, families = (study.trials[name].unique() for name in ("sampler", "family"))
    width = max(3.6, 0.75 * study.trials["fraction"].nunique())
    figure = Figure((width * len(families), 2.7 * len(samplers) + 0.5), layout="constrained")
    grid = figure.subplots(len(samplers), len(families), sharey=measure != "drift", squeeze=False)
    for (row, column), ax in np.ndenumerate(grid):
        cell = {"sampler": samplers[row], "family": families[column]}
        if (study.trials[list(cell)] == list(cell.values())).all(axis=1).any():
            plot_study(study, ax, measure=measure, legend=False, **cell)
        ax.set_ylabel("")
    figure.supylabel(MEASURES[measure])
    figure.legend(handles=_legend_entries(), loc="outside upper center", ncols=3, frameon=False)
    save(figure, path)
