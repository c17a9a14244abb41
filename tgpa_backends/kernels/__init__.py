"""Numba kernels: arrays in, arrays out.

Modules load on first use (``kernels.growth.…``), so that Numba is imported only when one runs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
