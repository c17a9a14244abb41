"""What we write opens in every other library with its defaults, and what they write opens here."""

import json
import subprocess
import sys
import zipfile

import igraph as ig
import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
import scipy.io
from scipy import sparse

import tgpa_backends as tg
from tgpa_backends import io

NAMES = ["b", 'AT&T "x"', "c d", "lone"]
WEIGHTED = [(0, 1, 0.1 + 0.2), (1, 2, 1e-05)]
SAMPLE = tg.Edges(
    4,
    [row[:2] for row in WEIGHTED],
    weights=[row[2] for row in WEIGHTED],
    node_attributes={"name": NAMES, "group": [1, 1, 2, 3], "share": [0.5, 2.0, 1e-9, -1.0]},
    edge_attributes={"kind": ["<x>", "y"]},
)
OF_NODES = {name: column.tolist() for name, column in SAMPLE.node_attributes.items()}

pytestmark = pytest.mark.filterwarnings("ignore::tgpa_backends.DataLossWarning")


@pytest.fixture
def written(tmp_path):
    def write(suffix, graph=SAMPLE):
        tg.write(graph, tmp_path / f"a.{suffix}")
        return str(tmp_path / f"a.{suffix}")

    return write


def node_link(path):
    with open(path) as file:  # noqa: PTH123
        data = json.load(file)
    return nx.node_link_graph(data | {"links": data["edges"]})  # its key before NetworkX 3.6


@pytest.mark.parametrize(
    ("suffix", "reader"),
    [
        ("graphml", nx.read_graphml),
        ("gml", nx.read_gml),
        ("gexf", nx.read_gexf),
        ("json", node_link),
    ],
)
def test_networkx_reads_everything(written, suffix, reader):
    graph = reader(written(suffix))
    rows = [{"name": node} | data for node, data in graph.nodes(data=True)]
    assert {name: [row[name] for row in rows] for name in OF_NODES} == OF_NODES
    numbered = nx.convert_node_labels_to_integers(graph)
    assert list(numbered.edges(data="weight")) == WEIGHTED
    assert [kind for *_, kind in numbered.edges(data="kind")] == ["<x>", "y"]


def test_networkx_reads_pajek_and_lists(written):
    graph = nx.convert_node_labels_to_integers(nx.read_pajek(written("net")))
    assert (len(graph), list(graph.edges(data="weight"))) == (4, WEIGHTED)
    plain = tg.Edges(4, SAMPLE.ends, weights=SAMPLE.weights)
    assert (
        list(nx.read_weighted_edgelist(written("txt", plain), nodetype=int).edges(data="weight"))
        == WEIGHTED
    )


@pytest.mark.parametrize("suffix", ["graphml", "gml", "net"])
def test_igraph_reads(written, suffix):
    graph = ig.Graph.Read(written(suffix))
    assert [(*edge.tuple, edge["weight"]) for edge in graph.es] == WEIGHTED
    if suffix == "net":  # it decodes no entities there
        assert graph.vs["name"][::2] == NAMES[::2]
    else:
        assert ({name: graph.vs[name] for name in OF_NODES}, graph.es["kind"]) == (
            OF_NODES,
            ["<x>", "y"],
        )


def test_igraph_reads_plain_lists(written):
    assert ig.Graph.Read(written("edgelist", [(0, 1), (2, 1)])).get_edgelist() == [(0, 1), (2, 1)]
    named = tg.Edges(3, SAMPLE.ends, weights=[2, 0.5], names=["Ann", "Bo", "Cy"])
    graph = ig.Graph.Read(written("ncol", named))
    assert (graph.vs["name"], graph.es["weight"]) == (["Ann", "Bo", "Cy"], [2, 0.5])


@pytest.mark.parametrize("suffix", ["gt", "graphml", "gml"])
def test_graph_tool_reads(library, written, suffix):
    library("graphtool")
    from graph_tool import load_graph

    graph = load_graph(written(suffix))
    assert {name: list(graph.vp[name]) for name in OF_NODES} == OF_NODES
    assert [tuple(row) for row in graph.get_edges([graph.ep["weight"]]).astype(float)] == WEIGHTED
    assert list(graph.ep["kind"]) == ["<x>", "y"]


def test_networkit_reads(library, written):
    """In a process of its own, since its readers crash on what they do not expect."""
    library("networkit")
    readers = {
        "gml": "GML",
        "graphml": "GraphML",
        "gt": "GraphToolBinary",
        "graph": "METIS",
        "mtx": "MatrixMarket",
    }
    script = (
        "import sys, networkit as nk\n"
        "for path, format in zip(sys.argv[1::2], sys.argv[2::2]):\n"
        "    g = nk.readGraph(path, getattr(nk.Format, format))\n"
        "    print([g.numberOfNodes(), sorted(map(list, g.iterEdgesWeights()))])\n"
        "g = nk.graphio.GEXFReader().read(sys.argv[-1])[0]\n"
        "print([g.numberOfNodes(), sorted(map(list, g.iterEdgesWeights()))])\n"
    )
    words = [word for suffix, format in readers.items() for word in (written(suffix), format)]
    run = subprocess.run(
        [sys.executable, "-c", script, *words, written("gexf")],
        capture_output=True,
        text=True,
        check=True,
    )
    found = [json.loads(line) for line in run.stdout.splitlines() if line.startswith("[")]
    weighted, bare = [4, list(map(list, WEIGHTED))], [4, [[0, 1, 1], [1, 2, 1]]]
    found[3][1][0][2] = pytest.approx(found[3][1][0][2], rel=1e-15)  # its METIS reader rounds
    assert found == [bare, weighted, bare, weighted, weighted, weighted]


@pytest.mark.parametrize(
    ("suffix", "reader"),
    [
        ("csv", pd.read_csv),
        ("csv.zst", pd.read_csv),
        ("tsv", pd.read_table),
        ("parquet", pd.read_parquet),
        ("csv", lambda path: pl.read_csv(path).to_pandas()),
        ("parquet", lambda path: pl.read_parquet(path).to_pandas()),
    ],
)
def test_data_frames_read(written, suffix, reader):
    if suffix.endswith("zst"):
        pytest.importorskip("zstandard")
    frame = reader(written(suffix)).dropna()
    assert frame[["source", "target", "kind"]].values.tolist() == [
        [*NAMES[:2], "<x>"],
        [*NAMES[1:3], "y"],
    ]
    assert frame["weight"].tolist() == pytest.approx(SAMPLE.weights)


def test_scipy_reads(written):
    upper = np.diag([0.1 + 0.2, 1e-05, 0], 1)
    for matrix in scipy.io.mmread(written("mtx"), spmatrix=False), sparse.load_npz(written("npz")):
        assert np.array_equal(matrix.toarray(), upper + upper.T)


def write_json(graph, path, edges="edges"):
    data = nx.node_link_data(graph)
    data[edges] = data.pop("edges" if "edges" in data else "links")  # by NetworkX's version
    path.write_text(json.dumps(data))


@pytest.mark.parametrize(
    ("suffix", "writer"),
    [
        ("graphml", nx.write_graphml),
        ("gml", nx.write_gml),
        ("gexf", nx.write_gexf),
        ("json", write_json),
        ("json", lambda graph, path: write_json(graph, path, edges="links")),
        ("net", nx.write_pajek),
        ("txt", nx.write_edgelist),
        ("txt", nx.write_weighted_edgelist),
        ("parquet", lambda graph, path: nx.to_pandas_edgelist(graph).to_parquet(path)),
        ("csv", lambda graph, path: nx.to_pandas_edgelist(graph).to_csv(path)),
        ("csv", lambda graph, path: nx.to_pandas_adjacency(graph).to_csv(path)),
        ("xlsx", lambda graph, path: nx.to_pandas_edgelist(graph).to_excel(path)),
        ("xlsx", lambda graph, path: nx.to_pandas_adjacency(graph).to_excel(path)),
    ],
)
def test_what_networkx_and_pandas_write_is_read(tmp_path, rows, suffix, writer):
    graph = nx.les_miserables_graph()
    writer(graph, tmp_path / f"a.{suffix}")
    found = [(frozenset(row[:2]), row[2]) for row in rows(io.read_edges(tmp_path / f"a.{suffix}"))]
    assert set(found) == {
        (frozenset((u, v)), weight) for u, v, weight in graph.edges(data="weight")
    }
    assert len(found) == graph.number_of_edges()


@pytest.mark.parametrize("suffix", ["graphml", "gml", "net"])
def test_what_igraph_writes_is_read(tmp_path, suffix, essence):
    edges = tg.Edges(4, [(1, 0), (1, 2)], True, [0.5, 3], ["b", "a", "c d", "e"])
    graph = tg.convert(edges, "igraph")
    if suffix == "net" and ig.__version__.startswith("0."):
        graph.vs["id"] = graph.vs["name"]  # where it looks for Pajek's labels
    graph.write(str(tmp_path / f"a.{suffix}"))
    assert essence(io.read_edges(tmp_path / f"a.{suffix}")) == essence(edges)


@pytest.mark.parametrize("suffix", ["gt", "graphml"])
def test_what_graph_tool_writes_is_read(library, tmp_path, suffix):
    library("graphtool")
    from graph_tool.collection import data

    data["football"].save(str(tmp_path / f"a.{suffix}"))
    graph = tg.read(tmp_path / f"a.{suffix}")
    assert graph.vs["pos"] == [list(place) for place in data["football"].vp["pos"]]
    assert (graph.vs["value"], graph["description"]) == (
        list(data["football"].vp["value"]),
        data["football"].gp["description"],
    )


def test_adjacency_lists_d3_and_arrays(tmp_path):
    graph, path = nx.karate_club_graph(), tmp_path / "a"
    matrix = nx.to_scipy_sparse_array(graph, weight=None)
    nx.write_adjlist(graph, path.with_suffix(".adjlist"))
    path.with_suffix(".adj").write_text(
        "".join(f"{u} {' '.join(map(str, graph[u]))}\n" for u in graph)
    )
    links = [{"source": u, "target": v} for u, v in graph.edges]
    path.with_suffix(".json").write_text(
        json.dumps({"nodes": [{"name": f"n{u}"} for u in graph], "links": links})
    )
    np.save(path, matrix.toarray())
    sparse.save_npz(path, matrix.tocsc())
    scipy.io.savemat(path.with_suffix(".mat"), {"Problem": {"A": matrix, "title": "Karate"}})
    files = sorted(tmp_path.iterdir())
    assert [tg.edge_hash(tg.read(file)) for file in files] == [tg.edge_hash(graph)] * 6
    np.save(path, np.array(graph.edges))
    with pytest.raises(tg.FileFormatError, match="may list edges or be a matrix"):
        tg.read(path.with_suffix(".npy"))
    assert tg.edge_hash(
        tg.read(path.with_suffix(".npy"), source_column=1, target_column=2)
    ) == tg.edge_hash(graph)


def test_facebook100_columns(tmp_path):
    scipy.io.savemat(
        tmp_path / "a.mat",
        {"A": sparse.csc_array(1 - np.eye(3)), "local_info": np.arange(21.0).reshape(3, 7)},
    )
    assert tg.read(tmp_path / "a.mat").vs["dorm"] == [4, 11, 18]


def test_workbooks_and_archives_with_several_parts(tmp_path):
    sheets = {
        "2019": [["from", "to"], [1, 2]],
        "2020": [["from", "to"], [2, 3]],
        "Nodes": [["id", "age"], [3, 30]],
    }
    book = openpyxl.Workbook()
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            list(map(sheet.append, rows))
            archive.writestr(f"{name}.csv", "".join(f"{a},{b}\n" for a, b in rows))
    book.save(tmp_path / "a.xlsx")
    for name in "a.xlsx", "a.zip":
        with pytest.raises(tg.FileFormatError, match=r"part=.*2019.*2020"):
            tg.read(tmp_path / name)
        graph = tg.read(tmp_path / name, part=2)
        assert (graph.vs["name"], graph.vs["age"]) == (["3", "2"], [30, None])
