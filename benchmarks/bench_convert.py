"""Conversions and exports, beside every converter that the libraries have."""

from functools import cache, partial
from itertools import chain

import igraph as ig
import numpy as np
from harness import Row, libraries, seconds, size, warm

import tgpa_backends as tg


def attributed(graph):
    """A copy with names, ages, flags, weights and kinds of edge."""
    graph, rng = graph.copy(), np.random.default_rng(1)
    n = graph.vcount()
    graph.vs["name"] = [f"user{node}" for node in range(n)]
    graph.vs["age"] = rng.integers(100, size=n).tolist()
    graph.vs["member"] = (rng.random(n) < 0.5).tolist()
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
    kind = "with five attributes" if with_attributes else "bare"
    small, start = graph.induced_subgraph(range(1000)), cache(partial(tg.convert, graph))
    for source, target, name, convert in converters(with_attributes):
        tg.convert(tg.convert(small, source), target)  # loads the kernels
        ours = seconds(partial(tg.convert, start(source), target))
        theirs = seconds(partial(convert, start(source)))
        if name == "to_graph_tool":
            work, peer = f"`convert` igraph to graph-tool, 10^6 nodes, {kind}", f"`{name}`"
        else:
            work, peer = f"`convert` other pairs, 10^6 nodes, {kind}", "the libraries' converters"
        yield Row(work, peer, ours, theirs, name)


def exports(graph):
    for name, title, method in (
        ("igraph", "igraph", "get_edgelist"),
        ("networkit", "NetworKit", "iterEdges"),
    ):
        if name in libraries():
            native = tg.convert(graph, name)
            ours = warm(partial(tg.get_backend(name).to_edges, native))
            theirs = seconds(partial(as_array, getattr(native, method)))
            yield Row(
                f"Export {title}'s edges, 10^6 nodes", f"`{method}` to an array", ours, theirs
            )


def as_array(pairs):
    return np.fromiter(chain.from_iterable(pairs()), np.int32)


def rows():
    graph = tg.generate(tg.TGPA(0.8, 0.1), size(10**6), backend="igraph", rng=1)
    yield from exports(graph)
    yield from conversions(graph, with_attributes=False)
    yield from conversions(attributed(graph), with_attributes=True)
