"""Networks that the tests of null models share."""

import networkx as nx
import numpy as np
import pytest

import tgpa_backends as tg


@pytest.fixture(scope="session", params=["teams", "ca-GrQc"])
def coauthors(request):
    """A simple graph made of cliques: real, or of random teams that share a few members."""
    if request.param == "ca-GrQc":
        real = tg.read(request.getfixturevalue("data") / "formats" / "ca-GrQc.txt")
        return nx.from_scipy_sparse_array(tg.prepare(real).adjacency.matrix())
    rng, graph = np.random.default_rng(1), nx.Graph()
    for size in np.minimum(2 + rng.geometric(0.35, 300), 20):
        newcomers = np.arange(len(graph), len(graph) + size)
        if len(graph) and rng.random() < 0.5:
            newcomers[-1] = rng.integers(len(graph))
        graph.update(nx.complete_graph(newcomers.tolist()))
    return graph
