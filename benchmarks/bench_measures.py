"""Metrics and distances, beside the libraries' bare calls."""

from functools import partial

from harness import Row, libraries, seconds, table1_graph, warm

import tgpa_backends as tg

OURS = {
    "degrees": tg.degrees,
    "clustering": tg.clustering,
    "components": tg.components,
    "cores": tg.core_numbers,
}


def bare_calls(name, g):
    """The library's check for loops and parallel edges, and its call for each of `OURS`."""
    if name == "igraph":
        return g.is_simple, [g.degree, g.transitivity_local_undirected, g.components, g.coreness]
    if name == "networkit":
        import networkit as nk

        return lambda: not g.numberOfSelfLoops() and g.checkConsistency(), [
            lambda: nk.centrality.DegreeCentrality(g).run().scores(),
            lambda: nk.centrality.LocalClusteringCoefficient(g, turbo=True).run().scores(),
            lambda: nk.components.ConnectedComponents(g).run().getPartition().getVector(),
            lambda: nk.centrality.CoreDecomposition(g).run().scores(),
        ]
    from graph_tool import clustering, generation, topology

    labels = generation.label_parallel_edges, generation.label_self_loops
    return lambda: [label(g, mark_only=True).a.any() for label in labels], [
        lambda: g.degree_property_map("total"),
        lambda: clustering.local_clustering(g),
        lambda: topology.label_components(g),
        lambda: topology.kcore_decomposition(g),
    ]


def native_metrics():
    for name in libraries():
        graph = tg.generate(tg.TGPA(0.8, 0.1), 10**6, backend=name, rng=1)
        check, calls = bare_calls(name, graph)
        for (metric, ours), call in zip(OURS.items(), calls, strict=True):
            bare = warm(lambda check=check, call=call: (check(), call()))
            work = f"{metric.capitalize()}, 10^6 nodes, {name}"
            yield Row(work, "its check and bare call", warm(partial(ours, graph)), bare, 0.8)


def kernels():
    matrix = table1_graph("scipy")
    times = {name: seconds(bare_calls(name, table1_graph(name))[1][1]) for name in libraries()}
    fastest = min(times, key=times.get)
    for work, order, target in ("Triangles per node", 2, 3), ("Order-3 clustering", 3, 1.5):
        ours = warm(partial(tg.clustering, matrix, order))
        yield Row(f"{work}, 600k edges", f"{fastest}'s order 2", ours, times[fastest], target)
    for work, graph, target in [
        ("600k edges", table1_graph("igraph"), 25),
        ("ring of 10,000", tg.generate(tg.WattsStrogatz(2, 0), 10_000), 1),
        ("thin small world of 5,000", tg.generate(tg.WattsStrogatz(4, 0.02), 5000, rng=1), 1),
    ]:
        ours, peer = warm(partial(tg.distances, graph)), seconds(graph.path_length_hist)
        yield Row(f"Distances, {work}", "igraph", ours, peer, target)


def rows():
    yield from native_metrics()
    yield from kernels()
