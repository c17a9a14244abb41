"""Event rates that vary with the step t = 1, 2, ..."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from tgpa_backends.runtime.arrays import Floats
from tgpa_backends.runtime.errors import InputError

Rate: TypeAlias = float | Callable[[Floats], ArrayLike]

ROUNDING = 1e-7  # 0.8 + 0.2 must count as 1, in single precision too


@dataclass(frozen=True)
class Decay:
    """The node rate that gives an exponent in (1, 2] or, as `rest`, 1 minus that rate."""

    exponent: float
    rest: bool = False

    def __call__(self, t: Floats) -> Floats:
        p = 1 / np.log(t + 2) if self.exponent == 2 else t ** (self.exponent - 2)
        return np.asarray(1 - p if self.rest else p)

    def steps_for(self, new_nodes: int, clock: int) -> float:
        """When the integral of the rate, from `clock`, reaches `new_nodes`."""
        if self.exponent == 2:
            return new_nodes * math.log(clock + 2 + new_nodes * math.log(new_nodes + 2))
        power = self.exponent - 1
        log_last_step = math.log(power * new_nodes + (clock + 1) ** power) / power
        return math.exp(min(log_last_step, 700)) - clock  # a larger one would overflow


def evaluate(p: Rate, r: Rate, first: int, count: int) -> tuple[Floats, Floats]:
    """Both rates at steps `first`, `first` + 1, ...; just once if both are constant."""
    t = np.arange(first, first + (count if callable(p) or callable(r) else 1), dtype=np.float64)
    ps, rs = np.empty((2, len(t)))
    for name, rate, values in ("p", p, ps), ("r", r, rs):
        try:
            values[:] = rate(t.copy()) if callable(rate) else rate
        except (TypeError, ValueError) as error:
            raise InputError(f"{name} must map an array of steps to its rates: {error}") from error
    sound = (ps >= -ROUNDING) & (rs >= -ROUNDING) & (ps + rs <= 1 + ROUNDING)
    if not sound.all():
        at = sound.argmin()
        raise InputError(
            f"at step {t[at]:.0f}, p = {ps[at]:g} and r = {rs[at]:g}; rates must be at least 0 "
            "and add up to at most 1"
        )
    return ps, rs
