"""What a type checker tells a user. The graph libraries ship no types, so stubs stand for them."""

import dataclasses
import re
import typing
from pathlib import Path

from mypy import api

from tgpa_backends.io.options import ReadKeywords, ReadOptions

PROGRAM = """
import igraph
import networkx

import tgpa_backends as tg

model = tg.TGPA(1)
g: igraph.Graph
h: networkx.Graph[str]
reveal_type(tg.generate(model, 9, backend="igraph", rng=1))  # igraph.Graph
reveal_type(tg.read("a.csv", backend="graph-tool", directed=True))  # graph_tool.Graph
reveal_type(tg.convert(g, "networkit"))  # networkit.Graph
reveal_type(tg.from_frames([], backend="networkx"))  # networkx.Graph[Any]
reveal_type(tg.sample(h, "forest_fire", 0.5, rng=1))  # networkx.Graph[str]
reveal_type(tg.sample([(0, 1)], "forest_fire", 0.5))  # Any
reveal_type(tg.largest_component(g))  # igraph.Graph
reveal_type(tg.grow(g, model, 5))  # igraph.Graph
reveal_type(tg.fit(g, tg.TGPA).model)  # tgpa_backends.models.tgpa.TGPA
tg.read("a.csv", heder=True)
"""


def test_types_follow_the_input_and_the_backends_name(tmp_path, monkeypatch):
    for library in "igraph", "networkit", "graph_tool":
        (tmp_path / f"{library}.pyi").write_text("class Graph: ...\n")
    generic = (
        "from typing import Generic, TypeVar\nT = TypeVar('T')\nclass Graph(Generic[T]): ...\n"
    )
    (tmp_path / "networkx.pyi").write_text(generic)
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "tgpa_backends").symlink_to(Path(__file__).parents[2] / "tgpa_backends")
    monkeypatch.chdir(tmp_path)
    quick = ["--follow-imports=silent", "--ignore-missing-imports", "--no-site-packages"]
    output = api.run([*quick, "program.py"])[0]
    revealed = re.findall(r'Revealed type is "(.*)"', output)
    assert [name.replace("builtins.", "") for name in revealed] == re.findall("# (.*)", PROGRAM)
    assert set(re.findall(r"program.py:(\d+): error", output)) == {str(PROGRAM.count("\n"))}


def test_the_keywords_of_read_are_its_options():
    options = {field.name: field.type for field in dataclasses.fields(ReadOptions)}
    assert typing.get_type_hints(ReadKeywords) == options
