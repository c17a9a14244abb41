"""Laws of two parameters, fitted to counts in bins by least deviance.

`t` places each bin's lower edge, and then the end of the last bin, which is infinite if it is open.
For `SHIFTED`, t is the log of x less the first edge. For the others it is the log of x over the
first edge, both measured from an origin that the caller chooses.
"""

import math

import numpy as np

from tgpa_backends.kernels.jit import helper, kernel
from tgpa_backends.runtime.arrays import Floats

SHIFTED, LOGNORMAL, STRETCHED, TAPERED = range(4)

_IMPOSSIBLE = -700.0  # the log of the least share that a bin is given
_SETTLED = 1e-5  # in deviance


@helper
def _log_normal_tail(z: float) -> float:
    if z < 30:
        return math.log(math.erfc(z / math.sqrt(2)) / 2)
    return -z * z / 2 - math.log(z * math.sqrt(2 * math.pi))


@helper
def _log_survival(law: int, a: float, b: float, t: float, limit: float) -> float:
    """ln P(X >= x), up to a constant. Any `a` and `b` stay within the law's `limit`."""
    if t == math.inf:
        return -math.inf
    if law == SHIFTED:  # a is xi, and b the log of the scale
        if a > 0 and t - b > 40:
            return -(math.log(a) + t - b) / a
        excess = math.exp(t - b)
        if a * excess <= -1:
            return -math.inf
        return -math.log1p(a * excess) / a if a else -excess
    if law == LOGNORMAL:  # the limit is the largest z-score of the first edge
        return _log_normal_tail(limit - a * a + t * math.exp(b))
    if law == STRETCHED:  # the limit is the largest cumulative hazard at the first edge
        return -limit * math.exp(t * math.exp(b) - a * a)
    return -abs(a) * t - b * b * math.exp(t - limit)  # the limit is the last edge


@kernel
def log_shares(law: int, a: float, b: float, t: Floats, limit: float) -> Floats:
    """The log of each bin's share."""
    shares = np.empty(len(t) - 1)
    start = reached = _log_survival(law, a, b, t[0], limit)
    whole = start + math.log(-math.expm1(_log_survival(law, a, b, t[-1], limit) - start))
    for i in range(len(shares)):
        passed = _log_survival(law, a, b, t[i + 1], limit)
        share = reached + math.log(-math.expm1(passed - reached)) - whole
        shares[i] = share if _IMPOSSIBLE < share <= 0 else _IMPOSSIBLE
        reached = passed
    return shares


@kernel
def deviance(counts: Floats, shares: Floats) -> float:
    """Twice the log-likelihood that these log `shares` lose to the observed ones."""
    total, size = 0.0, counts.sum()
    for i in range(len(counts)):
        if counts[i]:
            total += counts[i] * (math.log(counts[i] / size) - shares[i])
    return 2 * total


@helper
def _tried(
    law: int, a: float, b: float, t: Floats, counts: Floats, limit: float
) -> tuple[float, float, float]:
    return deviance(counts, log_shares(law, a, b, t, limit)), a, b


@kernel
def fit(
    law: int, a: float, b: float, t: Floats, counts: Floats, limit: float
) -> tuple[float, float, float]:
    """The least deviance and its parameters, by Nelder and Mead's search from `a` and `b`."""
    best = _tried(law, a, b, t, counts, limit)
    for step in (0.3, 0.05):  # a second start undoes a simplex that has collapsed early
        middle = _tried(law, best[1] + step, best[2], t, counts, limit)
        worst = _tried(law, best[1], best[2] + step, t, counts, limit)
        for _ in range(400):
            if middle[0] > worst[0]:
                middle, worst = worst, middle
            if best[0] > middle[0]:
                best, middle = middle, best
            if middle[0] > worst[0]:
                middle, worst = worst, middle
            if worst[0] - best[0] < _SETTLED:
                break
            a, b = (best[1] + middle[1]) / 2, (best[2] + middle[2]) / 2
            away_a, away_b = a - worst[1], b - worst[2]
            moved = _tried(law, a + away_a, b + away_b, t, counts, limit)
            if moved[0] < best[0]:
                further = _tried(law, a + 2 * away_a, b + 2 * away_b, t, counts, limit)
                moved = further if further[0] < moved[0] else moved
            elif moved[0] >= middle[0]:
                moved = _tried(law, a - away_a / 2, b - away_b / 2, t, counts, limit)
            if moved[0] >= worst[0]:  # shrink towards the best
                middle = _tried(law, a, b, t, counts, limit)
                a, b = (best[1] + worst[1]) / 2, (best[2] + worst[2]) / 2
                moved = _tried(law, a, b, t, counts, limit)
            worst = moved
    return best
