"""Null models and twins, beside the libraries' own rewiring."""

from statistics import fmean

import networkit as nk
from harness import Row, seconds, table1_graph, warm

import tgpa_backends as tg

NULLS = 200


def overlap(copy, matrix):
    return tg.prepare(copy).adjacency.matrix().multiply(matrix).nnz


def significance_row(name, matrix):
    """NetworKit's curveball gets the fewest rounds that leave as few of the edges as we do."""
    graph = tg.convert(tg.prepare(matrix).structure, "networkit")

    def curveball(rounds):
        return nk.randomization.GlobalCurveball(graph, rounds).run().getGraph()

    ours_left = fmean(overlap(tg.rewire(matrix, rng=seed), matrix) for seed in range(5))

    def mixes_as_well(rounds):
        left = fmean(overlap(curveball(rounds), matrix) for _ in range(5))
        return left < 1.02 * ours_left  # a margin for chance, in the peer's favour

    rounds = next(filter(mixes_as_well, range(2, 99)))
    tg.significance(graph, "global_clustering", replicates=2, rng=1)
    ours = seconds(lambda: tg.significance(graph, "global_clustering", replicates=NULLS, rng=1))
    each = seconds(lambda: nk.globals.ClusteringCoefficient.exactGlobal(curveball(rounds)))
    peer = f"NetworKit's curveball, {rounds} rounds, scaled from one null"
    return Row(f"`significance`, {NULLS} nulls of {name}", peer, ours, NULLS * each, 5)


def twin_row(name, matrix):
    graph = tg.convert(tg.prepare(matrix).structure, "igraph")
    plain = warm(lambda: tg.generate(tg.Configuration(graph.degree()), rng=1))
    ours = warm(lambda: tg.twin(graph, rng=1))
    return Row(f"A twin of {name}", "20 times `Configuration`", ours, 20 * plain, 1)


def rows():
    dense = tg.generate(tg.ContractedTGPA(0.992, 69), 6596, backend="scipy", rng=1)
    yield significance_row("300,000 edges", dense)
    yield twin_row("those", dense)
    yield twin_row("600,000 edges", table1_graph("scipy"))
    sparse = tg.generate(tg.HolmeKim(3, 0.8), 100_000, backend="scipy", rng=1)
    yield twin_row("a Holme-Kim graph of 10^5 nodes", sparse)
