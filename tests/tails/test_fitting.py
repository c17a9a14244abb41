"""The fit, beside brute force, high-precision arithmetic, igraph and powerlaw."""

import math
import warnings

import igraph
import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

import tgpa_backends as tg
from tgpa_backends.tails import eigenvalue_magnitudes, power_law_variates

ALPHAS = [1.5, 2, 2.5, 3.5, 5, 8]
BOTH_KINDS = pytest.mark.parametrize("discrete", [True, False])


def brute_force_at(values, xmin, discrete):
    tail = np.sort(values[values >= xmin])
    seen = np.unique(tail)
    if discrete:
        mean_log = np.log(tail).mean()
        alpha = optimize.minimize_scalar(
            lambda a: a * mean_log + np.log(special.zeta(a, xmin)),
            bounds=(1, 690 / np.log(xmin + 1)),  # past this, SciPy's zeta underflows
            options={"xatol": 1e-10},
        ).x
        fitted = 1 - special.zeta(alpha, seen) / special.zeta(alpha, xmin)
    else:
        alpha = 1 + 1 / np.log(tail / xmin).mean()
        fitted = 1 - (seen / xmin) ** (1 - alpha)
    return np.abs(np.searchsorted(tail, seen) / len(tail) - fitted).max(), xmin, alpha


def assert_equals_brute_force(values, discrete):
    fit = tg.fit_power_law(values, discrete=discrete)
    ks, xmin, alpha = min(brute_force_at(values, x, discrete) for x in np.unique(values)[:-2])
    assert (fit.xmin, fit.n_tail) == (xmin, np.sum(values >= xmin))
    assert (fit.alpha, fit.ks) == pytest.approx((alpha, ks), rel=1e-6, abs=1e-6)


@BOTH_KINDS
@pytest.mark.parametrize("alpha", ALPHAS)
def test_scan_equals_brute_force_on_a_tail_over_a_body(alpha, discrete):
    rng = np.random.default_rng(1)
    body = rng.integers(1, 6, 300) if discrete else rng.uniform(1, 6, 300)
    tail = power_law_variates(alpha, 500, discrete=discrete, xmin=6, rng=rng)
    assert_equals_brute_force(np.concatenate([body, tail]), discrete)


@pytest.mark.parametrize(
    ("draw", "discrete"),
    [
        (lambda rng: rng.lognormal(size=4500), False),  # enough for three passes of the scan
        (lambda rng: rng.lognormal(size=2000).round(1) + 0.1, False),
        (lambda rng: rng.uniform(size=600), False),
        (lambda rng: rng.poisson(8, 3000) + 1, True),
        (lambda rng: rng.geometric(0.1, 3000), True),
    ],
)
def test_scan_equals_brute_force_on_other_laws(draw, discrete):
    assert_equals_brute_force(draw(np.random.default_rng(2)), discrete)


@given(st.lists(st.integers(1, 25), min_size=3).filter(lambda v: len(set(v)) > 2), st.booleans())
def test_scan_finds_the_least_distance_of_any_small_sample(values, discrete):
    values = np.array(values, float)
    least = min(brute_force_at(values, x, discrete) for x in np.unique(values)[:-2])[0]
    assert tg.fit_power_law(values, discrete=discrete).ks == pytest.approx(least, abs=1e-6)


@BOTH_KINDS
@pytest.mark.parametrize("alpha", ALPHAS)
def test_alpha_at_a_fixed_xmin_agrees_with_igraph_and_uncapped_powerlaw(alpha, discrete):
    import powerlaw

    values = power_law_variates(alpha, 2000, discrete=discrete, xmin=3, rng=3)
    fit = tg.fit_power_law(values, discrete=discrete, xmin=4)
    method = "discrete" if discrete else "continuous"
    plfit = igraph.power_law_fit(values.tolist(), 4, method, p_precision=0.5)
    with warnings.catch_warnings(action="ignore"):
        uncapped = {"parameter_ranges": {"alpha": [1, None]}, "estimate_discrete": False}
        theirs = powerlaw.Fit(values, discrete, xmin=4, verbose=0, **uncapped).power_law
    assert fit.alpha == pytest.approx(plfit.alpha, abs=1e-3)
    assert fit.alpha == pytest.approx(theirs.alpha, abs=1e-3)


@pytest.mark.parametrize(
    ("alpha", "xmin"), [(1.2, 1), (8, 1), (6, 500), (8, 300), (40, 20), (120, 400), (3, 10**9)]
)
def test_steep_tails_and_large_xmin_match_high_precision(alpha, xmin):
    values = power_law_variates(alpha, 20_000, discrete=True, xmin=xmin, rng=4)
    fit = tg.fit_power_law(values, discrete=True, xmin=xmin)
    with mpmath.workdps(40 + int(alpha * math.log10(xmin))):
        zeta, slope, bend = (mpmath.zeta(fit.alpha, xmin, order) for order in range(3))
        mean_excess = float(-slope / zeta - mpmath.log(xmin))
        information = float(bend / zeta - (slope / zeta) ** 2)
        beyond = float(mpmath.zeta(fit.alpha, xmin + 3) / zeta)
    assert np.log(values / xmin).mean() == pytest.approx(mean_excess, rel=1e-9)
    assert fit.alpha_error == pytest.approx((20_000 * information) ** -0.5, rel=1e-8)
    assert fit.survival([xmin + 3])[0] == pytest.approx(beyond, rel=1e-9)


@BOTH_KINDS
def test_a_fixed_xmin_need_not_be_one_of_the_values(discrete):
    values = np.array([1.0, 2, 7, 7, 9, 15, 40])
    fit = tg.fit_power_law(values, discrete=discrete, xmin=5)
    assert (fit.ks, fit.xmin, fit.alpha) == pytest.approx(brute_force_at(values, 5, discrete))
    assert (fit.n, fit.n_tail) == (7, 5)


def test_the_span_is_what_both_the_values_and_the_law_cover():
    assert tg.fit_power_law([1, 3, 3.5, 4], discrete=False, xmin=1).span == pytest.approx(
        4 ** (math.log(42) / 4)
    )
    assert tg.fit_power_law([1, *[3] * 20, 4], discrete=False, xmin=1).span == pytest.approx(4)


@BOTH_KINDS
def test_bootstrap_interval_matches_the_standard_error_at_a_fixed_xmin(discrete):
    values = power_law_variates(2.5, 5000, discrete=discrete, rng=5)
    fit = tg.fit_power_law(values, discrete=discrete, xmin=1)
    low, high = fit.alpha_interval(rng=1)
    # Each end has a standard deviation near 0.1 standard errors: false alarms under 0.1%.
    ends = (np.array([low, high]) - fit.alpha) / fit.alpha_error
    assert ends == pytest.approx([-1.96, 1.96], abs=0.4)


def test_bootstrap_interval_widens_when_xmin_is_free():
    values = np.random.default_rng(6).lognormal(size=2000)
    free = tg.fit_power_law(values, discrete=False)
    fixed = tg.fit_power_law(values, discrete=False, xmin=free.xmin)
    free_width, fixed_width = (
        np.ptp(f.alpha_interval(replicates=300, rng=1)) for f in (free, fixed)
    )
    assert free_width > fixed_width


@pytest.mark.parametrize(("alpha", "xmin"), [(1.5, 1), (2.5, 1), (3.5, 6), (8, 2), (30, 40)])
def test_discrete_variates_follow_the_zeta_law(alpha, xmin):
    values = power_law_variates(alpha, 200_000, discrete=True, xmin=xmin, rng=7)
    at_least = special.zeta(alpha, xmin + np.arange(7)) / special.zeta(alpha, xmin)
    counts = np.bincount(np.minimum(values - xmin, 6).astype(int))
    assert stats.chisquare(counts, -np.diff(at_least, append=0) * len(values)).pvalue > 0.001


def test_continuous_variates_follow_the_pareto_law():
    values = power_law_variates(2.5, 50_000, discrete=False, xmin=0.3, rng=8)
    assert stats.kstest(values, stats.pareto(1.5, scale=0.3).cdf).pvalue > 0.001


@pytest.mark.parametrize("alpha", [1, math.nan, "2", 1.0001])
def test_variates_refuse_an_impossible_alpha(alpha):
    with pytest.raises(tg.InputError, match="alpha"):
        power_law_variates(alpha, 100, discrete=False, rng=1)


def test_zeros_are_left_out_and_counted():
    fit = tg.fit_power_law([0, 1, 0, 2, 4, 8], discrete=False, xmin=1)
    assert (fit.zeros, fit.n) == (2, 4)
    assert fit.alpha == pytest.approx(1 + 4 / math.log(64))


@pytest.mark.parametrize(
    ("values", "options", "cause"),
    [
        ([1, 2, -3], {}, "negative values, but they include -3"),
        ([1, math.nan], {}, "NaN or infinite, but they include nan"),
        ([1, math.inf], {}, "NaN or infinite, but they include inf"),
        ([1, 2.5], {}, "whole numbers, but they include 2.5"),
        ([[1, 2], [3, 4]], {}, "one flat sequence"),
        (["one"], {}, "real numbers"),
        (np.array([1j]), {}, "complex"),
        ([1, 2, 3], {"xmin": 0}, "xmin must be a positive number"),
        ([1, 2, 3], {"xmin": 1.5}, "xmin must be a whole number"),
        ([1, 2, 3], {"discrete": "no"}, "discrete must be one of"),
    ],
)
def test_bad_input_names_its_cause(values, options, cause):
    with pytest.raises(tg.InputError, match=cause):
        tg.fit_power_law(values, **{"discrete": True} | options)


def test_eigenvalues_are_dropped_snapped_and_keep_their_multiplicity():
    spectrum = [3, -2 - 1e-14, 2, 2 + 1e-13, -1, 1e-12, 0]
    sizes = eigenvalue_magnitudes(spectrum)
    assert sizes == pytest.approx([3, 2, 2, 2, 1])
    assert len(set(sizes)) == 3
    assert eigenvalue_magnitudes(spectrum, positive=True) == pytest.approx([3, 2, 2])
    assert len(eigenvalue_magnitudes([0.0])) == 0
