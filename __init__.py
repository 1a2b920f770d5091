"""Prove or refute claims about games on networks and about reward design."""

import lazy_loader

# The public names are listed in `__init__.pyi`, and load on first use: sympy and numba are slow.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)  # pyright: ignore[reportUnsupportedDunderAll]
