"""The thread pool that runs kernels in chunks.

Unlike OpenMP loops, chunks on plain threads survive ``fork``, answer Ctrl-C and show progress.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar, copy_context
from functools import cached_property
from typing import Any, TypeVar

from tgpa_backends.runtime.checks import whole_number
from tgpa_backends.runtime.forking import hold_across_fork, in_forked_child
from tgpa_backends.runtime.progress import silence, track
from tgpa_backends.runtime.settings import choose

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_chosen_count: ContextVar[int | None] = ContextVar("threads", default=None)


def thread_count() -> int:
    """`use_threads`, else ``TGPA_THREADS``, else every core that this process may use."""
    if chosen := _chosen_count.get():
        return chosen
    if text := os.environ.get("TGPA_THREADS"):
        return whole_number("TGPA_THREADS", int(text) if text.isdecimal() else text, 1)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def use_threads(count: int | None) -> AbstractContextManager[object]:
    """Set how many threads this package's own code uses. Results do not change.

    The choice holds in the calling thread alone: from now on or, in a ``with`` statement, inside
    the block. The graph libraries keep their own settings.

    Parameters
    ----------
    count : int or None
        At least 1. None goes back to ``TGPA_THREADS``, or else every core.

    Returns
    -------
    context manager
        It restores the earlier choice when its block ends.

    Raises
    ------
    InputError
        If `count` is not a whole number of at least 1.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> with tg.use_threads(1):
    ...     tg.clustering([(0, 1), (1, 2), (2, 0)], backend="scipy").cliques
    1
    """
    checked = None if count is None else whole_number("the thread count", count, 1)
    return choose(_chosen_count, checked)


class _BlasLimit:
    """One BLAS thread while any caller is inside: the setting belongs to the whole process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callers: list[int] = []  # their threads
        hold_across_fork(self._lock.acquire, self._lock.release)
        in_forked_child(self._dismiss_other_threads)

    @cached_property
    def _controller(self) -> Any:
        import scipy.linalg  # noqa: F401 (its own BLAS has to be loaded to be found)
        from threadpoolctl import ThreadpoolController

        return ThreadpoolController().select(user_api="blas")

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._limit = self._controller.limit(limits=1)
            self._callers.append(threading.get_ident())

    def __exit__(self, *error: object) -> None:
        self._leave(threading.get_ident())

    def _leave(self, thread: int) -> None:
        with self._lock:
            self._callers.remove(thread)
            if not self._callers:
                self._limit.restore_original_limits()

    def _dismiss_other_threads(self) -> None:
        for thread in self._callers.copy():
            if thread != threading.get_ident():
                self._leave(thread)


blas_limit = _BlasLimit()


@contextmanager
def single_threaded() -> Iterator[None]:
    """For tasks that already fill the cores. It also keeps BLAS's rounding the same everywhere."""
    with use_threads(1), blas_limit:
        yield


def run_tasks(
    work: Callable[[Task], Outcome], tasks: Sequence[Task], label: str | None = None
) -> Generator[Outcome, None, None]:
    """Yield ``work(task)`` in the order of `tasks`, computed on the pool.

    Few tasks run ahead of the reader, so stopping early wastes little. Calls from inside a task
    run on that task's thread.
    """
    workers = min(thread_count(), len(tasks))
    with track(label, len(tasks)) as advance:
        for outcome in map(work, tasks) if workers < 2 else _pooled(work, tasks, workers):
            advance(1)
            yield outcome


def _alone(work: Callable[[Task], Outcome], task: Task) -> Outcome:
    """A task has the settings of its caller, but starts no pool and shows no progress."""
    use_threads(1)
    silence()
    return work(task)


def _pooled(
    work: Callable[[Task], Outcome], tasks: Sequence[Task], workers: int
) -> Iterator[Outcome]:
    pool = ThreadPoolExecutor(workers)
    running: deque[Future[Outcome]] = deque()
    try:
        for task in tasks:
            running.append(pool.submit(copy_context().run, _alone, work, task))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
