"""Edge lists."""

from collections.abc import Iterator

import numpy as np

from tgpa_backends.edges import Edges
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document


def read(document: Document, options: ReadOptions) -> Edges:
    lines = document.text.replace(",", " ").splitlines()
    pairs = np.loadtxt(lines, np.int64, comments=["#", "%"], usecols=(0, 1), ndmin=2)
    ids, ends = np.unique(pairs, return_inverse=True)
    plain = np.array_equal(ids, np.arange(len(ids)))
    return Edges(len(ids), ends, names=None if plain else ids.astype(str))


def write(edges: Edges, separator: str = " ") -> Iterator[bytes]:
    yield "".join(f"{u}{separator}{v}\n" for u, v in edges.ends.tolist()).encode()
