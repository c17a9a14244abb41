"""A reader that leaves is no error; a disk that is full is one."""

import os
from pathlib import Path

import pytest

TGPA = "-m", "tgpa_backends"
GENERATE = "generate gpa -n 5000 --p 0.5"


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize(
    "command",
    [
        "--help",
        f"{GENERATE} --seed 1",
        f"{GENERATE} --seed 1 --json",
        f"{GENERATE} --seed 1 --to gt -o /dev/fd/1",
        f"{GENERATE} --seed 1 --json -o graph.txt",  # so little that it waits in the buffer
    ],
)
def test_a_closed_pipe_ends_quietly(python, closed_pipe, command):
    assert python(*TGPA, *command.split(), stdout=closed_pipe) == (0, None, "")


def test_files_are_written_though_nobody_reads_the_notes(python, closed_pipe, tmp_path):
    assert python(*TGPA, *GENERATE.split(), "-o", "graph.txt", stderr=closed_pipe)[0] == 0
    assert (tmp_path / "graph.txt").exists()


def test_a_mistake_keeps_its_status(python, closed_pipe):
    assert python(*TGPA, "describe", "nowhere.txt", stderr=closed_pipe)[0] == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("more", ["", "--json -o graph.txt"])
def test_a_full_disk_is_one_message(python, more):
    with Path("/dev/full").open("w") as full:
        status, _, err = python(*TGPA, *f"{GENERATE} --seed 1 {more}".split(), stdout=full)
    assert (status, err) == (2, "tgpa: [Errno 28] No space left on device\n")
