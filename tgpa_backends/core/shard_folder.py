"""A folder of Parquet parts, as `generate_shards` writes it and `read` opens it.

Readers of Parquet folders pass over names that start with "_" or ".".
"""

import hashlib
import json
from pathlib import Path

from tgpa_backends.jobs.folder import Layout, Manifest

# It is no Parquet, so any program that reads the folder's parts trips over it.
UNFINISHED = "UNFINISHED.parquet"
STAMP = b"tgpa part"

LAYOUT = Layout("graph", 1, "_manifest.json", "_progress.sqlite", unfinished_mark=UNFINISHED)


def part_path(folder: Path, part: int) -> Path:
    return folder / f"part-{part:06}.parquet"


def stamp_of(manifest: Manifest, part: int) -> bytes:
    """What a part's metadata says, so that it cannot pass for another, or for another graph's."""
    parameters = json.dumps(manifest["parameters"], sort_keys=True).encode()
    return f"{part} of {hashlib.sha256(parameters).hexdigest()[:16]}".encode()


def rows_in(folder: Path, manifest: Manifest, part: int) -> int | None:
    """None for a part that is missing, cut short or foreign."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        found = pq.read_metadata(part_path(folder, part))
    except (OSError, pa.ArrowException):
        return None
    is_ours = (found.metadata or {}).get(STAMP) == stamp_of(manifest, part)
    return int(found.num_rows) if is_ours else None
