"""Whole commands, start-up included, beside a script in igraph."""

import subprocess
import sys
import tempfile
from pathlib import Path

from harness import Row, network, size, warm

import tgpa_backends as tg

START = "import sys, igraph; igraph.set_random_number_generator(None)\n"
READ = START + "g = igraph.Graph.Read_Edgelist(sys.argv[1], directed=False)\n"
CONVERT = READ + "g.write(sys.argv[2])"
DESCRIBE = f"""{READ}g.simplify()
g.transitivity_undirected(), g.transitivity_avglocal_undirected(), g.assortativity_degree()
g.coreness(), g.components(), g.path_length_hist()
"""
GENERATE = START + "igraph.Graph.Barabasi(int(sys.argv[1]), 2).write_edgelist(sys.argv[2])"
PEER = "an igraph script"


def python(*words):
    command = [sys.executable, *map(str, words)]
    return warm(lambda: subprocess.run(command, check=True, capture_output=True), repeats=3)


def tgpa(*words):
    return python("-m", "tgpa_backends", *words)


def rows():
    with tempfile.TemporaryDirectory() as folder:
        path, target = Path(folder, "graph.txt"), Path(folder, "graph.graphml")

        def generate(n):
            ours = tgpa("generate", "barabasi-albert", "--m", 2, "-n", n, "-o", path)
            return ours, python("-c", GENERATE, n, path)

        def describe():
            return tgpa("describe", path), python("-c", DESCRIBE, path)

        work = "`tgpa generate`, `describe` and `convert`, 1,000 nodes"
        yield Row(work, PEER, *generate(1000), "generate")
        yield Row(work, PEER, *describe(), "describe")
        times = tgpa("convert", path, target), python("-c", CONVERT, path, target)
        yield Row(work, PEER, *times, "convert")
        yield Row("`tgpa generate`, 10^6 nodes", PEER, *generate(size(10**6)))
        name, edges = network()
        tg.convert(edges, "igraph").write_edgelist(str(path))
        yield Row(f"`tgpa describe`, {name}", PEER, *describe())
