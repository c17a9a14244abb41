"""Where tasks run: local threads, the caller's executor, or a Dask cluster."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from tgpa_backends.runtime.errors import InputError, MissingLibraryError
from tgpa_backends.runtime.threads import thread_count

Key = TypeVar("Key")

_IN_FLIGHT = 1024  # enough to fill a large cluster, without queueing a whole study


def _itself(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Workers:
    """`share` turns a graph into whatever is cheapest to pass to many tasks."""

    executor: Executor
    share: Callable[[Any], Any] = _itself
    in_flight: int = _IN_FLIGHT

    def run(
        self,
        function: Callable[..., Any],
        tasks: Iterable[tuple[Key, tuple[Any, ...]]],
        save: Callable[[Key, Any], None],
    ) -> None:
        """Call ``function(*arguments)`` for each task, and `save` each result as it arrives."""
        tasks, running = iter(tasks), dict[Future[Any], Key]()
        try:
            while True:
                for key, arguments in islice(tasks, self.in_flight - len(running)):
                    running[self.executor.submit(function, *arguments)] = key
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    save(running[future], future.result())
                    del running[future]
        finally:
            for future in running:
                future.cancel()
            for future, key in running.items():
                if future.done() and not future.cancelled() and not future.exception():
                    save(key, future.result())


@contextmanager
def open_workers(executor: Executor | None, scheduler: Any) -> Iterator[Workers]:
    if executor is not None and scheduler is not None:
        raise InputError("give an executor or a scheduler, not both")
    if executor is not None and not hasattr(executor, "submit"):
        raise InputError(f"expected a concurrent.futures executor, not {executor!r}")
    with ExitStack() as stack:
        if scheduler is not None:
            yield _dask_workers(scheduler, stack)
        elif executor is not None:
            yield Workers(executor)
        else:
            pool = ThreadPoolExecutor(thread_count())
            stack.callback(pool.shutdown, wait=False, cancel_futures=True)
            yield Workers(pool, in_flight=4 * thread_count())


def _dask_workers(scheduler: Any, stack: ExitStack) -> Workers:
    try:
        from distributed import Client
    except ImportError as error:
        message = "a scheduler needs Dask; install it with: pip install 'dask[distributed]'"
        raise MissingLibraryError(message) from error
    client = scheduler
    if not isinstance(scheduler, Client):
        try:
            client = stack.enter_context(Client(scheduler, set_as_default=False, timeout=10))
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {scheduler}: {error}") from error

    def share(graph: Any) -> Any:
        # A task, unlike scattered data, stays with the scheduler and so outlives any worker.
        return client.submit(_itself, graph, pure=False)

    return Workers(client.get_executor(pure=False), share)
