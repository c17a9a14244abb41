"""Pictures of a network's statistics beside those of its null graphs."""

import os

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tgpa_backends.analysis.significance import Significance
from tgpa_backends.reporting.canvas import axes, save
from tgpa_backends.results.tables import PValue, show
from tgpa_backends.runtime.checks import one_of


def plot_significance(
    found: Significance, ax: Axes | None = None, *, statistic: str | None = None
) -> Axes:
    """Draw a histogram of one statistic over the null graphs, and mark the network's value.

    Parameters
    ----------
    found : Significance
        From `significance`.
    ax : matplotlib.axes.Axes, optional
        Unset: those of a new pyplot figure.
    statistic : str, optional
        Unset: the first.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import networkx as nx
    >>> import tgpa_backends as tg
    >>> found = tg.significance(nx.karate_club_graph(), "triangles", rng=1)
    >>> tg.plot_significance(found).get_xlabel()
    'triangles'
    """
    name = one_of("statistic", statistic or next(iter(found.statistics)), found.statistics)
    ax, score, nulls = axes(ax), found.statistics[name], found.nulls[name]
    if len(nulls := nulls[np.isfinite(nulls)].round(12)):
        whole = (nulls == np.rint(nulls)).all() and np.ptp(nulls) < 30
        bins = np.arange(nulls.min() - 0.5, nulls.max() + 1).tolist() if whole else 20
        ax.hist(nulls, bins, color="0.6", edgecolor="0.6", label="null graphs")
    ax.axvline(score.observed, color="#d5301c", linewidth=2, label="the network")
    chance = PValue(score.pvalue, 2 / (found.replicates + 1)).clause
    ax.set_title(f"z = {score.z:.3g}, {chance}" if np.isfinite(score.z) else chance, size="medium")
    ax.set_xlabel(show(name.replace("_", " ")), parse_math=False)
    ax.set_ylabel("Null graphs")
    ax.locator_params(axis="x", nbins=5)
    ax.margins(x=0.08, y=0.3)  # room for the legend
    ax.legend(
        fontsize="small",
        edgecolor="none",
        loc="upper center",
        ncols=2,
        columnspacing=1,
        handlelength=1,
        framealpha=1,
    )
    return ax


def save_significance(found: Significance, path: str | os.PathLike[str], title: str) -> None:
    """A panel for each statistic."""
    count = len(found.statistics)
    columns = 2 if count == 4 else min(count, 3)
    rows = -(-count // columns)
    figure = Figure(figsize=(4.4 * columns, 3.2 * rows + 0.4), layout="constrained")
    figure.suptitle(show(f"{title}: {found.table().title.lower()}"), parse_math=False, wrap=True)
    for place, name in enumerate(found.statistics, 1):
        plot_significance(found, figure.add_subplot(rows, columns, place), statistic=name)
    save(figure, path)
