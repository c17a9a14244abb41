"""Eigenvalues beside SciPy's and NumPy's solvers, and the default `scale_free`."""

import numpy as np
from harness import Row, seconds, warm
from scipy.sparse.linalg import eigsh
from threadpoolctl import threadpool_limits

import tgpa_backends as tg


def tgpa_graph(n):
    return tg.generate(tg.TGPA(0.8, 0.1), n, backend="scipy", rng=1)


def top_eigenvalues(n, k, target):
    graph = tgpa_graph(n)
    ours, peers = warm(lambda: tg.spectrum(graph, k)), []
    for threads in 1, None:  # BLAS threads can slow ARPACK down
        with threadpool_limits(threads):
            peers.append(seconds(lambda: eigsh(graph, k, return_eigenvectors=False)))
    return Row(f"Top {k} eigenvalues, {n:,} nodes", "eigsh", ours, min(peers), target)


def whole_spectrum():
    graph = tgpa_graph(5000)
    whole, dense = seconds(lambda: tg.spectrum(graph)), graph.toarray()
    peer = seconds(lambda: np.linalg.eigvalsh(dense))
    return Row("Whole spectrum, 5,000 nodes", "dense eigvalsh", whole, peer, 2)


def default_scale_free():
    tg.scale_free(tgpa_graph(1000), rng=1)  # compiles or loads the tests' kernels
    graph = tgpa_graph(10**6)
    ours = seconds(lambda: tg.scale_free(graph, rng=1), repeats=1)
    return Row("Default `scale_free`, 10^6 nodes", "two minutes", ours, 120, 1)


def rows():
    yield top_eigenvalues(5000, 200, target=2)
    yield top_eigenvalues(30_000, 400, target=10)
    yield whole_spectrum()
    yield default_scale_free()
