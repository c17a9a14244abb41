"""`GraphBackend` for ``graph_tool.Graph`` and its views."""

import graph_tool as gt

from tgpa_backends.core.protocol import GraphBackend
from tgpa_backends.graphtool.growth import GraphToolGrowth
from tgpa_backends.graphtool.metrics import GraphToolMetrics
from tgpa_backends.graphtool.references import GraphToolReferences
from tgpa_backends.graphtool.sampling import GraphToolSampling


class GraphToolBackend(
    GraphToolGrowth,
    GraphToolSampling,
    GraphToolMetrics,
    GraphToolReferences,
    GraphBackend[gt.Graph],
):
    """The parts of the adapter, put together."""
