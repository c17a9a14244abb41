"""A cache is a convenience: nothing fails for want of one, and none gives a wrong answer."""

import os
import shutil
from pathlib import Path

import pytest

import tgpa_backends as tg

NOWHERE = "/dev/null/nowhere"  # not even root can make it
NO_HOME = dict.fromkeys(["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "MPLCONFIGDIR", "NUMBA_CACHE_DIR"])
NO_HOME["HOME"] = NOWHERE
HELPER = "from tgpa_backends.kernels.jit import helper\n@helper\ndef number():\n    return {}\n"
KERNEL = """
from tgpa_backends.kernels.inner import number
from tgpa_backends.kernels.jit import kernel
@kernel
def answer():
    return number()
"""
CALL = """
from tgpa_backends.kernels.outer import answer
print(answer(), "loaded" if answer.stats.cache_hits else "compiled")
"""


@pytest.fixture
def kernels(tmp_path):
    """A copy of the package, found before the real one, with a kernel that compiles quickly."""
    copy = tmp_path / "tgpa_backends"
    shutil.copytree(Path(tg.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "kernels" / "inner.py").write_text(HELPER.format(1))
    (copy / "kernels" / "outer.py").write_text(KERNEL)
    return copy / "kernels"


@pytest.fixture
def call(python, kernels):
    def run(first="", **env):
        status, out, err = python("-B", "-c", first + CALL, env=NO_HOME | env)
        assert (status, err) == (0, "")
        return out.strip()

    return run


def test_a_read_only_install_uses_the_home_folder_if_there_is_one(call, kernels, tmp_path):
    (kernels / "__pycache__").touch()  # so that no folder can be made there
    assert call() == "1 compiled"
    assert [call(HOME=tmp_path), call(HOME=tmp_path)] == ["1 compiled", "1 loaded"]


def test_a_failed_write_is_no_error(call, kernels):
    quota = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))"
    assert call(quota) == "1 compiled"
    assert not [path for path in kernels.glob("__pycache__/**/*") if path.is_file()]


def test_a_damaged_file_is_replaced(call, kernels):
    call()
    for path in kernels.glob("__pycache__/**/outer.*"):
        os.truncate(path, path.stat().st_size // 2)
    assert [call(), call()] == ["1 compiled", "1 loaded"]


def test_a_change_to_a_helper_in_another_file_is_noticed(call, kernels):
    call()
    (kernels / "inner.py").write_text(HELPER.format(2))
    assert call() == "2 compiled"


def test_what_others_can_write_is_neither_read_nor_written(call, tmp_path):
    call(NUMBA_CACHE_DIR=(shared := tmp_path / "shared"))
    for path in shared.rglob("*"):
        path.chmod(0o777)
    before = {path: path.stat().st_mtime_ns for path in shared.rglob("*")}
    assert call(NUMBA_CACHE_DIR=shared) == "1 compiled"
    assert {path: path.stat().st_mtime_ns for path in shared.rglob("*")} == before


@pytest.mark.parametrize("use", ["tg.get_backend('igraph')", "tg.plot_distances"])
def test_matplotlib_needs_no_home(python, tmp_path, use):
    code = f"import tgpa_backends as tg; {use}; import matplotlib; matplotlib.get_cachedir()"
    assert python("-c", code, env=NO_HOME | {"TMPDIR": tmp_path}) == (0, "", "")
    assert not list(tmp_path.iterdir())
