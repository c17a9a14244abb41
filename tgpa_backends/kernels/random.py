"""Random numbers inside kernels: SplitMix64 (Steele, Lea and Flood 2014), seeded from NumPy.

A stream is one word in an array. That is cheaper to pass and to compile than a NumPy generator,
and its draws do not depend on NumPy's version.
"""

import numpy as np

from tgpa_backends.kernels.jit import helper
from tgpa_backends.runtime.arrays import Nodes, Words


def streams(rng: np.random.Generator, count: int) -> Words:
    """One stream a row, for `count` tasks."""
    return rng.integers(2**64, size=(count, 1), dtype=np.uint64)


def stream(rng: np.random.Generator) -> Words:
    return streams(rng, 1).ravel()


_STRIDE = np.uint64(0x9E3779B97F4A7C15)


UNIT = 2.0**-53


@helper
def bits_at(word: np.uint64, ahead: int) -> int:
    """The 53 bits of the draw that is so far `ahead` of a stream's `word`."""
    mixed = word + np.uint64(ahead) * _STRIDE
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return int(np.int64(mixed >> np.uint64(11)))


@helper
def peek(state: Words, ahead: int) -> float:
    """What `uniform` will give `ahead` draws from now: the state is only a counter."""
    return bits_at(state[0], ahead) * UNIT


@helper
def skip(state: Words, draws: int) -> None:
    state[0] += np.uint64(draws) * _STRIDE


@helper
def uniform(state: Words) -> float:
    """A float in [0, 1)."""
    skip(state, 1)
    return peek(state, 0)


@helper
def below(state: Words, bound: int) -> int:
    """A whole number in [0, bound). For bounds under 2**31 the bias is under 2**-22."""
    return int(uniform(state) * bound)


@helper
def draw_into_place(state: Words, items: Nodes, first: int, stop: int) -> int:
    """One step of a shuffle: swap a uniform one of ``items[first:stop]`` to `first`."""
    other = first + below(state, stop - first)
    items[first], items[other] = items[other], items[first]
    return int(items[first])
