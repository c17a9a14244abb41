"""`GraphBackend` for sparse matrices."""

from typing import Any

from tgpa_backends.core.protocol import GraphBackend
from tgpa_backends.scipy.growth import SciPyGrowth
from tgpa_backends.scipy.metrics import SciPyMetrics
from tgpa_backends.scipy.references import SciPyReferences
from tgpa_backends.scipy.sampling import SciPySampling


class SciPyBackend(SciPyGrowth, SciPySampling, SciPyMetrics, SciPyReferences, GraphBackend[Any]):
    """The parts of the adapter, put together."""
