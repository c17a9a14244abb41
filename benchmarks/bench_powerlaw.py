"""The power-law test beside igraph's, which is plfit on every core."""

from importlib.util import find_spec

import igraph
import numpy as np
from harness import Row, seconds, warm

import tgpa_backends as tg
from tgpa_backends.tails import power_law_variates

PEER = "`igraph.power_law_fit`"
REPLICATES = 2500


def peer_seconds(values, discrete, replicates):
    """igraph draws 0.25 / p_precision² replicates."""
    values, method = values.tolist(), "discrete" if discrete else "continuous"
    precision = 0.5 / (replicates + 0.5) ** 0.5
    return seconds(lambda: igraph.power_law_fit(values, method=method, p_precision=precision))


def beside_igraph(work, values, discrete, target, peer_replicates=REPLICATES):
    tg.power_law_test(values[:5000], discrete=discrete, replicates=1, rng=1)  # loads the kernels
    ours = seconds(lambda: tg.power_law_test(values, discrete=discrete, rng=1))
    theirs, peer = peer_seconds(values, discrete, peer_replicates), PEER
    if peer_replicates < REPLICATES:
        fit = peer_seconds(values, discrete, 1)
        theirs = fit + (theirs - fit) * (REPLICATES - 1) / (peer_replicates - 1)
        peer += f", scaled from {peer_replicates} replicates"
    return Row(f"Test of {work}, 2,500 replicates", peer, ours, theirs, target)


def tgpa_degrees(n):
    return tg.degrees(tg.generate(tg.TGPA(p=0.8, r=0.1), n, backend="scipy", rng=1))


def large_continuous_row():
    """igraph takes minutes for one fit of 10^6, so it is timed on a tenth and scaled linearly."""
    values = power_law_variates(2.5, 10**6, discrete=False, rng=1)
    ours = seconds(lambda: tg.power_law_test(values, discrete=False, rng=1))
    fit, nine = (peer_seconds(values[: 10**5], False, replicates) for replicates in (1, 9))
    theirs = 10 * (fit + (nine - fit) * (REPLICATES - 1) / 8)
    peer = f"{PEER}, scaled from 10^5 values and 9 replicates"
    return Row("Test of 10^6 continuous values, 2,500 replicates", peer, ours, theirs, 100)


def indices_row():
    """tailestim is installed by hand, since nothing else needs it."""
    import tailestim

    degrees = tgpa_degrees(10**5)
    noisy = degrees + np.random.default_rng(1).uniform(-0.5, 0.5, len(degrees))
    kinds = tailestim.HillEstimator, tailestim.MomentsEstimator, tailestim.KernelTypeEstimator
    ours = warm(lambda: tg.tail_indices(degrees, discrete=True, rng=1))
    with np.errstate(all="ignore"):
        theirs = seconds(lambda: [kind(r_bootstrap=500).fit(noisy) for kind in kinds])
    return Row("Hill, moments and kernel, 10^5 degrees", "tailestim", ours, theirs, 100)


def rows():
    for discrete, kind in [(False, "continuous"), (True, "discrete")]:
        values = power_law_variates(2.5, 5000, discrete=discrete, rng=1)
        yield beside_igraph(f"5,000 {kind} power-law values", values, discrete, 30)
    lognormal = np.random.default_rng(1).lognormal(size=5000)
    yield beside_igraph("5,000 lognormal values", lognormal, False, 30, peer_replicates=500)
    yield beside_igraph("5,000 TGPA degrees", tgpa_degrees(5000), True, 30)
    yield beside_igraph("10^6 TGPA degrees", tgpa_degrees(10**6), True, 100, peer_replicates=50)

    yield large_continuous_row()
    if find_spec("tailestim"):
        yield indices_row()

    values = power_law_variates(2.5, 5 * 10**6, discrete=False, rng=1)
    ours = warm(lambda: tg.fit_power_law(values, discrete=False))
    # igraph takes minutes here, so the yardstick is the sort that any exact scan needs.
    yield Row(
        "Fit of 5·10^6 continuous values", "`numpy.sort`", ours, seconds(lambda: np.sort(values))
    )
