"""Edge arrays to sorted neighbour lists and back, by counting sorts."""

import numpy as np

from tgpa_backends.arrays import Nodes
from tgpa_backends.kernels.jit import helper, kernel


@helper
def _accumulate(counts: Nodes) -> None:
    for i in range(1, len(counts)):
        counts[i] += counts[i - 1]


@helper
def _arc(ends: Nodes, edge: int, directed: bool) -> tuple[int, int]:
    u, v = ends[edge, 0], ends[edge, 1]
    return (u, v) if directed else (min(u, v), max(u, v))


@kernel
def group_by_head(n: int, ends: Nodes, directed: bool) -> tuple[Nodes, Nodes]:
    """Each node's distinct tails, unsorted and without loops. Undirected edges point upward."""
    starts = np.zeros(n + 2, np.int32)
    for edge in range(len(ends)):
        starts[_arc(ends, edge, directed)[1] + 2] += 1
    _accumulate(starts)
    tails = np.empty(len(ends), np.int32)
    for edge in range(len(ends)):
        tail, head = _arc(ends, edge, directed)
        tails[starts[head + 1]] = tail
        starts[head + 1] += 1

    seen_by = np.zeros(n, np.int32)
    kept = first = 0
    for head in range(n):
        seen_by[head] = head + 1
        for slot in range(first, starts[head + 1]):
            tail = tails[slot]
            tails[kept] = tail
            kept += seen_by[tail] != head + 1
            seen_by[tail] = head + 1
        first = starts[head + 1]
        starts[head + 1] = kept
    return starts[: n + 1], tails[:kept]


@kernel
def transpose(indptr: Nodes, indices: Nodes) -> tuple[Nodes, Nodes]:
    """Reverse every arc. Rows come out sorted, because the old rows are read in order."""
    n = len(indptr) - 1
    starts = np.zeros(n + 2, np.int32)
    for v in indices:
        starts[v + 2] += 1
    _accumulate(starts)
    turned = np.empty(len(indices), np.int32)
    for u in range(n):
        for slot in range(indptr[u], indptr[u + 1]):
            v = indices[slot]
            turned[starts[v + 1]] = u
            starts[v + 1] += 1
    return starts[: n + 1], turned


@kernel
def symmetrize(indptr: Nodes, smaller: Nodes) -> tuple[Nodes, Nodes]:
    """Sorted neighbour lists, from each node's unsorted smaller neighbours."""
    n = len(indptr) - 1
    starts = np.zeros(n + 1, np.int32)
    for u in smaller:
        starts[u + 1] += 1
    cursor = np.empty(n, np.int32)
    for u in range(n):
        cursor[u] = starts[u] + indptr[u + 1] - indptr[u]
        starts[u + 1] += cursor[u]
    neighbors = np.empty(2 * len(smaller), np.int32)
    for v in range(n):
        for slot in range(indptr[v], indptr[v + 1]):
            u = smaller[slot]
            neighbors[cursor[u]] = v
            cursor[u] += 1
    # The larger neighbours are now in order; mirroring them puts the smaller ones in order too.
    for u in range(n):
        cursor[u] = starts[u]
    for u in range(n):
        for slot in range(cursor[u], starts[u + 1]):
            v = neighbors[slot]
            neighbors[cursor[v]] = u
            cursor[v] += 1
    return starts, neighbors


@kernel
def list_edges(indptr: Nodes, indices: Nodes, directed: bool) -> Nodes:
    """Every edge once, in sorted order."""
    ends = np.empty((len(indices) if directed else len(indices) // 2, 2), np.int32)
    edge = 0
    for u in range(len(indptr) - 1):
        for slot in range(indptr[u], indptr[u + 1]):
            if directed or u < indices[slot]:
                ends[edge, 0], ends[edge, 1] = u, indices[slot]
                edge += 1
    return ends


@kernel
def is_undirected(indptr: Nodes, indices: Nodes, allow_loops: bool) -> bool:
    """Whether every arc of these sorted rows has its reverse."""
    cursor = indptr.copy()
    for u in range(len(indptr) - 1):
        for slot in range(indptr[u], indptr[u + 1]):
            v = indices[slot]
            if u == v and not allow_loops:
                return False
            if cursor[v] == indptr[v + 1] or indices[cursor[v]] != u:
                return False
            cursor[v] += 1
    return True


@kernel
def induce(indptr: Nodes, indices: Nodes, nodes: Nodes) -> tuple[Nodes, Nodes]:
    """The rows and columns `nodes`, numbered in that order."""
    renumbered = np.zeros(len(indptr) - 1, np.int32)
    room = 0
    for new in range(len(nodes)):
        renumbered[nodes[new]] = new + 1
        room += indptr[nodes[new] + 1] - indptr[nodes[new]]
    starts = np.zeros(len(nodes) + 1, np.int32)
    kept = np.empty(room + 1, np.int32)
    size = 0
    for new in range(len(nodes)):
        for slot in range(indptr[nodes[new]], indptr[nodes[new] + 1]):
            kept[size] = renumbered[indices[slot]] - 1
            size += kept[size] >= 0
        starts[new + 1] = size
    return starts, kept[:size]
