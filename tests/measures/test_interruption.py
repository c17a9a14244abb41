"""Ctrl-C ends a solve, and leaves nothing running."""

import os
import signal
import threading
import warnings

import numpy as np
import psutil
import pytest

import tgpa_backends as tg
from tgpa_backends import kernels
from tgpa_backends.runtime.interruptible import interruptibly

SOLVES = {
    "dense": (tg.BarabasiAlbert(3), 6000, tg.spectrum),
    "singular values": (tg.BarabasiAlbert(1), 12_000, tg.spectrum),
    "banded": (tg.WattsStrogatz(4, 0), 40_000, tg.spectrum),
    "expansion": (tg.BarabasiAlbert(3), 200_000, tg.expansion),
}


@pytest.mark.parametrize("name", SOLVES)
def test_ctrl_c_kills_a_library_solver(name):
    model, n, solve = SOLVES[name]
    graph = tg.generate(model, n, rng=0)
    before, solvers, over = set(psutil.Process().children()), set(), threading.Event()

    def interrupt_once_started():
        while not solvers and not over.wait(0.01):
            solvers.update(set(psutil.Process().children()) - before)
        if not over.wait(0.05):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    watcher = threading.Thread(target=interrupt_once_started)
    watcher.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            solve(graph)
    finally:
        over.set()
        watcher.join()
    assert not any(solver.is_running() for solver in solvers)


def test_ctrl_c_is_heard_between_short_stretches_of_lanczos(monkeypatch):
    graph, stretches = tg.generate(tg.BarabasiAlbert(3), 10**5, rng=0), []
    advance = kernels.lanczos.advance

    def interrupted(*arguments):
        stretches.append(advance(*arguments))
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(kernels.lanczos, "advance", interrupted)
    with tg.use_threads(1), pytest.raises(KeyboardInterrupt):
        tg.spectrum(graph, 400)
    assert len(stretches) == 1
    assert stretches[0] < 400


def test_results_errors_and_warnings_come_back_from_the_process():
    assert interruptibly(np.linalg.eigvalsh, np.diag([2.0, 1.0]), slow=True).tolist() == [1, 2]
    with pytest.raises(np.linalg.LinAlgError):
        interruptibly(np.linalg.inv, np.zeros((2, 2)), slow=True)
    with pytest.warns(UserWarning, match="take care"):
        interruptibly(warnings.warn, "take care", slow=True)
    with pytest.raises(tg.LimitError, match="status 3"):
        interruptibly(os._exit, 3, slow=True)
