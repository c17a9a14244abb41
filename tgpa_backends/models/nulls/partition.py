"""A graph's communities and components, the same on every backend."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tgpa_backends import kernels
from tgpa_backends.core.adjacency import Adjacency
from tgpa_backends.runtime.arrays import Nodes


def numbered(*labels: Any) -> Nodes:
    """One label from 0 up for each combination of these whole numbers that occurs."""
    combined = np.zeros(len(labels[0]), np.int64)
    for label in labels:
        combined = combined * (int(label.max(initial=0)) + 1) + label
        combined = np.unique(combined, return_inverse=True)[1]
    return combined.astype(np.int32)


def component_labels(graph: Adjacency) -> Nodes:
    return np.asarray(connected_components(graph.matrix(), connection="strong")[1], np.int32)


def find_communities(graph: Adjacency) -> Nodes:
    """Louvain's communities, which never span two components. The same graph gives the same."""
    rng, matrix = np.random.default_rng(0), graph.matrix()
    community = np.arange(graph.n, dtype=np.int32)
    while matrix.nnz:
        label = np.arange(matrix.shape[0], dtype=np.int32)
        if not _improve(matrix, label, rng):
            break
        label = numbered(label)
        members = sparse.csr_array((np.ones(len(label)), label, np.arange(len(label) + 1)))
        matrix, community = sparse.csr_array(members.T @ matrix @ members), label[community]
        matrix.sort_indices()
    if graph.edge_count:  # merging has left some nodes on the wrong side
        _improve(graph.matrix(), community, rng)
    return numbered(community)


def _improve(matrix: Any, label: Nodes, rng: np.random.Generator) -> int:
    lists = matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32)
    order = rng.permutation(len(label)).astype(np.int32)
    return kernels.communities.move_nodes(*lists, matrix.data, order, label)
