"""Checks on the arrays and worlds that callers pass."""

from typing import Any

import numpy as np

from ....arguments import whole
from ....errors import InputError
from .rules import LARGEST, Array
from .world import World


def require_world(world: object, *, steady_for: str = "") -> None:
    """`steady_for` names what cannot be done in a noisy world."""
    if not isinstance(world, World):
        raise InputError(
            f"This needs a world, not a {type(world).__name__}. Make one with `from_function`, "
            "`from_loads`, `from_table` or `from_formula`."
        )
    if steady_for and world.noisy:
        raise InputError(
            f"{steady_for} needs exact values, and this world is a noisy simulator. "
            "`factoredness`, `learnability`, `compare`, `learn` and `reward_function` take one."
        )


def array(name: str, value: Any) -> Array:
    """Finite numbers as an array: of integers if they are given as such, and else of floats."""
    try:
        given = np.asarray(value)
        if given.dtype.kind not in "biufO":
            raise TypeError
        converted = given.astype(int if np.can_cast(given.dtype, int) else float)
    except TypeError, ValueError, OverflowError:
        raise InputError(f"`{name}` must be numbers, in rows of equal length.") from None
    if not converted.size:
        raise InputError(f"`{name}` is empty.")
    for place in np.argwhere(~(np.abs(np.atleast_1d(converted)) < LARGEST))[:1].tolist():
        where = f" at {place}" if converted.ndim else ""
        raise InputError(f"`{name}` is not a finite number under {LARGEST:g}{where}.")
    return converted


def policy_of(world: World, policy: Any) -> Array:
    """A row of chances for each agent, from one row for all or from None for uniform play."""
    if policy is None:
        return world.uniform
    chances, shape = array("policy", policy).astype(float), world.uniform.shape
    if chances.shape not in (shape, shape[1:]):
        raise InputError(
            f"`policy` has shape {chances.shape}. Give a chance for each of the {world.choices} "
            f"actions, or a row of them for each of the {world.agents} agents."
        )
    return normalised(world, np.broadcast_to(chances, shape))


def normalised(world: World, chances: Array) -> Array:
    """Chances by agent and action, on the last two axes, once they are checked."""
    totals = np.where(world.uniform > 0, chances, 0).sum(axis=-1, keepdims=True)
    wrong = (chances < 0) | ((chances > 0) & (world.uniform == 0)) | (abs(totals - 1) > 1e-5)
    for *batch, agent in np.argwhere(wrong.any(axis=-1))[:1]:
        raise InputError(
            f"`policy`: {chances[*batch, agent].tolist()} must be chances that sum to 1 over the "
            f"{world.sizes[agent]} actions of agent {agent}."
        )
    return chances / totals


def agent_of(world: World, agent: Any) -> int:
    if whole("agent", agent, 0) >= world.agents:
        raise InputError(f"`agent` is {agent}, but the agents are 0 to {world.agents - 1}.")
    return int(agent)


def generator(seed: Any) -> np.random.Generator:
    return np.random.default_rng(whole("seed", seed, 0))
