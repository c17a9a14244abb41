"""igraph's own generators, as references for conformance.

Its Watts-Strogatz model moves either end of an edge, so it is another model and is left out.
"""

import random
from typing import Any

import igraph as ig


def reference_graph(model: str, seed: int, n: int, **given: Any) -> ig.Graph | None:
    ig.set_random_number_generator(random.Random(seed))
    match model:
        case "gnp":
            return ig.Graph.Erdos_Renyi(n, p=given["p"])
        case "gnm":
            return ig.Graph.Erdos_Renyi(n, m=given["edges"])
        case "barabasi_albert":
            clique = ig.Graph.Full(given["m"] + 1)
            return ig.Graph.Barabasi(n, given["m"], zero_appeal=0, start_from=clique)
        case "configuration":
            return ig.Graph.Degree_Sequence(given["degrees"], method="edge_switching_simple")
    return None
