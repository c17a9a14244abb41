"""Parse delimited text whose chosen columns are plain whole numbers."""

import numpy as np
from numpy.typing import NDArray

from tgpa_backends.arrays import Ints
from tgpa_backends.kernels.jit import helper, kernel

TAB, NEWLINE, SPACE, QUOTE, ZERO, NINE = b'\t\n "09'
MAX_DIGITS = 18  # any such number fits in 63 bits


@helper
def _is_padding(byte: int, separator: int) -> bool:
    return byte == SPACE or (byte == TAB and separator != TAB)


@kernel
def parse(text: NDArray[np.uint8], separator: int, slots: Ints, out: Ints) -> bool:
    """Fill `out` with a row for each line, putting column c in ``out[:, slots[c]]`` unless -1.

    `text` ends with a newline, which stops every inner loop. Returns False at anything but a full
    row of plain cells: a sign, a leading zero, a quote, or a cell too many or too few.
    """
    at = np.uint64(0)  # unsigned, so that indexing needs no test for negative positions
    step = np.uint64(1)
    for row in range(len(out)):
        for column, slot in enumerate(slots):
            if column and separator != SPACE:
                if text[at] != separator:
                    return False
                at += step
            while _is_padding(text[at], separator):
                at += step
            start = at
            if slot >= 0:
                value = 0
                while ZERO <= text[at] <= NINE:
                    value = 10 * value + (text[at] - ZERO)
                    at += step
                digits = at - start
                if not 0 < digits <= MAX_DIGITS or (digits > 1 and text[start] == ZERO):
                    return False
                out[row, slot] = value
            else:
                while text[at] > SPACE and text[at] != separator and text[at] != QUOTE:
                    at += step
            if text[at] > SPACE and text[at] != separator:
                return False
            while _is_padding(text[at], separator):
                at += step
        if text[at] != NEWLINE:
            return False
        at += step
    return True
