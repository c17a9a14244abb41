"""Whole commands, start-up included, beside a script in igraph."""

import subprocess
import sys
import tempfile
from pathlib import Path

from harness import Row, table1_graph, warm

import tgpa_backends as tg

DESCRIBE = """
import sys, igraph
g = igraph.Graph.Read_Edgelist(sys.argv[1], directed=False).simplify()
g.transitivity_undirected(), g.transitivity_avglocal_undirected(), g.assortativity_degree()
g.coreness(), g.components(), g.path_length_hist()
"""
GENERATE = (
    "import sys, igraph; igraph.Graph.Barabasi(int(sys.argv[1]), 2).write_edgelist(sys.argv[2])"
)


def python(*words):
    command = [sys.executable, *map(str, words)]
    return warm(lambda: subprocess.run(command, check=True, capture_output=True), repeats=3)


def tgpa(*words):
    return python("-m", "tgpa_backends", *words)


def rows():
    yield Row("import tgpa_backends", "the limit", python("-c", "import tgpa_backends"), 0.4, 1)
    yield Row("tgpa --help", "the limit", tgpa("--help"), 0.4, 1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.txt")
        for n in 1000, 10**6:
            ours = tgpa("generate", "barabasi-albert", "--m", 2, "-n", n, "-o", path)
            peer = python("-c", GENERATE, n, path)
            yield Row(f"tgpa generate, {n:,} nodes", "an igraph script", ours, peer)
        for graph in tg.generate(tg.TGPA(1), 1000, rng=1), table1_graph("igraph"):
            graph.write_edgelist(str(path))
            ours, peer = tgpa("describe", path), python("-c", DESCRIBE, path)
            yield Row(f"tgpa describe, {graph.ecount():,} edges", "an igraph script", ours, peer)
