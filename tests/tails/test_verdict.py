"""Each step of the verdict, and its error rates on a small scale."""

import json
import math

import numpy as np
import pytest

import tgpa_backends as tg
from tgpa_backends.tails import power_law_variates
from tgpa_backends.tails.laws import Lognormal
from tgpa_backends.tails.verdict import judge


def quantiles(inverse_survival, size):
    """A sample with no noise."""
    return inverse_survival((np.arange(size) + 0.5) / size)


PARETO = quantiles(lambda share: share ** (-1 / 1.5), 2000)


@pytest.mark.parametrize(
    ("values", "pvalue", "replicates", "verdict", "reason"),
    [
        (PARETO, 0.1, 2500, "supported", "holds 2,000 values"),
        (PARETO, 0.099, 2500, "rejected", "p = 0.099"),
        (PARETO, 0.5, 9, "inconclusive", "few replicates"),
        (PARETO[::50], 0.01, 2500, "inconclusive", "only 40 positive values"),
        (np.append(PARETO[::50], [0.5] * 50), 0.5, 2500, "inconclusive", "holds only 40"),
        (PARETO**0.1, 0.5, 2500, "inconclusive", "spans only"),
        (np.append(PARETO**0.05, [9] * 8), 0.5, 2500, "inconclusive", "spans only"),
        (PARETO[20::40] ** 0.5, 0.5, 2500, "inconclusive", "cannot be told from an exponential"),
        (1 + np.log(PARETO), 0.5, 2500, "rejected", "the exponential fits it better"),
        (PARETO[PARETO < 25], 0.5, 2500, "rejected", "with cutoff fits it better"),
    ],
)
def test_each_step_of_the_rule(values, pvalue, replicates, verdict, reason):
    found = judge(tg.fit_power_law(values, discrete=False, xmin=1), pvalue, replicates)
    assert found[0] == verdict
    assert reason in found[1]


def test_a_failed_rival_fit_never_becomes_support(monkeypatch):
    monkeypatch.setattr(Lognormal, "likeliest", lambda self: np.full(2, np.nan))
    test = tg.power_law_test(PARETO, discrete=False, replicates=50, rng=1)
    assert test.verdict == "inconclusive"
    assert "lognormal could not be fitted" in test.sentence


@pytest.mark.parametrize("discrete", [True, False])
@pytest.mark.parametrize(
    ("values", "xmin"),
    [([8, 8, 3, 0, 0, 0, 0], None), ([4] * 500, None), ([], None), ([0], None), (range(99), 200)],
)
def test_degenerate_values_are_inconclusive(values, xmin, discrete):
    test = tg.power_law_test(values, discrete=discrete, xmin=xmin)
    assert (test.verdict, test.replicates, test.fit.n_tail) == ("inconclusive", 0, 0)
    assert "fewer than 3 distinct positive values" in test.sentence
    assert all(map(math.isnan, [test.pvalue, test.fit.alpha, *test.fit.alpha_interval()]))
    assert json.loads(test.to_json())["fit"]["alpha"] is None
    assert "inconclusive" in str(test)
    assert "no tail" in str(test.compare_rivals())


@pytest.mark.parametrize("discrete", [True, False])
@pytest.mark.parametrize(
    "values",
    [
        np.floor(np.geomspace(1, 1e300, 200)),
        np.repeat([1, 2, 3], [10**5, 2, 1]),
        1e15 + np.arange(100),
        np.repeat([10**6, 10**6 + 1, 10**6 + 2], [1000, 30, 1]),
    ],
)
def test_extreme_values_give_a_pvalue_and_no_support(values, discrete):
    test = tg.power_law_test(values, discrete=discrete, replicates=100, rng=1)
    assert 0 < test.pvalue <= 1
    assert test.verdict != "supported"


def degrees_of(model):
    return lambda rng: tg.degrees(tg.generate(model, 5000, backend="scipy", rng=rng))


def share_supported(draw, samples, discrete=True):
    rng = np.random.default_rng(20)
    tests = (
        tg.power_law_test(draw(rng), discrete=discrete, replicates=250, stop_early=True, rng=rng)
        for _ in range(samples)
    )
    return sum(test.verdict == "supported" for test in tests) / samples


# At the rates in the docs, each of these fails by chance less than once in 100.
@pytest.mark.parametrize("discrete", [True, False])
@pytest.mark.parametrize("alpha", [2, 3.5])
def test_true_power_laws_are_mostly_supported(alpha, discrete):
    def draw(rng):
        return power_law_variates(alpha, 5000, discrete=discrete, rng=rng)

    assert share_supported(draw, 80, discrete) >= 0.75


@pytest.mark.parametrize("exponent", [2.5, 3])
def test_tgpa_degrees_are_mostly_supported(exponent):
    assert share_supported(degrees_of(tg.TGPA.from_exponent(exponent)), 200) >= 0.65


def test_light_tails_are_seldom_supported():
    models = [tg.ErdosRenyi(edges=5000), tg.ErdosRenyi(edges=25_000), tg.WattsStrogatz(4, 0.5)]
    for draw in [*map(degrees_of, models), lambda rng: rng.geometric(0.2, 5000)]:
        assert share_supported(draw, 60) <= 0.05
