"""NetworKit's own generators, as references for conformance."""

from typing import Any

import networkit as nk


def reference_graph(model: str, seed: int, n: int, **given: Any) -> nk.Graph | None:
    nk.setNumberOfThreads(1)  # its output for a seed changes with the thread count
    nk.setSeed(seed, False)
    generators = nk.generators
    match model:
        case "gnp":
            return generators.ErdosRenyiGenerator(n, given["p"]).generate()
        case "barabasi_albert":
            clique = generators.ErdosRenyiGenerator(given["m"] + 1, 1.0).generate()
            return generators.BarabasiAlbertGenerator(given["m"], n, clique).generate()
        case "watts_strogatz":
            return generators.WattsStrogatzGenerator(n, given["k"] // 2, given["p"]).generate()
        case "configuration":
            return generators.EdgeSwitchingMarkovChainGenerator(given["degrees"]).generate()
    return None
