"""One self-contained HTML page about a network."""

from __future__ import annotations

import base64
import html
import io
import os
import platform
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from importlib import resources
from typing import Any, TypeVar

import jinja2
import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tgpa_backends.analysis.comparison import Comparison, compare
from tgpa_backends.analysis.scale_free import ScaleFree, scale_free
from tgpa_backends.conformance.outcome import Validation
from tgpa_backends.conformance.validation import validate
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.registry import BackendChoice
from tgpa_backends.measures.clustering import clustering
from tgpa_backends.measures.connectivity import components
from tgpa_backends.measures.summary import Summary, describe
from tgpa_backends.reporting import plots
from tgpa_backends.reporting.canvas import PANEL_INCHES
from tgpa_backends.reporting.tail_plots import plot_power_law
from tgpa_backends.results.base import plain, versions
from tgpa_backends.results.tables import show
from tgpa_backends.runtime.arrays import Seed
from tgpa_backends.runtime.atomic import check_destination, replacing
from tgpa_backends.runtime.checks import whole_seed
from tgpa_backends.runtime.errors import InputError, LimitError
from tgpa_backends.runtime.progress import track

Part = TypeVar("Part")

# Nodes plus edges. Past these, a part would take many minutes, and has a command of its own.
MAX_COMPARED = 500_000
MAX_CROSS_CHECKED = 2_000_000


@dataclass(frozen=True)
class Report:
    """The page and the results on it. `left_out` gives the reason for each part that is missing."""

    summary: Summary
    scale_free: ScaleFree
    comparison: Comparison | None
    agreement: Validation | None
    left_out: dict[str, str]
    seed: int
    html: str = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Every result on the page, as plain Python values."""
        return {name: plain(value) for name, value in vars(self).items() if name != "html"}

    def _repr_html_(self) -> str:
        page = html.escape(self.html)
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:40em;border:0"></iframe>'


def report(
    graph: object,
    path: str | os.PathLike[str] | None = None,
    *,
    title: str = "Network report",
    command: str | None = None,
    backend: BackendChoice = None,
    rng: Seed = None,
) -> Report:
    """Describe, test, compare and cross-check `graph`, on one page that needs no network.

    The page is written to `path`, and shows in a notebook. It quotes `command` as the way to make
    it again. Parts that would take many minutes on a large graph are left out, and it says so.
    """
    if path is not None:
        check_destination(path)
    prepared, seed = Prepared.of(graph, backend), whole_seed(rng)
    edges = prepared.structure
    size, left_out = prepared.n + prepared.adjacency.edge_count, dict[str, str]()

    with track("Writing the report", 5) as advance:

        def attempt(name: str, limit: float, work: Callable[[], Part]) -> Part | None:
            try:
                if size > limit:
                    raise LimitError(f"the page runs it for up to {limit:,} nodes plus edges")
                return work()
            except InputError as error:
                left_out[name] = str(error)
                return None
            finally:
                advance(1)

        summary = describe(prepared, rng=seed)
        advance(1)
        tails = scale_free(prepared, rng=seed)
        advance(1)
        comparison = attempt("comparison", MAX_COMPARED, lambda: compare(prepared, rng=seed))
        agreement = attempt("agreement", MAX_CROSS_CHECKED, lambda: validate(prepared))
        drawing = attempt("drawing", float("inf"), lambda: _picture(plots.plot_graph, prepared))

    named = f", backend={prepared.named.name!r}" if prepared.named else ""
    page = _template().render(
        title=title,
        edges=edges,
        edge_hash=edges.digest(),
        summary=summary,
        tails=tails,
        comparison=comparison,
        agreement=agreement,
        left_out=left_out,
        drawing=drawing,
        measure_plots={
            "Distribution of distances": _picture(plots.plot_distances, summary.distances),
            "Clustering by degree": _picture(plots.plot_clustering, clustering(prepared)),
            "Component sizes": _picture(plots.plot_components, components(prepared)),
        },
        tail_plots={
            name: _picture(partial(plot_power_law, label=name.replace("_", "-").capitalize()), test)
            for name, test in tails.tests.items()
        },
        rank_plot=comparison and _picture(plots.plot_comparison, comparison),
        command=command or f"tgpa_backends.report(graph, path{named}, rng={seed})",
        seed=seed,
        versions={"Python": platform.python_version()}
        | versions()
        | {prepared.backend.name: prepared.backend.version},
    )
    if path is not None:
        with replacing(path) as temporary:
            temporary.write_text(page, encoding="utf-8")
    return Report(summary, tails, comparison, agreement, left_out, seed, page)


def _template() -> jinja2.Template:
    pages = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    pages.filters["show"] = show
    return pages.from_string((resources.files(__package__) / "page.html").read_text("utf-8"))


def _picture(plot: Callable[[Any, Axes], Axes], result: object) -> str:
    """A plot as an SVG data address, with nothing in it that changes from run to run."""
    figure, svg = Figure(PANEL_INCHES, layout="constrained"), io.BytesIO()
    plot(result, figure.add_subplot())
    with matplotlib.rc_context({"svg.hashsalt": "tgpa"}):
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
