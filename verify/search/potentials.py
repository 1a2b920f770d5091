"""The levels of a game's exact potential, from which `mu` follows for every β."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from ...numeric.claims import numbers
from ...numeric.claims.layout import BATCH, TooWideError, gather
from ...numeric.claims.numbers import Exact
from ...symbolic.exact.values import Graph
from ...symbolic.language.tree import Node
from .problem import Problem
from .terms import UnsupportedError


def _batched(value: Any) -> Exact:
    """A plain value, as a batch of one point."""
    if isinstance(value, Graph):
        value = [[int(j in row) for j in range(value.nodes)] for row in value.neighbours]
    array = np.atleast_2d(np.array(value, object))
    return numbers.rationals(list(array.flat), (*array.shape, *[1] * BATCH))


def energy_levels(
    problem: Problem, players: int, mu: Node, env: Mapping[str, Any]
) -> tuple[Fraction, dict[Fraction, int]]:
    """The potential at the profile that `mu` asks about, and how many profiles have each level."""
    read = (mu.args[0].free | mu.args[4].free) - {variable.value for variable in mu.bound}
    scope = problem.run(players).scope({name: _batched(env[name]) for name in read})
    try:
        payoffs, state, flaw = scope.game(mu)
        potential = payoffs.potential
        exact = isinstance(potential, Exact) and payoffs.has_potential.all()
    except TooWideError:
        raise UnsupportedError from None
    if not exact or scope.run.rounded or (flaw is not None and flaw.any()):
        raise UnsupportedError
    assert isinstance(potential, Exact)
    everywhere = potential.numerator.ravel()
    levels, counts = np.unique(np.broadcast_to(everywhere, payoffs.states), return_counts=True)
    own = gather(potential.numerator, payoffs.state_axis, state).item()
    return Fraction(int(own), potential.denominator), {
        Fraction(int(level), potential.denominator): int(count)
        for level, count in zip(levels, counts, strict=True)
    }
