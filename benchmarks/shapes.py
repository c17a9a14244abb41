"""Seconds for each public function on awkward shapes: ``python benchmarks/shapes.py [BACKEND...]``.

It is there to show anything that grows faster than its job. The backend is the graph's own.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import tgpa_backends as tg


def drawn(model, n):
    return tg.get_backend("scipy").to_edges(tg.generate(model, n, backend="scipy", rng=1))


def pairs(n, tails, heads):
    return tg.Edges(n, np.column_stack([tails, heads]))


NODES, THIRDS = np.arange(1, 10**6), np.arange(0, 300_000, 3)
SHAPES = {
    "1,000 nodes": lambda: drawn(tg.TGPA(0.8, 0.1), 1000),
    "star, 10^6": lambda: pairs(10**6, 0 * NODES, NODES),
    "path, 10^6": lambda: pairs(10**6, NODES - 1, NODES),
    "dense, 10^6 edges": lambda: drawn(tg.ErdosRenyi(p=0.5), 2000),
    "10^5 components": lambda: pairs(300_000, np.r_[THIRDS, THIRDS], np.r_[THIRDS + 1, THIRDS + 2]),
    "10^7 edges": lambda: drawn(tg.ContractedTGPA(0.98, 5), 1_300_000),
}


def calls(path, name):
    return {
        "degrees": tg.degrees,
        "clustering": tg.clustering,
        "order 3": lambda g: tg.clustering(g, 3),
        "components": tg.components,
        "largest_component": tg.largest_component,
        "core_numbers": tg.core_numbers,
        "assortativity": tg.assortativity,
        "describe": lambda g: tg.describe(g, rng=1),
        "scale_free, degrees": lambda g: tg.scale_free(g, spectrum=False, rng=1),
        "sample, forest fire": lambda g: tg.sample(g, "forest_fire", 0.3, rng=1),
        "sample, random edge": lambda g: tg.sample(g, "random_edge", 0.3, rng=1),
        "sample, Metropolis": lambda g: tg.sample(g, "metropolis", 0.3, rng=1),
        "convert to scipy": lambda g: tg.convert(g, "scipy"),
        "write": lambda g: tg.write(g, path),
        "read": lambda g: tg.read(path, backend=name),
        "grow by 10^5": lambda g: tg.grow(g, tg.TGPA(0.8, 0.1), 10**5, rng=1),
    }


def timed(call, graph):
    started = time.perf_counter()
    try:
        call(graph)
    except tg.TGPAError:
        return "refused"
    return f"{time.perf_counter() - started:.3f}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or tg.available_backends():
            work, columns = calls(Path(folder, "graph.txt"), name), []
            for shape in next(iter(SHAPES.values())), *SHAPES.values():  # the first only warms up
                graph = tg.convert(shape(), name)
                columns.append([timed(call, graph) for call in work.values()])
            print(f"\n| {name} | {' | '.join(SHAPES)} |\n|{'---|' * (len(SHAPES) + 1)}")
            for row in zip(work, *columns[1:], strict=True):
                print(f"| {' | '.join(row)} |", flush=True)
