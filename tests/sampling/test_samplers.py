"""Chi-squared tests here are at a level of 1e-4."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest
from graphs import PAW, awkward, edges_of, from_networkx, to_networkx
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import tgpa_backends as tg
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.sampling.methods import METHODS

LEVEL = 1e-4


@pytest.mark.parametrize("method", METHODS)
@given(edges=awkward(), share=st.floats(0, 1), burn=st.sampled_from([0, 0.7, 1]))
def test_the_size_is_exact_on_any_graph(method, edges, share, burn):
    for size in {max(1, round(share * edges.n)), edges.n} if edges.n else ():
        chosen = tg.select_sample(edges, method, size / edges.n, burn=burn, rng=0)
        assert len(chosen.ids) - size in ({0, 1} if method == "random_edge" else {0})


@pytest.mark.parametrize("method", METHODS)
def test_one_seed_gives_one_sample_of_the_graphs_own_type(backend, method):
    whole = tg.generate(tg.TGPA(0.5, 0.2), 400, backend=backend, rng=0)
    part = tg.sample(whole, method, 0.3, rng=1)
    assert type(part) is type(whole)
    assert tg.edge_hash(part) == tg.edge_hash(tg.sample(tg.convert(whole), method, 0.3, rng=1))
    ids = tg.select_sample(whole, method, 0.3, rng=1).ids
    kept = {frozenset(pair) for pair in ids[edges_of(part).ends].tolist()}
    induced = set(map(frozenset, to_networkx(whole).subgraph(ids).edges))
    assert kept < induced if method == "random_edge" else kept == induced


def outcomes(graph, method, size, **options):
    prepared, rng = Prepared(graph), np.random.default_rng(0)
    draws = (
        tg.select_sample(prepared, method, size / graph.n, rng=rng, **options) for _ in range(4000)
    )
    return Counter(tuple(chosen.ids) for chosen in draws)


# Two nodes from the path 0-1-2 and the lone node 3, worked out by hand, in 96ths.
PAIRS = [(0, 1), (1, 2), (0, 2), (0, 3), (1, 3), (2, 3)]
CRAWL = [36, 36, 0, 8, 8, 8]


@pytest.mark.parametrize(
    ("method", "options", "chances"),
    [
        ("random_node", {}, [16] * 6),
        ("breadth_first", {}, CRAWL),
        ("depth_first", {}, CRAWL),
        ("depth_first", {"engine": "stepwise"}, CRAWL),
        ("random_walk", {}, CRAWL),
        ("metropolis", {}, CRAWL),
        ("random_edge", {}, [48, 48, 0, 0, 0, 0]),
        ("forest_fire", {"burn": 0.5}, [27, 27, 8, 12, 10, 12]),
    ],
)
def test_chances_worked_out_by_hand(method, options, chances):
    counts = outcomes(tg.Edges(4, [(0, 1), (1, 2)]), method, 2, **options)
    expected = {pair: chance for pair, chance in zip(PAIRS, chances, strict=True) if chance}
    assert counts.keys() == expected.keys()
    observed = [counts[pair] for pair in expected]
    assert stats.chisquare(observed, np.array([*expected.values()]) * 4000 / 96).pvalue > LEVEL


def test_metropolis_shuns_a_hub_that_the_plain_walk_takes():
    # From node 0 or 1 of the paw, the hub is accepted with chance 2/3, so comes next 2 times in 5.
    paw = tg.Edges(4, PAW)
    for method, share in ("random_walk", 1 / 4), ("metropolis", 3 / 10):
        assert stats.binomtest(outcomes(paw, method, 2)[0, 1], 4000, share).pvalue > LEVEL


def test_depth_first_goes_deep_and_breadth_first_goes_wide():
    torus = tg.convert(from_networkx(nx.grid_graph([30, 30], periodic=True)))
    assert tg.distances(tg.sample(torus, "breadth_first", 41 / 900, rng=0)).diameter == 8
    deep = tg.sample(torus, "depth_first", 0.3, rng=0)
    assert tg.components(deep).count == 1
    assert tg.distances(deep).diameter > 25  # a ball of 270 nodes has diameter 23 or so


def test_random_edges_take_isolated_nodes_last():
    assert tg.select_sample(tg.Edges(10, PAW), "random_edge", 0.4, rng=0).ids.tolist() == [
        0,
        1,
        2,
        3,
    ]


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("snowball", 0.5), {}, "must be one of forest_fire"),
        (("random_node", 30), {}, "at most 1"),
        (("random_node", float("nan")), {}, "at most 1"),
        (("random_node", 0.01), {}, "no node at all"),
        (("forest_fire", 0.5), {"burn": 2}, "burn must be"),
        (("metropolis", 0.5), {"engine": "stepwise"}, "follows forest_fire"),
    ],
)
def test_bad_input(arguments, options, message):
    with pytest.raises(tg.InputError, match=message):
        tg.sample(tg.Edges(4, PAW), *arguments, **options)
