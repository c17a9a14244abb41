"""What both bootstraps share: seeded batches of replicates, and resampling as counts."""

from collections.abc import Callable, Generator
from typing import TypeVar

import numpy as np

from tgpa_backends import kernels
from tgpa_backends.runtime.arrays import Ints
from tgpa_backends.runtime.threads import run_tasks

Outcome = TypeVar("Outcome")

# A batch takes a few milliseconds: long enough to hide Python, short enough to stop promptly.
_VALUES_PER_BATCH = 150_000
_LARGEST_BATCH = 125
_DRAWS_PER_BINOMIAL = 20  # what one count of NumPy's multinomial costs, in single draws


def run_batches(
    work: Callable[[np.random.Generator, int], Outcome],
    replicates: int,
    width: int,
    rng: np.random.Generator,
    label: str,
) -> Generator[tuple[int, Outcome], None, None]:
    """Yield each batch's size and ``work(rng, size)``. A replicate has about `width` values."""
    batch = min(max(_VALUES_PER_BATCH // width, 1), _LARGEST_BATCH)
    entropy = int(rng.integers(2**63))

    def run(start: int) -> tuple[int, Outcome]:
        size = min(batch, replicates - start)
        return size, work(np.random.default_rng([entropy, start]), size)

    return run_tasks(run, range(0, replicates, batch), label)


def resample(rng: np.random.Generator, counts: Ints, sizes: Ints) -> Ints:
    """A row of new counts for each of `sizes`, drawn with replacement from values of `counts`."""
    total = counts.sum()
    if total > _DRAWS_PER_BINOMIAL * len(counts):
        return rng.multinomial(sizes, counts / total)
    tallies = np.zeros((len(sizes), len(counts)), np.int64)
    labels = np.repeat(np.arange(len(counts)), counts)
    kernels.replicates.tally_draws(kernels.random.stream(rng), labels, sizes, tallies)
    return tallies
