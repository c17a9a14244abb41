"""graph-tool's own generators, as references for conformance."""

from typing import Any

import graph_tool as gt
from graph_tool import generation


def reference_graph(model: str, seed: int, n: int, **given: Any) -> gt.Graph | None:
    gt.openmp_set_num_threads(1)
    gt.seed_rng(seed + 1)  # 0 would mean "unseeded"
    match model:
        case "gnm":
            graph = gt.Graph(n, directed=False)
            generation.add_random_edges(graph, given["edges"], parallel=False, self_loops=False)
            return graph
        case "barabasi_albert":
            m = given["m"]
            clique = generation.complete_graph(m + 1)
            return generation.price_network(n - m - 1, m, c=0, directed=False, seed_graph=clique)
        case "configuration":
            degrees = given["degrees"]
            return generation.random_graph(n, lambda v: degrees[v], directed=False, n_iter=20)
    return None
