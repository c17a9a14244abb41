"""One level of the Louvain method (Blondel, Guillaume, Lambiotte and Lefebvre 2008)."""

import numpy as np

from tgpa_backends.kernels.jit import kernel
from tgpa_backends.runtime.arrays import Floats, Nodes

_MOST_PASSES = 20


@kernel
def move_nodes(indptr: Nodes, indices: Nodes, weights: Floats, order: Nodes, label: Nodes) -> int:
    """Move nodes, in `order`, to the neighbouring `label` that adds most modularity, until few do.

    Returns the number of moves.
    """
    n, total = len(label), weights.sum()
    strength, volume = np.zeros(n), np.zeros(n)
    for u in range(n):
        strength[u] = weights[indptr[u] : indptr[u + 1]].sum()
        volume[label[u]] += strength[u]
    pull, moves = np.zeros(n), 0
    for _ in range(_MOST_PASSES):
        before = moves
        for u in order:
            for i in range(indptr[u], indptr[u + 1]):
                if indices[i] != u:
                    pull[label[indices[i]]] += weights[i]
            best, share = label[u], strength[u] / total
            volume[best] -= strength[u]
            most = pull[best] - share * volume[best]
            for i in range(indptr[u], indptr[u + 1]):
                offer = label[indices[i]]
                if pull[offer] and pull[offer] - share * volume[offer] > most:
                    best, most = offer, pull[offer] - share * volume[offer]
                pull[offer] = 0
            moves += best != label[u]
            label[u] = best
            volume[best] += strength[u]
        if 1000 * (moves - before) < n:
            break
    return moves
