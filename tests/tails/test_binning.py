"""The estimators that the maximum-likelihood fit is taught against."""

import math

import numpy as np
import pytest
from scipy import stats

import tgpa_backends as tg
from tgpa_backends.tails import ccdf, linear_bins, log_bins, power_law_variates


def test_bins_equal_numpys_histogram():
    values = np.random.default_rng(1).uniform(1, 16, 1000)
    for curve, edges in [
        (linear_bins(values, discrete=False, width=3, xmin=1), np.arange(1, 17, 3)),
        (log_bins(values, discrete=False, xmin=1), 2 ** np.arange(5)),
    ]:
        assert curve.y == pytest.approx(np.histogram(values, edges, density=True)[0])
        assert curve.x == pytest.approx(np.sqrt(edges[:-1] * edges[1:]))


def test_discrete_bins_are_as_wide_as_the_whole_numbers_in_them():
    curve = linear_bins([0, 1, 1, 1, 4], discrete=True)
    assert (curve.x.tolist(), curve.y.tolist()) == ([1, 4], [0.75, 0.25])
    flat = log_bins(np.arange(1, 1001), discrete=True, ratio=1.3)
    assert flat.y[:-1] == pytest.approx(0.001)
    assert len(log_bins([1, 999, 1000], discrete=True, ratio=10).x) == 3


def test_the_ccdf_of_an_exact_power_law_is_a_line():
    curve = ccdf([1, 1, 1, 1, 2, 2, 4, 8])
    assert curve.y.tolist() == [1, 0.5, 0.25, 0.125]
    assert (curve.slope, curve.intercept, curve.alpha) == pytest.approx((-1, 0, 2))


def test_logarithmic_bins_of_an_exact_power_law_give_its_exponent():
    # At exponent 2.5, a bin four times as far out holds an eighth as many values.
    values = np.repeat(1.5 * 4.0 ** np.arange(6), 8 ** np.arange(5, -1, -1))
    assert log_bins(values, discrete=False, ratio=4, xmin=1).alpha == pytest.approx(2.5)


def test_the_line_is_scipys_regression_on_the_occupied_bins():
    values = power_law_variates(2.5, 10**6, discrete=False, rng=1)
    edges = 2.0 ** np.arange(40)
    density = np.histogram(values, edges, density=True)[0]
    centres, occupied = np.sqrt(edges[:-1] * edges[1:]), density > 0
    line = stats.linregress(np.log(centres[occupied]), np.log(density[occupied]))
    curve = log_bins(values, discrete=False, xmin=1)
    assert (curve.alpha, curve.intercept) == pytest.approx((-line.slope, line.intercept))


def test_linear_bins_underestimate_alpha_and_the_ccdf_comes_close():
    values = power_law_variates(2.5, 10**6, discrete=False, rng=1)
    assert linear_bins(values, discrete=False).alpha < 2.2
    assert ccdf(values).alpha == pytest.approx(2.5, abs=0.01)


@pytest.mark.parametrize("values", [[], [0], [3, 3]])
def test_too_few_points_give_no_line(values):
    for curve in ccdf(values), linear_bins(values, discrete=True), log_bins(values, discrete=False):
        assert math.isnan(curve.alpha)
        assert "undefined" in str(curve)


def test_bins_must_have_a_width():
    with pytest.raises(tg.InputError, match="width must be a number above 0"):
        linear_bins([1, 2], discrete=False, width=0)
    with pytest.raises(tg.InputError, match="ratio must be a number above 1"):
        log_bins([1, 2], discrete=False, ratio=1)
