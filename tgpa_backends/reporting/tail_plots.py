"""Log-log pictures of a tail and its fitted laws, and of the exponent by threshold."""

import os
import textwrap
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tgpa_backends.reporting.canvas import PANEL_INCHES, axes, check_picture, log_axis, save
from tgpa_backends.results.tables import show
from tgpa_backends.runtime.arrays import Floats, Ints
from tgpa_backends.tails import PowerLawFit, PowerLawTest
from tgpa_backends.tails.exponent import exponent_of, interval_of
from tgpa_backends.tails.shapes import ShiftedLaw

_RIVAL_STYLES = [("#e69f00", ":"), ("#009e73", "--"), ("#0072b2", "-."), ("#cc79a7", (0, (5, 4)))]
_OURS, _CLAUSET = "#d5301c", "0.15"
_GRID = 400  # cells a side; one marker stands for all the points of a cell


def plot_power_law(
    test: PowerLawTest,
    ax: Axes | None = None,
    *,
    title: str = "",
    label: str = "Value",
    rivals: bool = True,
) -> Axes:
    """Draw the share of the values that are at least x, with the fitted laws and the verdict.

    Parameters
    ----------
    test : PowerLawTest
        From `power_law_test`, or one of those of `scale_free`.
    ax : matplotlib.axes.Axes, optional
        Unset: those of a new pyplot figure.
    title, label : str
        What stands above the verdict, and the name of the values.
    rivals : bool
        Whether to add the four rivals of Clauset's fit.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> degrees = tg.degrees(tg.generate(tg.BarabasiAlbert(2), 2000, rng=1))
    >>> test = tg.power_law_test(degrees, discrete=True, rng=1)
    >>> tg.plot_power_law(test, label="Degree").get_xlabel()
    'Degree'
    """
    ax, fit = axes(ax), test.fit
    verdict = f"Power law: {test.verdict}"
    if test.heavy:
        verdict += f"\nHeavy tail, exponent {test.alpha:.2f} ({test.bounds})"
    ax.set_title(f"{show(title)}\n{verdict}".strip(), parse_math=False, fontsize="medium")
    ax.set_xlabel(show(label), parse_math=False)
    ax.set_ylabel("Share at least this large")
    if fit.n:
        _draw_values(ax, fit)
    if fit.n_tail:
        _draw_laws(ax, test, rivals)
    else:
        _explain(ax, test)
    return ax


def plot_exponent(test: PowerLawTest, ax: Axes | None = None, *, label: str = "Value") -> Axes:
    """Draw the exponent against the threshold from which it is fitted.

    A power law levels off. A lognormal's or a cut-off tail's exponent keeps rising.

    Parameters
    ----------
    test : PowerLawTest
        From `power_law_test`, or one of those of `scale_free`.
    ax : matplotlib.axes.Axes, optional
        Unset: those of a new pyplot figure.
    label : str
        The name of the values.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> degrees = tg.degrees(tg.generate(tg.BarabasiAlbert(2), 2000, rng=1))
    >>> test = tg.power_law_test(degrees, discrete=True, rng=1)
    >>> tg.plot_exponent(test).get_xscale()
    'log'
    """
    ax, fit = axes(ax), test.fit
    ax.set_xlabel(f"{show(label)} at which the tail starts", parse_math=False)
    ax.set_ylabel("Exponent")
    if not (tails := fit.bins().tails() if fit.n_tail else []):
        _explain(ax, test)
        return ax
    x, laws = [tail.threshold for tail in tails], [ShiftedLaw.fit(tail) for tail in tails]
    pure = np.array([fit.from_xmin(start).alpha for start in x])
    top = max(1.6 * float(np.nanmax(pure)), 1.2 * test.alpha if test.heavy else 0)
    shifted = np.array([exponent_of(law.xi) for law in laws])
    low, high = np.minimum([interval_of(law) for law in laws], 10 * top).T
    ax.fill_between(x, low, high, color=_OURS, alpha=0.15, linewidth=0, label="its 95% interval")
    ax.plot(x, shifted, "o-", color=_OURS, markersize=3, label="shifted power law")
    ax.plot(x, pure, "s--", color=_CLAUSET, markersize=3, linewidth=1, label="pure power law")
    if test.heavy:
        ax.axhline(test.alpha, color="0.6", linewidth=0.8, zorder=1, label="reported")
    ax.set_ylim(min(1.0, float(np.nanmin(pure)) - 0.1), top)
    log_axis(ax, "x")
    handles = ax.get_legend_handles_labels()[0]
    ax.legend(handles=[handles[1], handles[0], *handles[2:]], fontsize="small", edgecolor="none")
    return ax


def _explain(ax: Axes, test: PowerLawTest) -> None:
    note = textwrap.fill(f"No fit: {test.reason}.", 40)
    ax.text(0.04, 0.04, note, transform=ax.transAxes, color="0.35")


def save_power_laws(
    tests: Mapping[str, PowerLawTest], path: str | os.PathLike[str], *, title: str = ""
) -> None:
    """Save a row of two panels for each test, whose key labels its values."""
    target = check_picture(path)
    width, height = PANEL_INCHES
    figure = Figure(figsize=(2 * width, height * len(tests)), layout="constrained")
    figure.suptitle(show(title), parse_math=False)
    rows = figure.subplots(len(tests), 2, squeeze=False)
    for (left, right), (label, test) in zip(rows, tests.items(), strict=True):
        plot_power_law(test, left, label=label)
        plot_exponent(test, right, label=label)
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


def _draw_laws(ax: Axes, test: PowerLawTest, rivals: bool) -> None:
    fit, evidence = test.fit, test.evidence
    if evidence and evidence.pure is None and test.heavy:
        tail = evidence.law.bins
        x = _from(tail.threshold, fit)
        y = tail.size / fit.n * evidence.law.survival(x)
        ax.plot(x, y, color=_OURS, linewidth=2, label="shifted power law", zorder=3.5)
    x, share = _from(fit.xmin, fit), fit.n_tail / fit.n
    name = f"Clauset's, alpha {fit.alpha:.3g} from {fit.xmin:.4g}, {test.printed_pvalue.clause}"
    color = _OURS if evidence and evidence.pure else _CLAUSET
    ax.plot(x, share * fit.survival(x), color=color, linewidth=2, label=name, zorder=2.5)
    if rivals:
        found = vars(test.compare_rivals()).values()
        for rival, (color, style) in zip(found, _RIVAL_STYLES, strict=True):
            y = share * rival.survival(x)
            ax.plot(x, y, color=color, linestyle=style, linewidth=1.3, label=rival.name, zorder=3)
    ax.axvline(fit.xmin, color="0.8", linewidth=0.8, zorder=1)
    ax.legend(loc="lower left", fontsize="small", edgecolor="none", framealpha=0.9)


def _from(start: float, fit: PowerLawFit) -> Floats:
    x = np.geomspace(start, fit.sample.values[-1], 200)
    return np.unique(np.rint(x) if fit.discrete else x.clip(start))
