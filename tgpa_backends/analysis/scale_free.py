"""Is a graph scale-free? One power-law test for its degrees and one for its spectrum."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from tgpa_backends.analysis.spectral_tail import eigenvalues_to_test, holds_tail
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.registry import BackendChoice
from tgpa_backends.measures.degrees import degrees
from tgpa_backends.results.base import Result, frame_of
from tgpa_backends.results.tables import Table
from tgpa_backends.runtime.arrays import Floats, Seed
from tgpa_backends.runtime.checks import generator, whole_number
from tgpa_backends.runtime.errors import LimitError
from tgpa_backends.tails import (
    PowerLawTest,
    eigenvalue_magnitudes,
    power_law_test,
)
from tgpa_backends.tails.values import EIGENVALUE_NOISE

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class ScaleFree(Result):
    """The tests of one graph. `in_degrees` and `out_degrees` are None unless it is directed.

    `simple` says whether loops and repeated edges were left out of the degrees. `k` is the number
    of eigenvalues if only the top ones were used. `spectrum` is None if it was left out, and
    `spectrum_note` says in words which eigenvalues were used, or why none were.
    """

    degrees: PowerLawTest
    in_degrees: PowerLawTest | None
    out_degrees: PowerLawTest | None
    spectrum: PowerLawTest | None
    simple: bool
    k: int | None
    spectrum_note: str
    backend: str

    @property
    def tests(self) -> dict[str, PowerLawTest]:
        """The tests that were run, by field name."""
        return {name: test for name, test in vars(self).items() if isinstance(test, PowerLawTest)}

    def to_frame(self) -> "pd.DataFrame":
        """A row for each test."""
        return frame_of([{"test": name} | t.to_dict() for name, t in self.tests.items()], "test")

    def table(self) -> Table:
        names = [name.replace("_", "-").capitalize() for name in self.tests]
        tests = self.tests.values()
        lines = zip(*(test.table().rows for test in tests), strict=True)
        rows = [(line[0][0], *(value for _, value in line)) for line in lines]
        counted = "simple graph" if self.simple else "multigraph (loops and repeats count)"
        notes = [f"{name}. {test.sentence}" for name, test in zip(names, tests, strict=True)]
        notes += [f"Degrees are those of the {counted}, from {self.backend}.", self.spectrum_note]
        return Table("Power-law tests", ["", *names], rows, notes)


def scale_free(
    graph: object,
    *,
    simple: bool = True,
    spectrum: bool = True,
    k: int | None = None,
    positive: bool = False,
    replicates: int = 2500,
    stop_early: bool = False,
    rng: Seed = None,
    backend: BackendChoice = None,
) -> ScaleFree:
    """Run `power_law_test` on a graph's degrees and on the sizes of its adjacency eigenvalues.

    `simple=False` counts loops and repeated edges in the degrees. The spectrum is always that of
    the simple undirected graph: `spectrum=False` skips it, and `positive=True` keeps only its
    positive half, since the ± pairs of a tree-like graph double every absolute value.

    The whole spectrum is used for components of up to 8,000 nodes. Beyond, the top k are, with k
    raised until they hold the tail or about a minute of work is spent. An
    explicit `k` overrides both; the number of nodes asks for all. The top k give the same fit as
    the whole spectrum if they hold its tail, but a different p-value.
    """
    prepared = Prepared.of(graph, backend)
    k = None if k is None else whole_number("k", k, 1)
    test = partial(power_law_test, replicates=replicates, stop_early=stop_early, rng=generator(rng))
    total = test(degrees(prepared, simple=simple), discrete=True)
    inward = outward = None
    if prepared.directed:
        inward = test(degrees(prepared, mode="in", simple=simple), discrete=True)
        outward = test(degrees(prepared, mode="out", simple=simple), discrete=True)
    result = partial(
        ScaleFree, total, inward, outward, simple=simple, backend=prepared.backend.name
    )
    if not spectrum:
        return result(None, k=None, spectrum_note="The spectrum was left out, as asked.")
    try:
        tail = eigenvalues_to_test(prepared, k, positive)
    except LimitError as error:
        if k is not None:
            raise
        return result(None, k=None, spectrum_note=f"The spectrum was left out: {error}.")

    eigenvalues = tail.values
    k = None if tail.complete else len(eigenvalues)
    spectral = spectral_test(test, eigenvalues, prepared.n, positive)
    used = "positive values" if positive else "nonzero absolute values"
    among = f"the top {k:,} eigenvalues" if k else "the whole spectrum"
    note = f"The spectral test uses the {used} of {among}."
    return result(spectral, k=k, spectrum_note=f"{note} {tail.note}" if tail.estimated else note)


def spectral_test(
    test: Callable[..., PowerLawTest], eigenvalues: Floats, n: int, positive: bool
) -> PowerLawTest:
    """`test` on the eigenvalues of a graph of `n` nodes; inconclusive if they miss the tail."""
    magnitudes = eigenvalue_magnitudes(eigenvalues, positive=positive)
    zeros = np.zeros(np.count_nonzero(np.abs(eigenvalues) < EIGENVALUE_NOISE))  # to be counted
    result = test(np.append(magnitudes, zeros), discrete=False)
    if len(eigenvalues) == n or holds_tail(eigenvalues, positive):
        return result
    reason = f"the tail may reach past the top {len(eigenvalues):,} eigenvalues; ask for a larger k"
    return replace(result, verdict="inconclusive", reason=reason)
