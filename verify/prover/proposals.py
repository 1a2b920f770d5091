"""How a function in `moves` becomes a source of moves. Adding a file there is all it takes."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from ...symbolic.language.tree import Statement
from ...symbolic.normal_form.failures import UnsupportedError
from ...symbolic.normal_form.terms import Atom
from ...symbolic.normal_form.translation import Translation
from .branch import Branch, Move

type Source = Callable[[Branch], Iterator[Move]]
type Opening = Callable[[Statement, Translation], Iterator[Move]]
type Plan = tuple[Have | Move, ...]
type Planner = Callable[[tuple[Atom, ...]], Iterator[Plan]]


class Have(NamedTuple):
    """A step of a plan: show this formula, and then assume it."""

    formula: Atom
    optional: bool = False
    """Whether the plan goes on if a brief search does not show the formula."""
    without: tuple[Atom, ...] = ()
    """Formulas of the case that would only distract, as the goal's denial does unless plain."""
    by: Plan = ()
    """A plan for showing it, in place of a search."""


_planners: list[Planner] = []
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


def planner(function: Planner) -> Planner:
    """Marks a function that proposes plans for a case's formulas, of which the first is the goal's
    denial. A plan's lemmas and shown formulas join them, and the search starts again."""
    _planners.append(function)
    return function


@cache
def _discover() -> None:
    package = importlib.import_module(".moves", __package__)
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f".{module.name}", package.__name__)


def _in_order[F: Callable[..., Any]](functions: Iterable[F]) -> list[F]:
    """By their files and lines, whatever was imported first."""
    _discover()
    return sorted(functions, key=lambda f: (f.__module__, f.__code__.co_firstlineno))


def moves(branch: Branch, depth: int) -> Iterator[Move]:
    """All moves within a depth, and some beyond it."""
    near = cache(branch.within)
    for function in _in_order(_least_costs):
        with suppress(UnsupportedError):
            yield from function(near(depth - _least_costs[function]))


def openings(statement: Statement, translation: Translation) -> Iterator[Move]:
    for function in _in_order(_openings):
        with suppress(UnsupportedError):
            yield from function(statement, translation)


def plans(formulas: tuple[Atom, ...], used: tuple[Planner, ...]) -> Iterator[tuple[Planner, Plan]]:
    """Those of the planners that are not in use already."""
    for function in _in_order(_planners) if formulas else ():
        with suppress(UnsupportedError):
            yield from (
                (function, plan) for plan in (() if function in used else function(formulas))
            )
