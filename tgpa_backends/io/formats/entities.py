"""Entities such as ``&amp;``, by which GML and Pajek hold quotes and other letters."""

import re
from html.entities import name2codepoint
from typing import Any

from tgpa_backends.core.columns import Column
from tgpa_backends.io import rendering

_ENTITY = re.compile(r"&(?:#([0-9]{1,7})|#x([0-9a-fA-F]{1,6})|(\w+));")
_CODE_POINTS = name2codepoint | {"apos": ord("'")}
_NAMED = {"&": "&amp;", '"': "&quot;"}  # igraph and graph-tool decode these, and no numbers


def escaped(column: Column, unsafe: str) -> Any:
    """A column of text for a file, with the characters that `unsafe` matches as entities."""

    def entity(match: re.Match[str]) -> str:
        return _NAMED.get(match[0], f"&#{ord(match[0])};")

    pattern = re.compile(unsafe)
    if pattern.search("".join(column.values)):
        column = Column.of([text and pattern.sub(entity, text) for text in column])
    return rendering.texts(column)


def unescape(name: str) -> str:
    """Undo entities. ``html.unescape`` would also change "R&copy" and drop control characters."""

    def character(match: re.Match[str]) -> str:
        decimal, hexadecimal, word = match.groups()
        point = (
            _CODE_POINTS.get(word) if word else int(decimal or hexadecimal, 10 if decimal else 16)
        )
        valid = point is not None and (point < 0xD800 or 0xDFFF < point < 0x110000)
        return chr(point) if point is not None and valid else match[0]

    return _ENTITY.sub(character, name) if "&" in name else name
