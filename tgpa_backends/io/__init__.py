"""Read and write graph files.

The commands import this package to list its formats and options, so it loads NumPy lazily.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
