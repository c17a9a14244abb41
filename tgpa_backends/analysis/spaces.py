"""Where to look for each model's parameters: a map from the unit cube to models.

The coordinates are chosen so that density and clustering change evenly along them. What a formula
gives, such as the edges a node brings, is not searched for.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tgpa_backends.models.attachment import BarabasiAlbert, HolmeKim
from tgpa_backends.models.base import Model
from tgpa_backends.models.copying import Duplication, Walking
from tgpa_backends.models.static import Configuration, ErdosRenyi, WattsStrogatz
from tgpa_backends.models.tgpa import GPA, TGPA, ContractedGPA, ContractedTGPA
from tgpa_backends.runtime.arrays import Ints
from tgpa_backends.runtime.errors import InputError

_DENSEST = 30  # times the network's edges a node: growth loses many to repeats and components


@dataclass(frozen=True)
class Space:
    dimensions: int
    model_at: Callable[..., Model]


def spaces(kind: type[Model], degrees: Ints) -> list[Space]:
    """The spaces to search, for a network with these degrees."""
    n, edges = len(degrees), int(degrees.sum()) // 2
    most = _DENSEST * max(edges / n, 1)

    def rates(density: float, loose: float) -> tuple[float, float]:
        r = 1 - most**-density
        return _short((1 - r) * (1 - 0.99 * loose), down=True), _short(r, down=True)

    def rounds(density: float, loose: float, component: int) -> tuple[float, int]:
        m, share = round(most**density), 0.98 * loose  # of the nodes, born in components
        return _short(1 - share / (share + component * m * (1 - share))), m

    brought = np.arange(1, n)
    m = int(brought[np.abs(brought * (n - (brought + 1) / 2) - edges).argmin()])
    k = 2 * min(max(round(edges / n), 1), (n - 1) // 2)
    known: dict[type[Model], list[Space]] = {
        TGPA: [
            Space(2, lambda x, y: TGPA(*rates(x, y))),
            Space(2, lambda x, y: TGPA(*rates(x, y), close_wedges=True)),
        ],
        GPA: [Space(2, lambda x, y: GPA(*rates(x, y)))],
        ContractedTGPA: [Space(2, lambda x, y: ContractedTGPA(*rounds(x, y, 3)))],
        ContractedGPA: [Space(2, lambda x, y: ContractedGPA(*rounds(x, y, 2)))],
        HolmeKim: [Space(1, lambda x: HolmeKim(m, _short(1 - (1 - x) ** 2)))],
        WattsStrogatz: [Space(1, lambda x: WattsStrogatz(k, _short(x)))],
        Duplication: [Space(1, lambda x: Duplication(_short(0.02 + 0.98 * x)))],
        Walking: [Space(1, lambda x: Walking(_short(x)))],
        BarabasiAlbert: [Space(0, lambda: BarabasiAlbert(m))],
        ErdosRenyi: [Space(0, lambda: ErdosRenyi(edges=edges))],
        Configuration: [Space(0, lambda: Configuration(degrees.tolist()))],
    }
    if kind not in known:
        raise InputError(f"{kind.__name__} has no parameter that edges and clustering can settle")
    return known[kind]


def _short(rate: float, down: bool = False) -> float:
    """A rate fit to print. Rounding `down` keeps a sum of rates within 1."""
    return float(np.floor(rate * 1e6) / 1e6 if down else round(rate, 6))
