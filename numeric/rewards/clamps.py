"""The clamp that makes the Wonderful Life Utility most learnable.

No clamp changes the signal. The noise of the clamp c is the Aristocrat Utility's, which no
baseline can beat, plus Var_z(E_a G(a, z) - G(c, z)); `decomposition` derives that. This excess is
minimised by descent from the most promising of the mean action, zero and the actions themselves.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ...errors import InputError
from . import inputs, utilities
from .display import Page, Shown, abridged
from .learnability import Learnability, measured
from .loads import LoadWorld
from .moments import Law, exact_laws, law_of
from .named_utilities import require_world, wonderful_life
from .rules import Array, RuleError
from .situations import affordable, countable, drawn, listed
from .utilities import TEAM, Reward, Utility
from .worlds import World

if TYPE_CHECKING:
    from .decomposition import Decomposition

_DESCENTS = 3
_EVALUATIONS = 400
_SITUATIONS = 5000


@dataclass(frozen=True, eq=False, repr=False)
class BestClamp(Shown):
    agent: int
    clamp: Array
    """The best that was found. It is known to be the best only where it meets the bound."""
    mean_action: Array
    best: Learnability
    mean: Learnability | None
    """None if the world has no value at the mean action."""
    bound: Learnability
    """Of the Aristocrat Utility under the same policy."""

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

    def records(self) -> list[dict[str, Any]]:
        return [
            {"baseline": name, "clamp": None if clamp is None else clamp.tolist()}
            | result.noise.entries("noise")
            | result.entries("learnability")
            for name, clamp, result in self._rows()
        ]

    def page(self) -> Page:
        rows = [
            [
                name,
                f"{result.noise:.5g}",
                f"{result:.4f}",
                "" if clamp is None else abridged([f"{x:.3g}" for x in clamp.flat]),
            ]
            for name, clamp, result in self._rows()
        ]
        header = ["baseline", "noise", "learnability", "clamp"]
        return Page(f"The best clamp for agent {self.agent}", header, rows)


def noise_decomposition() -> Decomposition:
    """Derive the signal and the noise of G - b(z), and the best clamp when G is affine in a."""
    from .decomposition import derived

    return derived()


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
    require_world(world)
    agent, chances = inputs.agent_of(world, agent), inputs.policy_of(world, policy)
    mean = utilities.mean_action(world, chances[agent])
    excess = _excess(world, _law(world, chances, agent, inputs.generator(seed)))
    if world.tabulated:
        clamp = min(world.actions[: world.sizes.min()], key=excess)
    else:
        clamp = _descended(excess, [mean, 0 * mean, *world.actions], _box(world, bounds))

    def measure(reward: Reward) -> Learnability:
        # A sample apart from the one that was fitted, and the same for each baseline.
        return measured(world, reward, chances, np.array([agent]), inputs.generator(seed + 1))

    at_mean = None
    if world.tabulated or excess(mean) < math.inf:
        at_mean = measure(utilities.mean_clamp(world, chances, "mean action", agent))
    best = measure(utilities.wonderful_life(world, clamp, "best clamp"))
    return BestClamp(agent, np.asarray(clamp), mean, best, at_mean, measure(utilities.coma(world)))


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
        fitted = utilities.as_clamp(world, clamp)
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
    from scipy.optimize import minimize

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
