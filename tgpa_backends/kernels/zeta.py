"""The power law's distribution and likelihood, on logarithms of values.

The discrete law rests on the Hurwitz zeta function, which underflows for a steep tail or a large
xmin. Scaled by q**(alpha - 1) it never does, and it tends to the continuous law's 1/(alpha - 1).

A bounded law ends before `log_stop`, which is otherwise infinite. Its sums are differences of two
unbounded ones, which by analytic continuation hold for an alpha under 1 too.
"""

import math
from typing import TypeAlias

import numpy as np

from tgpa_backends.kernels.jit import helper, kernel
from tgpa_backends.runtime.arrays import Floats

# B(2k)/(2k)!, for the Euler-Maclaurin series.
_BERNOULLI = np.array(
    [1 / 12, -1 / 720, 1 / 30240, -1 / 1209600, 1 / 47900160, -691 / 1307674368000, 1 / 74724249600]
)
_SERIES_MARGIN = 8.0  # from x = alpha + 8 on, those terms give twelve digits
_NEGLIGIBLE = 1e-15
_LOG_LARGEST_WHOLE = 36.0  # floats past 2**52 have no fraction to round away
_CLEAR_OF_ONE = 1e-3  # nearer to alpha = 1, the two unbounded sums would cancel

# alpha, the log of xmin, its `scaled_zeta`, the unbounded law's share past the stop, and `discrete`
Law: TypeAlias = tuple[float, float, float, float, bool]


@helper
def _series(alpha: float, inverse: float) -> tuple[float, float, float]:
    """The scaled zeta function at x = 1/inverse, and its first two derivatives in alpha."""
    integral = 1 / (alpha - 1)
    value, slope, bend = integral + inverse / 2, -integral * integral, 2 * integral**3
    square = inverse * inverse
    term, term_slope, term_bend = alpha * square, square, 0.0
    for k in range(len(_BERNOULLI)):
        value += _BERNOULLI[k] * term
        slope += _BERNOULLI[k] * term_slope
        bend += _BERNOULLI[k] * term_bend
        factor = (alpha + 2 * k + 1) * (alpha + 2 * k + 2) * square
        factor_slope = (2 * alpha + 4 * k + 3) * square
        term_bend = term_bend * factor + 2 * term_slope * factor_slope + 2 * term * square
        term_slope = term_slope * factor + term * factor_slope
        term *= factor
    return value, slope, bend


@helper
def _zeta_sums(alpha: float, log_q: float) -> tuple[float, float, float]:
    """The sums over x = q, q + 1, ... of (x/q)**-alpha / q, times 1, ln(x/q) and its square."""
    inverse = math.exp(-log_q)
    total = first = second = past_q = excess = 0.0
    weight = 1.0
    while 1 + past_q < (alpha + _SERIES_MARGIN) * inverse:
        total += weight * inverse
        first += weight * inverse * excess
        second += weight * inverse * excess * excess
        past_q += inverse
        excess = math.log(1 + past_q)
        weight = math.exp(-alpha * excess)
        if weight * inverse * excess <= _NEGLIGIBLE * first:
            return total, first, second
    weight *= 1 + past_q
    value, slope, bend = _series(alpha, inverse / (1 + past_q))
    return (
        total + weight * value,
        first + weight * (excess * value - slope),
        second + weight * (excess * excess * value - 2 * excess * slope + bend),
    )


@helper
def scaled_zeta(alpha: float, log_x: float, discrete: bool) -> float:
    """x**(alpha - 1) times the sum, or integral, of y**-alpha over y >= x."""
    return _zeta_sums(alpha, log_x)[0] if discrete else 1 / (alpha - 1)


@helper
def power_law(alpha: float, log_xmin: float, log_stop: float, discrete: bool) -> Law:
    at_xmin, beyond = scaled_zeta(alpha, log_xmin, discrete), 0.0
    if log_stop < math.inf:
        beyond = survival((alpha, log_xmin, at_xmin, 0.0, discrete), log_stop)
    return alpha, log_xmin, at_xmin, beyond, discrete


@helper
def survival(law: Law, log_x: float) -> float:
    """P(X >= x)."""
    alpha, log_xmin, at_xmin, beyond, discrete = law
    share = math.exp((1 - alpha) * (log_x - log_xmin))
    if discrete:
        share *= _zeta_sums(alpha, log_x)[0] / at_xmin
    return (share - beyond) / (1 - beyond) if beyond else share


@helper
def log_quantile(law: Law, depth: float) -> float:
    """The log of the largest x with P(X >= x) >= exp(-depth). An exponential depth draws X."""
    alpha, log_xmin, at_xmin, beyond, discrete = law
    unbounded = -math.log(beyond + (1 - beyond) * math.exp(-depth)) if beyond else depth
    if not discrete:
        return log_xmin + unbounded / (alpha - 1)
    log_root = log_xmin + (unbounded - math.log(at_xmin * (alpha - 1))) / (alpha - 1)
    if log_root > _LOG_LARGEST_WHOLE:
        return log_root
    # The sum from x lies between the integrals from x and from x - 1/2, so only two whole
    # numbers are possible.
    upper = np.floor(math.exp(log_root) + 0.5)
    log_x = math.log(max(upper, 1.0))
    if upper > 1 and survival(law, log_x) < math.exp(-depth):
        log_x = math.log(upper - 1)
    return max(log_x, log_xmin)


@helper
def _open_sums(alpha: float, log_x: float, discrete: bool) -> tuple[float, float, float]:
    integral = 1 / (alpha - 1)
    return _zeta_sums(alpha, log_x) if discrete else (integral, integral**2, 2 * integral**3)


@kernel
def moments(
    alpha: float, log_xmin: float, log_stop: float, discrete: bool
) -> tuple[float, float, float]:
    """The law's scaled normalizer, and the mean and variance of ln(X/xmin)."""
    total, first, second = _open_sums(alpha, log_xmin, discrete)
    if log_stop < math.inf:
        reach = log_stop - log_xmin
        weight = math.exp((1 - alpha) * reach)
        far, far_first, far_second = _open_sums(alpha, log_stop, discrete)
        total -= weight * far
        first -= weight * (far_first + reach * far)
        second -= weight * (far_second + 2 * reach * far_first + reach * reach * far)
    mean = first / total
    return total, mean, second / total - mean * mean


@helper
def likeliest_alpha(log_xmin: float, log_stop: float, mean_excess: float, discrete: bool) -> float:
    """The maximum-likelihood alpha: the one whose mean of ln(X/xmin) is `mean_excess`."""
    bounded = log_stop < math.inf
    if not discrete and not bounded:
        return 1 + 1 / mean_excess
    rounding = math.log1p(-0.5 * math.exp(-log_xmin)) if discrete else 0.0
    alpha = 1 + 1 / (mean_excess - rounding)
    for _ in range(50):  # Newton's method on the log of the mean, which is nearly straight
        _, mean, variance = moments(alpha, log_xmin, log_stop, discrete)
        step = math.log(mean / mean_excess) * mean / variance
        alpha = max(alpha + step, alpha / 2 if bounded else (alpha + 1) / 2)
        if bounded and abs(alpha - 1) < _CLEAR_OF_ONE:
            alpha = 1 + math.copysign(_CLEAR_OF_ONE, alpha - 1)
        if abs(step) < 1e-6 * abs(alpha - 1):  # the error left is the square of this
            break
    return alpha


@kernel
def survivals(
    alpha: float, log_xmin: float, log_stop: float, logs: Floats, discrete: bool
) -> Floats:
    law, shares = power_law(alpha, log_xmin, log_stop, discrete), np.empty(len(logs))
    for i in range(len(logs)):
        shares[i] = survival(law, logs[i])
    return shares


@kernel
def log_quantiles(alpha: float, log_xmin: float, depths: Floats, discrete: bool) -> Floats:
    law, logs = power_law(alpha, log_xmin, math.inf, discrete), np.empty(len(depths))
    for i in range(len(depths)):
        logs[i] = log_quantile(law, depths[i])
    return logs
