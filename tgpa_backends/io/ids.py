"""From the ids that a file uses to positions and names."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from tgpa_backends.runtime.arrays import Ints, Nodes

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,99}")
# How pandas and numpy.savetxt spell an integer that has passed through a float.
_WHOLE_FLOAT = re.compile(r"-?(?:(?:0|[1-9][0-9]{0,14})\.0+|[0-9]\.[0-9]{15,}e\+(?:0[0-9]|1[0-4]))")


class Ids(NamedTuple):
    """Cells of a table, each as its position in `distinct`: ascending numbers, or text."""

    distinct: Ints | list[str]
    codes: Nodes

    @classmethod
    def of_text(cls, columns: Sequence[list[str]]) -> Ids:
        cells = list(chain.from_iterable(columns))
        distinct = list(dict.fromkeys(cells))
        return cls(distinct, positions(cells, distinct).reshape(len(columns) or 1, -1).T)

    @classmethod
    def of_integers(cls, cells: Ints) -> Ids:
        limit = int(cells.max(initial=0)) + 1
        if cells.size and (limit > 8 * cells.size or cells.min() < 0):
            import pandas as pd

            codes, distinct = pd.factorize(cells.ravel(), sort=True)
            return cls(distinct, codes.reshape(cells.shape).astype(np.int32))
        used = np.zeros(limit, bool)
        used[cells] = True
        if used.all():
            return cls(np.arange(limit), cells.astype(np.int32))
        return cls(np.flatnonzero(used), (np.cumsum(used, dtype=np.int32) - 1)[cells])

    def labels(self) -> list[str]:
        if isinstance(self.distinct, list):
            return self.distinct
        return list(map(str, self.distinct.tolist()))

    def first_of(self, chosen: Sequence[int]) -> tuple[int, str]:
        """The first row that holds one of the `chosen` positions in `distinct`, and that cell."""
        row, column = np.argwhere(np.isin(self.codes, chosen))[0]
        return int(row), str(self.distinct[self.codes[row, column]])


def is_integer(label: str) -> bool:
    """Whether the label is how Python writes some int; "007" is a name."""
    return _INTEGER.fullmatch(label) is not None


def plain_integers(labels: list[str]) -> list[str]:
    """Spell 3.0 as 3, if every label is a whole number."""
    spelled = []
    for label in labels:
        if not is_integer(label):
            if not (_WHOLE_FLOAT.fullmatch(label) and float(label).is_integer()):
                return labels
            label = str(int(float(label)))
        spelled.append(label)
    return spelled


def appearance(label: str) -> str:
    """Equal for names that look alike: é as one character or two, a space that does not break."""
    return unicodedata.normalize("NFKC", label)


def ordered(labels: Sequence[str]) -> list[str]:
    """Integers by value and other names as text, so that the order of the rows does not matter."""
    return sorted(labels, key=int) if all(map(is_integer, labels)) else sorted(labels)


def positions(labels: Sequence[str], order: Sequence[str]) -> Nodes:
    position = dict(zip(order, range(len(order)), strict=True))
    return np.fromiter(map(position.__getitem__, labels), np.int32, len(labels))


def counting(n: int) -> list[str]:
    """The labels of nodes without names."""
    return list(map(str, range(n)))


def unless_counting(names: list[str]) -> list[str] | None:
    return None if all(name == str(index) for index, name in enumerate(names)) else names
