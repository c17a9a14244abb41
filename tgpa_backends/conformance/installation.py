"""The whole suite, on the backends that are installed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from threadpoolctl import threadpool_limits

from tgpa_backends.conformance import (
    brute_force,
    engines,
    exact,
    outside,
    tail_references,
    traversals,
)
from tgpa_backends.conformance.ensembles import FALSE_ALARM_RATE, GRAPHS, NODES, Contrast, threshold
from tgpa_backends.conformance.outcome import Validation
from tgpa_backends.core.protocol.records import Capability
from tgpa_backends.core.registry import Backend, backend_names, get_backend
from tgpa_backends.models.generation import draw_simple, generate
from tgpa_backends.models.stepwise.script import NEEDS
from tgpa_backends.results.base import frame_of
from tgpa_backends.results.tables import Table
from tgpa_backends.runtime.progress import track
from tgpa_backends.sampling.rules import METHODS
from tgpa_backends.tails import fit_power_law

if TYPE_CHECKING:
    import pandas as pd

_EXPONENT_TOLERANCE = 1e-4  # the other side is a numerical optimiser
_SHARED = {"attributes": "the choice of samples", "samples": "the choice, not the cut"}


@dataclass(frozen=True)
class ExactCheck:
    name: str
    backend: str
    failure: str | None
    shared: str = "nothing"  # the code that both sides run


@dataclass(frozen=True)
class InstallationCheck(Validation):
    """What `validate` found without a graph: the outcome of the conformance suite.

    Attributes
    ----------
    versions : dict
        The version of each backend that took part.
    missing : dict
        For each backend that is not installed, how to get it.
    seed : int
        The seed that repeats this run.
    exact : list of ExactCheck
        Each exact check's ``name``, ``backend`` and ``failure``, which is None if it passed.
    statistical : list of Contrast
        Each statistical test's ``process``, ``sides``, ``statistic``, ``effect`` and ``pvalue``.
        Together they raise a false alarm in at most 0.1% of runs.

    Examples
    --------
    The suite is too long for an example that runs with the tests.

    >>> import tgpa_backends as tg
    >>> found = tg.validate(rng=1)  # doctest: +SKIP
    >>> found.passed, found.alarms  # doctest: +SKIP
    (True, [])
    """

    seed: int
    exact: list[ExactCheck] = field(repr=False)
    statistical: list[Contrast] = field(repr=False)

    @property
    def alarms(self) -> list[Contrast]:
        """The statistical tests that failed."""
        return [test for test in self.statistical if test.pvalue < threshold(len(self.statistical))]

    @property
    def passed(self) -> bool:
        return not self.alarms and not any(check.failure for check in self.exact)

    def to_frame(self) -> pd.DataFrame:
        """A row for each exact check, and then for each statistical test."""
        return frame_of([*self.exact, *self.statistical])

    def table(self) -> Table:
        rows: list[list[object]] = []
        for name in dict.fromkeys(check.name for check in self.exact):
            checks = [check for check in self.exact if check.name == name]
            result = "FAILED" if any(check.failure for check in checks) else "ok"
            rows.append([name, len(checks), "exact", "", result, checks[0].shared])
        for process in dict.fromkeys(test.process for test in self.statistical):
            tests = [test for test in self.statistical if test.process == process]
            least, most = min(t.pvalue for t in tests), max(abs(t.effect) for t in tests)
            result = "FAILED" if any(test.process == process for test in self.alarms) else "ok"
            rows.append(
                [process, len(tests), f"{least:.2g}", f"{most:.2f}", result, tests[0].shared]
            )
        notes = [
            *(f"{c.backend}, {c.name}: {c.failure:.300}" for c in self.exact if c.failure),
            *(
                f"{t.process}, {t.sides}, {t.statistic}: effect {t.effect:.2f}, p = {t.pvalue:.1g}"
                for t in self.alarms
            ),
            f"Each statistical test compares {GRAPHS} graphs of up to {NODES} nodes a side, and "
            f"fails under p = {threshold(len(self.statistical)):.1e}, so that sound backends raise "
            f"any alarm at most {FALSE_ALARM_RATE:.1%} of the time. Effects are in standard "
            f"deviations. Seed: {self.seed}.",
            *self._libraries(),
        ]
        title = "The backends agree" if self.passed else "The backends DISAGREE"
        columns = "check", "tests", "least p", "largest effect", "result", "both sides share"
        return Table(title, columns, rows, notes)


def check_installation(
    backends: Sequence[Backend], missing: dict[str, str], seed: int
) -> InstallationCheck:
    rng = np.random.default_rng([seed, 0])
    registered = [backend.name for backend in backends if _is_registered(backend)]
    parts: list[tuple[Any, object]] = [(engines.growth, model) for model in engines.GROWTH_MODELS]
    parts += [(engines.sampling, method) for method in METHODS]
    checks: list[ExactCheck] = []
    tests: list[Contrast] = []
    with (
        ThreadPoolExecutor(1) as beside,
        threadpool_limits(1),  # on graphs this small, threads only wait for each other
        track("Validating", len(backends) + len(parts) + 1) as advance,
    ):
        answers = beside.submit(outside.ask_libraries, registered, seed)
        sound = []
        for backend in backends:
            found = list(exact_checks(backend, rng))
            checks += found
            if not any(check.failure for check in found):  # or its ensembles would mean nothing
                sound.append(backend)
            advance(1)
        for part, process in parts:
            tests += part(process, sound, rng)
            advance(1)
        try:
            tests += outside.generators(answers.result(), rng)
            tests += outside.nulls(answers.result(), rng)
            tests += traversals.contrasts(answers.result(), rng)
            checks += _exponent_checks(answers.result(), seed)
        except RuntimeError as error:
            checks.append(ExactCheck("own generators", ", ".join(registered), str(error)))
    versions = {backend.name: backend.version for backend in backends}
    return InstallationCheck(versions, missing, seed, checks, tests)


def _is_registered(backend: Backend) -> bool:
    """Whether another process would find this very backend under its name."""
    return backend.name in backend_names() and type(get_backend(backend.name)) is type(backend)


def exact_checks(backend: Backend, rng: np.random.Generator) -> Iterator[ExactCheck]:
    first_failure: dict[str, str] = {}
    for label, edges in exact.awkward_graphs(rng):
        for name, failure in exact.failures(backend, edges).items():
            first_failure.setdefault(name, f"on {label}: {failure}")
    for name in exact.CHECKS:
        if name != "attributes" or Capability.ATTRIBUTES in backend.capabilities:
            shared = _SHARED.get(name, "nothing")
            yield ExactCheck(name, backend.name, first_failure.get(name), shared)
    if not first_failure:
        seed = int(rng.integers(2**32))
        differing = [
            repr(model)
            for model in (*engines.GROWTH_MODELS, *outside.CLASSIC_MODELS.values())
            if backend.to_edges(generate(model, NODES, backend=backend, rng=seed)).digest()
            != draw_simple(model, NODES, np.random.default_rng(seed)).edges().digest()
        ]
        yield ExactCheck(
            "one seed, one graph", backend.name, ", ".join(differing) or None, "the kernel"
        )
        yield from _stepwise_checks(backend, seed, rng)


def _stepwise_checks(backend: Backend, seed: int, rng: np.random.Generator) -> Iterator[ExactCheck]:
    def check(
        name: str, shared: str, failure: Callable[..., str | None], *given: Any
    ) -> ExactCheck:
        try:
            return ExactCheck(name, backend.name, failure(backend, *given), shared)
        except Exception as error:  # a broken backend is a finding, and the other checks go on
            return ExactCheck(name, backend.name, f"raised {error!r}", shared)

    if NEEDS in backend.capabilities:
        yield check("stepwise growth", "the rules and the seed", engines.growth_failure, seed)
    yield check("stepwise samples", "the rules and the seed", engines.sampling_failure, seed)
    for method in traversals.SEARCHES:
        if traversals.has_search(backend, method):
            name = f"{method}, the libraries' own"
            yield check(name, "nothing", traversals.search_failure, method, rng)


def _exponent_checks(answers: dict[str, Any], seed: int) -> Iterator[ExactCheck]:
    values = outside.heavy_tail(seed)
    ours = fit_power_law(values, discrete=True, xmin=outside.XMIN).alpha
    theirs = {name: answer["exponent"] for name, answer in answers.items() if name != outside.TAILS}
    for name, alpha in (
        theirs | {"brute force": brute_force.exponent(values, outside.XMIN)}
    ).items():
        if alpha is not None:
            close = abs(alpha - ours) < _EXPONENT_TOLERANCE
            yield ExactCheck("power-law fit", name, None if close else f"{alpha}, not {ours}")
    for name, reference, failure in tail_references.failures(answers[outside.TAILS], seed):
        yield ExactCheck(name, reference, failure)
