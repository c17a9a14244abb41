"""The examples in the README, the docs, the docstrings and examples/ all run."""

import doctest
import importlib
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from matplotlib import pyplot

import tgpa_backends as tg
from tgpa_backends.cli import build_app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LIBRARIES = {"networkit": "networkit", "graph_tool": "graphtool"}


def blocks(language):
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, code in enumerate(
            re.findall(f"```{language}\n(.*?)```", page.read_text(), re.S)
        )
    ]


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """A folder with the files that the examples speak of."""
    monkeypatch.chdir(tmp_path)
    edges = list(nx.karate_club_graph().edges)
    for name in "network.csv", "calls.csv":
        Path(name).write_text("Source,Target\n" + "".join(f"n{u},n{v}\n" for u, v in edges))
    Path("out.opsahl-powergrid").write_text("% sym unweighted\n1 2\n2 3\n")
    Path("log.tsv").write_text("".join(f"{i}\t{u}\t{v}\n" for i, (u, v) in enumerate(edges)))
    Path("cities.csv").write_text("population\n" + "".join(f"{10**7 // i}\n" for i in range(1, 99)))
    yield
    pyplot.close("all")


@pytest.mark.usefixtures("readers_folder")
@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples(library, code):
    for module, name in LIBRARIES.items():
        if module in code:
            library(name)
    exec(code, {})


@pytest.mark.usefixtures("readers_folder")
@pytest.mark.parametrize("code", blocks("sh"))
def test_shell_examples(code):
    """Blocks marked "console" install things or run for long, and are left out."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(
        ["bash", "-eo", "pipefail", "-c", code], env=os.environ | {"PATH": path}, check=True
    )


def test_docstring_examples(tmp_path, monkeypatch):
    """Each starts from an empty namespace, as it does for a reader who pastes it."""
    monkeypatch.chdir(tmp_path)
    sources = [p for p in (ROOT / "tgpa_backends").rglob("*.py") if "    >>> " in p.read_text()]
    names = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in sources]
    modules = [importlib.import_module(name.removesuffix(".__init__")) for name in names]
    results = [doctest.testmod(module, globs={}) for module in modules]
    assert results
    assert not any(result.failed for result in results)


def test_the_reference_has_every_name_and_command():
    reference, app = (ROOT / "docs" / "reference.md").read_text(), build_app()
    commands = [each.name for each in [*app.registered_commands, *app.registered_groups]]
    assert not [name for name in tg.__all__ if f"`{name}`" not in reference]
    assert not [name for name in commands if f"`tgpa {name}" not in reference]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert not [target for target in targets if not (page.parent / target).exists()]


def run_example(monkeypatch, name, *arguments):
    monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")


def test_table_1(monkeypatch, capsys, tmp_path):
    (paw := tmp_path / "paw.txt").write_text("0 1\n1 2\n0 2\n2 3\n")
    run_example(monkeypatch, "table1.py", "--backend", "scipy", paw)
    rows = np.array([line.split()[-5:] for line in capsys.readouterr().out.splitlines()[1:]], float)
    means_of_30_seeds_by_another_program = [
        [614e3, 0.257, 0.230, 0.120, 0.034],
        [506e3, 0.102, 0.182, 0.034, 0.025],
        [218e3, 0.288, 0.244, 0.141, 0.049],
    ]
    np.testing.assert_allclose(rows[:3], means_of_30_seeds_by_another_program, rtol=0.05)
    assert rows[3, :2].tolist() == [4, 0.6]


@pytest.mark.usefixtures("readers_folder")
def test_figure_1_and_the_demo(monkeypatch, capsys):
    run_example(monkeypatch, "figure1.py")
    assert pyplot.imread("figure1.png").std() > 0
    run_example(monkeypatch, "demo.py")
    assert "The libraries agree" in capsys.readouterr().out
    assert "Which model is closest?" in Path("demo/report.html").read_text()
