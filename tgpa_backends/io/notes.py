"""Comment lines of our own, which hold what a format cannot. Other tools skip them.

    # tgpa/1 directed
    # tgpa/1 weighted                   (only where there is no edge to show it)
    # tgpa/1 nodes 5                    ids 0 to 4 are nodes, with edges or without
    # tgpa/1 order Jon%20Snow Arya      the rows use these names; the nodes come in this order
    # tgpa/1 names Jon%20Snow Arya      the rows use numbers; these are the names of 0, 1, ...

Names are percent-encoded, so that a note holds no quote or separator for a spreadsheet to change.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote

from tgpa_backends.runtime.errors import FileFormatError

VERSION = "1"
NAMES_A_LINE = 16
_EMPTY_NAME = "%"
_NOTE = re.compile(r"[#%] tgpa/(\d+) (\w+) ?([^,;\t]*)")


@dataclass
class Notes:
    directed: bool = False
    weighted: bool = False
    nodes: int | None = None
    order: list[str] | None = None
    names: list[str] | None = None

    @classmethod
    def parse(cls, comments: Iterable[str]) -> Notes:
        notes = cls()
        for match in filter(None, map(_NOTE.match, comments)):
            version, key, words = match[1], match[2], match[3].split()
            if version != VERSION:
                raise FileFormatError(f"it has tgpa/{version} comments; upgrade tgpa-backends")
            if key in ("directed", "weighted"):
                setattr(notes, key, True)
            elif key == "nodes" and re.fullmatch(r"[0-9]{1,30}", match[3].strip()):
                notes.nodes = int(words[0])
            elif key in ("order", "names"):
                names = vars(notes)[key] = getattr(notes, key) or []
                names += ["" if word == _EMPTY_NAME else unquote(word) for word in words]
            else:
                raise FileFormatError(f"the comment {match[0][:60]!r} is damaged")
        return notes

    def names_for(self, n: int) -> list[str] | None:
        if self.names is not None and len(self.names) != n:
            raise FileFormatError(f"it has {n} nodes, but its tgpa comments name {len(self.names)}")
        return self.names

    def encode(self, mark: str) -> bytes:
        return "".join(f"{mark} tgpa/{VERSION} {line}\n" for line in self._lines()).encode()

    def _lines(self) -> Iterator[str]:
        yield from (key for key in ("directed", "weighted") if getattr(self, key))
        if self.nodes is not None:
            yield f"nodes {self.nodes}"
        for key in ("order", "names"):
            words = [quote(name) or _EMPTY_NAME for name in getattr(self, key) or ()]
            for start in range(0, len(words), NAMES_A_LINE):
                yield " ".join([key, *words[start : start + NAMES_A_LINE]])
