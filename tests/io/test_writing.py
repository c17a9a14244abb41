"""What is written must read back, here and in other libraries."""

import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tgpa_backends as tg
from tgpa_backends import InputError, io
from tgpa_backends.io.formats import WRITABLE

AWKWARD = ["", " a", "a b", "a,b", "a;b", '"', "#a", "%", "NA", "0", "1", "2", "007", "1.0", "é"]
AWKWARD += [
    "source",
    "target",
    "from",
    "to",
    "1E+5",
    "e\u0301",
    "a\nb",
    "\r",
    "\t",
    "\\n",
    "&amp;",
    "<",
    "*Edges",
    "{}",
    "x" * 99,
]
NAMES = st.sampled_from(AWKWARD) | st.text(st.characters(categories="LNPSZ"), max_size=3)
WEIGHTS = st.floats(allow_nan=False, allow_infinity=False)
SAMPLE = tg.Edges(4, [(0, 1), (1, 2)], weights=[0.1 + 0.2, 1e-05], names=["b", "a", "c d", "e"])


@st.composite
def graphs(draw, simple):
    n = draw(st.integers(0, 5))
    pairs = [(u, v) for u in range(n) for v in range(n) if u < v or not simple]
    ends = draw(st.lists(st.sampled_from(pairs), max_size=6, unique=simple)) if pairs else []
    weights = draw(st.none() | st.lists(WEIGHTS, min_size=len(ends), max_size=len(ends)))
    names = draw(st.none() | st.lists(NAMES, min_size=n, max_size=n))
    return tg.Edges(n, ends, not simple and draw(st.booleans()), weights, names)


@pytest.fixture(params=[name for name in WRITABLE if name != "npz"], scope="module")
def path(request, tmp_path_factory):
    return tmp_path_factory.mktemp("written") / f"net{WRITABLE[request.param].suffixes[0]}"


@given(st.data())
def test_any_graph_reads_back(path, essence, data):
    edges = data.draw(graphs(simple=path.suffix == ".graph"))
    io.write_edges(edges, path)
    assert essence(io.read_edges(path)) == essence(edges)


def test_any_name_reads_back(path, essence):
    for name in AWKWARD:
        edges = tg.Edges(3, [(0, 1), (0, 2)], names=sorted([name, "b", "c"]))
        io.write_edges(edges, path)
        assert essence(io.read_edges(path)) == essence(edges)


@pytest.mark.filterwarnings("ignore::tgpa_backends.DataLossWarning")  # a matrix holds no names
def test_a_backend_s_graph_reads_back(path, backend, essence):
    graph = backend.from_edges(SAMPLE)
    tg.write(graph, path)
    again = tg.read(path, backend=backend.name)
    assert type(again) is type(graph)
    assert essence(backend.to_edges(again)) == essence(backend.to_edges(graph))


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz", ".zst"])
def test_compression(tmp_path, suffix, essence):
    path = tmp_path / f"net.csv{suffix}"
    io.write_edges(SAMPLE, path)
    assert essence(io.read_edges(path)) == essence(SAMPLE)


def test_equal_graphs_give_equal_gzip_files(tmp_path):
    for name in ("a.txt.gz", "b.txt.gz"):
        io.write_edges(SAMPLE, tmp_path / name)
    assert (tmp_path / "a.txt.gz").read_bytes() == (tmp_path / "b.txt.gz").read_bytes()


def test_plain_graphs_are_written_plainly(tmp_path):
    io.write_edges(tg.Edges(3, [(0, 1), (2, 1)]), tmp_path / "a.txt.gz")
    assert gzip.decompress((tmp_path / "a.txt.gz").read_bytes()) == b"0 1\n2 1\n"
    io.write_edges(tg.Edges(2, [(1, 0)], True, [2], ["a", "b,c"]), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == 'source,target,weight,type\n"b,c",a,2,Directed\n'


@pytest.mark.parametrize("n", [4, 255, 256, 65_535, 65_536])  # where ids grow by a byte
def test_graph_tool_agrees_on_its_format(library, tmp_path, n, essence):
    backend, path = library("graphtool"), tmp_path / "a.gt"
    edges = tg.Edges(n, [(n - 1, 0), (1, 1), (0, n - 1)], True, [1, 2, 0.1], ["é"] * n)
    graph = backend.from_edges(edges)
    for kind in ("bool", "long double", "vector<int16_t>", "vector<string>"):
        graph.ep[f"a {kind}"] = graph.new_ep(kind, val=["1"] if "vector" in kind else 1)
    graph.save(str(path))
    assert essence(io.read_edges(path)) == essence(edges)
    io.write_edges(edges, path)
    graph = type(graph)()
    graph.load(str(path))
    assert essence(backend.to_edges(graph)) == essence(edges)


def test_a_saved_graph_tool_view_is_read_as_that_view(library, tmp_path, rows):
    backend = library("graphtool")
    from graph_tool import GraphView

    graph = backend.from_edges(tg.Edges(4, [(0, 1), (1, 2), (2, 3)], True, [5, 6, 7], list("abcd")))
    shown = {"vfilt": np.arange(4) > 0, "efilt": np.arange(3) < 2}
    GraphView(graph, reversed=True, **shown).save(str(tmp_path / "a.gt"))
    edges = io.read_edges(tmp_path / "a.gt")
    assert (edges.names.tolist(), rows(edges)) == (["b", "c", "d"], [("c", "b", 6)])


@pytest.mark.parametrize(
    ("name", "edges", "message"),
    [
        ("a.graph", tg.Edges(2, [(0, 1)], directed=True), "direction"),
        ("a.graph", tg.Edges(2, [(0, 0)]), "loops"),
        ("a.graph", tg.Edges(2, [(0, 1), (1, 0)]), "repeated edges"),
        ("a.csv", tg.Edges(1, [], names=["\udcff"]), "not valid text"),
        ("a.csv", tg.Edges(2, [(0, 1)], weights=[np.nan]), "not a number"),
        ("a.grapml", SAMPLE, "no format that is written has the suffix"),
    ],
)
def test_a_refusal_leaves_the_old_file(saved, name, edges, message):
    path = saved("old", name)
    with pytest.raises(InputError, match=message):
        io.write_edges(edges, path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]
