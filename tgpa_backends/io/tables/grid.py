"""A table's cells, as Arrow columns that know their place in the file. A blank cell is null."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from tgpa_backends.io.streams import broken, quoted
from tgpa_backends.runtime.errors import FileFormatError


@dataclass(frozen=True)
class Grid:
    """`lines` has each row's line. The text in `literal` columns is no number in disguise."""

    columns: list[Any]
    header: Sequence[str] = ()
    lines: Any = None
    comments: Sequence[tuple[int, str]] = ()
    literal: Sequence[int] = ()
    stamped: bool = False  # whether we wrote it, and marked its ids as exact

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def titles(self) -> list[str]:
        """The headings, with a name for each column that has none."""
        headings = self.header or [""] * len(self.columns)
        return [heading or f"column {number}" for number, heading in enumerate(headings, 1)]

    def row(self, index: Any) -> list[str]:
        cells = (column[int(index)].as_py() for column in self.columns)
        return ["" if cell is None else str(cell) for cell in cells]

    def without(self, rows: Any) -> Self:
        if not rows.any():
            return self
        lines = None if self.lines is None else np.asarray(self.lines)[~rows]
        return replace(self, columns=[cells.filter(~rows) for cells in self.columns], lines=lines)

    def find(self, wanted: str | int) -> int:
        """The index of a column given by name, in any letter case, or by number from 1."""
        name, lowered = str(wanted).removeprefix("#"), [title.casefold() for title in self.titles]
        for titles, spelling in (self.titles, name), (lowered, name.casefold()):
            if isinstance(wanted, str) and titles.count(spelling) == 1:
                return titles.index(spelling)
        if name.isdecimal() and 1 <= int(name) <= len(self.columns):
            return int(name) - 1
        raise self.unclear(f"no single column is {quoted(wanted)}")

    def broken(self, row: Any, problem: str) -> FileFormatError:
        in_row = FileFormatError(f"row {row + 1}: {problem}")
        return in_row if self.lines is None else broken(self.lines[int(row)], problem)

    def unclear(self, problem: str) -> FileFormatError:
        """An error that shows the first rows, under the numbers of their columns."""
        numbers = [f"({number + 1})" for number in range(len(self.columns))]
        rows = filter(None, [numbers, self.header, *map(self.row, range(min(3, len(self))))])
        cells = [[repr(cell)[1:-1][:30] for cell in row[:12]] for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        shown = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
        opening = f"{problem}. Its {len(numbers)} columns start:"
        return FileFormatError("\n  ".join([opening, *shown]))
