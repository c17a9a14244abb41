"""Delimited text into a `Grid`, by Arrow's parser."""

import io
import re
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from tgpa_backends.io import notes, streams
from tgpa_backends.io.options import WHITESPACE, ReadOptions
from tgpa_backends.io.tables import cells, layout
from tgpa_backends.io.tables.grid import Grid
from tgpa_backends.io.tables.layout import find_separator
from tgpa_backends.runtime.errors import FileFormatError
from tgpa_backends.runtime.threads import thread_count

_NETWORKX_ROW = re.compile(rb"(?m)^(\(.*?\)|\S+) (\(.*?\)|\S+)(?: (\{.*\}|\S+))?\r?$")
_QUOTED = rb'(?<![^\n%b])"(?:[^"]++|"")*+'  # a cell from its opening quote up to the closing one


def read_grid(document: streams.Document, options: ReadOptions, headed: bool = False) -> Grid:
    """The table, less any title above it. One that must be `headed` may have any header."""
    data, separator, comments = cleaned(document, options)
    header, line, width = layout.find_header(data, separator, comments, options.header, headed)
    grid = replace(parse(data, separator, line, width), header=header, comments=comments)
    if header and header[-1].startswith("tgpa/"):  # under our stamp, an apostrophe marks text
        notes.check_version(header[-1].split()[0], notes.STAMP)
        texts = [pc.replace_substring_regex(column, "(?s)^'(.*)", r"\1") for column in grid.columns]
        literal = [int(number) - 1 for number in re.findall(r" text(\d{1,9})\b", header[-1])]
        header = [heading.removeprefix("'") for heading in header[:-1]]
        return replace(grid, columns=texts[:-1], header=header, literal=literal, stamped=True)
    if (separator != WHITESPACE or b'"' in data) and (b" " in data or not data.isascii()):
        trimmed = map(pc.utf8_trim_whitespace, grid.columns)
        grid = replace(grid, columns=[pc.if_else(pc.equal(c, ""), None, c) for c in trimmed])
    grid = grid.without(cells.rows_like(grid, [""] * width))
    return grid.without(cells.rows_like(grid, header)) if header else grid  # as in joined files


def cleaned(document: streams.Document, options: ReadOptions) -> tuple[bytes, str, layout.Comments]:
    """The text with every line in its place but the comments blank, its separator, and those."""
    data, marks = document.utf8, options.comment_marks
    if skipped := list(islice(io.BytesIO(data), options.skip_rows or 0)):
        data = b"\n" * len(skipped) + data[sum(map(len, skipped)) :]
    lines = (line.decode().strip(" \r\n") for line in io.BytesIO(data))
    rows = (line for line in lines if line.strip() and not line.startswith(marks))
    head = list(islice(rows, 200))
    by_networkx = head and re.fullmatch(r"\S+ \S+ \{.*\}|\(.*,.*\) \(.*,.*\).*", head[0])
    separator = options.delimiter or (WHITESPACE if by_networkx else find_separator(head, options))
    data, comments = _without_comments(data, separator.encode(), list(map(str.encode, marks)))
    if by_networkx and separator == WHITESPACE:  # its tuples and dicts hold spaces, unquoted
        data = _NETWORKX_ROW.sub(lambda row: streams.in_quotes(filter(None, row.groups())), data)
    return _single_spaced(data) if separator == WHITESPACE else data, separator, comments


def _without_comments(data: bytes, gap: bytes, marks: list[bytes]) -> tuple[bytes, layout.Comments]:
    """Also drop the spaces before a quote, which would make Arrow take it for text."""
    sought = [*marks, gap + b' "'] if b'"' in data else marks
    last = max(map(data.rfind, sought), default=-1)
    stop = 0  # what follows the last line with any of them needs no change
    if last >= 0:
        line_end = data.find(b"\n", last)
        stop = len(data) if line_end < 0 else line_end + 1
    comment = b"|".join(map(re.escape, marks)) or b"(?!)"
    spare = rb'(?<=%b) +(?=")' % re.escape(gap)
    if gap == b" ":  # "1 2 # why" ends in a comment
        spare, gap = rb"[ \t]#(?!\S).*" if b"#" in marks else b"(?!)", b" \t"
    cell = _QUOTED % re.escape(gap)
    pattern = re.compile(rb'(?m)(%b"?)|^[ \t]*((?:%b).*)|%b' % (cell, comment, spare))
    found = [match for match in pattern.finditer(data, 0, stop) if match[2]]
    starts = [0, *(match.start() for match in found)]
    lines = np.cumsum([1, *map(data.count, [b"\n"] * len(found), starts, starts[1:])])[1:]
    comments = [(line, match[2].decode().strip()) for line, match in zip(lines, found, strict=True)]
    return pattern.sub(rb"\1", data[:stop]) + data[stop:] if stop else data, comments


def _single_spaced(data: bytes) -> bytes:
    """One space between the cells of a line, and none around them."""
    data = data.replace(b"\t", b" ").replace(b"\r", b" ")
    text = np.frombuffer(data, np.uint8)
    pieces = (text[start : start + 2**18 + 1] for start in range(0, len(text), 2**18))
    crowded = any((np.maximum(piece[1:], piece[:-1]) == ord(" ")).any() for piece in pieces)
    for side in (1, -1) if crowded or b" " in data[:1] + data[-1:] else ():
        beside_gap = np.roll(np.append(text <= ord(" "), True), side)[:-1]
        in_quotes = b'"' in data and np.logical_xor.accumulate(text == ord('"'))
        text = text[(text != ord(" ")) | ~beside_gap | in_quotes]
    return data if len(text) == len(data) else text.tobytes()


def parse(data: bytes, separator: str, line: int | None, width: int) -> Grid:
    """The rows from that line on, as text. A short row is filled out with blanks."""
    if line is None:
        return Grid([pa.chunked_array([], pa.string())] * width)
    start, gap = sum(map(len, islice(io.BytesIO(data), line - 1))), separator.encode()
    table, misfits = _parsed(memoryview(data)[start:], separator, width, b'"' in data)
    breaks = (pc.count_substring(each, "\n").fill_null(0).to_numpy() for each in table.columns)
    spanned = b'"' in data and sum(breaks)
    if misfits or np.any(spanned) or data.count(b'"') % 2:  # a stray quote would swallow rows
        ending = rb'("?)([ \r]*(?:%b|\n|\Z))?' % re.escape(gap)
        for cell in re.finditer(_QUOTED % re.escape(gap) + ending, data):
            if not cell[1] or (cell[2] is None and b"\n" in cell[0]):
                at = data.count(b"\n", 0, cell.start()) + 1
                raise streams.broken(at, "a quote is not closed")
    if misfits:
        rows = data[start:].split(b"\n")
        for place, text in enumerate(rows):
            if text.rstrip(b"\r") in misfits:
                rows[place] = layout.fitted(text, separator, width, line + place)
        (table, misfits), spanned = _parsed(b"\n".join(rows), separator, width, True), False
    if misfits:
        row = streams.quoted(min(misfits).decode())
        raise FileFormatError(f"the row {row} does not have {width} cells")
    lines: Any = range(line, line + len(table))
    lines = lines + np.cumsum(spanned) - spanned if np.any(spanned) else lines
    return Grid(table.columns, lines=lines)


def _parsed(data: Any, separator: str, width: int, quotes: bool) -> tuple[Any, set[bytes]]:
    """The table, and the rows that had another number of cells."""
    names, misfits = list(map(str, range(width))), set[bytes]()
    reading = csv.ReadOptions(use_threads=thread_count() > 1, block_size=2**22, column_names=names)
    rules = csv.ParseOptions(delimiter=separator, ignore_empty_lines=False)
    rules.newlines_in_values = quotes
    rules.invalid_row_handler = lambda row: misfits.add(row.text.encode()) or "skip"  # type: ignore[func-returns-value]
    types = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), null_values=[""])
    types.check_utf8, types.strings_can_be_null = False, True
    try:
        return csv.read_csv(pa.BufferReader(data), reading, rules, types), misfits
    except pa.ArrowInvalid:
        raise FileFormatError("a quote is not closed, or a row is longer than 4 MB") from None
