"""NetworKit's own generators and everyday calls, as references for conformance."""

from typing import Any

import networkit as nk

from tgpa_backends.core.protocol.references import IRREGULARITIES, BareCall, References


class NetworKitReferences(References[nk.Graph]):
    def reference_graph(self, model: str, seed: int, **given: Any) -> nk.Graph | None:
        n = given["n"]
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

    def reference_rewiring(self, graph: nk.Graph, keep: str, seed: int) -> nk.Graph | None:
        if keep != "degrees":
            return None
        nk.setNumberOfThreads(1)
        nk.setSeed(seed, False)
        return nk.randomization.GlobalCurveball(graph, 40).run().getGraph()

    def reference_search(self, graph: nk.Graph, method: str) -> list[int] | None:
        if method == "depth_first":  # its DFSfrom marks nodes as it stacks them: another search
            return None
        found: list[int] = []
        nk.traversal.Traversal.BFSfrom(graph, 0, lambda node, hops: found.append(node))
        return found

    def reference_walk(self, graph: nk.Graph, start: int, steps: int, seed: int) -> list[int]:
        nk.setSeed(seed, False)
        walk = [start]
        for _ in range(steps):
            walk.append(nk.graphtools.randomNeighbor(graph, walk[-1]))
        return walk

    def reference_edges(self, graph: nk.Graph, count: int, seed: int) -> list[tuple[int, int]]:
        nk.setSeed(seed, False)
        return list(nk.graphtools.randomEdges(graph, count))

    def bare_calls(self, graph: nk.Graph) -> list[BareCall]:
        def assortativity() -> float:
            degrees = nk.centrality.DegreeCentrality(graph).run().scores()
            return float(nk.correlation.Assortativity(graph, degrees).run().getCoefficient())

        clustering = nk.globals.ClusteringCoefficient
        return [
            BareCall("edges", "numberOfEdges", graph.numberOfEdges, IRREGULARITIES),
            BareCall(
                "largest degree",
                "maxDegree",
                lambda: nk.graphtools.maxDegree(graph),
                IRREGULARITIES,
            ),
            BareCall(
                "degeneracy",
                "CoreDecomposition",
                lambda: nk.centrality.CoreDecomposition(graph).run().maxCoreNumber(),
                IRREGULARITIES,
                crashes_on=("direction",),
            ),
            BareCall(
                "assortativity",
                "Assortativity",
                assortativity,
                convention="takes each edge one way round, so depends on how nodes are numbered",
            ),
            BareCall(
                "components",
                "ConnectedComponents",
                lambda: nk.components.ConnectedComponents(graph).run().numberOfComponents(),
                ("direction",),
            ),
            BareCall(
                "global clustering",
                "exactGlobal",
                lambda: clustering.exactGlobal(graph),
                IRREGULARITIES,
            ),
            BareCall(
                "mean local clustering",
                "sequentialAvgLocal",
                lambda: clustering.sequentialAvgLocal(graph),
                IRREGULARITIES,
                "leaves out nodes of degree under 2",
                crashes_on=IRREGULARITIES,
            ),
        ]
