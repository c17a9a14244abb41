"""How the examples that measure real networks open them."""

from pathlib import Path

import tgpa_backends as tg


def load(name):
    """A file, or a name in graph-tool's collection, as the matrix of its simple graph."""
    if Path(name).exists():
        return tg.prepare(tg.read(name)).adjacency.matrix()
    from graph_tool import collection

    return tg.prepare(collection.data[name]).adjacency.matrix()


def label(name):
    return Path(name).name.split(".")[0]
