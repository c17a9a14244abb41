"""How close a twin comes to real networks, beside NetworKit's ReCoN: the table in docs/nulls.md.

Run ``python examples/twin_errors.py NETWORK ...``. Each is a file, or a name in graph-tool's
collection.
"""

import argparse

import networkit as nk
import numpy as np
from networks import label, load

import tgpa_backends as tg
from tgpa_backends.results.tables import Table


def measures(matrix):
    """Both clustering coefficients, and then the eight statistics that are held out."""
    second, third = tg.clustering(matrix), tg.clustering(matrix, 3)
    sources = None if matrix.shape[0] < 5000 else 1000
    return np.array(
        [
            second.global_coefficient,
            second.mean_local,
            tg.components(matrix).largest,
            third.global_coefficient,
            third.mean_local,
            tg.distances(matrix, sources=sources, rng=0).mean,
            tg.core_numbers(matrix).max(),
            *np.abs(tg.spectrum(matrix, 20))[[0, 4, 19]],
        ]
    )


def recon(matrix, seed):
    nk.setNumberOfThreads(1)
    nk.setSeed(seed, False)
    network = tg.convert(matrix.astype(bool), "networkit")
    drawn = nk.generators.LFRGenerator.fit(nk.graphtools.toUnweighted(network)).generate()
    return tg.prepare(drawn).adjacency.matrix()


def judge(matrix, truth, copies):
    """Mean relative errors of each measure, and the mean share of the edges that are repeated."""
    errors = np.mean([np.abs(measures(copy) / truth - 1) for copy in copies], axis=0)
    return errors, np.mean([copy.multiply(matrix).nnz / matrix.nnz for copy in copies])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("networks", nargs="+")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    options, rows = parser.parse_args(), []
    for name in options.networks:
        matrix = load(name)
        truth = measures(matrix)
        ours, overlap = judge(matrix, truth, [tg.twin(matrix, rng=seed) for seed in options.seeds])
        theirs, their_overlap = judge(matrix, truth, [recon(matrix, s) for s in options.seeds])
        found = [ours[2:].mean(), overlap, theirs[2:].mean(), their_overlap, *ours[:3]]
        rows.append([label(name), *found])
    rows.append(["Mean", *np.mean([row[1:] for row in rows], axis=0)])
    columns = ["Network", "Twin's error", "Overlap", "ReCoN's error", "Overlap"]
    columns += ["Global clustering", "Local clustering", "Largest component"]
    rounded = [[name, *(f"{value:.3f}" for value in values)] for name, *values in rows]
    print(Table("", columns, rounded).to_markdown())
