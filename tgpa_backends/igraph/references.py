"""igraph's own generators and everyday calls, as references for conformance.

Its Watts-Strogatz model moves either end of an edge, so it is another model and is left out.
"""

import random
from typing import Any

import igraph as ig

from tgpa_backends.protocol import BareCall


def generate(model: str, seed: int, n: int, **given: Any) -> ig.Graph | None:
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


def bare_calls(graph: ig.Graph) -> list[BareCall]:
    everything = "loops", "repeats", "direction"
    return [
        BareCall("edges", "ecount", graph.ecount, everything),
        BareCall("largest degree", "maxdegree", graph.maxdegree, everything),
        BareCall("degeneracy", "coreness", lambda: max(graph.coreness()), everything),
        BareCall("assortativity", "assortativity_degree", graph.assortativity_degree, everything),
        BareCall(
            "components",
            "connected_components",
            lambda: len(graph.connected_components()),
            ("direction",),
        ),
        BareCall(
            "mean local clustering",
            "transitivity_avglocal_undirected",
            graph.transitivity_avglocal_undirected,
            convention="leaves out nodes of degree under 2",
        ),
    ]
