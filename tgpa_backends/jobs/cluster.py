"""Workers on a Dask cluster."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from typing import Any

from tgpa_backends.runtime.errors import ClusterError, InputError, MissingLibraryError

_SECONDS_TO_CONNECT = 10
_LOGGERS = "distributed", "distributed.client", "tornado.application"


@contextmanager
def connected(scheduler: Any) -> Iterator[Any]:
    """The client for an address, or the caller's own. A lost cluster becomes a `ClusterError`."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        message = "a scheduler needs Dask; install it with: pip install 'dask[distributed]'"
        raise MissingLibraryError(message) from error
    with ExitStack() as stack:
        client = scheduler
        if not isinstance(scheduler, Client):
            stack.enter_context(_without_dasks_tracebacks())
            try:
                client = Client(scheduler, set_as_default=False, timeout=_SECONDS_TO_CONNECT)
            except (OSError, ValueError) as error:
                raise InputError(f"no Dask scheduler answers at {scheduler}: {error}") from error
            stack.callback(client.close)
        address = client.scheduler.address if client.scheduler else scheduler
        try:
            yield client
        except KilledWorker as error:
            raise ClusterError(
                "a task keeps killing its Dask workers, perhaps for want of memory"
            ) from error
        except (Exception, CancelledError) as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise ClusterError(f"lost the Dask scheduler at {address}") from error


@contextmanager
def _without_dasks_tracebacks() -> Iterator[None]:
    """Its client logs the same failures that it goes on to raise."""
    loggers = [logging.getLogger(name) for name in _LOGGERS]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)
