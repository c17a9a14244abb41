"""How the power-law test does on data whose nature is known: the tables in docs/power-laws.md.

Run ``python examples/verdict_rates.py``; ``--help`` lists the options.
"""

import argparse
import zlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import stats

import tgpa_backends as tg
from tgpa_backends.results.tables import Table
from tgpa_backends.tails import power_law_variates


class Source(NamedTuple):
    """`draw(n, rng)` gives the values. `alpha` is None unless their tail is a power law."""

    draw: Callable
    alpha: float | None = None
    discrete: bool = True


def degrees(model):
    return lambda n, rng: tg.degrees(tg.generate(model(n), n, backend="scipy", rng=rng))


def hyperbolic(n, rng):
    import networkit

    networkit.setSeed(int(rng.integers(2**31)), True)
    return tg.degrees(networkit.generators.HyperbolicGenerator(n, 10, 2.5).generate())


def pareto(n, rng):
    return 1 + rng.pareto(1.5, n)


def pure(alpha, discrete=True):
    def draw(n, rng):
        return power_law_variates(alpha, n, discrete=discrete, rng=rng)

    return Source(draw, alpha, discrete)


def rounded_up(draw, alpha=None):
    return Source(lambda n, rng: np.ceil(draw(n, rng)), alpha)


def cut_off(alpha, scale):
    k = np.arange(1, 50 * scale)
    weights = k**-alpha * np.exp(-k / scale)
    return Source(lambda n, rng: k.repeat(rng.multinomial(n, weights / weights.sum())))


def mixed_lognormals(n, rng):
    return rng.lognormal(np.where(rng.random(n) < 0.9, 1, 2.5), np.full(n, 1.0))


def mixed_exponentials(n, rng):
    return rng.exponential(np.where(rng.random(n) < 0.97, 1, 5))


def top_of_lognormal(n, rng):
    return np.exp(2 * stats.norm.isf(rng.random(n) / 10))


def body_and_tail(n, rng):
    values = rng.lognormal(1, 0.6, n)
    return np.where(values < 4, values, 4 * pareto(n, rng))


SOURCES = {
    "Zeta 2.5": pure(2.5),
    **{
        f"Barabási-Albert, m = {m}": Source(degrees(lambda n, m=m: tg.BarabasiAlbert(m)), 3)
        for m in (2, 5, 10)
    },
    **{
        f"TGPA {beta}": Source(degrees(lambda n, b=beta: tg.TGPA.from_exponent(b)), beta)
        for beta in (2.5, 3)
    },
    "Hyperbolic 2.5": Source(hyperbolic, 2.5),
    "Yule-Simon 3": Source(lambda n, rng: rng.geometric(np.exp(-rng.exponential(1 / 2, n))), 3),
    "Poisson(3P)": Source(lambda n, rng: rng.poisson(3 * pareto(n, rng)), 2.5),
    "10(P - 1)": rounded_up(lambda n, rng: 10 * rng.pareto(1.5, n), 2.5),
    **{
        f"Lognormal({mu}, {sigma})": rounded_up(lambda n, rng, a=(mu, sigma): rng.lognormal(*a, n))
        for mu, sigma in [(1, 1), (1, 2), (0, 3)]
    },
    "5 Weibull(0.5)": rounded_up(lambda n, rng: 5 * rng.weibull(0.5, n)),
    "Weibull(0.3)": rounded_up(lambda n, rng: rng.weibull(0.3, n)),
    "Exponent 2, cutoff 100": cut_off(2.0, 100),
    "Exponent 2, cutoff 1,000": cut_off(2.0, 1000),
    "Geometric 0.1": Source(lambda n, rng: rng.geometric(0.1, n)),
    "Erdős-Rényi": Source(degrees(lambda n: tg.ErdosRenyi(p=10 / (n - 1)))),
    "Watts-Strogatz": Source(degrees(lambda n: tg.WattsStrogatz(4, 0.5))),
    "Zeta 2": pure(2.0),
    "Zeta 3.5": pure(3.5),
    "Pareto 2.5, continuous": pure(2.5, discrete=False),
    "Student's t(2), continuous": Source(lambda n, rng: abs(rng.standard_t(2, n)), 3, False),
    "Student's t(3), continuous": Source(lambda n, rng: abs(rng.standard_t(3, n)), 4, False),
    "Lognormal body, Pareto tail, continuous": Source(body_and_tail, 2.5, False),
    "Burr(0.5, 3), continuous": Source(lambda n, rng: rng.pareto(3, n) ** 2, 2.5, False),
    "Log-gamma(2), continuous": Source(lambda n, rng: np.exp(rng.gamma(2, 1 / 1.5, n)), 2.5, False),
    "Lognormal(0, 2), continuous": Source(lambda n, rng: rng.lognormal(0, 2, n), None, False),
    "Top tenth of that lognormal, continuous": Source(top_of_lognormal, None, False),
    "Two mixed exponentials, continuous": Source(mixed_exponentials, None, False),
    "Two mixed lognormals": rounded_up(mixed_lognormals),
    "Exponent 2.5, cutoff 200": cut_off(2.5, 200),
    "Gamma(0.5), continuous": Source(lambda n, rng: rng.gamma(0.5, 1, n), None, False),
}


def lognormal_degrees(n):
    degrees = np.ceil(np.random.default_rng(n).lognormal(1, 1, n)).astype(int)
    degrees[0] += degrees.sum() % 2
    return tg.Configuration(degrees)


# A model for n nodes, and the exponent 2 beta - 1 to which its spectrum tends, if it has one.
SPECTRA = {
    **{
        f"TGPA {beta}": (lambda n, b=beta: tg.TGPA.from_exponent(b), 2 * beta - 1)
        for beta in (2.2, 2.5, 3)
    },
    "Barabási-Albert, m = 2": (lambda n: tg.BarabasiAlbert(2), 5),
    "Barabási-Albert, m = 10": (lambda n: tg.BarabasiAlbert(10), 5),
    "Lognormal(1, 1) degrees": (lognormal_degrees, None),
    "Erdős-Rényi, mean degree 2": (lambda n: tg.ErdosRenyi(p=2 / (n - 1)), None),
    "Erdős-Rényi, mean degree 10": (lambda n: tg.ErdosRenyi(p=10 / (n - 1)), None),
    "Watts-Strogatz, k 4, p 0.5": (lambda n: tg.WattsStrogatz(4, 0.5), None),
    "Watts-Strogatz, k 10, p 0.1": (lambda n: tg.WattsStrogatz(10, 0.1), None),
}
COLUMNS = ["Supported", "Rejected", "Heavy", "Covered", "Error", "Clauset's"]


def test_values(name, n, rng):
    source = SOURCES[name]
    values = source.draw(n, rng)
    return tg.power_law_test(values, discrete=source.discrete, replicates=1, rng=0)


def test_spectrum(name, n, rng):
    graph = tg.generate(SPECTRA[name][0](n), n, backend="scipy", rng=rng)
    return tg.scale_free(graph, replicates=1, rng=0).spectrum


def rates(tests, alpha):
    """Percentages, then the root-mean-square errors of our exponent and of Clauset's."""
    rows = [(test.verdict, test.heavy, test.interval, test.alpha, test.fit.alpha) for test in tests]
    verdicts, heavy, intervals, *alphas = map(np.array, zip(*rows, strict=True))
    shares = [verdicts == "supported", verdicts == "rejected", heavy]
    if alpha is None:
        return [*(f"{100 * share.mean():.1f}" for share in shares), None, None, None]
    shares.append((intervals[:, 0] <= alpha) & (alpha <= intervals[:, 1]))
    errors = np.sqrt(np.nanmean((np.array(alphas) - alpha) ** 2, axis=1))
    return [*(f"{100 * share.mean():.1f}" for share in shares), *(f"{e:.2g}" for e in errors)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=10_000, help="values or nodes in a sample")
    parser.add_argument("--spectra", action="store_true", help="test graphs' eigenvalues instead")
    parser.add_argument("--only", default="", help="run the rows whose name holds this text")
    options = parser.parse_args()
    table, test = (SPECTRA, test_spectrum) if options.spectra else (SOURCES, test_values)
    rows = []
    for name in (name for name in table if options.only in name):
        rng = np.random.default_rng([options.seed, options.size, zlib.crc32(name.encode())])
        tests = (test(name, options.size, rng) for _ in range(options.trials))
        rows.append([name, *rates(tests, table[name][1])])
    print(Table("", ["Data", *COLUMNS], rows).to_markdown())
