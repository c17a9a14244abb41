"""`GraphBackend` for ``igraph.Graph``."""

import igraph as ig

from tgpa_backends.core.protocol import GraphBackend
from tgpa_backends.igraph.growth import IGraphGrowth
from tgpa_backends.igraph.metrics import IGraphMetrics
from tgpa_backends.igraph.references import IGraphReferences
from tgpa_backends.igraph.sampling import IGraphSampling


class IGraphBackend(
    IGraphGrowth, IGraphSampling, IGraphMetrics, IGraphReferences, GraphBackend[ig.Graph]
):
    """The parts of the adapter, put together."""
