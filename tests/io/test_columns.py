"""The fast way to read a table must agree with the plain one."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tgpa_backends import FileFormatError, io
from tgpa_backends.io import columns
from tgpa_backends.io.table import Table

CELLS = [
    "0",
    "7",
    "12",
    "007",
    "-3",
    "+7",
    "-07",
    "1e-05",
    "True",
    "1.5",
    "9" * 19,
    "a",
    "NA",
    '"b c"',
    '"d,e"',
    '"',
    "",
    "#",
    " 4",
]


def outcome(table, number):
    try:
        found, numbers = columns.read_columns(table, (0, 1), number)
    except FileFormatError as error:
        return str(error)
    cells = np.array(found.labels(), object)[found.codes]
    return cells.tolist(), None if numbers is None else numbers.tolist()


@settings(max_examples=300)
@given(st.data(), st.sampled_from(" ,\t"), st.integers(2, 3), st.booleans())
def test_large_tables_are_read_as_small_ones_are(data, separator, width, weighted):
    plain = st.lists(st.sampled_from(CELLS[:3]), min_size=width, max_size=width)
    odd = st.lists(st.sampled_from(CELLS), min_size=width - 1, max_size=width + 1)
    rows = data.draw(st.lists(plain | odd, min_size=1, max_size=3))
    table = Table("\n".join(map(separator.join, rows)), separator, ("#",), width=width)
    number = 2 if weighted and width == 3 else None
    expected = outcome(table, number)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(columns, "LARGE", 0)
        assert outcome(table, number) == expected


@pytest.mark.parametrize("row", ["{0} {1}", "{0}\t{1}\t{0}", "{0},{1},{2!r}", '"n {0}";n{1};{2!r}'])
def test_a_large_regular_file_is_not_read_cell_by_cell(saved, rows, monkeypatch, row):
    rng = np.random.default_rng(1)
    pairs, weights = rng.integers(10**12, size=(50_000, 2)).tolist(), rng.random(50_000).tolist()
    lines = [row.format(u, v, w) for (u, v), w in zip(pairs, weights, strict=True)]
    monkeypatch.delattr(Table, "cells")
    monkeypatch.setattr(columns, "PIECE", 2**18)
    edges = io.read_edges(saved("\n".join([*lines[:9], "# a pause", *lines[9:]])))
    assert [[int(name.strip("n ")) for name in edge[:2]] for edge in rows(edges)] == pairs
    if "!r" in row:
        assert edges.weights.tolist() == weights
