"""The power-law test beside igraph's, which is plfit on every core. Neither side stops early."""

import igraph
import numpy as np
from harness import CORES, Row, note, on_all_cores, seconds, size, warm

import tgpa_backends as tg
from tgpa_backends.tails import power_law_variates

REPLICATES = 2500


def peer_seconds(values, discrete, replicates):
    """igraph draws 0.25 / p_precision² replicates."""
    values, method = values.tolist(), "discrete" if discrete else "continuous"
    precision = 0.5 / (replicates + 0.5) ** 0.5
    return seconds(lambda: igraph.power_law_fit(values, method=method, p_precision=precision))


def beside_igraph(work, values, discrete, replicates=REPLICATES, shrink=1):
    """The peer draws only `replicates`, of one value in `shrink`, and is scaled up linearly."""
    tg.power_law_test(values[:5000], discrete=discrete, replicates=1, rng=1)  # loads the kernels
    ours = seconds(lambda: tg.power_law_test(values, discrete=discrete, rng=1))
    part, peer = values[::shrink], "`igraph.power_law_fit`"
    theirs = peer_seconds(part, discrete, replicates)
    if replicates < REPLICATES:
        base = peer_seconds(part, discrete, CORES)  # the first fit is not to be multiplied
        theirs = shrink * (base + (theirs - base) * (REPLICATES - CORES) / (replicates - CORES))
        peer += f", scaled from {replicates} replicates" + f" of 1/{shrink} of them" * (shrink > 1)
    return Row(f"`power_law_test` of {work}, 2,500 replicates", peer, ours, theirs)


def tgpa_degrees(n):
    return tg.degrees(tg.generate(tg.TGPA(p=0.8, r=0.1), n, backend="scipy", rng=1))


def indices():
    try:
        import tailestim
    except ImportError as error:
        note(f"skipped the estimators of tailestim: {error}")
        return
    degrees = tgpa_degrees(size(10**5))
    noisy = degrees + np.random.default_rng(1).uniform(-0.5, 0.5, len(degrees))
    kinds = tailestim.KernelTypeEstimator, tailestim.MomentsEstimator, tailestim.HillEstimator
    ours = warm(lambda: tg.tail_indices(degrees, discrete=True, replicates=500, rng=1))
    with np.errstate(all="ignore"):
        theirs = on_all_cores(lambda kind: kind(r_bootstrap=500).fit(noisy), kinds)
    peer = "tailestim, its three estimators side by side"
    yield Row("`tail_indices` of 10^5 degrees, 500 resamples", peer, ours, theirs)


def rows():
    values = power_law_variates(2.5, size(10**6), discrete=False, rng=1)
    yield beside_igraph("5,000 degrees", tgpa_degrees(5000), True)
    yield beside_igraph("10^6 degrees", tgpa_degrees(size(10**6)), True, 25 * CORES)
    yield beside_igraph("5,000 continuous values", values[:5000], False, 100 * CORES)
    yield beside_igraph("10^6 continuous values", values, False, 3 * CORES, shrink=10)
    yield from indices()
