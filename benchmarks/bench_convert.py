"""Conversions and exports, beside every converter that the libraries have."""

from functools import partial
from itertools import chain

import igraph as ig
import numpy as np
from harness import Row, libraries, seconds, warm

import tgpa_backends as tg

N = 10**6


def attributed(graph):
    """A copy with names, ages, flags, weights and kinds of edge."""
    graph, rng = graph.copy(), np.random.default_rng(1)
    graph.vs["name"] = [f"user{node}" for node in range(N)]
    graph.vs["age"] = rng.integers(100, size=N).tolist()
    graph.vs["member"] = (rng.random(N) < 0.5).tolist()
    graph.es["weight"] = rng.random(graph.ecount()).tolist()
    graph.es["kind"] = rng.choice(["call", "mail", "visit"], graph.ecount()).tolist()
    return graph


def converters(with_attributes):
    """Source, target, and the converter's name and call, told to carry all that it can."""
    types = {
        "vertex_attributes": {"name": "string", "age": "int64_t", "member": "bool"},
        "edge_attributes": {"weight": "double", "kind": "string"},
    }
    yield "igraph", "networkx", "to_networkx", ig.Graph.to_networkx
    yield "networkx", "igraph", "from_networkx", ig.Graph.from_networkx
    if "graphtool" in libraries():
        to_graph_tool = partial(ig.Graph.to_graph_tool, **(types if with_attributes else {}))
        yield "igraph", "graphtool", "to_graph_tool", to_graph_tool
        yield "graphtool", "igraph", "from_graph_tool", ig.Graph.from_graph_tool
    if "networkit" in libraries():
        from networkit import nxadapter

        options = {"weightAttr": "weight", "data": True} if with_attributes else {}
        yield "networkx", "networkit", "nx2nk", partial(nxadapter.nx2nk, **options)
        if not with_attributes:  # it carries weights alone
            yield "networkit", "networkx", "nk2nx", nxadapter.nk2nx


def conversions(graph, with_attributes):
    for source, target, name, convert in converters(with_attributes):
        start = tg.convert(graph, source)
        ours = warm(partial(tg.convert, start, target), repeats=3)
        theirs = seconds(partial(convert, start), 3)
        work = (
            f"{source} to {target}, 10^6 nodes, {'five attributes' if with_attributes else 'bare'}"
        )
        yield Row(work, f"`{name}`", ours, theirs, 10 if name == "to_graph_tool" else 2)


def exports(graph):
    peers = {"igraph": ("get_edgelist", 50), "networkit": ("iterEdges", 2)}
    for name in peers.keys() & libraries():
        (method, target), native = peers[name], tg.convert(graph, name)
        pairs = getattr(native, method)
        ours = warm(partial(tg.get_backend(name).to_edges, native))
        theirs = seconds(lambda pairs=pairs: np.fromiter(chain.from_iterable(pairs()), np.int32))
        yield Row(
            f"Export {name}'s edges, 10^6 nodes", f"`{method}` into an array", ours, theirs, target
        )


def rows():
    graph = tg.generate(tg.TGPA(0.8, 0.1), N, backend="igraph", rng=1)
    yield from exports(graph)
    yield from conversions(graph, with_attributes=False)
    yield from conversions(attributed(graph), with_attributes=True)
