"""Reading and writing files, beside the libraries' own readers and writers."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Row, libraries, seconds

import tgpa_backends as tg
from tgpa_backends import io


def random_edges(count, labelled=False):
    """Mean degree 20, and no isolated node, so that every reader finds the same graph."""
    n, rng = count // 10, np.random.default_rng(1)
    ends = np.column_stack([np.arange(count) // 10, rng.integers(n, size=count)])
    if not labelled:
        return tg.Edges(n, ends)
    names = [f"user{node:07}" for node in range(n)]
    return tg.Edges(n, ends, weights=rng.random(count), names=names)


def bulk_load(library, frame):
    """The fastest way from two columns of node numbers into that library's graph."""
    sources, targets = (frame[column].to_numpy() for column in frame)
    n = int(max(sources.max(), targets.max())) + 1
    if library == "igraph":
        import igraph

        return igraph.Graph(n, np.column_stack([sources, targets]))
    if library == "networkit":
        import networkit

        graph = networkit.Graph(n)
        graph.addEdges((sources.astype(np.uint64), targets.astype(np.uint64)))
        return graph
    import graph_tool

    graph = graph_tool.Graph(n, directed=False)
    graph.add_edge_list(np.column_stack([sources, targets]))
    return graph


def plain_list(path):
    graph = tg.get_backend("igraph").from_edges(random_edges(10**7))
    theirs = seconds(partial(graph.write_edgelist, path))
    ours = seconds(partial(tg.write, graph, path))
    yield Row("Write 10^7 edges from igraph", "its `write_edgelist`", ours, theirs, 3)
    del graph

    def with_pandas(library):
        return bulk_load(library, pd.read_csv(path, sep=" ", header=None, engine="pyarrow"))

    for library in libraries():
        ours = seconds(partial(tg.read, path, backend=library), budget=8)
        theirs = seconds(partial(with_pandas, library), budget=8)
        peer = "pandas' pyarrow engine and a bulk load"
        yield Row(f"Read 10^7 edges into {library}", peer, ours, theirs, 1)


def named_table(path):
    import igraph

    graph = tg.get_backend("igraph").from_edges(random_edges(10**6, labelled=True))
    frame, _ = tg.to_frames(graph)
    theirs = seconds(lambda: frame.to_csv(path, index=False))
    ours = seconds(lambda: tg.write(graph, path))
    yield Row("Write a named, weighted CSV of 10^6 rows", "pandas' `to_csv`", ours, theirs)

    def with_pandas():
        return igraph.Graph.DataFrame(pd.read_csv(path, engine="pyarrow"), False, use_vids=False)

    ours, theirs = seconds(lambda: tg.read(path, backend="igraph")), seconds(with_pandas)
    yield Row("Read it into igraph", "pandas and `Graph.DataFrame`", ours, theirs)


def small_file(source, target):
    io.write_edges(random_edges(10**4), source)
    script = "import igraph, sys; igraph.Graph.Read_Edgelist(sys.argv[1]).write(sys.argv[2])"

    def command(*words):
        return seconds(lambda: subprocess.run([sys.executable, *words, source, target], check=True))

    ours, theirs = command("-m", "tgpa_backends", "convert"), command("-c", script)
    yield Row("`tgpa convert`, 10^4 edges to GraphML", "an igraph script", ours, theirs)


def rows():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from plain_list(str(folder / "plain.txt"))
        yield from named_table(folder / "named.csv")
        yield from small_file(folder / "small.txt", folder / "small.graphml")
