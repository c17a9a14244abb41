"""The task that writes one Parquet part."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tgpa_backends.core.shard_folder import STAMP, UNFINISHED, part_path
from tgpa_backends.models.shards.drawing import Part, distinct
from tgpa_backends.models.shards.recipe import Recipe
from tgpa_backends.runtime.arrays import Ints
from tgpa_backends.runtime.atomic import replacing
from tgpa_backends.runtime.errors import InputError

SCHEMA = pa.schema([pa.field(name, pa.int64(), nullable=False) for name in ("source", "target")])
_ROWS_A_GROUP = 2**20


def write_part(
    recipe: Recipe, number: int, count: int, folder: Path, stamp: bytes, dealt: Callable[[], Ints]
) -> int:
    """Write the part's own edges, and one copy of each wedge edge that it is `dealt`.

    Returns the number of rows.
    """
    require_shared(folder)
    rows, batches = 0, chain(Part(recipe, number, count).own_edges(), [distinct(dealt())])
    with (
        replacing(part_path(folder, number)) as temporary,
        # An id takes only the bits that it needs, which leaves nothing for a compressor to gain.
        pq.ParquetWriter(
            temporary,
            SCHEMA.with_metadata({STAMP: stamp}),
            use_dictionary=False,
            column_encoding="DELTA_BINARY_PACKED",
            compression="none",
            write_page_checksum=True,
        ) as writer,
    ):
        for columns in _row_groups(batches):
            writer.write_table(pa.table(list(columns), SCHEMA))
            rows += columns.shape[1]
    return rows


def require_shared(folder: Path) -> None:
    if not (folder / UNFINISHED).exists():
        raise InputError(f"a worker cannot see {folder}; all workers must share that folder")


def _row_groups(batches: Iterable[Ints]) -> Iterator[Ints]:
    """A row of sources over a row of targets, in one array that is filled again and again."""
    group, filled = np.empty((2, _ROWS_A_GROUP), np.int64), 0
    for edges in batches:
        while len(edges):
            taken, edges = np.split(edges, [_ROWS_A_GROUP - filled])
            group[0, filled : filled + len(taken)] = taken[:, 0]
            group[1, filled : filled + len(taken)] = taken[:, 1]
            filled += len(taken)
            if filled == _ROWS_A_GROUP:
                yield group
                filled = 0
    if filled:
        yield group[:, :filled]
