"""Long calls into compiled libraries, made so that Ctrl-C ends them.

LAPACK and SuperLU never look for signals. Left behind on a thread they would keep their cores and
memory, and could hang the interpreter's exit. A process can simply be killed. Starting one takes
half a second, so one that has finished its call is kept for the next.
"""

import atexit
import os
import pickle
import signal
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from subprocess import PIPE, Popen
from typing import Any, TypeVar, cast

from threadpoolctl import threadpool_info, threadpool_limits

from tgpa_backends.runtime.errors import LimitError

Outcome = TypeVar("Outcome")

_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import _serve; _serve()"


def interruptibly(function: Callable[..., Outcome], *arguments: Any, slow: bool) -> Outcome:
    """``function(*arguments)``, in a process of its own if it is `slow`: a second or more.

    Its errors and warnings reach the caller, and it has the caller's number of BLAS threads.
    """
    if not slow:
        return function(*arguments)
    pools = [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]
    outcome, error, raised = _ask((function, arguments, min(pools, default=None)))
    for warning in raised:
        warnings.warn(warning, stacklevel=2)
    if error is not None:
        raise error
    return cast(Outcome, outcome)


class _Solver:
    """A process that answers one pickled request after another."""

    def __init__(self) -> None:
        self.complaints = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the process)
        command = [sys.executable, "-c", _SERVE, *map(str, sys.path)]
        self.process: Any = Popen(command, stdin=PIPE, stdout=PIPE, stderr=self.complaints)

    def ask(self, request: object) -> Any:
        try:
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            status = self.process.wait()
        if status == -signal.SIGINT:  # Ctrl-C, where the caller is not the main thread
            raise KeyboardInterrupt
        self.complaints.seek(0)
        last_line = self.complaints.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise LimitError(
            f"the solver's process ended with status {status}: "
            f"{last_line or 'it may have run out of memory'}"
        )

    def close(self) -> None:
        self.process.kill()
        with suppress(BrokenPipeError), self.complaints, self.process:
            pass  # leaving closes their files, and waits for the process


_idle: dict[int, list[_Solver]] = {}  # by process id, since a forked copy must not share them


def _ask(request: object) -> Any:
    idle = _idle.setdefault(os.getpid(), [])
    try:
        solver = idle.pop()
    except IndexError:
        solver = _Solver()
    if solver.process.poll() is not None:  # Ctrl-C at a terminal reaches idle ones too
        solver.close()
        solver = _Solver()
    try:
        reply = solver.ask(request)
    except BaseException:
        solver.close()
        raise
    idle.append(solver)
    return reply


@atexit.register
def _close_idle() -> None:
    for solver in _idle.pop(os.getpid(), []):
        solver.close()


def _exit_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _serve() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would wait for LAPACK
    threading.Thread(target=_exit_with_parent, args=[os.getppid()], daemon=True).start()
    reply = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must stay out of the reply
    with suppress(EOFError):
        while True:
            pickle.dump(_answer(*pickle.load(sys.stdin.buffer)), reply)
            reply.flush()


def _answer(function: Callable[..., Any], arguments: Any, threads: int | None) -> Any:
    outcome = error = None
    with (
        warnings.catch_warnings(record=True, action="always") as raised,
        threadpool_limits(threads, user_api="blas"),
    ):
        try:
            outcome = function(*arguments)
        except Exception as failure:
            error = failure
    return outcome, error, [warning.message for warning in raised]
