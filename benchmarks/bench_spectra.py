"""Eigenvalues of a matrix beside SciPy's and NumPy's solvers, and the default `scale_free`."""

import numpy as np
from harness import QUICK, Row, network, seconds, size, warm
from scipy.sparse.linalg import eigsh
from threadpoolctl import threadpool_limits

import tgpa_backends as tg


def tgpa_graph(n, backend="scipy"):
    return tg.generate(tg.TGPA(0.8, 0.1), n, backend=backend, rng=1)


def top_eigenvalues():
    matrix, k = tgpa_graph(size(30_000)).astype(float), size(400)
    ours, peers = warm(lambda: tg.spectrum(matrix, k)), []
    for threads in 1, None:  # BLAS threads can slow ARPACK down
        with threadpool_limits(threads):
            peers.append(seconds(lambda: eigsh(matrix, k, return_eigenvectors=False)))
    return Row("`spectrum`, top 400 of 30,000 nodes", "`eigsh`", ours, min(peers))


def whole_spectrum():
    matrix = tgpa_graph(size(5000)).astype(float)
    ours = warm(lambda: tg.spectrum(matrix))
    theirs = seconds(lambda: np.linalg.eigvalsh(matrix.toarray()))
    return Row("`spectrum`, all of 5,000 nodes", "`eigvalsh`", ours, theirs)


def scale_free_row(label, graph):
    ours = seconds(lambda: tg.scale_free(graph, rng=1))
    return Row(f"`scale_free` with its spectral test, {label}", "no other tool", ours, None)


def rows():
    yield top_eigenvalues()
    yield whole_spectrum()
    tg.scale_free(tgpa_graph(500 if QUICK else 20_000), rng=1)  # loads the kernels
    label, edges = network("Berkeley13")
    yield scale_free_row(label, tg.convert(edges, "igraph"))
    yield scale_free_row("10^6 nodes", tgpa_graph(size(10**6), "igraph"))
