"""What a graph library must offer. Backends count; the core defines and divides.

Each part has a module here, and a module of the same name in each adapter's package.
"""

from typing import Protocol

from tgpa_backends.core.protocol.growth import Growth
from tgpa_backends.core.protocol.metrics import Metrics
from tgpa_backends.core.protocol.records import G, Records
from tgpa_backends.core.protocol.sampling import Sampling


class GraphBackend(Growth[G], Sampling[G], Metrics[G], Records[G], Protocol[G]):
    """Bulk, stateless calls on one library's graph type `G`. Subclass it to get the defaults.

    Nodes are always named by *position*: 0 to n - 1 over the live nodes, in the library's own
    order. Only `extend` changes a graph. ``docs/writing-a-backend.md`` lists the methods.
    """
