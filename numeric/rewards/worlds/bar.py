"""Wolpert and Tumer's bar problem: one load world among others.

Each week an agent attends l of the seven nights. G sums phi(x) = x exp(-x / c) over the nights.
"""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from ....arguments import exact, whole
from ....errors import InputError
from ....symbolic.language.claim_file import loads
from .actions import agents_of
from .from_formulas import from_formula
from .world import World

AGENTS = 60
CAPACITIES = (3, 6, 8, 10, 12, 15)
"""c for l = 1 to 6, at 60 agents."""

_DEFINITION = """
actions = [0, 1, 2, 3, 4, 5, 6]

[variables]
l = "integer"
c = "real"

[define]
"uses(k, night)" = "1 if (night - k) % 7 < l else 0"
"phi(x)" = "x * exp(-x / c)"
"""


def bar(
    nights: int = 1, *, agents: int | None = None, capacity: Any = None, players: int | None = None
) -> World:
    """The bar in which each agent attends `nights` nights. By default c grows with the agents."""
    nights, agents = whole("nights", nights, 1), agents_of(agents, players) or AGENTS
    if nights > len(CAPACITIES):
        raise InputError(f"`nights` must be from 1 to {len(CAPACITIES)}, not {nights}.")
    assumptions = ["action k attends nights k to k + l - 1, cyclically"]
    if capacity is None:
        capacity = CAPACITIES[nights - 1] * Fraction(agents, AGENTS)
        scaled = "" if agents == AGENTS else f", times N/{AGENTS}"
        assumptions.append(f"c = {', '.join(map(str, CAPACITIES))} for l = 1 to 6{scaled}")
    c = exact("capacity", capacity)
    if c <= 0:
        raise InputError(f"`capacity` must be above 0, not {capacity}.")
    assumptions.append(
        "the average clamp is the mean action, l/7 a night (`wl:1/7` is the other reading)"
    )
    file = loads(_DEFINITION, name="the bar")
    world = from_formula(file, agents=agents, parameters={"l": nights, "c": c})
    return replace(world, name=f"The bar, l = {nights}, c = {c}", assumptions=tuple(assumptions))
