"""Plots of a graph's measures. Each takes matplotlib axes, or makes some, and returns them."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from tgpa_backends.analysis.comparison import Comparison
from tgpa_backends.measures.clustering import Clustering
from tgpa_backends.measures.connectivity import Components
from tgpa_backends.measures.distances import Distances
from tgpa_backends.reporting.canvas import axes, log_axis
from tgpa_backends.results.tables import show

_INK = "#0072b2"


def plot_distances(distances: Distances, ax: Axes | None = None) -> Axes:
    """Draw the share of connected pairs at each number of hops.

    Parameters
    ----------
    distances : Distances
        From `distances`.
    ax : matplotlib.axes.Axes, optional
        Unset: those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import networkx as nx
    >>> import tgpa_backends as tg
    >>> found = tg.distances(nx.karate_club_graph())
    >>> tg.plot_distances(found).get_title()
    'Distances'
    """
    ax, counts = axes(ax), distances.counts[1:]
    estimate = "" if distances.exact else f" (estimate from {distances.sources} sources)"
    ax.set(title=f"Distances{estimate}", xlabel="Hops", ylabel="Share of connected pairs")
    if not counts.any():
        return _nothing(ax, "No two nodes are connected")
    ax.stairs(counts / counts.sum(), np.arange(len(counts) + 1) + 0.5, fill=True, color=_INK)
    ax.axvline(distances.mean, color="black", linestyle="--", label=f"mean {distances.mean:.3g}")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
    ax.legend(frameon=False)
    return ax


def plot_clustering(clustering: Clustering, ax: Axes | None = None) -> Axes:
    """Draw the mean local clustering of the nodes of each degree that can have a wedge.

    Parameters
    ----------
    clustering : Clustering
        From `clustering`.
    ax : matplotlib.axes.Axes, optional
        Unset: those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import networkx as nx
    >>> import tgpa_backends as tg
    >>> found = tg.clustering(nx.karate_club_graph())
    >>> tg.plot_clustering(found).get_title()
    'Clustering by degree'
    """
    ax, (degrees, means) = axes(ax), clustering.by_degree()
    order = "" if clustering.order == 2 else f" of order {clustering.order}"
    ax.set(title=f"Clustering{order} by degree", xlabel="Degree", ylabel="Mean local clustering")
    if not means.any():
        return _nothing(ax, "No wedge is closed")
    wedged = degrees >= clustering.order
    ax.plot(degrees[wedged], means[wedged], "o", color=_INK, markersize=4, clip_on=False)
    log_axis(ax, "x")
    ax.set_ylim(bottom=0)
    return ax


def plot_components(components: Components, ax: Axes | None = None) -> Axes:
    """Draw how many components there are of each size.

    Parameters
    ----------
    components : Components
        From `components`.
    ax : matplotlib.axes.Axes, optional
        Unset: those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import networkx as nx
    >>> import tgpa_backends as tg
    >>> found = tg.components(nx.karate_club_graph())
    >>> tg.plot_components(found).get_title()
    'Component sizes'
    """
    ax = axes(ax)
    ax.set(title="Component sizes", xlabel="Nodes in the component", ylabel="Components")
    if not components.count:
        return _nothing(ax, "No nodes")
    sizes, counts = np.unique(components.sizes, return_counts=True)
    ax.vlines(sizes, 0.5, counts, color="0.8", linewidth=1)
    ax.plot(sizes, counts, "o", color=_INK, markersize=5)
    ax.set(xlim=(0.7, 2 * sizes[-1]), ylim=(0.85, 2.2 * counts.max()))
    log_axis(ax, "x")
    log_axis(ax, "y")
    return ax


def plot_comparison(comparison: Comparison, ax: Axes | None = None) -> Axes:
    """Draw each model's mean error on the held-out statistics, beside the twin's.

    Parameters
    ----------
    comparison : Comparison
        From `compare`.
    ax : matplotlib.axes.Axes, optional
        Unset: those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import networkx as nx
    >>> import tgpa_backends as tg
    >>> found = tg.compare(nx.karate_club_graph(), "erdos-renyi", rng=1)
    >>> tg.plot_comparison(found).get_title()
    'Models on held-out statistics'
    """
    ax, names = axes(ax), sorted(comparison.errors, key=comparison.errors.__getitem__)
    kinds = {
        "the twin, as a yardstick": ("#009e73", [n for n in names if n not in comparison.fits]),
        "reaches the network": (_INK, list(comparison.ranks)),
        "does not reach it": ("0.75", [n for n in comparison.fits if n not in comparison.ranks]),
    }
    for label, (color, members) in kinds.items():
        if members:
            places, errors = map(names.index, members), [comparison.errors[n] for n in members]
            bars = ax.barh(list(places), errors, color=color, label=label)
            ax.bar_label(bars, fmt="{:.0%}", padding=3)
    ax.set_yticks(range(len(names)), list(map(show, names)), parse_math=False)
    ax.invert_yaxis()
    ax.xaxis.set_major_formatter("{x:.0%}")
    ax.set(title="Models on held-out statistics", xlabel="Mean error")
    ax.margins(x=0.15)
    ax.legend(
        loc="upper center", bbox_to_anchor=(0.4, -0.15), fontsize="small", ncols=3, frameon=False
    )
    return ax


def _nothing(ax: Axes, why: str) -> Axes:
    ax.text(0.5, 0.5, why, transform=ax.transAxes, ha="center", color="0.35")
    ax.set(xticks=[], yticks=[])
    return ax
