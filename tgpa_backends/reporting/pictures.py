"""Plots as images that a page can hold."""

import base64
import io
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tgpa_backends.reporting.canvas import PANEL_INCHES

SMALL_PANEL = (3.9, 3.2)


def picture(plot: Callable[[Axes], object], inches: tuple[float, float] = PANEL_INCHES) -> str:
    """A plot as an SVG data address, with nothing in it that changes from run to run."""
    figure, svg = Figure(inches, layout="constrained"), io.BytesIO()
    plot(figure.add_subplot())
    # Text stays text, so the browser's fonts draw names in any script.
    settings: Any = {"svg.hashsalt": "tgpa", "svg.fonttype": "none"}
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(svg, format="svg", dpi=170, metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
