"""graph-tool's own counts."""

from __future__ import annotations

from contextlib import nullcontext
from typing import Any

import graph_tool as gt
import numpy as np
from graph_tool import clustering, generation, stats, topology

from tgpa_backends.core.protocol.metrics import Metrics, Mode, triangles_from_clustering
from tgpa_backends.graphtool.records import GraphToolRecords
from tgpa_backends.graphtool.sampling import pruned, view_of
from tgpa_backends.runtime.arrays import Ints
from tgpa_backends.runtime.errors import LimitError
from tgpa_backends.runtime.versions import release

# graph-tool finds triangles by walking every two-edge path.
_PATHS_WORTH_TRIMMING = 1e10
_MOST_PATHS = 2e11
# On several threads, 2.77 now and then miscounts distances. 2.98 is the first seen not to.
_HISTOGRAM_RACES = release(gt.__version__) < (2, 98)


class GraphToolMetrics(GraphToolRecords, Metrics[gt.Graph]):
    def simplified(self, graph: gt.Graph, directed: bool = False) -> gt.Graph:
        view = gt.GraphView(graph, directed=directed, skip_properties=True)
        repeats = generation.label_parallel_edges(view, mark_only=True)
        loops = generation.label_self_loops(view, mark_only=True)
        if not repeats.a.any() and not loops.a.any():
            return view
        return pruned(gt.GraphView(view, efilt=(repeats.a | loops.a) == 0))

    def degrees(self, graph: gt.Graph, mode: Mode = "all") -> Ints:
        return _per_node(graph.degree_property_map("total" if mode == "all" else mode))

    def triangles(self, graph: gt.Graph, degrees: Ints) -> Ints:
        paths = np.square(degrees, dtype=np.float64).sum()
        if paths > _PATHS_WORTH_TRIMMING and (leaves := degrees == 1).any():
            counts = np.zeros_like(degrees)
            inner = np.flatnonzero(~leaves).astype(np.int32)
            trimmed = pruned(view_of(graph, inner))
            counts[inner] = self.triangles(trimmed, self.degrees(trimmed))
            return counts
        if paths > _MOST_PATHS:
            raise LimitError(
                f"graph-tool would walk {paths:.1e} paths to count these triangles, past the "
                f"limit of {_MOST_PATHS:.0e}; name another backend, such as scipy"
            )
        local = clustering.local_clustering(graph)
        return triangles_from_clustering(local.fa, degrees)

    def components(self, graph: gt.Graph) -> Ints:
        return _per_node(topology.label_components(graph)[0])

    def core_numbers(self, graph: gt.Graph) -> Ints:
        return _per_node(topology.kcore_decomposition(graph))

    def distance_counts_from(self, graph: gt.Graph, source: int) -> Ints:
        hops = _per_node(topology.shortest_distance(graph, graph.get_vertices()[source]))
        return np.bincount(hops[hops < len(hops)])

    def distance_counts(self, graph: gt.Graph) -> Ints:
        with gt.openmp_context(nthreads=1) if _HISTOGRAM_RACES else nullcontext():
            return np.asarray(stats.distance_histogram(graph, float_count=False)[0], np.int64)


def _per_node(values: Any) -> Ints:
    """A copy of the visible entries: the map's own array dies with the map."""
    return np.array(values.fa, np.int64)
