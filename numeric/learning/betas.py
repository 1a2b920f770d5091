"""Lets a function of one beta take a list of them."""

import functools
from collections.abc import Callable
from typing import Any

from ..games.parameter_sweep import swept
from .inputs import is_list, read_betas


def several_betas[**P, Result](function: Callable[P, Result]) -> Callable[P, Result]:
    """With a list for `beta`, the function gives a `Sweep` of its results."""
    wrapped: Any = function
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    place = names.index("beta") if "beta" in names else None

    @functools.wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        by_place = place is not None and place < len(arguments)
        betas = arguments[place or 0] if by_place else options.get("beta")

        def at(beta: Any) -> Any:
            given: Any = [beta if k == place else each for k, each in enumerate(arguments)]
            named: Any = options if by_place else options | {"beta": beta}
            return wrapped(*given, **named)

        if not is_list(betas):
            return at(betas)
        return swept(lambda point: at(point["beta"]), {"beta": read_betas(betas)})

    return call
