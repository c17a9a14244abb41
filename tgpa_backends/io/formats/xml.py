"""What GraphML and GEXF share: the XML parser, typed values and escaping."""

from __future__ import annotations

import re
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from tgpa_backends.core.columns import Column
from tgpa_backends.io import rendering
from tgpa_backends.io.naming import number_in
from tgpa_backends.io.streams import Document, broken, quoted
from tgpa_backends.runtime.errors import FileFormatError

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
NOT_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
TYPE_NAMES = {"bool": "boolean", "int": "long", "float": "double", "text": "string"}

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_ESCAPES |= {space: f"&#{ord(space)};" for space in "\r\n\t"}
_TRUTH = {"true": True, "1": True, "false": False, "0": False}


def parse(document: Document, root_name: str, title: str) -> tuple[Element, str]:
    """The root, and the namespace that goes before each tag."""
    try:
        content = document.text if document.encoding else document.data
        root = ElementTree.fromstring(content.lstrip())
    except ElementTree.ParseError as error:
        raise broken(error.position[0], f"the XML is damaged or cut short ({error})") from None
    except (ValueError, LookupError) as error:
        raise FileFormatError(f"{error!s:.80}; give encoding=") from None
    if not root.tag.endswith(root_name):
        raise FileFormatError(f"this is not {title}")
    return root, root.tag.removesuffix(root_name)


def truth(text: str) -> bool:
    if (word := text.strip().lower()) not in _TRUTH:
        raise FileFormatError(f"{quoted(text)} is neither true nor false")
    return _TRUTH[word]


def value_of(text: str, kind: str) -> Any:
    """The text of an attribute of that declared type, or None if it is blank."""
    if (
        item := re.fullmatch(r"(?:vector_|list)(\w+)", kind)
        if kind[:1] in "vl" and kind != "long"
        else None
    ):
        cells = re.split(
            r"\s*[,|;]\s*" if kind[0] == "l" else ", ",
            text.strip().removeprefix("[").removesuffix("]"),
        )
        return [value_of(cell, item[1]) for cell in cells if cell]
    if kind in ("int", "long", "integer", "short", "byte", "biginteger"):
        try:
            return int(text)
        except ValueError:
            kind = "double"
    if kind in ("float", "double", "bigdecimal"):
        return number_in(text) if text.strip() else None
    if kind == "boolean":
        return truth(text) if text.strip() else None
    return text


def escaped(text: str) -> str:
    return text.translate(str.maketrans(_ESCAPES))


def cells(column: Column) -> Any:
    """Each value as XML text, or null if it is missing."""
    texts = rendering.texts(column)
    if column.kind == "float":
        return rendering.replaced(texts, {"inf": "INF", "nan": "NaN"})
    return rendering.replaced(texts, _ESCAPES) if column.kind == "text" else texts


def fit_heading(name: str) -> str:
    return re.sub(NOT_XML, "_", name) or "_"
