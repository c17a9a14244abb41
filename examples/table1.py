"""The TGPA rows of the paper's Table 1, and a row for each real network that you name.

python examples/table1.py [--backend NAME] [--seeds N] [FILE ...]
"""

import argparse
from pathlib import Path

import numpy as np

import tgpa_backends as tg

START = 10
ROWS = [(18_000, 0.987, 150), (13_000, 0.99, 58), (7_000, 0.987, 100)]


def measures(graph):
    second, third = tg.clustering(graph), tg.clustering(graph, order=3)
    coefficients = [(c.global_coefficient, c.mean_local) for c in (second, third)]
    return [tg.degrees(graph).sum() / 2, *np.ravel(coefficients)]


def show(name, edges, *coefficients):
    print(f"{name:32}{edges:9.0f}", *(f"{value:9.4f}" for value in coefficients), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--backend")
    parser.add_argument("--seeds", type=int, default=5, help="graphs to average over")
    options = parser.parse_args()

    print(f"{'':32}    edges    global     local  3-global   3-local")
    for n, p, m in ROWS:
        graphs = (
            tg.generate(tg.ContractedTGPA(p, m), n, start=START, backend=options.backend, rng=seed)
            for seed in range(options.seeds)
        )
        show(f"TGPA({n}, {p}, {START}, {m})", *np.mean([*map(measures, graphs)], axis=0))
    for path in options.files:
        show(path.name, *measures(tg.read(path, backend=options.backend)))
