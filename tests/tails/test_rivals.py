"""The rivals' likelihoods and tests, beside SciPy, mpmath, powerlaw and published figures."""

import warnings
from importlib.resources import files

import mpmath
import numpy as np
import pytest
from scipy import optimize, stats

import tgpa_backends as tg
from tgpa_backends.tails import power_law_variates
from tgpa_backends.tails.laws import RIVAL_LAWS, Cutoff, Exponential, Lognormal
from tgpa_backends.tails.laws import StretchedExponential as Stretched
from tgpa_backends.tails.rivals import compare_rivals, weigh

BOTH_KINDS = pytest.mark.parametrize("discrete", [True, False])
X = np.array([4.0, 5, 9, 30, 200])


def law_on_x(family, discrete):
    return family(tg.fit_power_law(X, discrete=discrete, xmin=4))


def reference_fit(name, discrete):
    values = np.loadtxt(files("powerlaw") / "reference_data" / f"{name}.txt")
    return tg.fit_power_law(values, discrete=discrete)


@BOTH_KINDS
@pytest.mark.parametrize(
    ("family", "parameters", "reference"),
    [
        (Exponential, {"Lambda": 0.2}, stats.expon(scale=5)),
        (Lognormal, {"mu": 3, "sigma": 0.8}, stats.lognorm(0.8, scale=np.exp(3))),
        (Lognormal, {"mu": -30, "sigma": 4}, stats.lognorm(4, scale=np.exp(-30))),
        (Stretched, {"Lambda": 0.5, "beta": 0.4}, stats.weibull_min(0.4, scale=2)),
    ],
)
def test_laws_equal_scipys_cut_at_xmin(family, parameters, reference, discrete):
    law, half = law_on_x(family, discrete), 0.5 * discrete
    point = law.point(parameters)
    density = reference.sf(X - half) - reference.sf(X + half) if discrete else reference.pdf(X)
    assert law.parameters(point) == pytest.approx(parameters)
    assert law.log_density(point, X) == pytest.approx(np.log(density / reference.sf(4 - half)))
    assert law.survival(point, X) == pytest.approx(reference.sf(X - half) / reference.sf(4 - half))


@BOTH_KINDS
@pytest.mark.parametrize(("alpha", "decay"), [(0.3, 0.002), (1.2, 1e-7), (2.5, 0.01), (12, 1.5)])
def test_the_cutoff_law_equals_mpmaths(alpha, decay, discrete):
    def mass(x):
        if discrete:
            return mpmath.exp(-decay * x) * mpmath.lerchphi(mpmath.exp(-decay), alpha, x)
        return mpmath.gammainc(1 - alpha, decay * x) * decay ** (alpha - 1)

    law = law_on_x(Cutoff, discrete)
    point, total = law.point({"alpha": alpha, "Lambda": decay}), float(mass(4))
    expected = -alpha * np.log(X) - decay * X - np.log(total)
    assert law.log_density(point, X) == pytest.approx(expected, abs=1e-8)
    assert law.survival(point, X[2:3]) == pytest.approx(float(mass(9)) / total)


@pytest.mark.parametrize("family", RIVAL_LAWS[1:])
@pytest.mark.parametrize(
    ("values", "discrete", "xmin"),
    [
        (power_law_variates(1.5, 500, discrete=True, rng=1), True, 1),
        (power_law_variates(8, 500, discrete=True, xmin=300, rng=1), True, 300),
        (np.random.default_rng(1).poisson(300, 500), True, 300),
        (np.random.default_rng(1).lognormal(0, 2, 500), False, 0.01),
    ],
)
def test_a_global_search_finds_nothing_likelier(family, values, discrete, xmin):
    law = family(tg.fit_power_law(values, discrete=discrete, xmin=xmin))
    with np.errstate(all="ignore"):
        found = law.log_likelihood(law.likeliest())
        best = optimize.direct(lambda p: -law.log_likelihood(p), [(-10, 4), (0, 6)], maxfun=800)
    assert -best.fun < found + 0.01


@pytest.mark.parametrize(("name", "discrete"), [("blackouts", False), ("terrorism", True)])
def test_ratios_and_pvalues_equal_powerlaws_where_it_is_accurate(name, discrete):
    import powerlaw

    fit = reference_fit(name, discrete)
    ours = compare_rivals(fit)
    values = np.repeat(fit.tail.values, fit.tail.counts)
    with warnings.catch_warnings(action="ignore"):
        theirs = powerlaw.Fit(values, discrete, fit.xmin, estimate_discrete=False, verbose=0)
        for rival, key in [
            (ours.exponential, "exponential"),
            (ours.lognormal, "lognormal"),
            (ours.cutoff, "truncated_power_law"),
        ]:
            assert rival.fitted_by == "powerlaw"
            expected = theirs.distribution_compare("power_law", key)
            assert (rival.log_ratio, rival.pvalue) == pytest.approx(expected, abs=0.002)


def test_a_fit_that_powerlaw_gets_wrong_is_replaced():
    values = power_law_variates(8, 2000, discrete=True, xmin=300, rng=1)
    fit = tg.fit_power_law(values, discrete=True, xmin=300)
    rivals = compare_rivals(fit)
    for rival, family in [(rivals.cutoff, Cutoff), (rivals.stretched_exponential, Stretched)]:
        assert rival == weigh(fit, family)
        assert rival.log_ratio < 0.05  # both come as close to the power law as they like


def test_powerlaws_cap_on_alpha_is_lifted():
    rng = np.random.default_rng(2)
    values = power_law_variates(5, 1500, discrete=False, rng=rng)
    cutoff = compare_rivals(tg.fit_power_law(values, discrete=False, xmin=1)).cutoff
    assert cutoff.fitted_by == "powerlaw"
    assert cutoff.parameters["alpha"] > 4


def test_the_true_law_is_favoured_and_recovered():
    values = np.random.default_rng(3).lognormal(1, 2, 20_000)
    rivals = compare_rivals(tg.fit_power_law(values, discrete=False, xmin=0.1))
    assert rivals.lognormal.favoured == "lognormal"
    # Four standard errors.
    assert rivals.lognormal.parameters == pytest.approx({"mu": 1, "sigma": 2}, abs=0.07)
    assert "lognormal" in str(rivals)
    assert rivals.to_dict()["lognormal"]["fitted_by"] == "tgpa"
