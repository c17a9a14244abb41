import subprocess
import sys

import pytest
from graphs import PAW

import tgpa_backends as tg
from tgpa_backends import registry
from tgpa_backends.conformance.exact import contents, holdable

MODEL = tg.TGPA(0.8, 0.1)


def made_by(**options):
    return registry.backend_of(tg.generate(MODEL, 10, rng=0, **options)).name


def test_the_argument_beats_use_backend_beats_the_environment(monkeypatch):
    assert made_by() == "igraph"
    monkeypatch.setenv("TGPA_BACKEND", "scipy")
    assert made_by() == "scipy"
    with tg.use_backend("igraph"):
        assert (made_by(), made_by(backend="scipy")) == ("igraph", "scipy")
    assert made_by() == "scipy"


def test_use_backend_lasts_outside_a_with_statement():
    tg.use_backend("scipy")
    try:
        assert made_by() == "scipy"
    finally:
        tg.use_backend(None)


@pytest.mark.parametrize("spelling", ["graph-tool", "graph_tool", "GraphTool"])
def test_spellings(library, spelling):
    expected = library("graphtool")
    assert tg.get_backend(spelling) is expected


def test_an_unknown_backend_lists_the_known_ones():
    with pytest.raises(tg.BackendError, match="unknown backend 'snap'; choose from igraph"):
        tg.generate(MODEL, 10, backend="snap")


@pytest.fixture
def without_networkit(monkeypatch):
    monkeypatch.setitem(sys.modules, "networkit", None)
    monkeypatch.delitem(sys.modules, "tgpa_backends.networkit.backend", raising=False)
    registry._load.cache_clear()


@pytest.mark.usefixtures("without_networkit")
def test_a_missing_library_gives_its_install_command(tgpa):
    with pytest.raises(tg.MissingLibraryError, match="pip install networkit"):
        tg.generate(MODEL, 10, backend="networkit")
    listed = {entry["name"]: entry for entry in tgpa("backends", "--json").json}
    assert listed["igraph"]["installed"]
    assert not listed["networkit"]["installed"]
    assert "pip install networkit" in tgpa("backends").out
    agreement = tg.validate(tg.Edges(5, PAW))
    assert agreement.passed
    assert "missing" in agreement.table().rows[0]


@pytest.mark.parametrize("thing", [None, "graph.txt", [(0, 1)], 3])
def test_something_that_is_not_a_graph(thing):
    with pytest.raises(tg.NotAGraphError, match="expected an igraph"):
        tg.degrees(thing)


@pytest.mark.parametrize("ends", [[(0, 3)], [(-1, 0)], [(0.5, 1)]])
def test_ids_are_checked_before_they_reach_a_library(ends):
    with pytest.raises(tg.InputError, match="from 0 to 2"):
        tg.Edges(3, ends)


@pytest.mark.parametrize("directed", [False, True])
def test_convert_keeps_what_both_sides_hold(backend, directed):
    edges = holdable(tg.Edges(5, [*PAW, (0, 0)], directed, [2, 3, 4, 5, 6], list("abcde")), backend)
    for name in tg.available_backends():
        target = tg.get_backend(name)
        converted = tg.convert(backend.from_edges(edges), name)
        assert target.owns(converted)
        assert contents(target.to_edges(converted)) == contents(holdable(edges, target))


@pytest.mark.parametrize(
    ("code", "unused"),
    [
        ("import tgpa_backends", {"numpy", "numba", "igraph"}),
        ("from tgpa_backends import cli; cli.build_app()", {"numba", "scipy", "pandas", "igraph"}),
        (
            "import tgpa_backends as tg; tg.describe(tg.generate(tg.GPA(1), 9, backend='scipy'))",
            {"igraph", "networkit", "graph_tool", "matplotlib"},
        ),
    ],
)
def test_unused_libraries_stay_unimported(code, unused):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not unused & set(loaded)
