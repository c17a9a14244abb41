"""`GraphBackend` for ``networkit.Graph``."""

import networkit as nk

from tgpa_backends.core.protocol import GraphBackend
from tgpa_backends.networkit.growth import NetworKitGrowth
from tgpa_backends.networkit.metrics import NetworKitMetrics
from tgpa_backends.networkit.references import NetworKitReferences
from tgpa_backends.networkit.sampling import NetworKitSampling


class NetworKitBackend(
    NetworKitGrowth,
    NetworKitSampling,
    NetworKitMetrics,
    NetworKitReferences,
    GraphBackend[nk.Graph],
):
    """The parts of the adapter, put together."""
