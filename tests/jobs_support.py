"""A local Dask cluster, and executors that count or fail."""

from concurrent.futures import Executor, Future
from contextlib import contextmanager

import pytest

DASKS_WARNINGS = pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::DeprecationWarning:distributed"
)


class Serial(Executor):
    """Runs each task at once, and is interrupted at task number `stop_at`."""

    def __init__(self, stop_at=None):
        self.calls, self.stop_at = 0, stop_at

    def submit(self, function, *arguments):
        if self.calls == self.stop_at:
            raise KeyboardInterrupt
        self.calls += 1
        future = Future()
        future.set_result(function(*arguments))
        return future


@contextmanager
def local_cluster():
    """A client of two worker processes."""
    distributed = pytest.importorskip("distributed")
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client
