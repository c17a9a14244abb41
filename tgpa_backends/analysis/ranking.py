"""Rank models by their closeness to a network, and say which ranks cannot be told apart."""

from typing import NamedTuple

import numpy as np

from tgpa_backends.runtime.arrays import Floats, Mask

_RESAMPLES = 500
_SURE = 0.95


class Ranking(NamedTuple):
    ranks: dict[str, float]  # best first
    closest: list[str]  # the best, and those that it does not surely beat


def rank(
    graphs: dict[str, Floats], held_out: dict[str, Mask], observed: Floats, rng: np.random.Generator
) -> Ranking:
    """`graphs` has each model's statistics, a row a graph, and `held_out` marks those that count.

    The best surely beats another if it does so in 95% of resamples of both the graphs and the
    statistics, since another choice of either might have turned them round.
    """
    if not graphs:
        return Ranking({}, [])
    values, counts = np.array(list(graphs.values())), np.array([held_out[name] for name in graphs])
    columns = np.flatnonzero(counts.any(axis=0))
    ranks = _mean_ranks(values, counts, observed)
    best, beaten = ranks.argmin(), np.zeros(len(graphs))
    for _ in range(_RESAMPLES):
        rows = rng.integers(values.shape[1], size=values.shape[1])
        some = rng.choice(columns, len(columns))
        again = _mean_ranks(values[:, rows][:, :, some], counts[:, some], observed[some])
        beaten += again[best] < again
    order, names = np.argsort(ranks, kind="stable").tolist(), list(graphs)
    closest = [names[model] for model in order if beaten[model] < _SURE * _RESAMPLES]
    return Ranking({names[model]: float(ranks[model]) for model in order}, closest)


def _mean_ranks(values: Floats, counts: Mask, observed: Floats) -> Floats:
    """Ties share their places, and a model whose statistic is undefined comes last."""
    defined = ~np.isnan(values)
    means = values.sum(axis=1, where=defined) / np.where(
        defined.any(axis=1), defined.sum(axis=1), np.nan
    )
    gaps = np.nan_to_num(np.abs(means - observed).round(9), nan=np.inf)
    closer = ((gaps[None] < gaps[:, None]) & counts).sum(axis=1)
    no_further = ((gaps[None] <= gaps[:, None]) & counts).sum(axis=1)
    places = (closer + no_further + 1) / 2
    return np.asarray(places.sum(axis=1, where=counts) / np.maximum(counts.sum(axis=1), 1))
