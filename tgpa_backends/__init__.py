"""Grow, sample, measure and test TGPA graphs on igraph, NetworKit, graph-tool and SciPy.

The public names are listed in ``__init__.pyi`` and imported on first use.
"""

import lazy_loader

from tgpa_backends.runtime.forking import survive_forks as _survive_forks

_survive_forks()  # now, since a worker may be the first to call us after the parent's own OpenMP

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
