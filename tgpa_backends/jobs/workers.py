"""Where tasks run: local threads, the caller's executor, or a Dask cluster."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TypeVar

from tgpa_backends.jobs.cluster import connected
from tgpa_backends.runtime.errors import InputError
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
    client: Any = None  # Dask's, on a cluster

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
            yield _on_cluster(stack.enter_context(connected(scheduler)))
        elif executor is not None:
            yield Workers(executor)
        else:
            pool = ThreadPoolExecutor(thread_count())
            stack.callback(pool.shutdown, wait=False, cancel_futures=True)
            yield Workers(pool, in_flight=4 * thread_count())


def _on_cluster(client: Any) -> Workers:
    def share(graph: Any) -> Any:
        # A task, unlike scattered data, stays with the scheduler and so outlives any worker.
        return client.submit(_itself, graph, pure=False)

    return ClusterWorkers(client.get_executor(pure=False), share, client=client)


class ClusterWorkers(Workers):
    """A task's arguments may be Dask's own delayed values."""

    def run(
        self,
        function: Callable[..., Any],
        tasks: Iterable[tuple[Key, tuple[Any, ...]]],
        save: Callable[[Key, Any], None],
    ) -> None:
        from dask.delayed import Delayed, delayed
        from distributed import as_completed

        tasks = iter(tasks)
        first = list(islice(tasks, 1))
        if not any(isinstance(given, Delayed) for _, arguments in first for given in arguments):
            super().run(function, chain(first, tasks), save)
            return
        # They go as one graph, so that what they share is computed once.
        calls = {key: delayed(function)(*arguments) for key, arguments in chain(first, tasks)}
        keys = dict(zip(self.client.compute(list(calls.values())), calls, strict=True))
        try:
            for future in as_completed(keys, loop=self.client.loop):
                save(keys[future], future.result())
        finally:
            for future in keys:
                future.release()
