"""Reading and writing files. The peer is the fastest of several ways, found on a smaller file."""

import tempfile
from functools import partial
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import igraph as ig
import numpy as np
import pandas as pd
import pyarrow as pa
from harness import Row, fastest, libraries, seconds, size, warm
from pyarrow import csv
from scipy import sparse

import tgpa_backends as tg


def random_graph(count, labelled=False):
    """A simple igraph of mean degree 20 without isolated nodes, which every reader finds alike."""
    n, rng = count // 10, np.random.default_rng(1)
    ends = np.sort(np.column_stack([np.arange(count) // 10, rng.integers(n, size=count)]))
    ends = ends[(ends[:, 0] != ends[:, 1]) & ~pd.Index(ends @ [n, 1]).duplicated()]
    if not labelled:
        return tg.convert(tg.Edges(n, ends), "igraph")
    names = [f"user{node:07}" for node in range(n)]
    return tg.convert(tg.Edges(n, ends, weights=rng.random(len(ends)), names=names), "igraph")


def parsers():
    """Ways from a plain list of edges to a table."""
    by_pandas = partial(pd.read_csv, sep=" ", header=None, names=["u", "v"])
    ways = {
        "pandas' C engine": partial(by_pandas, engine="c"),
        "pandas' pyarrow engine": partial(by_pandas, engine="pyarrow"),
        "pyarrow": partial(
            csv.read_csv,
            read_options=csv.ReadOptions(column_names=["u", "v"]),
            parse_options=csv.ParseOptions(delimiter=" "),
        ),
    }
    if find_spec("polars"):
        import polars as pl

        ways["Polars"] = partial(
            pl.read_csv, separator=" ", has_header=False, new_columns=["u", "v"]
        )
    return ways


def loaders(library):
    """The library's own readers, and its ways from n and two arrays of nodes to a graph."""
    if library == "igraph":
        return {"`Read_Edgelist`": partial(ig.Graph.Read_Edgelist, directed=False)}, {
            "an array": lambda n, u, v: ig.Graph(n, np.column_stack([u, v])),
            "pairs": lambda n, u, v: ig.Graph(n, zip(u.data, v.data, strict=True)),
        }
    if library == "networkit":
        import networkit as nk

        def add_edges(n, u, v):
            graph = nk.Graph(n)
            graph.addEdges((u.view(np.uint64), v.view(np.uint64)))
            return graph

        def from_csr(n, u, v):
            upper = sparse.csr_matrix((np.ones(len(u)), (u, v)), (n, n))
            return nk.GraphFromCsr(upper, directed=False)

        newer = {"`GraphFromCsr`": from_csr} if hasattr(nk, "GraphFromCsr") else {}
        own = {"`EdgeListReader`": lambda path: nk.graphio.EdgeListReader(" ", 0).read(path)}
        return own, {"`addEdges`": add_edges} | newer
    import graph_tool as gt

    def add_edge_list(n, u, v):
        graph = gt.Graph(n, directed=False)
        graph.add_edge_list(np.column_stack([u, v]))
        return graph

    own = partial(gt.load_graph_from_csv, hashed=False, csv_options={"delimiter": " "})
    return {"`load_graph_from_csv`": own}, {"`add_edge_list`": add_edge_list}


def parse_and_load(parse, load, path):
    table = parse(path)
    u, v = (np.ascontiguousarray(table[column].to_numpy()) for column in "uv")
    return load(int(max(u.max(), v.max())) + 1, u, v)


def read_row(library, small, large):
    parser, parse = min(parsers().items(), key=lambda way: warm(partial(way[1], small)))
    own, loads = loaders(library)
    ways = own | {
        f"{parser} and {name}": partial(parse_and_load, parse, loads[name]) for name in loads
    }
    tried = {name: seconds(partial(way, small), 2, 0.5) for name, way in ways.items()}
    close = [name for name in ways if tried[name] < 2 * min(tried.values())]
    name, theirs = fastest({name: partial(ways[name], large) for name in close}, budget=3)
    tg.read(small, backend=library)
    ours = seconds(partial(tg.read, large, backend=library), budget=3)
    peer = "the fastest of its own reader, and pandas, pyarrow or Polars with a bulk load"
    return Row("`read` 10^7 edges into each library", peer, ours, theirs, f"{library}: {name}")


def table_of(graph):
    ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.int32)
    columns = {"source": ends[::2], "target": ends[1::2]}
    if not graph.is_weighted():
        return pa.table(columns)
    names = pa.array(graph.vs["name"])
    named = {key: names.take(nodes) for key, nodes in columns.items()}
    return pa.table(named | {"weight": graph.es["weight"]})


def writers(graph, path, separator, header):
    options = csv.WriteOptions(include_header=header, delimiter=separator)
    ways = {"`get_edgelist` and pyarrow": lambda: csv.write_csv(table_of(graph), path, options)}
    if find_spec("polars"):
        import polars as pl

        ways["`get_edgelist` and Polars"] = lambda: pl.from_arrow(table_of(graph)).write_csv(
            path, include_header=header, separator=separator
        )
    return ways


def plain_list(folder):
    small, large = str(folder / "small.txt"), str(folder / "large.txt")
    tg.write(random_graph(size(10**6)), small)
    graph = random_graph(size(10**7))
    ours = seconds(partial(tg.write, graph, large))
    own = {"its `write_edgelist`": partial(graph.write_edgelist, large)}
    name, theirs = fastest(writers(graph, large, " ", header=False) | own)
    yield Row("`write` 10^7 edges from igraph", name, ours, theirs)
    del graph, own
    for library in libraries():
        yield read_row(library, small, large)


def read_with_pyarrow(path):
    table = csv.read_csv(path)
    nodes = pa.chunked_array(table[0].chunks + table[1].chunks).combine_chunks().dictionary_encode()
    u, v = np.split(nodes.indices.to_numpy(), 2)
    graph = ig.Graph(len(nodes.dictionary), zip(u.data, v.data, strict=True))
    graph.vs["name"] = nodes.dictionary.to_pylist()
    graph.es["weight"] = table[2].to_numpy().tolist()
    return graph


def read_with_pandas(path):
    return ig.Graph.DataFrame(pd.read_csv(path, engine="pyarrow"), False, use_vids=False)


def named_table(path):
    """Every weight is distinct, so that neither side can reuse a parsed or printed number."""
    graph = random_graph(size(10**6), labelled=True)
    name, theirs = fastest(writers(graph, path, ",", header=True))
    ours = warm(partial(tg.write, graph, path))
    work = "`write` a named, weighted CSV of 10^6 rows from igraph"
    yield Row(work, name, ours, theirs)
    name, theirs = fastest(
        {
            "pyarrow and a bulk load": partial(read_with_pyarrow, path),
            "pandas and `Graph.DataFrame`": partial(read_with_pandas, path),
        }
    )
    yield Row("`read` it into igraph", name, warm(partial(tg.read, path, backend="igraph")), theirs)


def rows():
    with tempfile.TemporaryDirectory() as name:
        yield from plain_list(Path(name))
        yield from named_table(str(Path(name, "named.csv")))
