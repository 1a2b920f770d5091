"""Reward design: whether a private utility is aligned with a world utility, and learnable."""

import lazy_loader

# The public names are listed in `__init__.pyi`, and load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)  # pyright: ignore[reportUnsupportedDunderAll]
