"""The choice of a solver for one connected component."""

from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.sparse import csgraph

from tgpa_backends.measures.plain_lanczos import MAX_STEPS, PairedLanczos
from tgpa_backends.measures.restarted_lanczos import TOO_CLOSE, largest_eigenvalues, ranking
from tgpa_backends.runtime.arrays import Floats
from tgpa_backends.runtime.checks import require_memory
from tgpa_backends.runtime.errors import LimitError
from tgpa_backends.runtime.interruptible import interruptibly

MAX_DENSE = 20_000
_MAX_BANDED_STEPS = 2e11
_MAX_BISECTED = 4_000_000  # nodes times eigenvalues
_LONG = 4_000  # a band this many times as long as it is wide
_TRIAL_STEPS = 1_000
_PLAIN_PAYS = 300_000  # nodes times eigenvalues; below, reorthogonalisation costs little

# Each of these takes LAPACK up to about a second.
_SLOW_DENSE = 2_200  # rows
_SLOW_BANDED = 3e8  # steps
_SLOW_BISECTED = 1_000_000


def component_eigenvalues(block: Any, k: int | None) -> Floats:
    """Eigenvalues of a connected graph's matrix, in any order: all, or at least the top `k`."""
    n = block.shape[0]
    # A long, thin graph fits a narrow band. Its crowded eigenvalues would also stall Lanczos.
    widest = min(n / 40, _MAX_BANDED_STEPS / n**2 / (1 if k is None else 100))
    lower, width = _narrow_form(block, max(widest, n / _LONG))
    if width < widest:
        return interruptibly(_banded, lower, width, slow=n * n * (width + 10) > _SLOW_BANDED)
    if k is not None and n > 8 * k:
        if width == 1 and n * k <= _MAX_BISECTED:
            return interruptibly(_ends_of_path, lower, k, slow=n * k > _SLOW_BISECTED)
        is_long = width < n / _LONG
        single = _top_if_single(block, k, is_long) if is_long or n * k >= _PLAIN_PAYS else None
        return largest_eigenvalues(block, k) if single is None else single
    if n > MAX_DENSE:
        raise LimitError(
            f"the whole spectrum of a component of {n:,} distinct nodes is past the limit of "
            f"{MAX_DENSE:,}; ask for the top k, with k at most {(n - 1) // 8:,}"
        )
    require_memory(16 * n * n, f"the whole spectrum of {n:,} nodes", "ask for the top k")
    return interruptibly(_dense, block, slow=n > _SLOW_DENSE)


def _narrow_form(block: Any, widest: float) -> tuple[Any, int]:
    """The lower triangle in an order that keeps it near the diagonal, and its band's width."""
    # A hub rules a narrow band out, and SciPy's ordering takes the square of its degree.
    if np.diff(block.indptr).max() > 2 * widest + 1:
        return None, block.shape[0]
    order = csgraph.reverse_cuthill_mckee(block, symmetric_mode=True)
    lower = sparse.tril(block[order][:, order])
    return lower, int((lower.row - lower.col).max())


def _banded(lower: Any, width: int) -> Floats:
    band = np.zeros((width + 1, lower.shape[0]))
    band[lower.row - lower.col, lower.col] = lower.data
    return np.asarray(linalg.eigvals_banded(band, lower=True))


def _ends_of_path(lower: Any, k: int) -> Floats:
    """The `k` lowest and the `k` highest of a tridiagonal matrix, by bisection."""
    n, diagonals = lower.shape[0], (lower.diagonal(), lower.diagonal(-1))
    ends = (0, k - 1), (n - k, n - 1)
    return np.concatenate([linalg.eigvalsh_tridiagonal(*diagonals, "i", end) for end in ends])


def _dense(block: Any) -> Floats:
    n = block.shape[0]
    # A bipartite component's double cover falls in two, and its eigenvalues are ± singular values.
    pieces, side = csgraph.connected_components(sparse.block_array([[None, block], [block, None]]))
    if pieces == 1:
        return np.linalg.eigvalsh(block.toarray())
    left = side[:n] == 0
    values = np.linalg.svd(block[left][:, ~left].toarray(), compute_uv=False)
    return np.concatenate([values, -values, np.zeros(n - 2 * len(values))])


def _top_if_single(block: Any, k: int, is_long: bool) -> Floats | None:
    """The top `k` by the faster Lanczos, or None if one is repeated or they come too slowly."""
    lanczos = PairedLanczos(block)
    if is_long and not len(lanczos.advance(_TRIAL_STEPS).values):
        raise LimitError(TOO_CLOSE)
    # Past about this many steps, the restarted solver would have been quicker.
    most = min(MAX_STEPS, 2_000 + 50 * k)
    steps = min(most, max(lanczos.steps, 100 + 4 * k))
    while True:
        top = lanczos.advance(steps)
        best = ranking(top.values)[:k]
        if top.repeated[best].any():
            return None
        if len(best) == k:
            return top.values[best]
        if steps == most:
            return None
        steps = min(most, int(steps * np.clip(1.05 * k / max(len(best), 1), 1.2, 2)))
