"""The exact search for xmin, on the ascending logs of the distinct values and their counts."""

import numpy as np

from tgpa_backends.kernels.jit import helper, kernel
from tgpa_backends.kernels.zeta import Law, likeliest_alpha, power_law, survival
from tgpa_backends.runtime.arrays import Floats, Ints

_REFINEMENT = 16


@helper
def _suffix_sums(logs: Floats, counts: Ints) -> tuple[Floats, Floats]:
    """For each value v: how many x are at least v, and the sum of their ln(x/v)."""
    at_least, excess = np.zeros(len(logs) + 1), np.empty(len(logs))
    count = total = 0.0
    above = logs[-1]
    for i in range(len(logs) - 1, -1, -1):
        total += count * (above - logs[i])  # no term is negative, so nothing cancels
        count += counts[i]
        at_least[i], excess[i], above = count, total, logs[i]
    return at_least, excess


@helper
def _gap(at_least: Floats, place: int, each: float, fitted: float, discrete: bool) -> float:
    """How far the data lie from the fit at one value.

    As in Clauset's own program, each copy of a continuous value is a step of its own.
    """
    first_copy = at_least[place] * each
    last_copy = first_copy if discrete else min((at_least[place + 1] + 1) * each, first_copy)
    return float(max(first_copy - fitted, fitted - last_copy))


@helper
def _distance(
    logs: Floats, at_least: Floats, first: int, law: Law, worst: float, limit: float
) -> tuple[float, int]:
    """The KS distance of the tail from `first`, known to be at least `worst`, and where it is.

    Returns at the first gap over `limit`. The place is `first` if no gap exceeds `worst`.
    """
    each, discrete = 1 / at_least[first], law[4]
    where = left = first
    fitted_left, step = 1.0, 1
    while left < len(logs) - 1 and worst <= limit:
        right = min(left + step, len(logs) - 1)
        fitted_right = survival(law, logs[right])
        gap = _gap(at_least, right, each, fitted_right, discrete)
        if gap > worst:
            worst, where = gap, right
        # Both curves fall, so their ends bound every gap between, and most need no visit.
        bound = max(at_least[left] * each - fitted_right, fitted_left - at_least[right] * each)
        if bound <= worst or right == left + 1:
            left, fitted_left = right, fitted_right
        step = step + step // 2 + 1 if bound <= worst else max(step // 2, 1)
    return worst, where


@kernel
def scan(
    logs: Floats, counts: Ints, log_stop: float, discrete: bool, fixed: bool, to_beat: float
) -> tuple[int, float, float]:
    """The index of the best xmin, its alpha and its KS distance. Index -1 if there is none.

    Candidates are the values with two larger ones, or the first value alone if `fixed`. Ties go
    to the smaller. A finite `to_beat` asks instead for any candidate with a smaller distance.
    """
    at_least, excess = _suffix_sums(logs, counts)
    candidates = 1 if fixed else len(logs) - 2
    best, best_alpha, best_distance = -1, np.nan, to_beat
    # Coarse passes find a close fit early, which lets the last pass drop nearly all at a glance.
    stride = 1
    while stride * _REFINEMENT**2 < candidates:
        stride *= _REFINEMENT
    while stride:
        suspect = 0
        for first in range(0, candidates, stride):
            if excess[first] == 0:
                continue
            each = 1 / at_least[first]
            alpha = likeliest_alpha(logs[first], log_stop, excess[first] * each, discrete)
            law = power_law(alpha, logs[first], log_stop, discrete)
            # Neighbouring candidates tend to fail at the same value, so look there first.
            suspect = max(suspect, first + 1)
            gap = _gap(at_least, suspect, each, survival(law, logs[suspect]), discrete)
            gap = max(gap, _gap(at_least, first, each, 1.0, discrete))
            if gap > best_distance:
                continue
            # Searching on past the first failure finds a suspect that convicts many more.
            limit = 2 * best_distance
            distance, where = _distance(logs, at_least, first, law, gap, limit)
            if where > first:
                suspect = where
            if distance < best_distance or (distance == best_distance and first < best):
                best, best_alpha, best_distance = first, alpha, distance
                if to_beat < np.inf:
                    return best, best_alpha, best_distance
        stride //= _REFINEMENT
    return best, best_alpha, best_distance
