"""Read a table's chosen columns.

A large, regular table goes through pandas, a piece to a thread. Anything unusual is left to
`Table`, which reads it or names the line that is wrong.
"""

from __future__ import annotations

import io
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tgpa_backends.io.ids import Ids, is_integer
from tgpa_backends.io.table import WHITESPACE, Table
from tgpa_backends.runtime.arrays import Floats
from tgpa_backends.runtime.threads import run_tasks

LARGE = 2**20  # characters; below this, importing pandas costs more than it saves
PIECE = 2**22


class _IrregularError(Exception):
    pass


def read_columns(
    table: Table, ends: Sequence[int], number: int | None, decimal: str | None = None
) -> tuple[Ids, Floats | None]:
    """The `ends` columns as ids, and the `number` column, if any, as numbers."""
    large = len(table.text) - table.offset >= LARGE
    if large and table.first and table.separator.isascii() and decimal != ",":
        if all(is_integer(cell) for column, cell in enumerate(table.first) if column in ends):
            with suppress(_IrregularError):
                cells, numbers = _read_pieces(table, ends, number, integers=True)
                return Ids.of_integers(cells), numbers
        with suppress(_IrregularError):
            cells, numbers = _read_pieces(table, ends, number, integers=False)
            return _named(table, cells), numbers
    columns = table.cells([*ends] if number is None else [*ends, number])
    numbers = None if number is None else table.numbers(columns.pop(), decimal)
    return Ids.of_text(columns), numbers


def _read_pieces(
    table: Table, ends: Sequence[int], number: int | None, integers: bool
) -> tuple[NDArray[Any], Floats | None]:
    # pandas notices a row that is too long only if it reads every column; a byte of each will do.
    kinds: dict[int, Any] = {column: "S1" for column in range(table.width) if column not in ends}
    if not integers:
        kinds |= dict.fromkeys(ends, object)
    if number is not None:
        kinds[number] = np.float64

    def read(span: slice) -> tuple[NDArray[Any], Any]:
        piece = table.text[span].encode()
        frame = _frame(table, piece, kinds)
        cells = frame[list(ends)].to_numpy(None if ends else np.int64)
        if integers and ends and (cells.dtype != np.int64 or not _is_plainly_spelled(piece)):
            raise _IrregularError
        return cells, None if number is None else frame[number].to_numpy()

    cells, numbers = zip(*run_tasks(read, _spans(table)), strict=True)
    if number is not None and not all(np.isfinite(part).all() for part in numbers):
        raise _IrregularError
    return np.concatenate(cells), None if number is None else np.concatenate(numbers)


def _spans(table: Table) -> list[slice]:
    """The rows in runs of whole lines, without the comments between them."""
    text, start, spans = table.text, table.offset, []
    comments = [comment.span() for comment in table.comments() if comment.start() >= start]
    for stop, resume in [*comments, (len(text), len(text))]:
        while start < stop:
            end = text.find("\n", start + PIECE, stop) + 1 or stop
            if end - start > 100 or text[start:end].strip():
                spans.append(slice(start, end))
            start = end
        start = resume
    return spans


def _frame(table: Table, piece: bytes, kinds: dict[Any, Any]) -> Any:
    import pandas as pd

    # Before 3.1, pandas rounds carelessly unless asked; since then it warns if asked.
    careless = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    exact: dict[str, Any] = {"float_precision": "round_trip"} if careless else {}
    try:
        frame = pd.read_csv(
            io.BytesIO(piece),
            sep=r"\s+" if table.separator == WHITESPACE else table.separator,
            header=None,
            dtype=kinds,
            na_filter=False,
            skipinitialspace=True,
            low_memory=False,
            **exact,
        )
    except ValueError:
        raise _IrregularError from None
    spans_lines = b'"' in piece and len(frame) != piece.strip().count(b"\n") + 1
    if spans_lines or frame.shape[1] != table.width:
        raise _IrregularError
    return frame


def _is_plainly_spelled(piece: bytes) -> bool:
    """pandas reads 007 and +7 as 7, but as ids they are three nodes."""
    text = np.frombuffer(b"\n" + piece, np.uint8)
    digit = text - ord("0") < 10
    before_zero = np.flatnonzero(~digit[:-2] & (text[1:-1] == ord("0")) & digit[2:])
    signs = np.flatnonzero(text == ord("+")) if b"+" in piece else before_zero[:0]
    marks = np.append(before_zero, signs)
    # Both also occur in weights such as 1.05 and 1e+05.
    in_exponent = np.isin(text[marks], list(b"+-")) & np.isin(text[marks - 1], list(b"eE"))
    return bool((in_exponent | (text[marks] == ord("."))).all())


def _named(table: Table, cells: NDArray[Any]) -> Ids:
    import pandas as pd

    codes, distinct = pd.factorize(cells.ravel())
    labels = [label.strip() for label in distinct]
    if not {"", "#", *table.header}.isdisjoint(labels):
        raise _IrregularError
    return Ids(labels, codes.astype(np.int32).reshape(cells.shape))
