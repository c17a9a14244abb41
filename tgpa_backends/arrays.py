"""Names for the array and seed types used throughout."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Nodes: TypeAlias = NDArray[np.int32]
Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Words: TypeAlias = NDArray[np.uint64]
Names: TypeAlias = NDArray[np.object_]
Seed: TypeAlias = "int | np.random.SeedSequence | np.random.Generator | None"
