"""The Hill, moments and kernel estimators."""

import math

import numpy as np
import pandas as pd
import pytest

import tgpa_backends as tg
from tgpa_backends.tails import power_law_variates

VALUES = np.abs(np.random.default_rng(1).standard_t(2, 20_000))


def test_each_estimate_equals_its_definition_at_its_threshold():
    found, logs = tg.tail_indices(VALUES, discrete=False, rng=1), np.sort(np.log(VALUES))[::-1]
    hill, moments = (logs[:k] - logs[k] for k in (found.tail["hill"], found.tail["moments"]))
    assert found.xi["hill"] == pytest.approx(hill.mean())
    shape = 1 - 0.5 / (1 - moments.mean() ** 2 / np.mean(moments**2))
    assert found.xi["moments"] == pytest.approx(moments.mean() + shape)

    k = found.tail["kernel"]
    u, gaps = np.arange(1, k + 1) / k, -np.diff(logs[: k + 1])

    def weighted(u, power):
        return u**power * 15 / 8 * (1 - u**2) ** 2

    slope = (weighted(u + 1e-7, 1.6) - weighted(u - 1e-7, 1.6)) / 2e-7
    expected = weighted(u, 1) @ gaps - 1 + (slope @ gaps) / (weighted(u, 0.6) @ gaps)
    assert found.xi["kernel"] == pytest.approx(expected, abs=1e-6)
    assert found.kernel == 1 + 1 / found.xi["kernel"]


def median_estimates(draw):
    rng = np.random.default_rng(2)
    found = [tg.tail_indices(draw(rng), discrete=False, replicates=100, rng=rng) for _ in range(9)]
    return pd.concat(each.to_frame() for each in found).groupby("estimator").median()


def test_on_a_pure_law_all_three_are_right_and_use_most_values():
    found = median_estimates(lambda rng: power_law_variates(2.5, 50_000, discrete=False, rng=rng))
    # One estimate errs by about 0.01, so a median of nine passes 0.02 under once in 1,000.
    assert list(found["xi"]) == pytest.approx([2 / 3] * 3, abs=0.02)
    assert found["tail"].min() > 10_000


def test_hills_threshold_is_near_the_one_of_least_error():
    def draw(rng):
        return np.abs(rng.standard_t(3, 50_000))

    rng, k = np.random.default_rng(3), np.arange(1, 10_000)
    logs = -np.sort(-np.log([draw(rng) for _ in range(100)]))
    errors = np.mean((np.cumsum(logs, axis=1)[:, k - 1] / k - logs[:, k] - 1 / 3) ** 2, axis=0)
    assert errors[int(median_estimates(draw)["tail"]["hill"])] < 2 * errors.min()


def test_a_bounded_tail_has_no_exponent():
    found = tg.tail_indices(np.random.default_rng(3).beta(2, 3, 20_000), discrete=False, rng=1)
    assert (found.moments, found.kernel) == (math.inf, math.inf)
    assert found.xi["moments"] == pytest.approx(-1 / 3, abs=0.15)


def test_one_seed_gives_one_result_at_any_thread_count():
    with tg.use_threads(1):
        alone = tg.tail_indices(VALUES, discrete=False, rng=1)
    assert tg.tail_indices(VALUES, discrete=False, rng=1) == alone
    assert list(alone.to_frame().index) == ["hill", "moments", "kernel"]


@pytest.mark.parametrize("values", [[], [1, 2, 3], [4] * 500])
def test_too_little_data_gives_nan(values):
    found = tg.tail_indices(values, discrete=True)
    assert math.isnan(found.hill)
    assert "100 positive values" in str(found)


def test_the_published_estimates_for_caida(data):
    degrees, counts = np.loadtxt(data / "cases" / "real" / "CAIDA_KONECT.dat").T
    found = tg.tail_indices(degrees, counts=counts, discrete=True, rng=1)
    published = [2.099, 2.115, 2.110]  # Voitalov et al. (2019)
    assert [found.hill, found.moments, found.kernel] == pytest.approx(published, abs=0.03)
