"""Every move that a branch calls for, from all their sources."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from ....symbolic.normal_form.failures import UnsupportedError
from ...kernel.rules.analysis import meaning
from ...kernel.rules.equality import no_loop
from ...kernel.rules.quantifiers import attained, witness
from ...kernel.rules.signs import sign_form, without_divisor
from ..branch import Branch, Move
from .analysis import coefficients, elementary, stationary_points
from .convexity import convexity
from .counting import counting
from .equalities import congruences, replacements
from .extremes import connectivity, maximisers
from .instances import instances
from .profiles import profile_sums
from .ranges import chains, inductions, range_terms
from .summation import summed_facts
from .sums import combinations, single_sums, strictness, term_by_term


def definitions(branch: Branch) -> Iterator[Move]:
    for fact in branch.facts:
        core = fact.args[0] if fact.op == "not" else fact
        if core.op == "all" and core is not fact:
            yield Move(witness, (core,), (fact,), 0)
        elif core.op in ("positive", "zero"):
            yield Move(sign_form, (core,), (fact,), 0, fact in branch.quiet)
        elif core.op == "all" and branch.depth[fact] == 0:
            yield Move(without_divisor, (core,), (fact,), 0, fact in branch.quiet)
    for factor in branch.factors:
        if factor.op == "adj":
            yield Move(no_loop, (factor,), (factor,), 0)
        elif factor.op == "max":
            yield Move(attained, (factor,), (factor,), 0)
        elif factor.op in ("root", "floor", "exp", "log"):
            yield Move(meaning, (factor,), (factor,), 3 if factor.op == "log" else 0)


_SOURCES: tuple[tuple[Callable[[Branch], Iterator[Move]], int], ...] = (
    (definitions, 0),
    (replacements, 0),
    (stationary_points, 0),
    (instances, 1),
    (congruences, 1),
    (strictness, 0),
    (term_by_term, 1),
    (combinations, 2),
    (single_sums, 2),
    (convexity, 2),
    (counting, 2),
    (profile_sums, 2),
    (coefficients, 2),
    (inductions, 2),
    (chains, 2),
    (range_terms, 2),
    (summed_facts, 1),
    (connectivity, 1),
    (elementary, 1),
    (maximisers, 1),
)
"""Each with the least cost of its moves."""


def moves(branch: Branch, depth: int) -> Iterator[Move]:
    """All moves within a depth, and some beyond it."""
    parts = [branch.within(depth - cost) for cost in range(3)]
    for source, cost in _SOURCES:
        with suppress(UnsupportedError):
            yield from source(parts[cost])
