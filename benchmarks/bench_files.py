"""Reading and writing files, beside the libraries' own readers and writers."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Row, seconds

import tgpa_backends as tg
from tgpa_backends import io


def random_edges(count, labelled=False):
    """Mean degree 20, and no isolated node, so that every reader finds the same graph."""
    n, rng = count // 10, np.random.default_rng(1)
    ends = np.column_stack([np.arange(count) // 10, rng.integers(n, size=count)])
    if not labelled:
        return tg.Edges(n, ends)
    names = [f"user{node:07}" for node in range(n)]
    return tg.Edges(n, ends, weights=rng.integers(1, 1000, count) / 8, names=names)


def own_readers():
    """Each installed library's fastest way to read a plain edge list: its name, and the call."""
    import igraph

    readers = {"igraph": ("Read_Edgelist", partial(igraph.Graph.Read_Edgelist, directed=False))}
    if "networkit" in tg.available_backends():
        from networkit.graphio import EdgeListReader

        readers["networkit"] = "EdgeListReader", lambda path: EdgeListReader(" ", 0).read(path)
    if "graphtool" in tg.available_backends():
        from graph_tool import load_graph_from_csv

        options = {"hashed": False, "csv_options": {"delimiter": " "}}
        readers["graphtool"] = "load_graph_from_csv", partial(load_graph_from_csv, **options)
    return readers


def plain_list(path):
    edges = random_edges(10**7)
    graph = tg.get_backend("igraph").from_edges(edges)
    theirs = seconds(lambda: graph.write_edgelist(path))
    ours = seconds(lambda: io.write_edges(edges, path))
    yield Row("Write 10^7 edges from arrays", "igraph write_edgelist", ours, theirs)
    ours = seconds(lambda: tg.write(graph, path))
    yield Row("Write 10^7 edges from igraph", "igraph write_edgelist", ours, theirs)

    ours = seconds(lambda: io.read_edges(path))
    theirs = seconds(lambda: pd.read_csv(path, sep=" ", header=None))
    yield Row("Read 10^7 edges into arrays", "pandas read_csv", ours, theirs)
    for backend, (name, reader) in own_readers().items():
        ours = seconds(partial(tg.read, path, backend=backend))
        theirs = seconds(partial(reader, path))
        yield Row(f"Read 10^7 edges into {backend}", f"{backend} {name}", ours, theirs, 1)


def named_table(path):
    import igraph

    edges = random_edges(10**6, labelled=True)
    frame = pd.DataFrame(edges.names[edges.ends]).assign(weight=edges.weights)
    theirs = seconds(lambda: frame.to_csv(path, index=False))
    ours = seconds(lambda: io.write_edges(edges, path))
    yield Row("Write a named, weighted CSV of 10^6 rows", "pandas to_csv", ours, theirs)

    ours = seconds(lambda: tg.read(path, backend="igraph"))
    theirs = seconds(lambda: igraph.Graph.DataFrame(pd.read_csv(path), False, use_vids=False))
    yield Row("Read it into igraph", "pandas and Graph.DataFrame", ours, theirs)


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
