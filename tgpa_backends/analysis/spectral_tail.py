"""As many of a graph's adjacency eigenvalues as a fit of their tail needs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from tgpa_backends.core.prepared import Prepared
from tgpa_backends.measures.eigensolvers import component_eigenvalues
from tgpa_backends.measures.plain_lanczos import MAX_STEPS, PairedLanczos, Top
from tgpa_backends.measures.reduction import merge_twins, split_components
from tgpa_backends.measures.restarted_lanczos import TOO_CLOSE, ranking
from tgpa_backends.measures.spectrum import spectrum
from tgpa_backends.runtime.arrays import Floats, Ints
from tgpa_backends.runtime.errors import LimitError
from tgpa_backends.runtime.progress import track
from tgpa_backends.tails.bootstrap import PLAUSIBLE, bootstrap
from tgpa_backends.tails.fitting import fit_power_law
from tgpa_backends.tails.values import EIGENVALUE_NOISE, eigenvalue_magnitudes

WHOLE_SPECTRUM_NODES = 8_000
FEWEST_EIGENVALUES = 200
FIRST_STEPS = 2_200
MAX_WORK = 7e10  # Lanczos steps times the work of one; this much takes about a minute
MAX_EXACT_WORK = 5e9  # nodes times the square of k, for the solver that counts repeats

_TAIL_SHARE = 0.75
_BODY_STEPS = 300
_REPLICATES = 2500


@dataclass(frozen=True, eq=False)
class Body:
    """An estimate of the eigenvalues that were not computed, from Lanczos quadrature weights.

    Attributes
    ----------
    sizes : numpy.ndarray
        Distinct magnitudes, ascending. Most zero eigenvalues are left out, but one that the graph's
        structure does not reveal counts as a small size.
    counts : numpy.ndarray
        How many eigenvalues each size stands for, as whole numbers from 1.
    """

    sizes: Floats
    counts: Ints


@dataclass(frozen=True, eq=False)
class SpectralTail:
    """The adjacency eigenvalues of largest magnitude, and how far they can be trusted.

    Attributes
    ----------
    values : numpy.ndarray
        Signed, by falling magnitude, with repeats.
    n : int
        The graph's nodes.
    complete : bool
        Whether `values` are the whole spectrum.
    holds_tail : bool
        Whether they reach past the fitted tail, into the body of the spectrum.
    estimated : bool
        Whether the number of copies of a repeated value is an estimate. The values themselves
        have always converged.
    body : Body or None
        The rest of the spectrum, which is always an estimate. None if `complete`.
    note : str
        What was computed, in words.
    """

    values: Floats
    n: int
    complete: bool
    holds_tail: bool
    estimated: bool
    body: Body | None
    note: str


def eigenvalues_to_test(
    prepared: Prepared, k: int | None = None, positive: bool = False
) -> SpectralTail:
    """Find the top `k` adjacency eigenvalues or, by default, as many as their tail needs.

    Parameters
    ----------
    prepared : Prepared
        The graph.
    k : int, optional
        Exactly this many. Unset: all, for components of up to 8,000 distinct nodes. Beyond, the
        search goes on until it holds the tail or has done a fixed amount of work.
    positive : bool
        Judge the tail, and estimate the body, of the positive eigenvalues alone.

    Returns
    -------
    SpectralTail
        The same graph always gives the same result.

    Raises
    ------
    LimitError
        If the graph is too large, or its top eigenvalues lie too close together to separate.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> from tgpa_backends.analysis.spectral_tail import eigenvalues_to_test
    >>> eigenvalues_to_test(tg.prepare([(0, 1), (1, 2), (2, 0)])).note
    'The whole spectrum was computed.'
    """
    if not prepared.n or (k is not None and k >= prepared.n):
        return _whole(spectrum(prepared))
    quotient, of_twins = merge_twins(prepared.adjacency, prepared.adjacency.matrix())
    blocks, of_small = split_components(quotient)
    known = np.append(of_twins, of_small)
    if k is not None:
        values = _exact(blocks, known, k)
        top = PairedLanczos(_joined(blocks)).advance(_BODY_STEPS) if blocks else None
        return _partial(values, prepared.n, top, known, positive)
    # A dense solver's cost is cubic, so several large components count as one larger still.
    if sum(block.shape[0] ** 3 for block in blocks) <= WHOLE_SPECTRUM_NODES**3:
        return _whole(_exact(blocks, known, None))
    return _search(blocks, known, prepared.n, positive)


def holds_tail(eigenvalues: Floats, positive: bool) -> bool:
    """Whether the top eigenvalues reach well into the body of the spectrum.

    Their best tail can be a chance fit inside a longer one, so they must also fail as a whole.
    """
    sizes = eigenvalue_magnitudes(eigenvalues, positive=positive)
    fit = fit_power_law(sizes, discrete=False)
    if not fit.n_tail or fit.n_tail > _TAIL_SHARE * fit.n:
        return False
    whole = fit_power_law(sizes, discrete=False, xmin=sizes.min())
    worse, drawn = bootstrap(whole, _REPLICATES, True, np.random.default_rng(0))
    return worse < PLAUSIBLE * drawn


def _search(blocks: list[Any], known: Floats, n: int, positive: bool) -> SpectralTail:
    """Double the Lanczos steps until the converged values hold the tail or the work runs out."""
    matrix = _joined(blocks)
    rows = matrix.shape[0]
    most = min(MAX_STEPS, int(MAX_WORK / PairedLanczos.work_of_step(matrix)))
    if most < FIRST_STEPS / 2:
        raise LimitError(
            f"the top eigenvalues of {n:,} nodes would take many minutes; "
            "give k to compute them anyway"
        )
    with track("Finding the tail of the spectrum", most) as progress:
        lanczos, steps = PairedLanczos(matrix), min(FIRST_STEPS, most)
        while True:
            top = lanczos.advance(steps, progress)
            values = _with_repeats(top, known)
            stalled = not len(values)
            enough = len(values) >= FEWEST_EIGENVALUES and holds_tail(values, positive)
            if enough or stalled or steps == most or top.floor < EIGENVALUE_NOISE:
                break
            steps = min(2 * steps, most)
    estimated = bool(top.repeated.any())
    k = max(len(values), FEWEST_EIGENVALUES)
    if (estimated or stalled) and rows * k**2 <= MAX_EXACT_WORK:
        values, estimated = _exact(blocks, known, k), False
    elif stalled:
        raise LimitError(TOO_CLOSE)
    # Estimated repeats can add up to more than there are.
    return _partial(values[: n - 1], n, top, known, positive, estimated)


def _joined(blocks: list[Any]) -> Any:
    return blocks[0] if len(blocks) == 1 else sparse.block_diag(blocks, "csr")


def _exact(blocks: list[Any], known: Floats, k: int | None) -> Floats:
    with track("Finding eigenvalues"):
        values = np.concatenate([known, *(component_eigenvalues(block, k) for block in blocks)])
    return values[ranking(values)[:k]]


def _with_repeats(top: Top, known: Floats) -> Floats:
    copies = np.where(top.repeated, np.maximum(2, np.rint(top.weights)), 1).astype(np.int64)
    values = np.append(np.repeat(top.values, copies), known[np.abs(known) > top.floor])
    return values[ranking(values)]


def _whole(values: Floats) -> SpectralTail:
    note = "The whole spectrum was computed."
    return SpectralTail(
        values, len(values), complete=True, holds_tail=True, estimated=False, body=None, note=note
    )


def _partial(
    values: Floats, n: int, top: Top | None, known: Floats, positive: bool, estimated: bool = False
) -> SpectralTail:
    # Once the values reach 0, nothing that a fit uses is missing.
    holds = bool(abs(values[-1]) < EIGENVALUE_NOISE) or holds_tail(values, positive)
    note = f"The top {len(values):,} of {n:,} eigenvalues were computed"
    note += ", and they hold the tail." if holds else ", and the tail may reach past them."
    if estimated:
        note += " Some are repeated, and the number of their copies is estimated."
    body = _body(top, known, n - len(values), abs(values[-1]), positive)
    return SpectralTail(
        values, n, complete=False, holds_tail=holds, estimated=estimated, body=body, note=note
    )


def _body(top: Top | None, known: Floats, missing: int, ceiling: float, positive: bool) -> Body:
    """The `missing` eigenvalues of least magnitude, none of which is above `ceiling`."""
    points, weights = known, np.ones(len(known))
    if top is not None:
        points, weights = np.append(points, top.points), np.append(weights, top.counts)
    order = np.argsort(np.abs(points))
    # Rounding the running total keeps the many small weights from all rounding to nothing.
    running = np.rint(np.cumsum(weights[order])).clip(max=missing)
    counts = np.diff(running, prepend=0).astype(np.int64)
    sizes = np.minimum(points[order] if positive else np.abs(points[order]), ceiling)
    sizes = eigenvalue_magnitudes(np.repeat(sizes, counts), positive=True)
    return Body(*np.unique(sizes, return_counts=True))
