"""The clamp that makes the Wonderful Life Utility most learnable.

No clamp changes the signal. The noise of the clamp c is the Aristocrat Utility's, which no
baseline can beat, plus Var_z(E_a G(a, z) - G(c, z)); `decomposition` derives that. This excess is
minimised by descent from the most promising of the mean action, zero and the actions themselves.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
lazy from scipy.optimize import minimize

from ....display import Column, Part, Shown, Table
from ....errors import InputError
from ..estimates import estimate_column
from ..utilities import payments
from ..utilities.named import wonderful_life
from ..utilities.payments import TEAM, Reward, Utility
from ..worlds import inputs
from ..worlds.loads import LoadWorld
from ..worlds.rules import Array, RuleError
from ..worlds.world import World
from .learnability import Learnability, measured
from .moments import Law, exact_laws, law_of
from .situations import affordable, countable, drawn, listed

_DESCENTS = 3
_EVALUATIONS = 400
_SITUATIONS = 5000


@dataclass(frozen=True, eq=False, repr=False)
class BestClamp(Shown):
    agent: int
    clamp: Array
    """The best that was found. It is known to be the best only where it meets the bound."""
    mean_action: Array | None
    best: Learnability
    mean: Learnability | None
    """None if the world has no value at the mean action, as a table has none between actions."""
    bound: Learnability
    """Of the Aristocrat Utility under the same policy."""

    csv_columns = ("baseline", "clamp", "noise")

    @property
    def utility(self) -> Utility:
        return wonderful_life(self.clamp, name="best clamp")

    def _rows(self) -> list[tuple[str, Array | None, Learnability]]:
        mean = [("mean action", self.mean_action, self.mean)] if self.mean else []
        return [
            ("best found", self.clamp, self.best),
            *mean,
            ("Aristocrat bound", None, self.bound),
        ]

    def describe(self) -> list[Part]:
        rows = [
            {"baseline": name, "clamp": None if clamp is None else clamp.tolist()}
            | result.noise.entries("noise")
            | result.entries("learnability")
            for name, clamp, result in self._rows()
        ]
        columns = [
            Column("baseline", "baseline"),
            estimate_column("noise", "noise", ".5g"),
            estimate_column("learnability", "learnability", ".4f"),
            Column(
                "clamp", lambda row: [f"{x:.3g}" for x in np.ravel(row["clamp"]) if x is not None]
            ),
        ]
        return [
            Table("best_clamp", rows, columns, caption=f"The best clamp for agent {self.agent}")
        ]


def best_clamp(
    world: World,
    *,
    policy: Any = None,
    agent: int = 0,
    bounds: tuple[float, float] | None = None,
    seed: int = 0,
) -> BestClamp:
    """Optimise one agent's clamp under a policy, beside its mean action and the Aristocrat bound.

    Each entry of the clamp stays within `bounds`: by default, the range of the actions and zero.
    """
    inputs.require_world(world, steady_for="`best_clamp`")
    agent, chances = inputs.agent_of(world, agent), inputs.policy_of(world, policy)
    excess = _excess(world, _law(world, chances, agent, inputs.generator(seed)))
    if world.tabulated:
        mean, clamp = None, min(world.actions[: world.sizes.min()], key=excess)
    else:
        mean = payments.mean_action(world, chances, agent)
        clamp = _descended(excess, [mean, 0 * mean, *world.actions], _box(world, bounds))

    def measure(reward: Reward) -> Learnability:
        # A sample apart from the one that was fitted, and the same for each baseline.
        return measured(world, reward, chances, np.array([agent]), inputs.generator(seed + 1))

    best, at_mean = measure(payments.wonderful_life(world, clamp, "best clamp")), None
    if mean is not None and excess(mean) < math.inf:
        at_mean = measure(payments.wonderful_life(world, mean, "mean action"))
        # The descent may have fitted its sample, and lost to its own start.
        allowed = np.array_equal(np.clip(mean, *_box(world, bounds)), mean)
        if allowed and at_mean.noise.value < best.noise.value:
            clamp, best = mean, at_mean
    return BestClamp(agent, np.asarray(clamp), mean, best, at_mean, measure(payments.coma(world)))


def _law(world: World, policy: Array, agent: int, rng: np.random.Generator) -> Law:
    """The agent's own law of z if it is cheap to use again and again, and else a sample of it."""
    agents, counted = np.array([agent]), countable(world, TEAM, policy)
    limit = min(max(affordable(world, TEAM, counted) // 100, 100), _SITUATIONS)
    by_resource = isinstance(world, LoadWorld) and world.steps is not None
    if by_resource or listed(world, agents, counted=counted, limit=limit):
        for law in exact_laws(world, TEAM, policy, agents) or ():
            return law
    sample = drawn(world, np.repeat(agents, limit), policy, rng, counted=counted)
    return law_of(sample, policy, np.ones(limit))


def _excess(world: World, law: Law) -> Callable[[Array], float]:
    ideal = (law.table(TEAM) @ law.own)[:, :, None]

    def excess(clamp: Array) -> float:
        fitted = payments.as_clamp(world, clamp)
        try:
            baseline = law.table(replace(TEAM, pay=lambda seats, _: seats.clamped(fitted)))
        except RuleError:
            return math.inf
        return float(law.variance(baseline[:, :, :1] - ideal)[0])

    return excess


def _box(world: World, bounds: Any) -> tuple[Array, Array]:
    if bounds is None:
        return np.minimum(world.actions.min(axis=0), 0), np.maximum(world.actions.max(axis=0), 0)
    ends = inputs.array("bounds", bounds)
    if ends.shape != (2,) or ends[0] > ends[1]:
        raise InputError(f"`bounds` must be a low and a high number, not {bounds}.")
    return np.full(world.actions.shape[1:], ends[0]), np.full(world.actions.shape[1:], ends[1])


def _descended(
    excess: Callable[[Array], float], starts: list[Array], box: tuple[Array, Array]
) -> Array:
    inside = [np.clip(start, *box).astype(float) for start in starts]
    ranked = sorted(((excess(start), start) for start in inside), key=lambda pair: pair[0])
    least, best = ranked[0]
    scale, limits = least, np.column_stack([np.ravel(end) for end in box])
    for value, start in ranked[:_DESCENTS]:
        if not 0 < least <= value < math.inf:
            break
        # Where G has no value, a high wall turns the descent back.
        found = minimize(
            lambda x, shape=start.shape: min(excess(x.reshape(shape)) / scale, 1e12),
            start.ravel(),
            bounds=limits,
            options={"maxfun": _EVALUATIONS},
        )
        if found.fun * scale < least:
            least, best = found.fun * scale, found.x.reshape(start.shape)
    return best
