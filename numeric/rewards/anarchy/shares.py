"""Numbers that depend on a resource's load, and the utility that pays them in a world."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ....arguments import exact
from ....errors import InputError
from ....symbolic.exact.evaluator import evaluate
from ....symbolic.exact.failures import Undecided, Undefined
from ....symbolic.language.claim_file import declared
from ..utilities.payments import Reward
from ..worlds.formulas import to_float
from ..worlds.loads import LoadWorld, shared
from ..worlds.rules import Array
from ..worlds.world import World
from .programme import Programme


@dataclass(frozen=True)
class ByLoad:
    values: tuple[Fraction, ...]
    """At the loads 1 to n."""
    rounded: bool = False
    """Whether some are irrational, and stand here as the nearest floats."""


def by_load(name: str, given: Any, agents: int, parameters: Mapping[str, Any]) -> ByLoad:
    """From a formula in x, a function of the load, or a list that starts at load 1."""
    loads = range(1, agents + 1)
    if isinstance(given, str):
        values = _evaluated(name, given, loads, parameters)
        rational = [isinstance(value, int | Fraction) for value in values]
        read = (x if own else to_float(x) for x, own in zip(values, rational, strict=True))
        return ByLoad(tuple(exact(name, x) for x in read), not all(rational))
    if not callable(given) and not np.iterable(given):
        raise InputError(f"The {name} is a formula in x, a function or a list, not {given!r}.")
    values = list(map(given, loads) if callable(given) else itertools.islice(given, agents + 1))
    if len(values) != agents:
        raise InputError(f"The {name} needs {agents} numbers, for the loads 1 to {agents}.")
    return ByLoad(tuple(exact(f"The {name} at load {x}", y) for x, y in enumerate(values, 1)))


def _evaluated(name: str, text: str, loads: range, parameters: Mapping[str, Any]) -> list[Any]:
    file = declared(dict.fromkeys([*parameters, "x"], "real"), {}, name=f"the {name}")
    node = file.expression(text)
    if node.sort != "number":
        raise InputError(f"The {name} `{text}` must be a number, and is a {node.sort}.")
    known, values = {key: exact(key, value) for key, value in parameters.items()}, []
    for load in loads:
        try:
            values.append(evaluate(node, {**known, "N": len(loads), "x": Fraction(load)}, None))
        except (Undefined, Undecided) as failure:
            raise InputError(
                f"The {name} `{text}` has no value at x = {load}: {failure}."
            ) from None
    return values


def paying(world: World, programme: Programme, shares: tuple[Fraction, ...], name: str) -> Reward:
    """Each user of a resource gets its value times the share, if the guarantee covers the world."""
    if not (
        isinstance(world, LoadWorld) and world.separable and np.isin(world.actions, (0, 1)).all()
    ):
        raise InputError(
            f"`{name}` needs a world of loads in which each action is a set of resources, and "
            "whose function gives each resource's part."
        )
    if world.agents > programme.agents:
        raise InputError(f"`{name}` is for at most {programme.agents} agents, not {world.agents}.")
    anchor, ones = programme.unmoved.staying, np.ones((1, world.actions.shape[1]))
    unit = programme.totals[anchor]
    parts = programme.sign * world.parts(np.arange(world.agents + 1)[:, None] * ones)
    values = programme.sign * world.parts(anchor * ones) / float(unit)
    expected = np.array(programme.totals[: len(parts)], float)[:, None] * values
    share = max(1e-9, 16 * world.rule.step)
    for _, resource in np.argwhere(~np.isclose(parts, expected, share, 0) | (values < 0))[:1]:
        kind = "minus the cost" if programme.is_cost else "the welfare"
        raise InputError(
            f"The guarantee of `{name}` does not cover this world: the part of resource "
            f"{resource} is no nonnegative multiple of {kind} that it was computed for."
        )

    def portions(loads: Array, own: Array) -> Array:
        table = np.array([0, *(each / unit for each in shares)], loads.dtype)
        return own * world.parts(loads[:1] * 0 + anchor) * table[loads.astype(int)]

    return Reward(name, lambda seats, _: shared(seats, portions))
