import numpy as np
import pytest
from graphs import PAW, edges_of

import tgpa_backends as tg
from tgpa_backends.conformance.exact import contents

MODELS = [
    tg.TGPA(0.4, 0.4),
    tg.TGPA.from_exponent(2),
    tg.ContractedGPA(0.9, 3),
    tg.HolmeKim(3, 0.9),
    tg.BarabasiAlbert(2),
    tg.Duplication(0.6),
    tg.Copying(0.3),
    tg.Walking(0.7),
]
MESSY = [*PAW, (1, 0), (3, 3), (3, 3)]


@pytest.fixture
def grower(backend, needs):
    needs(backend, tg.Capability.GROWS_IN_PLACE)
    return backend


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_growth_adds_simple_edges_whatever_the_order_of_the_old_ones(grower, model):
    old = tg.Edges(6, MESSY, model.directed)
    graph = grower.from_edges(old)
    assert tg.grow(graph, model, add=60, rng=3) is graph
    new = edges_of(graph)
    assert new.n == 66
    assert not contents(old)["edges"] - contents(new)["edges"]
    simple_gain = new.adjacency(True).edge_count - old.adjacency(True).edge_count
    assert len(new) - len(old) == simple_gain > 0
    other = tg.convert(tg.Edges(6, MESSY[::-1], model.directed), "igraph")
    assert tg.edge_hash(tg.grow(other, model, add=60, rng=3)) == tg.edge_hash(graph)


@pytest.mark.parametrize("engine", ["bulk", "stepwise"])
def test_a_multigraph_gains_two_edges_a_step(grower, engine):
    graph = grower.from_edges(tg.Edges(6, MESSY))
    tg.grow(graph, tg.TGPA(0.2, 0.7), steps=40, simple=False, engine=engine, rng=0)
    assert len(edges_of(graph)) == len(MESSY) + 80


@pytest.mark.parametrize(
    ("model", "generated", "grown"),
    [
        (tg.TGPA(0.5, 0.3), "4b3c22c516f4ac50", "9a00f6131145070e"),
        (tg.TGPA(0.2, 0.7, close_wedges=True), "e5a388ab6c2c6d0e", "ee36f4d62c2e83f1"),
        (tg.ContractedTGPA(0.8, 3), "ea91941b9138f176", "af468d1dca0cba24"),
        (tg.TGPA.from_exponent(2), "cdb6fe76ab122732", "ae3fe89a4e9343a3"),
    ],
)
def test_stepwise_seeds_of_the_first_release_keep_their_graphs(grower, model, generated, grown):
    options = {"engine": "stepwise", "backend": grower, "rng": 1}
    assert tg.edge_hash(tg.generate(model, 600, **options)) == generated
    graph = grower.from_edges(tg.Edges(5, [(0, 1), (0, 1), (2, 2), (2, 3)]))
    assert tg.edge_hash(tg.grow(graph, model, 200, simple=False, **options)) == grown


def test_stepwise_growth_builds_no_other_graph_and_keeps_attributes(grower, monkeypatch):
    graph = grower.from_edges(tg.Edges(4, PAW, weights=[2.5] * 4, names="abcd"))
    for builder in "from_edges", "from_multigraph":
        monkeypatch.setattr(type(grower), builder, None)
    new = edges_of(tg.grow(graph, tg.TGPA(0.5, 0.4), 50, engine="stepwise", rng=0))
    assert new.names.tolist() == [*"abcd", *map(str, range(4, 54))]
    assert sorted(new.weights) == [1] * (len(new) - 4) + [2.5] * 4
    assert len(new) == new.adjacency().edge_count


def test_stepwise_growth_reads_a_bounded_number_of_neighbours_a_step(grower, monkeypatch):
    read, real = [], type(grower).neighbor_lookup

    def counting(self, graph):
        lookup = real(self, graph)
        return lambda node: read.append(len(lookup(node))) or lookup(node)

    monkeypatch.setattr(type(grower), "neighbor_lookup", counting)
    graph = tg.generate(tg.TGPA(0.2, 0.8), steps=5000, engine="stepwise", backend=grower, rng=0)
    assert tg.degrees(graph).max() > 300
    assert 5000 < sum(read) < 20 * 5000


def test_a_schedule_takes_up_at_half_the_edge_count():
    steps = []
    model = tg.TGPA(lambda t: steps.extend(t) or np.ones_like(t))
    tg.grow(tg.convert(tg.Edges(4, PAW)), model, steps=3)
    assert steps == [3, 4, 5]


@pytest.mark.parametrize(
    ("edges", "model", "options", "message"),
    [
        (tg.Edges(4, PAW, True), tg.TGPA(1), {"add": 3}, "grows undirected graphs"),
        (tg.Edges(4, PAW), tg.Copying(1), {"add": 3}, "grows directed graphs"),
        (tg.Edges(4, []), tg.TGPA(1), {"add": 3}, "an edge to attach to"),
        (tg.Edges(4, [(0, 0)]), tg.Duplication(1), {"add": 3}, "between two nodes"),
        (tg.Edges(4, PAW), tg.ErdosRenyi(p=1), {"add": 3}, "not a growth model"),
        (tg.Edges(4, PAW), tg.TGPA(1), {"add": -1}, "add must be"),
        (
            tg.Edges(4, PAW),
            tg.TGPA(lambda t: t / 9),
            {"steps": 20, "engine": "stepwise"},
            "step 10",
        ),
        (
            tg.Edges(4, PAW),
            tg.TGPA(0.1, 0.9),
            {"add": 30, "steps": 40, "engine": "stepwise"},
            "grew only",
        ),
    ],
)
def test_a_refusal_changes_nothing(grower, edges, model, options, message):
    graph = grower.from_edges(edges)
    with pytest.raises(tg.InputError, match=message):
        tg.grow(graph, model, **options)
    assert tg.edge_hash(graph) == edges.digest()


def test_a_matrix_cannot_grow():
    with pytest.raises(tg.BackendError, match="cannot grow in place"):
        tg.grow(tg.convert(tg.Edges(4, PAW), "scipy"), tg.TGPA(1), 3)
