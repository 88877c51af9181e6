"""CStrees: context-specific causal models, with their theory checked exactly.

The public names are listed in ``__init__.pyi``. Each is imported on first use, so that
``import cstree_alg`` loads neither numba nor sympy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
