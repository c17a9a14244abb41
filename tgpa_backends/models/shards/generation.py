"""`generate_shards`: plan the parts, have workers write those that are missing, and seal them."""

from __future__ import annotations

import math
import os
import shutil
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

from tgpa_backends import kernels
from tgpa_backends.core.shard_folder import LAYOUT, UNFINISHED, rows_in, stamp_of
from tgpa_backends.jobs.job import Job, open_job
from tgpa_backends.models.base import Model
from tgpa_backends.models.naming import model_of
from tgpa_backends.models.shards import census, exchange
from tgpa_backends.models.shards.parts import write_part
from tgpa_backends.models.shards.recipe import Recipe
from tgpa_backends.results.base import Result
from tgpa_backends.results.tables import Table
from tgpa_backends.runtime.arrays import Seed
from tgpa_backends.runtime.checks import generator, whole_number, whole_seed
from tgpa_backends.runtime.errors import InputError, LimitError
from tgpa_backends.runtime.threads import thread_count

_EDGES_A_PART = 2**25
_WEDGE_EDGES_A_PART = 2**22
_MOST_WEDGE_EDGES_A_PART = 2**23
_LEAST_EDGES_A_PART = 2**20
_MOST_PARTS = 1_000_000
_BYTES_A_PART = 4096
_BYTES_A_BATCH = 200  # in the files where wedge edges wait


@dataclass(frozen=True)
class Shards(Result):
    """A finished folder of Parquet parts.

    Attributes
    ----------
    folder : str
        Where it is.
    nodes, edges, parts : int
        The graph's size, and the number of files that hold it.
    seed : int or None
        The `rng` with which `generate` gives the same edges, unless that was a generator.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> tg.generate_shards(tg.GPA(1), 1000, "tree", shards=2, rng=1)
    Shards(folder='tree', nodes=1000, edges=1000, parts=2, seed=1)
    """

    folder: str
    nodes: int
    edges: int
    parts: int
    seed: int | None

    def table(self) -> Table:
        rows = [("folder", self.folder), ("nodes", self.nodes), ("edges", self.edges)]
        return Table("Shards", (), [*rows, ("parts", self.parts), ("seed", str(self.seed))])


def generate_shards(
    model: Model | str,
    n: int | None,
    folder: str | os.PathLike[str],
    *,
    start: int | None = None,
    steps: int | None = None,
    simple: bool = True,
    shards: int | None = None,
    executor: Executor | None = None,
    scheduler: Any = None,
    log: Callable[[str], None] | None = None,
    rng: Seed = None,
    **parameters: Any,
) -> Shards:
    """Write a graph of any size as Parquet parts, with the 64-bit columns source and target.

    The edges are those of `generate` with the same seed, however many parts or workers there are.
    After an interruption, the same call writes the parts that are missing.

    Parameters
    ----------
    model : TGPA, GPA or str
        With constant rates; or "tgpa" or "gpa".
    n : int or None
        The number of nodes, or None with `steps`.
    folder : str or path
        A new or empty folder, or one to finish. `read` and ``pandas.read_parquet`` open it.
    start : int, optional
        The nodes of the clique that growth starts from. Unset: 3.
    steps : int, optional
        Alone, stop after so many steps. With `n`, an upper limit.
    simple : bool
        False keeps loops and repeated edges.
    shards : int, optional
        How many parts. Unset: the folder's, or else enough for at most 2**25 edges each.
    executor : concurrent.futures.Executor, optional
        Where the parts are drawn. Unset: on threads.
    scheduler : str or distributed.Client, optional
        A Dask cluster, in place of an executor. Its workers must all see `folder`.
    log : function, optional
        It is told the seed, if that was unset, and how many parts there are to write.
    rng : int or numpy.random.Generator, optional
        The seed. Unset: the folder's, or else a new one.
    **parameters : float, int or bool
        Those of a model that is given by name.

    Returns
    -------
    Shards

    Raises
    ------
    InputError
        For another model, or a folder that holds anything else.
    LimitError
        If the disk has too little room.
    ClusterError
        If the cluster is lost. The finished parts are kept.

    References
    ----------
    Sanders and Schulz (2016), "Scalable generation of scale-free graphs".

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> model = tg.TGPA(0.8, 0.1)
    >>> tg.generate_shards(model, 10_000, "graph", shards=3, rng=1).parts
    3
    >>> tg.edge_hash(tg.read("graph")) == tg.edge_hash(tg.generate(model, 10_000, rng=1))
    True
    """
    if not isinstance(folder, str | os.PathLike) or str(folder) in ("", "-"):
        raise InputError(f"shards need a folder to go into, not {folder!r}")
    stored = (LAYOUT.read_manifest(folder) or {}).get("parameters", {})
    seed, stream = _seed_and_stream(stored, rng)
    recipe = Recipe.of(model_of(model, parameters), n, steps, start, simple, stream)
    shards = stored.get("shards") if shards is None else shards
    count, say = _part_count(recipe, shards), log or (lambda message: None)
    described = {"seed": seed, **recipe.parameters(), "shards": count}
    path = Path(folder).absolute()
    LAYOUT.check(folder, described)
    _require_disk(recipe, count, path, on_cluster=scheduler is not None)
    if rng is None:
        say(f"seed: {seed}")
    try:
        nodes = census.census_of(recipe).nodes
        with open_job(executor, scheduler, LAYOUT, folder, described) as job:
            rows = _write_missing_parts(job, recipe, count, path, say)
            _seal(path, job.manifest, nodes, rows)
    except OSError as error:
        if error.errno is None:  # it is one of ours, and has its own advice
            raise
        cause = os.strerror(error.errno)
        raise OSError(f"cannot write to {folder}: {cause}; the same command resumes") from error
    finally:
        census.forget()
    return Shards(str(folder), nodes, sum(rows), count, seed)


def _seed_and_stream(stored: dict[str, Any], rng: Seed) -> tuple[int | None, int]:
    """The stream is the word that `generate` would draw from this `rng`."""
    if rng is None and stored:
        return stored["seed"], stored["stream"]
    seed = whole_seed(rng) if rng is None or isinstance(rng, Integral) else None
    return seed, int(kernels.random.stream(generator(rng if seed is None else seed))[0])


def _part_count(recipe: Recipe, wanted: int | None) -> int:
    edges = recipe.expected_steps * recipe.edges_a_step
    wedge_edges = recipe.expected_steps * recipe.wedge_edges_a_step
    if wanted is None:
        for_all_cores = min(4 * thread_count(), edges / _LEAST_EDGES_A_PART)
        return math.ceil(
            max(edges / _EDGES_A_PART, wedge_edges / _WEDGE_EDGES_A_PART, for_all_cores, 1)
        )
    count = whole_number("shards", wanted, 1)
    least = math.ceil(wedge_edges / _MOST_WEDGE_EDGES_A_PART)
    if count < least:
        raise LimitError(f"a worker cannot hold so large a part; ask for at least {least:,} shards")
    if count > _MOST_PARTS:
        raise LimitError(f"{count:,} shards are past the limit of {_MOST_PARTS:,}")
    return count


def _require_disk(recipe: Recipe, count: int, folder: Path, on_cluster: bool) -> None:
    steps = recipe.expected_steps
    bytes_an_id = (math.log2((recipe.n or 3 * steps) + 2) + 2) / 8
    wedge_edges = steps * recipe.wedge_edges_a_step
    # New nodes come in order, so their own ids take almost no room, unless wedges lie between.
    if recipe.simple:
        needed = steps * (1 - recipe.r) * recipe.edges_a_step * (bytes_an_id + 0.5)
        needed += wedge_edges * 2 * bytes_an_id
    else:
        needed = steps * recipe.edges_a_step * (bytes_an_id + (bytes_an_id if recipe.r else 0.5))
    needed += count * _BYTES_A_PART
    if wedge_edges and not on_cluster:
        needed += 16 * wedge_edges + _BYTES_A_BATCH * count**2
    written = [*folder.glob("part-*"), *folder.glob(f"{exchange.WAITING}/[!.]*")]
    if (LAYOUT.read_manifest(folder) or {}).get("rows") and len(written) == count:
        return
    needed -= sum(path.stat().st_size for path in written)
    free = shutil.disk_usage(next(filter(Path.exists, [folder, *folder.parents]))).free
    if needed > free:
        raise LimitError(
            f"these shards need about {needed / 1e9:,.2f} GB more on disk, and "
            f"{free / 1e9:,.2f} GB is free at {folder}"
        )


def _write_missing_parts(
    job: Job, recipe: Recipe, count: int, folder: Path, say: Callable[[str], None]
) -> list[int]:
    """Returns each part's rows. A part appears only once it is whole, so it is its own record."""
    found = {number: rows_in(folder, job.manifest, number) for number in range(count)}
    saved = {number: rows for number, rows in found.items() if rows is not None}
    missing = [number for number in range(count) if number not in saved]
    say(f"parts to write: {len(missing):,}" + (f", {len(saved):,} already there" if saved else ""))
    if not missing:
        return list(saved.values())
    LAYOUT.mark_unfinished(folder)

    dealt = exchange.deal_wedge_edges(job, recipe, count, folder, missing)
    rows = job.run(
        "part",
        "Writing the parts",
        write_part,
        range(count),
        lambda number: (
            recipe,
            number,
            count,
            folder,
            stamp_of(job.manifest, number),
            dealt(number),
        ),
        saved=saved,
    )
    if job.workers.client is not None:
        job.workers.client.run(census.forget)
    return [rows[number] for number in range(count)]


def _seal(folder: Path, manifest: dict[str, Any], nodes: int, rows: list[int]) -> None:
    """Removing the mark is the one step that makes the folder a graph."""
    if manifest.get("rows") != rows:
        LAYOUT.write_manifest(folder, manifest | {"nodes": nodes, "edges": sum(rows), "rows": rows})
    exchange.remove_files(folder)
    for abandoned in folder.glob(".*-part-*.parquet"):  # by a worker that was killed
        abandoned.unlink()
    (folder / UNFINISHED).unlink(missing_ok=True)
