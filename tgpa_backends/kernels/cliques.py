"""Clique counts. Edges point from lower to higher degree, so a hub has few later neighbours and
every clique is found once, from its first node (Chiba and Nishizeki 1985).
"""

import numpy as np

from tgpa_backends.kernels.jit import kernel, popcount
from tgpa_backends.runtime.arrays import Ints, Nodes


@kernel
def orient(indptr: Nodes, indices: Nodes) -> tuple[Nodes, Nodes]:
    """Each node's later neighbours."""
    n = len(indptr) - 1
    starts = np.zeros(n + 1, np.int32)
    later = np.empty(len(indices) // 2 + 1, np.int32)
    size = 0
    for u in range(n):
        own_rank = np.int64(indptr[u + 1] - indptr[u]) << 32 | u
        for v in indices[indptr[u] : indptr[u + 1]]:
            later[size] = v
            size += (np.int64(indptr[v + 1] - indptr[v]) << 32 | v) > own_rank
        starts[u + 1] = size
    return starts, later[:size]


@kernel
def triangles(indptr: Nodes, later: Nodes, first: int, stop: int) -> Ints:
    """Per node, the triangles whose first node is in ``range(first, stop)``."""
    counts = np.zeros(len(indptr) - 1, np.int64)
    marked = np.zeros(len(indptr) - 1, np.uint8)
    targets = later.view(np.uint32)  # unsigned indices skip the check for negative ones
    for u in range(first, stop):
        own = targets[indptr[u] : indptr[u + 1]]
        for v in own:
            marked[v] = 1
        for v in own:
            found = 0
            for w in targets[indptr[v] : indptr[v + 1]]:
                counts[w] += marked[w]
                found += marked[w]
            counts[v] += found
            counts[u] += found
        for v in own:
            marked[v] = 0
    return counts


@kernel
def four_cliques(indptr: Nodes, later: Nodes, first: int, stop: int) -> Ints:
    """Per node, the triangles and the 4-cliques whose first node is in ``range(first, stop)``.

    They are the links and the triangles among that node's later neighbours, which a bit matrix
    counts 64 at a time.
    """
    counts = np.zeros((2, len(indptr) - 1), np.int64)
    threes, twice = counts[0], counts[1]
    place = np.zeros(len(indptr) - 1, np.uint32)  # 1 + a node's row in the bit matrix
    targets = later.view(np.uint32)
    widest = 0
    for u in range(first, stop):
        widest = max(widest, indptr[u + 1] - indptr[u])
    storage = np.empty(widest * (widest // 64 + 4), np.uint64)
    links = np.empty(widest * widest // 2 + 1, np.uint32)
    link_starts = np.zeros(widest + 1, np.int64)
    one = np.uint64(1)

    for u in range(first, stop):
        own = targets[indptr[u] : indptr[u + 1]]
        if len(own) < 2:
            continue
        words = 4 * ((len(own) + 255) // 256)
        bits = storage[: len(own) * words].reshape(len(own), words)
        bits.fill(0)
        for a in range(len(own)):
            place[own[a]] = a + 1

        size = 0
        for a in range(len(own)):
            for w in targets[indptr[own[a]] : indptr[own[a] + 1]]:
                links[size] = place[w] - 1
                size += place[w] != 0
            link_starts[a + 1] = size
            for b in links[link_starts[a] : size]:
                bits[a, b >> 6] |= one << np.uint64(b & 63)
                bits[b, a >> 6] |= one << np.uint64(a & 63)

        # A triangle is met at each of its three links, so each corner is credited twice.
        total = 0
        for a in range(len(own)):
            at_a = 0
            for b in links[link_starts[a] : link_starts[a + 1]]:
                shared = 0
                for word in range(np.uint64(0), np.uint64(words), np.uint64(4)):
                    for lane in range(np.uint64(4)):  # a fixed count, which unrolls
                        shared += popcount(bits[a, word + lane] & bits[b, word + lane])
                twice[own[b]] += shared
                at_a += shared
            twice[own[a]] += at_a
            for word in range(words):
                threes[own[a]] += popcount(bits[a, word])
            total += at_a
        threes[u] += size
        twice[u] += total // 3 * 2
        for v in own:
            place[v] = 0
    for u in range(len(twice)):
        twice[u] //= 2
    return counts
