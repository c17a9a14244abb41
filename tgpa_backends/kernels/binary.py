"""Neighbour lists in binary files, where each node's list follows its length."""

import numpy as np
from numpy.typing import NDArray

from tgpa_backends.kernels.jit import helper, kernel
from tgpa_backends.runtime.arrays import Ints

Bytes = NDArray[np.uint8]

VARIABLE = 0  # as the width of a length: seven bits a byte, while the eighth says that more follow


@helper
def _little_endian(data: Bytes, at: int, width: int) -> int:
    if width == 4:  # spelt out, it compiles to one load
        low = np.int64(data[at]) | np.int64(data[at + 1]) << 8
        return int(low | np.int64(data[at + 2]) << 16 | np.int64(data[at + 3]) << 24)
    number = 0
    for byte in range(width):
        number |= int(np.int64(data[at + byte]) << 8 * byte)
    return number


@kernel
def read_lists(
    data: Bytes, at: int, n: int, length_width: int, id_width: int, ends: Ints
) -> tuple[int, int]:
    """Fill `ends` from `n` lists. Returns the edges and the next byte, -1 if `data` runs out."""
    count = 0
    for node in range(n):
        if at + max(length_width, 1) > len(data):
            return count, -1
        if length_width == VARIABLE:
            length = shift = 0
            while data[at] >= 128 and at + 1 < len(data):
                length |= int(np.int64(data[at] & 127) << shift)
                at, shift = at + 1, shift + 7
            length |= int(np.int64(data[at]) << shift)
            at += 1
        else:
            length = _little_endian(data, at, length_width)
            at += length_width
        if length < 0 or length > (len(data) - at) // id_width:
            return count, -1
        for _ in range(length):
            ends[count, 0], ends[count, 1] = node, _little_endian(data, at, id_width)
            count, at = count + 1, at + id_width
    return count, at
