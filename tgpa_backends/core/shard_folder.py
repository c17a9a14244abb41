"""A folder of Parquet parts, as `generate_shards` writes it and `read` opens it.

Readers of Parquet folders pass over names that start with "_" or ".".
"""

from pathlib import Path

from tgpa_backends.jobs.folder import Layout

LAYOUT = Layout("graph", version=1, manifest="_manifest.json", journal="_progress.sqlite")

# It is no Parquet, so any program that reads the folder's parts trips over it.
UNFINISHED = "UNFINISHED.parquet"


def part_path(folder: Path, part: int) -> Path:
    return folder / f"part-{part:06}.parquet"


def rows_in(path: Path) -> int | None:
    """None for a part that is missing or cut short."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        return int(pq.read_metadata(path).num_rows)
    except (OSError, pa.ArrowException):
        return None
