"""Triangles and 4-cliques at each node, on the thread pool."""

from itertools import pairwise

import numpy as np

from tgpa_backends import kernels
from tgpa_backends.runtime.arrays import Ints, Lists
from tgpa_backends.runtime.errors import LimitError
from tgpa_backends.runtime.threads import run_tasks

MOST_STEPS = 1e12
_LEAST_STEPS_A_TASK = 2e6
_MOST_STEPS_A_TASK = 2e8


def clique_counts(graph: Lists, size: int) -> Ints:
    """The triangles at each node or, for `size` 4, a row of those and a row of 4-cliques."""
    indptr, indices = kernels.cliques.orient(*graph)
    n = len(indptr) - 1
    later = np.diff(indptr).astype(np.float64)
    work = np.cumsum(later * later * (1 if size == 3 else 1 + later / 128))
    steps = float(work[-1]) if n else 0.0
    if steps > MOST_STEPS:
        raise LimitError(
            f"counting this dense graph's {size}-cliques takes about {steps:.1e} steps, past the "
            f"limit of {MOST_STEPS:.0e}; measure a sample of it"
        )
    # A task clears and returns arrays of n, so it has to do much more than that to pay.
    share = max(min(steps / 32, _MOST_STEPS_A_TASK), _LEAST_STEPS_A_TASK, 4.0 * n)
    bounds = [0, *np.searchsorted(work, np.arange(share, steps, share)).tolist(), n]
    count = kernels.cliques.triangles if size == 3 else kernels.cliques.four_cliques
    total = np.zeros(n if size == 3 else (2, n), np.int64)
    for counts in run_tasks(
        lambda span: count(indptr, indices, *span), list(pairwise(bounds)), "Counting cliques"
    ):
        total += counts
    return total
