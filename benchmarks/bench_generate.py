"""Generation, beside the libraries' own generators and bulk loads."""

import os
import subprocess
import sys
from functools import partial

import numpy as np
from harness import Row, libraries, seconds, warm
from scipy import sparse

import tgpa_backends as tg

N = 1_000_000
MODEL = tg.TGPA(0.8, 0.1)
PEAK = """
import resource, sys, tgpa_backends as tg
edges = tg.generate(tg.TGPA(0.8, 0.1), 58_000_000, backend="scipy", rng=1).nnz // 2
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(edges, peak * (1 if sys.platform == "darwin" else 1024))
"""


def ours(model, n, backend):
    return warm(lambda: tg.generate(model, n, backend=backend, rng=1))


def bulk_load(name, edges):
    """The library's fastest way in, given the finished edges in the form that it likes best."""
    u, v = edges.ends.T.astype(np.int64)
    if name == "igraph":
        import igraph as ig

        return lambda: ig.Graph(edges.n, zip(u.data, v.data, strict=True))
    if name == "networkit":
        import networkit as nk

        upper = sparse.csr_matrix((np.ones(len(u)), (u, v)), (edges.n, edges.n))
        return lambda: nk.GraphFromCsr(upper, directed=False)
    import graph_tool as gt

    def load():
        graph = gt.Graph(edges.n, directed=False)
        graph.add_edge_list(edges.ends)
        return graph

    return load


def classic_models():
    degrees = tg.degrees(tg.generate(tg.BarabasiAlbert(2), N // 10, rng=1)).tolist()
    yield tg.BarabasiAlbert(2), N, "barabasi_albert"
    yield tg.ErdosRenyi(p=4 / N), N, "gnp"
    yield tg.ErdosRenyi(edges=2 * N), N, "gnm"
    yield tg.WattsStrogatz(4, 0.1), N, "watts_strogatz"
    yield tg.Configuration(degrees), N // 10, "configuration"


def own_generator(name, key, model, n):
    """Each library's quickest generator for the model, if it has one."""
    if name == "igraph":
        import igraph as ig

        if key == "watts_strogatz":  # it moves either end, so at half the rate
            return partial(ig.Graph.Watts_Strogatz, 1, n, model.k // 2, model.p / 2)
    if name == "networkit" and key in ("gnp", "barabasi_albert"):
        import networkit as nk

        nk.setNumberOfThreads(os.cpu_count())
        if key == "gnp":
            return lambda: nk.generators.ErdosRenyiGenerator(n, model.p).generate()
        return lambda: nk.generators.BarabasiAlbertGenerator(model.m, n).generate()
    generate = partial(tg.get_backend(name).reference_graph, key, 1, **vars(model))
    return None if generate(n=n) is None else partial(generate, n=n)


def rows():
    edges = tg.get_backend("scipy").to_edges(tg.generate(MODEL, N, backend="scipy", rng=1))
    if "networkit" in libraries():
        import networkit as nk

        peer = seconds(lambda: nk.generators.BarabasiAlbertGenerator(2, len(edges) // 2).generate())
        work = "TGPA, 10^6 nodes, scipy"
        yield Row(work, "NetworKit's BA, equal edges", ours(MODEL, N, "scipy"), peer, 2)
    for name in libraries():
        load = seconds(bulk_load(name, edges))
        yield Row(
            f"TGPA, 10^6 nodes, {name}", "its bulk load alone", ours(MODEL, N, name), load, 0.8
        )
    small, large = (ours(MODEL, n, "scipy") for n in (N, 10 * N))
    yield Row("TGPA, 10^7 nodes, scipy", "15 times 10^6 nodes", large, 15 * small, 1)

    count, peak = map(int, subprocess.check_output([sys.executable, "-c", PEAK]).split())
    yield Row("Peak memory, 10^8 edges, scipy", "the limit", peak / count, 32, 1, "B/edge")

    for model, n, key in classic_models():
        peers, work = {}, f"{model}, {n:,} nodes"
        for name in libraries():
            if generator := own_generator(name, key, model, n):
                peers[name] = peer = seconds(generator, 3)
                yield Row(f"{work}, {name}", "its own generator", ours(model, n, name), peer)
        best = min(peers, key=peers.get)
        yield Row(f"{work}, scipy", f"the fastest, {best}", ours(model, n, "scipy"), peers[best])

    import networkx as nx

    n = 20_000
    for model, peer, generator in [
        (tg.HolmeKim(2, 0.5), "NetworkX", partial(nx.powerlaw_cluster_graph, n, 2, 0.5)),
        (tg.Duplication(0.3), "NetworkX", partial(nx.duplication_divergence_graph, n, 0.3)),
        (tg.Copying(0.5), "NetworkX's gnr_graph", partial(nx.gnr_graph, n, 0.5)),
        (tg.Walking(1), "NetworkX's gnc_graph", partial(nx.gnc_graph, n)),
    ]:
        work = f"{model}, {n:,} nodes, igraph"
        yield Row(work, peer, ours(model, n, "igraph"), seconds(generator, 2))
