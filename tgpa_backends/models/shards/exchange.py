"""How the copies of a wedge edge meet in one part, so that all but one can be dropped.

On a cluster, Dask's shuffle moves them. Elsewhere they wait in files: Dask is optional, and its
shuffle for one machine holds 2 GB in memory.
"""

from __future__ import annotations

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from tgpa_backends.jobs.job import Job
from tgpa_backends.kernels import shards
from tgpa_backends.models.shards.drawing import Part
from tgpa_backends.models.shards.parts import require_shared
from tgpa_backends.models.shards.recipe import Recipe
from tgpa_backends.runtime.arrays import Ints
from tgpa_backends.runtime.atomic import replacing

WAITING = "_wedges"
_SCHEMA = pa.schema([("ends", pa.int64())])

Dealt = Callable[[], Ints]  # what a worker calls for a part's wedge edges


def _no_edges() -> Ints:
    return np.empty((0, 2), np.int64)


def deal_wedge_edges(
    job: Job, recipe: Recipe, count: int, folder: Path, wanted: Sequence[int]
) -> Callable[[int], Any]:
    """For each `wanted` part of `count`, the `Dealt` to give to its task."""
    if not recipe.wedge_edges_a_step:
        return lambda number: _no_edges
    if job.workers.client is None:
        return _through_files(job, recipe, count, folder)
    return _through_dask(recipe, count, wanted)


def _through_files(job: Job, recipe: Recipe, count: int, folder: Path) -> Callable[[int], Dealt]:
    """Each range of steps leaves a file, with a batch of edges for each part."""
    (folder / WAITING).mkdir(exist_ok=True)
    paths = [folder / WAITING / f"{number}.arrow" for number in range(count)]
    saved = {
        number: size
        for number, size in job.saved("wedges").items()
        if paths[number].exists() and paths[number].stat().st_size == size
    }
    job.run(
        "wedges",
        "Drawing the wedges",
        _leave_file,
        range(count),
        lambda number: (recipe, number, count, paths[number]),
        saved=saved,
    )
    return lambda number: _InFiles(folder / WAITING, number, count)


def remove_files(folder: Path) -> None:
    if (folder / WAITING).exists():
        shutil.rmtree(folder / WAITING)


def _leave_file(recipe: Recipe, number: int, count: int, path: Path) -> int:
    require_shared(path.parents[1])
    edges = Part(recipe, number, count).wedge_edges()
    owners = shards.owners(edges, count)
    order = np.argsort(owners.astype(np.min_scalar_type(count)), kind="stable")
    bounds = np.append(0, np.cumsum(np.bincount(owners, minlength=count)))
    with replacing(path) as temporary, pa.ipc.new_file(str(temporary), _SCHEMA) as writer:
        for first, stop in pairwise(bounds):
            ends = edges.take(order[first:stop], axis=0).ravel()
            writer.write_batch(pa.record_batch([ends], _SCHEMA))
    return path.stat().st_size


@dataclass(frozen=True)
class _InFiles:
    folder: Path
    number: int
    count: int

    def __call__(self) -> Ints:
        batches = []
        for other in range(self.count):
            with pa.OSFile(str(self.folder / f"{other}.arrow")) as file:
                batches.append(pa.ipc.open_file(file).get_batch(self.number).column(0).to_numpy())
        return np.concatenate(batches).reshape(-1, 2)


def _through_dask(recipe: Recipe, count: int, wanted: Sequence[int]) -> Callable[[int], Any]:
    """For each `wanted` part, a delayed `Dealt`."""
    import dask
    import dask.dataframe as dd

    places = np.full(count, -1)
    places[wanted] = np.arange(len(wanted))
    meta = _frame(_no_edges(), np.empty(0, np.int64))
    edges = dd.from_map(_dealt_frame, range(count), args=[recipe, places], meta=meta)
    with dask.config.set({"dataframe.shuffle.method": "p2p"}):
        by_part = edges.set_index("part", divisions=[*range(len(wanted)), len(wanted)])
        partitions = dict(zip(wanted, by_part.to_delayed(), strict=True))
    return lambda number: dask.delayed(_InFrame)(partitions[number])


def _dealt_frame(number: int, recipe: Recipe, places: Ints) -> Any:
    edges = Part(recipe, number, len(places)).wedge_edges()
    part = places[shards.owners(edges, len(places))]
    return _frame(edges[part >= 0], part[part >= 0])


def _frame(edges: Ints, part: Ints) -> Any:
    import pandas as pd

    return pd.DataFrame({"source": edges[:, 0], "target": edges[:, 1], "part": part})


@dataclass(frozen=True)
class _InFrame:
    frame: Any

    def __call__(self) -> Ints:
        return np.column_stack([self.frame["source"], self.frame["target"]])
