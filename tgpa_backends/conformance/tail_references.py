"""Our tail fits beside two programs that share no code with them: powerlaw, and igraph's plfit."""

from collections.abc import Iterator

import numpy as np

from tgpa_backends.runtime.arrays import Floats
from tgpa_backends.tails import fit_power_law
from tgpa_backends.tails.laws import Exponential, Lognormal
from tgpa_backends.tails.rivals import weigh

Answers = dict[str, dict[str, float]]  # by program, then by the name of the check

_TOLERANCE = 0.005  # the other side is a numerical optimiser
_DISTANCE, _BOUNDED = "KS distance, in percent", "power-law fit, with xmax"
_EXPONENTIAL, _LOGNORMAL = "ratio to an exponential", "ratio to a lognormal"
_XMIN, _XMAX = 2, 30


def _values(seed: int) -> Floats:
    """Lognormal ones, so that the best rival is clear to any search."""
    return np.random.default_rng(seed).lognormal(1, 1, 400)


def _with_ties(values: Floats) -> Floats:
    return np.ceil(values * 10) / 10


def ask(seed: int) -> Answers:
    """What the other programs find. powerlaw sets global state, so this runs in its own process."""
    import powerlaw

    from tgpa_backends.igraph.references import plfit_distance

    values, free = _values(seed), {"alpha": [0, None]}
    fit = powerlaw.Fit(values, xmin=_XMIN, parameter_ranges=free, verbose=0)
    # Only its discrete law allows for xmax in the likelihood.
    bounded = powerlaw.Fit(
        np.ceil(values),
        True,
        _XMIN,
        _XMAX,
        estimate_discrete=False,
        parameter_ranges=free,
        verbose=0,
    )
    return {
        "plfit": {_DISTANCE: 100 * plfit_distance(_with_ties(values).tolist(), _XMIN)},
        "powerlaw": {
            _BOUNDED: bounded.power_law.alpha,
            _EXPONENTIAL: fit.distribution_compare("power_law", "exponential")[0],
            _LOGNORMAL: fit.distribution_compare("power_law", "lognormal")[0],
        },
    }


def failures(answers: Answers, seed: int) -> Iterator[tuple[str, str, str | None]]:
    """Each check's name and reference, and how it failed if it did."""
    values = _values(seed)
    fit = fit_power_law(values, discrete=False, xmin=_XMIN)
    ours = {
        _DISTANCE: 100 * fit_power_law(_with_ties(values), discrete=False, xmin=_XMIN).ks,
        _BOUNDED: fit_power_law(np.ceil(values), discrete=True, xmin=_XMIN, xmax=_XMAX).alpha,
        _EXPONENTIAL: weigh(fit, Exponential).log_ratio,
        _LOGNORMAL: weigh(fit, Lognormal).log_ratio,
    }
    for program, found in answers.items():
        for name, theirs in found.items():
            close = abs(theirs - ours[name]) < _TOLERANCE
            yield name, program, None if close else f"{theirs}, not {ours[name]}"
