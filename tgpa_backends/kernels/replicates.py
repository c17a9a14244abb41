"""Bootstrap replicates, built in ascending order so that none is ever sorted."""

import numpy as np

from tgpa_backends.kernels.jit import kernel
from tgpa_backends.kernels.random import below
from tgpa_backends.kernels.tail_scan import scan
from tgpa_backends.kernels.zeta import log_quantile, power_law
from tgpa_backends.runtime.arrays import Floats, Ints, Words


@kernel
def tally_draws(state: Words, labels: Ints, sizes: Ints, tallies: Ints) -> None:
    """Add to each row of `tallies` the counts of ``sizes[row]`` uniform draws from `labels`."""
    for row in range(len(sizes)):
        for _ in range(sizes[row]):
            tallies[row, labels[below(state, len(labels))]] += 1


@kernel
def assemble(
    listed: Floats,
    tally: Ints,
    spacings: Floats,
    alpha: float,
    log_start: float,
    log_stop: float,
    discrete: bool,
    fixed: bool,
) -> tuple[Floats, Ints]:
    """One replicate, as the logs of its distinct values and their counts.

    It has ``tally[i]`` of each `listed` log, then one power-law draw from `log_start` up for each
    of the standard exponential `spacings`. A `fixed` xmin stays first even if nothing drew it.
    """
    logs = np.empty(len(listed) + len(spacings))
    counts = np.empty(len(logs), np.int64)
    size = 0
    for i in range(len(listed)):
        logs[size], counts[size] = listed[i], tally[i]
        size += (tally[i] > 0) | (fixed & (i == 0))
    law, depth = power_law(alpha, log_start, log_stop, discrete), 0.0
    for i in range(len(spacings)):
        depth += spacings[i] / (len(spacings) - i)  # Renyi: exponentials in ascending order
        log_x = log_quantile(law, depth)
        if size and log_x <= logs[size - 1]:
            counts[size - 1] += 1
        else:
            logs[size], counts[size] = log_x, 1
            size += 1
    return logs[:size], counts[:size]


@kernel
def count_worse(
    listed: Floats,
    tallies: Ints,
    drawn: Ints,
    spacings: Floats,
    alpha: float,
    log_start: float,
    log_stop: float,
    discrete: bool,
    fixed: bool,
    distance: float,
) -> int:
    """How many replicates, one a row of `tallies`, are at least `distance` from their own fit.

    Each takes the next ``drawn[row]`` of the `spacings`. One with too few distinct values to fit
    counts as closer, so that it lends the power law no support.
    """
    worse = used = 0
    for row in range(len(drawn)):
        own = spacings[used : used + drawn[row]]
        used += drawn[row]
        logs, counts = assemble(
            listed, tallies[row], own, alpha, log_start, log_stop, discrete, fixed
        )
        worse += len(logs) > 2 and scan(logs, counts, log_stop, discrete, fixed, distance)[0] < 0
    return worse
