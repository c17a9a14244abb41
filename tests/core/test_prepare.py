import networkx as nx
import numpy as np
import pytest
from graphs import PAW
from scipy import sparse

import tgpa_backends as tg

MODEL = tg.TGPA(0.6, 0.2)


def test_many_calls_share_one_export_and_give_what_the_graph_would(backend, monkeypatch):
    def calls(graph):
        return [
            tg.describe(graph).to_dict(),
            tg.clustering(graph, backend="scipy").to_dict(),
            tg.node_table(graph).to_dict(),
            tg.spectrum(graph, 3).tolist(),
            type(part := tg.sample(graph, "forest_fire", 0.5, rng=1)),
            part,
        ]

    graph = tg.generate(MODEL, 80, backend=backend, rng=0)
    *expected, expected_part = calls(graph)
    exported, real = [], type(backend).to_edges

    def counted(self, given, *rest, **options):
        exported.append(given is graph)
        return real(self, given, *rest, **options)

    monkeypatch.setattr(type(backend), "to_edges", counted)
    *found, part = calls(tg.prepare(graph))
    assert sum(exported) == 1
    assert (found, tg.edge_hash(part)) == (expected, tg.edge_hash(expected_part))


def change(graph):
    if sparse.issparse(graph):
        graph.data[: graph.indptr[5]] = 0
        graph.eliminate_zeros()
    else:
        tg.grow(graph, tg.TGPA(0.1, 0.9), 5, rng=0)


@pytest.mark.parametrize("method", ["random_edge", "forest_fire"])
def test_a_snapshot_outlives_a_change_and_a_selection_notices_one(backend, method):
    graph = tg.generate(MODEL, 50, backend=backend, rng=0)
    expected = tg.edge_hash(tg.sample(graph, method, 0.5, rng=1))
    live, ready = tg.select_sample(graph, method, 0.5, rng=1), tg.prepare(graph)
    assert tg.edge_hash(live.cut()) == expected
    change(graph)
    assert tg.edge_hash(tg.select_sample(ready, method, 0.5, rng=1).cut()) == expected
    with pytest.raises(tg.InputError, match="has changed"):
        live.cut()


def test_a_result_can_be_changed_without_harm_to_the_snapshot():
    ready = tg.prepare(PAW)
    tg.degrees(ready)[:] = 0
    assert tg.degrees(ready).tolist() == [2, 2, 3, 1]


class Roads(nx.MultiGraph):
    pass


MATRIX = nx.to_numpy_array(nx.Graph(PAW), dtype=np.int8)


@pytest.mark.parametrize("method", ["random_edge", "random_node"])
@pytest.mark.parametrize(
    "graph", [Roads(PAW), MATRIX, sparse.csc_matrix(MATRIX), sparse.coo_array(MATRIX)], ids=type
)
def test_a_piece_has_its_parents_class(graph, method):
    for parent in graph, tg.prepare(graph):
        for piece in tg.sample(parent, method, 0.75, rng=0), tg.largest_component(parent):
            assert type(piece) is type(graph)
            assert getattr(piece, "dtype", None) == getattr(graph, "dtype", None)
