"""Checks on the numbers that callers pass."""

import math
import numbers
from fractions import Fraction
from typing import Any

import numpy as np

from ...errors import InputError, TooLargeError
from ...symbolic.language.numbers import rational
from .rules import LARGEST, Array
from .worlds import World


def whole(name: str, value: Any, least: int, most: float = math.inf) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or value < least:
        raise InputError(f"`{name}` must be a whole number, at least {least}, not {value!r}.")
    if int(value) > most:
        raise TooLargeError(f"`{name}` is {value:,}, and the limit is {most:,}.")
    return int(value)


def real(name: str, value: Any, least: float = -LARGEST, most: float = LARGEST) -> float:
    number: Any = value if isinstance(value, numbers.Real) else math.nan
    if isinstance(value, bool) or not least <= number <= most:
        raise InputError(f"`{name}` must be a number from {least:g} to {most:g}, not {value}.")
    return float(value)


def exact(name: str, value: Any) -> Fraction:
    """A number, with a float read as the decimal that it prints as."""
    if isinstance(value, bool | np.bool_):
        return Fraction(int(value))
    try:
        return rational(str(value))
    except InputError as error:
        raise InputError(f"`{name}`: {error}") from None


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
    chances = np.broadcast_to(chances, shape)
    totals = np.where(world.uniform > 0, chances, 0).sum(axis=1, keepdims=True)
    wrong = (chances < 0) | ((chances > 0) & (world.uniform == 0)) | (abs(totals - 1) > 1e-6)
    for agent in np.flatnonzero(wrong.any(axis=1))[:1]:
        raise InputError(
            f"`policy`: {chances[agent].tolist()} must be chances that sum to 1 over the "
            f"{world.sizes[agent]} actions of agent {agent}."
        )
    return chances / totals


def agent_of(world: World, agent: Any) -> int:
    if whole("agent", agent, 0) >= world.agents:
        raise InputError(f"`agent` is {agent}, but the agents are 0 to {world.agents - 1}.")
    return int(agent)


def generator(seed: Any) -> np.random.Generator:
    return np.random.default_rng(whole("seed", seed, 0))
