"""Grow, sample, measure and test TGPA graphs on igraph, NetworKit, graph-tool and SciPy.

The public names are listed in ``__init__.pyi`` and imported on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
