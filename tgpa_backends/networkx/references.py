"""NetworkX's own generators and everyday calls, as references for conformance."""

from typing import Any

import networkx as nx

from tgpa_backends.core.protocol.references import IRREGULARITIES, BareCall, References
from tgpa_backends.networkx.rows import Graph


class NetworkXReferences(References[Graph]):
    def reference_graph(self, model: str, seed: int, **given: Any) -> "Graph | None":
        n = given["n"]
        match model:
            case "gnp":
                return nx.fast_gnp_random_graph(n, given["p"], seed)
            case "gnm":
                return nx.gnm_random_graph(n, given["edges"], seed)
            case "barabasi_albert":
                clique = nx.complete_graph(given["m"] + 1)
                return nx.barabasi_albert_graph(n, given["m"], seed, initial_graph=clique)
            case "watts_strogatz":
                return nx.watts_strogatz_graph(n, given["k"], given["p"], seed)
        return None

    def reference_search(self, graph: Graph, method: str) -> list[int] | None:
        tree = nx.bfs_edges if method == "breadth_first" else nx.dfs_edges
        return [0, *(found for _, found in tree(graph, 0))]

    def bare_calls(self, graph: Graph) -> list[BareCall]:
        return [
            BareCall("edges", "number_of_edges", graph.number_of_edges, IRREGULARITIES),
            BareCall(
                "largest degree", "degree", lambda: max(dict(graph.degree).values()), IRREGULARITIES
            ),
            BareCall(
                "degeneracy",
                "core_number",
                lambda: max(nx.core_number(graph).values()),
                IRREGULARITIES,
            ),
            BareCall(
                "components",
                "number_connected_components",
                lambda: nx.number_connected_components(graph),
                ("direction",),
            ),
            BareCall(
                "global clustering",
                "transitivity",
                lambda: nx.transitivity(graph),
                ("repeats", "direction"),
            ),
        ]
