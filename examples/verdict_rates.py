"""How often each verdict comes up on data whose nature is known: the table in docs/power-laws.md.

Run ``python examples/verdict_rates.py``; ``--help`` lists the options.
"""

import argparse
import zlib
from collections import Counter
from functools import partial

import numpy as np

import tgpa_backends as tg
from tgpa_backends.results.tables import Table
from tgpa_backends.tails import eigenvalue_magnitudes, power_law_variates

VERDICTS = ("supported", "inconclusive", "rejected")


def degrees(model, n, rng):
    return tg.degrees(tg.generate(model, n, backend="scipy", rng=rng))


def spectrum(model, n, rng):
    return eigenvalue_magnitudes(tg.spectrum(tg.generate(model, n, backend="scipy", rng=rng)))


def sources(n):
    """Yield a name, whether the values are discrete, and a function of `rng` that draws them."""
    for discrete, kind in [(True, "Discrete"), (False, "Continuous")]:
        for alpha in (2, 2.5, 3, 3.5):
            draw = partial(power_law_variates, alpha, n, discrete=discrete)
            yield f"{kind} power law, alpha {alpha}", discrete, draw
    for p in (0.5, 0.1, 0.01):
        yield f"Geometric, p {p}", True, lambda rng, p=p: rng.geometric(p, n)
    for sigma in (0.5, 1, 2, 3):
        yield f"Lognormal, sigma {sigma}", False, lambda rng, s=sigma: rng.lognormal(0, s, n)
    models = {f"TGPA, exponent {beta}": tg.TGPA.from_exponent(beta) for beta in (2.5, 3)}
    models |= {f"Erdős-Rényi, mean degree {k}": tg.ErdosRenyi(p=k / (n - 1)) for k in (2, 10)}
    models |= {
        f"Watts-Strogatz, k {k}, p {p}": tg.WattsStrogatz(k, p) for k, p in [(4, 0.5), (10, 0.1)]
    }
    for name, model in models.items():
        yield f"Degrees of {name}", True, partial(degrees, model, n)
    for name, model in models.items():
        yield f"Spectrum of {name}", False, partial(spectrum, model, n)


def rates(name, discrete, draw, trials, seed):
    rng = np.random.default_rng([seed, zlib.crc32(name.encode())])
    tests = [
        tg.power_law_test(draw(rng=rng), discrete=discrete, stop_early=True, rng=rng)
        for _ in range(trials)
    ]
    counts = Counter(test.verdict for test in tests)
    shares = [sum(test.pvalue >= 0.1 for test in tests), *map(counts.__getitem__, VERDICTS)]
    return [name, trials, *(f"{share / trials:.1%}" for share in shares)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument(
        "--spectra", type=int, default=20, help="trials for a spectrum: seconds each"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=5000, help="values or nodes in a sample")
    parser.add_argument("--only", default="", help="run the rows whose name holds this text")
    options = parser.parse_args()
    rows = []
    for name, discrete, draw in sources(options.size):
        trials = options.spectra if name.startswith("Spectrum") else options.trials
        if trials and options.only in name:
            rows.append(rates(name, discrete, draw, trials, options.seed))
    columns = ["Data", "Samples", "p ≥ 0.1", *map(str.capitalize, VERDICTS)]
    print(Table("", columns, rows).to_markdown())
