"""How a function in `moves` becomes a source of moves. Adding a file there is all it takes."""

import importlib
import pkgutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

from ...symbolic.language.tree import Statement
from ...symbolic.normal_form.failures import UnsupportedError
from ...symbolic.normal_form.translation import Translation
from .branch import Branch, Move

type Source = Callable[[Branch], Iterator[Move]]
type Opening = Callable[[Statement, Translation], Iterator[Move]]

_least_costs: dict[Source, int] = {}
_openings: list[Opening] = []


def source(least_cost: int) -> Callable[[Source], Source]:
    """Marks a function that proposes moves for a branch, none cheaper than `least_cost`."""

    def register(function: Source) -> Source:
        _least_costs[function] = least_cost
        return function

    return register


def opening(function: Opening) -> Opening:
    """Marks a function that reads the claim, and proposes moves to make before all others."""
    _openings.append(function)
    return function


@cache
def _discovered() -> tuple[list[Source], list[Opening]]:
    """Both kinds in the order of their files and lines, whatever was imported first."""
    package = importlib.import_module(".moves", __package__)
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f".{module.name}", package.__name__)

    def place(function: Callable[..., object]) -> tuple[str, int]:
        return function.__module__, function.__code__.co_firstlineno

    return sorted(_least_costs, key=place), sorted(_openings, key=place)


def moves(branch: Branch, depth: int) -> Iterator[Move]:
    """All moves within a depth, and some beyond it."""
    near = cache(branch.within)
    for function in _discovered()[0]:
        with suppress(UnsupportedError):
            yield from function(near(depth - _least_costs[function]))


def openings(statement: Statement, translation: Translation) -> Iterator[Move]:
    for function in _discovered()[1]:
        with suppress(UnsupportedError):
            yield from function(statement, translation)
