"""Long calls into compiled libraries, made so that Ctrl-C ends them.

LAPACK and SuperLU never look for signals. Left behind on a thread they would keep their cores and
memory, and could hang the interpreter's exit. A process can simply be killed.
"""

import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable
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
    request = pickle.dumps((function, arguments, min(pools, default=None)))
    outcome, error, raised = pickle.loads(_ask(request))
    for warning in raised:
        warnings.warn(warning, stacklevel=2)
    if error is not None:
        raise error
    return cast(Outcome, outcome)


def _ask(request: bytes) -> bytes:
    command = [sys.executable, "-c", _SERVE, *map(str, sys.path)]
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE) as process:
        try:
            reply, complaints = process.communicate(request)
        finally:
            process.kill()
            process.wait()
    if process.returncode == -signal.SIGINT:  # Ctrl-C, where the caller is not the main thread
        raise KeyboardInterrupt
    if process.returncode:
        last_line = complaints.decode(errors="replace").strip().rpartition("\n")[2]
        raise LimitError(
            f"the solver's process ended with status {process.returncode}: "
            f"{last_line or 'it may have run out of memory'}"
        )
    return reply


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
    function, arguments, threads = pickle.load(sys.stdin.buffer)
    outcome = error = None
    with (
        warnings.catch_warnings(record=True, action="always") as raised,
        threadpool_limits(threads, user_api="blas"),
    ):
        try:
            outcome = function(*arguments)
        except Exception as failure:
            error = failure
    with reply:
        pickle.dump((outcome, error, [warning.message for warning in raised]), reply)
