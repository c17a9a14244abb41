"""The arrays behind the growing neighbour lists of `kernels.attachment`."""

import numpy as np

from tgpa_backends import kernels
from tgpa_backends.models.base import Plan, enlarged
from tgpa_backends.runtime.arrays import Ints, Nodes


class NeighborLists:
    """Each node's distinct neighbours, even if the first graph has loops or repeats."""

    def __init__(self, plan: Plan, kept: bool = True) -> None:
        self._cells_a_slot = kernels.attachment.POOL_CELLS_A_SLOT if kept else 0
        self._pool: Nodes = np.empty(0, np.int32)
        self._blocks = np.zeros((plan.nodes + 1 if kept else 1, 2), np.int64)
        if kept:
            slots = plan.seed.adjacency().ends.ravel()
            kernels.attachment.list_neighbors(slots, 0, len(slots), *self.arrays(slots))

    def arrays(self, slots: Nodes) -> tuple[Nodes, Ints]:
        """The pool and its blocks, with room for as many half-edges as `slots` can hold."""
        self._pool = enlarged(self._pool, self._cells_a_slot * len(slots))
        return self._pool, self._blocks
