import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import tgpa_backends as tg

SOURCE = Path(tg.__file__).parents[1]


@pytest.fixture
def python(tmp_path):
    """Run a fresh interpreter in `tmp_path`. A hang fails, and leaves no worker behind."""

    def run(*arguments, env=None, stdout=subprocess.PIPE, stderr=subprocess.PIPE, timeout=120):
        variables = os.environ | {"PYTHONPATH": str(SOURCE), "PYTHONUNBUFFERED": ""} | (env or {})
        with subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            cwd=tmp_path,
            env={name: str(value) for name, value in variables.items() if value is not None},
            stdout=stdout,
            stderr=stderr,
            text=True,
            start_new_session=True,
        ) as child:
            try:
                out, err = child.communicate(timeout=timeout)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGKILL)
        return child.returncode, out, err

    return run
