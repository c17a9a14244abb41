"""Delimited text as rows of cells: the definition, which `columns` only speeds up."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from tgpa_backends.io.streams import broken
from tgpa_backends.runtime.arrays import Floats
from tgpa_backends.runtime.errors import FileFormatError

WHITESPACE = " "  # as a separator: any run of spaces and tabs
SAMPLE_ROWS = 200
TITLE_HINT = "; if it is a title, pass --skip-rows"

_LINE = re.compile(r".*\n|.+")
_NUMBER = re.compile(r"[-+]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[.,]\d{3})+(?:[.,]\d*)?")


class Row(NamedTuple):
    line: int
    offset: int
    cells: list[str]


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def lines_of(text: str, offset: int = 0, line: int = 1) -> Iterator[tuple[int, re.Match[str]]]:
    return enumerate(_LINE.finditer(text, offset), line)


@dataclass(frozen=True)
class Table:
    """The rows of `text` from `offset`, which is on `line`. None has more than `width` cells."""

    text: str
    separator: str
    comment_marks: tuple[str, ...]
    offset: int = 0
    line: int = 1
    width: int = 0
    header: Sequence[str] = ()

    def rows(self) -> Iterator[Row]:
        """Rows of stripped cells, without comments, blank rows, trailing blanks or the header."""
        spaced = self.separator == WHITESPACE
        lines = lines_of(self.text, self.offset, self.line)
        for number, match in lines:
            line = match[0]
            if line.lstrip().startswith(self.comment_marks):
                continue
            if '"' in line:
                cells = self._split_quoted(number, line, (more[0] for _, more in lines))
            elif spaced:
                cells = line.split()
                if "#" in cells and "#" in self.comment_marks:
                    del cells[cells.index("#") :]
            else:
                cells = [cell.strip() for cell in line.split(self.separator)]
            while cells and not cells[-1]:
                cells.pop()
            if cells and cells != self.header:  # joined files repeat their header
                yield Row(number, match.start(), cells)

    def _split_quoted(self, number: int, line: str, following: Iterator[str]) -> list[str]:
        if self.separator == WHITESPACE:
            line = line.replace("\t", " ").lstrip()
        # A quote left open takes in the next lines, so it must be closed to the letter.
        open_quote = line.count('"') % 2 == 1
        lines = chain([line], following if open_quote else ())
        reader = csv.reader(
            lines, delimiter=self.separator, skipinitialspace=True, strict=open_quote
        )
        try:
            return [cell.strip() for cell in next(reader)]
        except csv.Error:
            raise broken(number, "a quote is not closed") from None

    def split(self, comment: str) -> list[str]:
        """The cells that a comment would have as a row."""
        return Table(comment.replace('"', ""), self.separator, ()).first

    def starting_at(self, row: Row | None) -> Table:
        """The table from that row on; with None, an empty one."""
        if row is None:
            return replace(self, offset=len(self.text))
        return replace(self, offset=row.offset, line=row.line)

    @cached_property
    def first(self) -> list[str]:
        """The cells of the first row."""
        return next((row.cells for row in self.rows()), [])

    @property
    def headings(self) -> list[str]:
        """The header in lower case."""
        return [name.casefold() for name in self.header]

    def sample(self) -> list[Row]:
        """Enough rows to judge the table by."""
        return list(islice(self.rows(), SAMPLE_ROWS))

    def holds_numbers(self, column: int) -> bool:
        """Whether at least half of the cells that are filled in, and at least one, are numbers."""
        cells = [cell for row in self.sample() for cell in row.cells[column : column + 1] if cell]
        return 2 * sum(map(is_number, cells)) >= len(cells) > 0

    def comments(self) -> Iterator[re.Match[str]]:
        """The comment lines, above the table and in it."""
        marks = "".join(self.comment_marks)
        last = max((self.text.rfind(mark) for mark in marks), default=-1)
        if last < 0:
            return iter(())
        pattern = re.compile(rf"(?m)^[^\S\n]*[{re.escape(marks)}].*")
        return pattern.finditer(self.text, 0, self.text.find("\n", last) % (len(self.text) + 1))

    def broken(self, row: int, problem: str) -> FileFormatError:
        """The error for a problem in the row of that index."""
        return broken(next(islice(self.rows(), row, None)).line, problem)

    def column(self, wanted: str | int) -> int:
        """The index of a column given by name, or by number from 1."""
        if isinstance(wanted, str) and self.headings.count(wanted.casefold()) == 1:
            return self.headings.index(wanted.casefold())
        if str(wanted).isdecimal() and 1 <= int(wanted) <= self.width:
            return int(wanted) - 1
        raise FileFormatError(f"no single column is {wanted!r}; it has {self.describe()}")

    def describe(self) -> str:
        names = f"({', '.join(self.header)})" if self.header else "without a header"
        return f"{self.width} column{'s' * (self.width != 1)} {names}"

    def cells(self, columns: Sequence[int]) -> list[list[str]]:
        """The chosen columns, none of whose cells may be blank."""
        chosen: list[list[str]] = [[] for _ in columns]
        filling = list(zip(columns, chosen, strict=True))
        for line, _, cells in self.rows():
            if len(cells) > self.width:
                raise self._misfit(line, cells, f"has {len(cells)} cells, not {self.width}")
            for column, filled in filling:
                if column >= len(cells) or not cells[column]:
                    raise self._misfit(line, cells, f"has nothing in column {column + 1}")
                filled.append(cells[column])
        return chosen

    def _misfit(self, line: int, cells: list[str], problem: str) -> FileFormatError:
        hint = TITLE_HINT if line == self.line and not self.header else ""
        return broken(line, f"the row {self.separator.join(cells)[:60]!r} {problem}{hint}")

    def numbers(self, cells: list[str], decimal: str | None) -> Floats:
        """One column's cells as numbers."""
        plain = cells
        decimal = decimal or self._decimal_mark(cells)
        if decimal:
            grouping = "," if decimal == "." else "."
            plain = [
                (cell.replace(grouping, "") if _GROUPED.fullmatch(cell) else cell).replace(
                    decimal, "."
                )
                for cell in cells
            ]
        numbers = np.fromiter(map(_number_or_nan, plain), np.float64, len(plain))
        if (missing := np.flatnonzero(~np.isfinite(numbers))).size:
            raise self.broken(missing[0], f"{cells[missing[0]]!r} is not a number")
        return numbers

    def _decimal_mark(self, cells: list[str]) -> str | None:
        """As a cell such as 0,5 or 1,234.5 proves it, if any has a comma. 1,234 proves nothing."""
        commas = [row for row, cell in enumerate(cells) if "," in cell and is_number(cell)]
        if not commas:
            return None
        for cell in (cells[row] for row in commas):
            if "." in cell or not _GROUPED.fullmatch(cell):
                return max(".,", key=cell.rfind)
        raise self.broken(
            commas[0], f"{cells[commas[0]]!r} can be read in two ways; give the --decimal mark"
        )


def _number_or_nan(cell: str) -> float:
    try:
        return float(cell.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return np.nan
