"""How near `estimate` comes and how often its intervals cover: a table in docs/sampling.md.

Run ``python examples/estimate_errors.py NETWORK ...``. Each is a file, or a name in graph-tool's
collection. Its largest component is crawled.
"""

import argparse

import numpy as np
from networks import label, load

import tgpa_backends as tg
from tgpa_backends.results.tables import Table

QUANTITIES = "nodes", "edges", "mean_degree", "global_clustering", "mean_local_clustering"


def judge(intervals, mixed, truth):
    """The median error, the coverage of the mixed walks, and their half-width over their error."""
    value, low, high = np.array([list(vars(each).values()) for each in intervals]).T
    errors = np.abs(value - truth)
    if not mixed.any():
        return f"{np.median(errors) / truth:.1%}"
    coverage = np.mean(((low <= truth) & (truth <= high))[mixed])
    width = np.median((high - low)[mixed]) / 2 / np.median(errors[mixed])
    return f"{np.median(errors) / truth:.1%}, {coverage:.0%}, {width:.1f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("networks", nargs="+")
    parser.add_argument("--walks", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=2000)
    options, rows = parser.parse_args(), []
    for name in options.networks:
        graph = tg.prepare(tg.largest_component(load(name)))
        degrees, clustering = tg.degrees(graph), tg.clustering(graph)
        truth = [graph.n, degrees.sum() / 2, degrees.mean()]
        truth += [clustering.global_coefficient, clustering.mean_local]
        seeds = range(options.first_seed, options.first_seed + options.walks)
        runs = [tg.estimate(graph, graph.n // 10, rng=seed) for seed in seeds]
        mixed = np.array([run.mixed for run in runs])
        cells = [
            judge([getattr(run, quantity) for run in runs], mixed, value)
            for quantity, value in zip(QUANTITIES, truth, strict=True)
        ]
        least = degrees.min()
        shares = [[each[least] for each in vars(r.degree_distribution).values()] for r in runs]
        cells.append(judge([tg.Interval(*s) for s in shares], mixed, np.mean(degrees == least)))
        rows.append([label(name), f"{1 - mixed.mean():.0%}", *cells])
    columns = [quantity.replace("_", " ").capitalize() for quantity in QUANTITIES]
    print(Table("", ["Network", "Not mixed", *columns, "Share of leaves"], rows).to_markdown())
