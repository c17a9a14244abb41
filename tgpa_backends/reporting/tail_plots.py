"""Log-log pictures of a tail, its power law and the rivals."""

import os
import textwrap
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from tgpa_backends.reporting.canvas import PANEL_INCHES, axes, log_axis, save
from tgpa_backends.results.tables import show
from tgpa_backends.runtime.arrays import Floats, Ints
from tgpa_backends.runtime.atomic import check_destination
from tgpa_backends.runtime.checks import one_of
from tgpa_backends.tails import PowerLawFit, PowerLawTest
from tgpa_backends.tails.laws import RIVAL_LAWS
from tgpa_backends.tails.rivals import weigh

_RIVAL_STYLES = [("#e69f00", ":"), ("#009e73", "--"), ("#0072b2", "-."), ("#cc79a7", (0, (5, 4)))]
_GRID = 400  # cells a side; one marker stands for all the points of a cell


def plot_power_law(
    test: PowerLawTest,
    ax: Axes | None = None,
    *,
    title: str = "",
    label: str = "Value",
    rivals: bool = True,
) -> Axes:
    """Draw the CCDF of the tested values with the fit, its `rivals` and the verdict.

    `label` names the values. Without `ax`, it draws on a new pyplot figure.
    """
    ax, fit = axes(ax), test.fit
    verdict = f"Power law: {test.verdict}" + (f" (p = {test.pvalue:.2g})" if fit.n_tail else "")
    ax.set_title(f"{show(title)}\n{verdict}".strip(), parse_math=False, fontsize="medium")
    ax.set_xlabel(show(label), parse_math=False)
    ax.set_ylabel("Share at least this large")
    if fit.n:
        _draw_values(ax, fit)
    if fit.n_tail:
        _draw_laws(ax, fit, rivals)
    else:
        note = textwrap.fill(f"No fit: {test.reason}.", 40)
        ax.text(0.04, 0.04, note, transform=ax.transAxes, color="0.35")
    return ax


def check_picture(path: str | os.PathLike[str]) -> Path:
    """Refuse a path that no picture can be saved to, before the work of making one."""
    target = check_destination(path)
    formats = [f".{name}" for name in FigureCanvasBase.get_supported_filetypes() if name != "pgf"]
    one_of("a picture's suffix", target.suffix.lower(), formats)
    return target


def save_power_laws(
    tests: Mapping[str, PowerLawTest], path: str | os.PathLike[str], *, title: str = ""
) -> None:
    """Save one panel for each test, whose key labels its values."""
    target = check_picture(path)
    columns = 2 if len(tests) == 4 else len(tests)
    rows = len(tests) // columns
    width, height = PANEL_INCHES
    figure = Figure(figsize=(width * columns, height * rows), layout="constrained")
    figure.suptitle(show(title), parse_math=False)
    for place, (label, test) in enumerate(tests.items(), 1):
        plot_power_law(test, figure.add_subplot(rows, columns, place), label=label)
    save(figure, target)


def _draw_values(ax: Axes, fit: PowerLawFit) -> None:
    x, y = fit.sample.values, fit.sample.shares_at_least()
    shown = np.unique(_cells(x) - _cells(y), return_index=True)[1]  # x rises as y falls
    ax.loglog(x[shown], y[shown], "o", color="0.45", markersize=3, label=f"{fit.n:,} values")
    ax.set_ylim(y[-1] / 3, 1.5)  # or a rival that plunges would flatten the data
    log_axis(ax, "x")


def _cells(values: Floats) -> Ints:
    logs = np.log(values)
    return np.digitize(logs, np.linspace(logs.min(), logs.max(), _GRID))


def _draw_laws(ax: Axes, fit: PowerLawFit, rivals: bool) -> None:
    x = np.geomspace(fit.xmin, fit.sample.values[-1], 200)
    if fit.discrete:
        x = np.unique(np.rint(x))
    share = fit.n_tail / fit.n
    name = f"power law, alpha = {fit.alpha:.3g} from {show(fit.xmin)}"
    ax.plot(x, share * fit.survival(x), color="#d5301c", linewidth=2, label=name, zorder=2.5)
    if rivals:
        for family, (color, style) in zip(RIVAL_LAWS, _RIVAL_STYLES, strict=True):
            y = share * weigh(fit, family).survival(x)
            ax.plot(x, y, color=color, linestyle=style, linewidth=1.3, label=family.name, zorder=3)
    ax.axvline(fit.xmin, color="0.8", linewidth=0.8, zorder=1)
    ax.legend(loc="lower left", fontsize="small", edgecolor="none", framealpha=0.9)
