"""Read a table's chosen columns.

A large, regular table goes through a kernel or pandas. They give up at anything unusual, and leave
it to `Table`, which reads it or names the line that is wrong.
"""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from tgpa_backends.arrays import Floats, Ints
from tgpa_backends.io.ids import Ids
from tgpa_backends.io.table import WHITESPACE, Table
from tgpa_backends.threads import run_tasks

if TYPE_CHECKING:
    import pandas as pd

LARGE = 2**20  # characters; below this, importing Numba or pandas costs more than it saves
PIECE = 2**22

Columns = tuple[Ids, Floats | None]


class _IrregularError(Exception):
    pass


def read_columns(
    table: Table, ends: Sequence[int], number: int | None, decimal: str | None = None
) -> Columns:
    """The `ends` columns as ids, and the `number` column, if any, as numbers."""
    if len(table.text) - table.offset >= LARGE and table.separator.isascii() and decimal != ",":
        pieces = _pieces(table)
        for attempt in (_all_integers, _integer_ends, _named_ends):
            try:
                return attempt(table, pieces, ends, number)
            except _IrregularError:
                continue
    cells = table.cells([*ends] if number is None else [*ends, number])
    numbers = None if number is None else table.numbers(cells.pop(), decimal)
    return Ids.of_text(cells), numbers


def _pieces(table: Table) -> list[bytes]:
    """The rows in runs of whole lines, without the comments between them."""
    text, start, pieces = table.text, table.offset, []
    comments = [comment.span() for comment in table.comments() if comment.start() >= start]
    for stop, resume in [*comments, (len(text), len(text))]:
        while start < stop:
            end = text.find("\n", start + PIECE, stop) + 1 or stop
            if piece := text[start:end].strip("\n"):
                pieces.append(f"{piece}\n".encode())
            start = end
        start = resume
    return pieces


def _integers(table: Table, pieces: list[bytes], columns: Sequence[int]) -> Ints:
    if not columns or not all(column < len(table.first) for column in columns):
        raise _IrregularError
    if not all(table.first[column].isdigit() for column in columns):
        raise _IrregularError  # without loading Numba
    from tgpa_backends.kernels import integer_rows

    slots = np.full(table.width, -1)
    slots[list(columns)] = range(len(columns))
    texts = [np.frombuffer(piece, np.uint8) for piece in pieces]
    bounds = np.cumsum([0, *(np.count_nonzero(text == ord("\n")) for text in texts)])
    cells = np.empty((bounds[-1], len(columns)), np.int64)

    def parse(index: int) -> bool:
        rows = cells[bounds[index] : bounds[index + 1]]
        return integer_rows.parse(texts[index], ord(table.separator), slots, rows)

    if not all(run_tasks(parse, range(len(pieces)))):
        raise _IrregularError
    return cells


def _all_integers(
    table: Table, pieces: list[bytes], ends: Sequence[int], number: int | None
) -> Columns:
    cells = _integers(table, pieces, [*ends] if number is None else [*ends, number])
    numbers = None if number is None else cells[:, -1].astype(np.float64)
    return Ids.of_integers(cells[:, : len(ends)]), numbers


def _integer_ends(
    table: Table, pieces: list[bytes], ends: Sequence[int], number: int | None
) -> Columns:
    if number is None:
        raise _IrregularError
    cells = _integers(table, pieces, ends)
    parts = run_tasks(lambda piece: _frame(table, piece, (), number)[number], pieces)
    return Ids.of_integers(cells), np.concatenate(list(parts))


def _named_ends(
    table: Table, pieces: list[bytes], ends: Sequence[int], number: int | None
) -> Columns:
    import pandas as pd

    frame = pd.concat(run_tasks(lambda piece: _frame(table, piece, ends, number), pieces))
    codes, distinct = pd.factorize(frame[list(ends)].to_numpy(object).ravel())
    labels = [label.strip() for label in distinct]
    if not {"", "#", *table.header}.isdisjoint(labels):
        raise _IrregularError
    ids = Ids(labels, codes.astype(np.int32).reshape(len(frame), len(ends)))
    return ids, None if number is None else frame[number].to_numpy()


def _frame(table: Table, piece: bytes, ends: Sequence[int], number: int | None) -> pd.DataFrame:
    import pandas as pd

    # pandas notices a row that is too long only if it reads every column; a byte of each will do.
    kinds: dict[Any, Any] = dict.fromkeys(range(table.width), "S1") | dict.fromkeys(ends, object)
    if number is not None:
        kinds[number] = np.float64
    try:
        frame = pd.read_csv(
            io.BytesIO(piece),
            sep=r"\s+" if table.separator == WHITESPACE else table.separator,
            header=None,
            dtype=kinds,
            na_filter=False,
            skipinitialspace=True,
            float_precision="round_trip",
            low_memory=False,
        )
    except ValueError:
        raise _IrregularError from None
    if frame.shape != (piece.count(b"\n"), table.width):
        raise _IrregularError
    if number is not None and not np.isfinite(frame[number]).all():
        raise _IrregularError
    return frame
