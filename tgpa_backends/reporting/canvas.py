"""Where plots are drawn and saved."""

import os
from pathlib import Path
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter

from tgpa_backends.runtime.atomic import check_destination, replacing
from tgpa_backends.runtime.checks import one_of

PANEL_INCHES = (5.5, 4.4)


def axes(ax: Axes | None) -> Axes:
    """The caller's axes, or those of a new pyplot figure."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=PANEL_INCHES, layout="constrained")[1]


def check_picture(path: str | os.PathLike[str]) -> Path:
    """Refuse a path that no picture can be saved to, before the work of making one."""
    target = check_destination(path)
    formats = [f".{name}" for name in FigureCanvasBase.get_supported_filetypes() if name != "pgf"]
    one_of("a picture's suffix", target.suffix.lower(), formats)
    return target


def save(figure: Figure, path: str | os.PathLike[str]) -> None:
    with replacing(path) as temporary:
        figure.savefig(temporary, dpi=130)


def log_axis(ax: Axes, which: Literal["x", "y"]) -> None:
    """A logarithmic axis, labelled in plain numbers where powers of ten would collide."""
    ax.set(**{f"{which}scale": "log"})
    axis = ax.xaxis if which == "x" else ax.yaxis
    low, high = axis.get_view_interval()
    if high < 200 * low:
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(_PlainTicks(minor_thresholds=(2, 0.5)))


class _PlainTicks(LogFormatter):
    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:g}" if super().__call__(x, pos) else ""
