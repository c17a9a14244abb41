"""Samplers and the study, beside the scripts that a user would otherwise write."""

import random
import time
from collections import deque
from functools import partial
from itertools import product

import igraph as ig
import numpy as np
from harness import Row, seconds, warm

import tgpa_backends as tg


def restarts(graph, seen):
    while True:
        if (node := random.randrange(graph.vcount())) not in seen:
            yield node


def forest_fire(graph, wanted):
    seen, burning = set(), deque()
    sparks = restarts(graph, seen)
    while len(seen) < wanted:
        if burning:
            neighbors = graph.neighbors(burning.popleft())
            caught = [v for v in neighbors if v not in seen and random.random() < 0.7]
            random.shuffle(caught)
        else:
            caught = [next(sparks)]
        seen.update(caught[: wanted - len(seen)])
        burning.extend(caught)
    return seen


def depth_first(graph, wanted):
    seen, stack = set(), []
    roots = restarts(graph, seen)
    while len(seen) < wanted:
        if (u := stack.pop() if stack else next(roots)) not in seen:
            seen.add(u)
            neighbors = graph.neighbors(u)
            random.shuffle(neighbors)
            stack += neighbors
    return seen


def random_edge(graph, wanted):
    seen, taken = set(), set()
    while len(seen) < wanted:
        taken.add(edge := random.randrange(graph.ecount()))
        seen.update(graph.es[edge].tuple)
    return seen, taken


def plain_trial(graph, crawl, fraction):
    taken = crawl(graph, round(fraction * graph.vcount()))
    part = graph.subgraph_edges(taken[1]) if crawl is random_edge else graph.induced_subgraph(taken)
    values = np.abs(np.linalg.eigvalsh(part.get_adjacency_sparse().toarray()))
    ig.power_law_fit([d for d in part.degree() if d], method="discrete")
    ig.power_law_fit(values[values > 1e-8].tolist(), method="continuous")


def rows():
    graph = tg.generate(tg.TGPA(0.8, 0.1), 10**6, rng=1)
    exported = tg.prepare(graph)
    for crawl in forest_fire, depth_first, random_edge:
        peer, work = seconds(partial(crawl, graph, 300_000), 3), f"{crawl.__name__}, 30% of 10^6"
        for how, prepared, target in (
            ("prepared", exported, None),
            ("from igraph", graph, 5),
        ):
            ours = warm(partial(tg.select_sample, prepared, crawl.__name__, 0.3, rng=1))
            yield Row(f"{work}, {how}", "plain Python over igraph", ours, peer, target)

    graph = tg.generate(tg.TGPA.from_exponent(3), 5000, rng=1)
    tg.sampling_study(tg.generate(tg.TGPA(1), 300), repeats=1, rng=1)
    for fractions, label in ([0.1, 0.3, 0.5, 0.7, 0.9], "10% to 90%"), ([0.3], "30%"):
        marks = []  # the log's first line comes between the parent's test and the trials
        study = tg.sampling_study(
            graph,
            fractions=fractions,
            repeats=4,
            controls=False,
            rng=1,
            log=lambda _, marks=marks: marks.append(time.perf_counter()),
        )
        ours = (time.perf_counter() - marks[0]) / len(study.trials)
        cells = product([forest_fire, depth_first, random_edge], fractions)
        peer = np.mean([seconds(partial(plain_trial, graph, *cell), 1) for cell in cells])
        work = f"A study's trial, {label} of 5,000 nodes"
        yield Row(work, "eigvalsh and power_law_fit", ours, peer, 20)
