"""The one way to compile an inner loop with numba."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numba


def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """`@kernel` or `@kernel(inline="always")`, with the options of `numba.njit`.

    The machine code is kept on disk if there is a folder to write to, and a call lets other
    threads run.
    """
    if function is None:
        return partial(kernel, **options)
    compiled: Any = numba.njit(nogil=True, **options)(function)
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled
