"""Is a graph scale-free? One power-law test for its degrees and one for its spectrum."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from tgpa_backends.analysis.spectral_tail import SpectralTail, eigenvalues_to_test
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.registry import BackendChoice
from tgpa_backends.measures.degrees import degrees
from tgpa_backends.results.base import Result, frame_of
from tgpa_backends.results.tables import Table
from tgpa_backends.runtime.arrays import Seed
from tgpa_backends.runtime.checks import generator, whole_number
from tgpa_backends.runtime.errors import LimitError
from tgpa_backends.tails import PowerLawTest, eigenvalue_magnitudes, fit_power_law, power_law_test
from tgpa_backends.tails.evidence import Evidence
from tgpa_backends.tails.grades import grade
from tgpa_backends.tails.testing import conclude
from tgpa_backends.tails.values import EIGENVALUE_NOISE, Tally
from tgpa_backends.tails.verdict import judge_spectrum

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class ScaleFree(Result):
    """What `scale_free` found: a power-law test of a graph's degrees, and one of its spectrum.

    Attributes
    ----------
    degrees : PowerLawTest
        The test of the degrees, whatever the direction of the edges.
    in_degrees, out_degrees : PowerLawTest or None
        Those of a directed graph's in- and out-degrees.
    spectrum : PowerLawTest or None
        That of the adjacency eigenvalues. None if they were left out.
    simple : bool
        Whether loops and repeated edges were left out of the degrees.
    k : int or None
        The number of eigenvalues, if only the largest were computed.
    spectrum_note : str
        In words, which eigenvalues were computed and which estimated, or why none were.
    backend : str
        The library that counted the degrees.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> g = tg.generate(tg.ErdosRenyi(edges=2500), 500, rng=1)
    >>> found = tg.scale_free(g, replicates=100, rng=1)
    >>> {name: test.verdict for name, test in found.tests.items()}
    {'degrees': 'rejected', 'spectrum': 'inconclusive'}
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

    @property
    def grade(self) -> str:
        """Broido and Clauset's (2019) grade for the graph, from all of its degree sequences."""
        return grade([test.criteria for name, test in self.tests.items() if name != "spectrum"])

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"grade": self.grade}

    def to_frame(self) -> "pd.DataFrame":
        """A row for each test."""
        return frame_of([{"test": name} | t.to_dict() for name, t in self.tests.items()], "test")

    def table(self) -> Table:
        counted = "simple graph" if self.simple else "multigraph (loops and repeats count)"
        notes = [f"{name}. {test.sentence}" for name, test in self._titled().items()]
        notes += [f"Degrees are those of the {counted}, from {self.backend}.", self.spectrum_note]
        return self._side_by_side("Is it scale-free?", PowerLawTest.table, notes)

    def tables(self) -> list[Table]:
        title, note = "Clauset's test, for comparison", f"Broido and Clauset's grade: {self.grade}."
        classic = self._side_by_side(title, PowerLawTest.classic_table, [note])
        rivals = [
            replace(test.compare_rivals().table(), title=f"{name}: rivals on Clauset's tail")
            for name, test in self._titled().items()
            if test.fit.n_tail
        ]
        # That grade is the graph's, so the row of each test's own is dropped.
        return [self.table(), replace(classic, rows=classic.rows[:-1]), *rivals]

    def _titled(self) -> dict[str, PowerLawTest]:
        return {name.replace("_", "-").capitalize(): test for name, test in self.tests.items()}

    def _side_by_side(
        self, title: str, table_of: Callable[[PowerLawTest], Table], notes: list[str]
    ) -> Table:
        lines = zip(*(table_of(test).rows for test in self.tests.values()), strict=True)
        rows = [(line[0][0], *(value for _, value in line)) for line in lines]
        return Table(title, ["", *self._titled()], rows, notes, mathematical=True)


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
    """Test a graph's degrees, and the sizes of its adjacency eigenvalues, for a power law.

    Parameters
    ----------
    graph : graph
        Any library's graph, an edge table, a matrix or a list of pairs.
    simple : bool
        False counts loops and repeated edges in the degrees. The spectrum is always that of the
        simple undirected graph.
    spectrum : bool
        False leaves the spectrum out.
    k : int, optional
        How many eigenvalues to compute, at least 1. Unset: all, for components of up to 8,000 nodes
        with distinct neighbours, and beyond that as many as the tail needs.
    positive : bool
        Use the positive eigenvalues alone, since the ± pairs of a tree-like graph double each
        absolute value.
    replicates : int
        How many synthetic samples give Clauset's p-value, at least 1. The verdict does not use it.
    stop_early : bool
        Stop drawing them once p is known to lie on one side of 0.1.
    rng : int or numpy.random.Generator, optional
        The seed of those samples.
    backend : str or GraphBackend, optional
        The library that is to count the degrees. Unset: the graph's own.

    Returns
    -------
    ScaleFree
        A `PowerLawTest` for the degrees and for the spectrum.

    Raises
    ------
    LimitError
        If the `k` eigenvalues that you asked for cannot be computed.

    References
    ----------
    Clauset, Shalizi and Newman (2009), "Power-law distributions in empirical data".

    Eikmeier and Gleich (2017), "Revisiting power-law distributions in spectra of real world
    networks".

    Broido and Clauset (2019), "Scale-free networks are rare".

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> g = tg.generate(tg.BarabasiAlbert(2), 100_000, rng=1)
    >>> test = tg.scale_free(g, spectrum=False, rng=1).degrees
    >>> test.verdict, test.interval[0] < 3 < test.interval[1]
    ('supported', True)
    """
    prepared = Prepared.of(graph, backend)
    k = None if k is None else whole_number("k", k, 1)
    how: dict[str, Any] = {
        "replicates": replicates,
        "stop_early": stop_early,
        "rng": generator(rng),
    }
    total = power_law_test(degrees(prepared, simple=simple), discrete=True, **how)
    inward = outward = None
    if prepared.directed:
        inward = power_law_test(degrees(prepared, mode="in", simple=simple), discrete=True, **how)
        outward = power_law_test(degrees(prepared, mode="out", simple=simple), discrete=True, **how)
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
    used = "positive values" if positive else "nonzero absolute values"
    note = f"{tail.note} The test uses the {used}."
    if tail.body:
        note += " The smaller ones are estimated, for Clauset's p-value, the counts and the plots."
    k = None if tail.complete else len(tail.values)
    return result(spectral_test(tail, positive, **how), k=k, spectrum_note=note)


def spectral_test(
    tail: SpectralTail, positive: bool, replicates: int, stop_early: bool, rng: np.random.Generator
) -> PowerLawTest:
    """The test of these eigenvalues. If they are only the top of the tail, it judges that top."""
    sizes = eigenvalue_magnitudes(tail.values, positive=positive)
    zeros = np.zeros(np.count_nonzero(np.abs(tail.values) < EIGENVALUE_NOISE))  # to be counted
    fit = fit_power_law(np.append(sizes, zeros), discrete=False)
    if tail.body and fit.n_tail:
        fit = fit.over_body(Tally(tail.body.sizes, tail.body.counts))
    evidence = Evidence.of_spectrum(fit, tail.n)
    ruling = judge_spectrum(fit, evidence, tail.holds_tail)
    return conclude(fit, evidence, ruling, replicates, stop_early, rng)
