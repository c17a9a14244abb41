import io
import subprocess
import sys
from pathlib import Path

import typer
from typer.testing import CliRunner

from tgpa_backends.cli.source import Source, with_source
from tgpa_backends.io.options import ReadOptions


def test_from_standard_input_to_standard_output(tgpa, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"x;y;z\n1;5;7\n")))
    run = tgpa("convert", "-", "-", "--to", "csv", "--source-column", "z", "--directed")
    assert (run.status, run.out) == (0, "source,target,y,type\n7,1,5,Directed\n")


def test_dev_stdout_appends_to_a_redirected_output(saved):
    log = saved("before\n", "log")
    command = [sys.executable, "-m", "tgpa_backends", "convert", saved("0 1\n"), "/dev/stdout"]
    with log.open("a") as output:
        subprocess.run(command, stdout=output, check=True)
    assert log.read_text() == "before\n0 1\n"


def test_a_broken_file_is_one_message(tgpa, saved, tmp_path):
    run = tgpa("convert", saved("1 2\n3\n"), tmp_path / "out.gml")
    assert (run.status, run.err.count("\n")) == (2, 1)
    assert "net.txt: line 2" in run.err
    assert not (tmp_path / "out.gml").exists()


def test_the_destination_is_checked_first(tgpa, tmp_path):
    run = tgpa("convert", tmp_path / "absent.txt", tmp_path / "nowhere" / "out.gml")
    assert run.status == 2
    assert "nowhere does not exist" in run.err


def test_a_source_s_arguments_give_the_same_source():
    app, seen = typer.Typer(), []

    @app.command()
    @with_source
    def command(source: Source | None) -> None:
        seen.append(source)

    options = ReadOptions(directed=False, header=True, separator="tab", skip_rows=0)
    source = Source(Path("a b.csv"), options)
    for arguments in (source.arguments(), []):
        CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert seen == [source, None]


def test_a_small_list_needs_no_heavy_library(saved, tmp_path):
    script = (
        "import sys; from tgpa_backends import io\n"
        "assert 'numpy' not in sys.modules\n"
        "io.write_edges(io.read_edges(sys.argv[1]), sys.argv[2])\n"
        "print(*{'igraph', 'graph_tool', 'numba', 'scipy'} & sys.modules.keys())"
    )
    command = [sys.executable, "-c", script, saved("a,b\nb,c\n"), tmp_path / "out.graphml"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "\n"
