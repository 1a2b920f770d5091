"""What a member is credited when others react to it.

A reaction C turns the agents' first choices into the final state, and the world gets G(C(a)). An
agent's *effect set* is itself and all whose final contribution its choice can change. Three credits
subtract from G(C(a)):

    own clamp        G of the final state, with only the agent clamped
    effect set       G of the final state, with its whole effect set clamped
    counterfactual   G(C(a with the agent clamped)): what would really have happened
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ....arguments import exact, whole
from ....display import Column, Part, Shown, Table
from ....errors import InputError
from ...games.rounding import read_tolerance
from ..estimates import Estimate, estimate_column, mean_of
from ..utilities.named import setting_behind
from ..utilities.payments import TEAM, Reward, Utility, wonderful_life
from ..worlds import inputs
from ..worlds.formulas import rule_of
from ..worlds.rules import Array, Function, Rule, RuleError, python_rule
from ..worlds.seats import ProfileSeats
from ..worlds.world import World, batches
from .factoredness import judged
from .rankings import hidden_rounding, signs
from .situations import Situations, affordable, drawn, listed, sample_size
from .verdicts import Factoredness

MAX_AGENTS = 500
_AGENTS_SHOWN = 12


@dataclass(frozen=True, eq=False)
class Credit:
    utility: Utility
    """For `learn` and the rest, on the world with its reactions."""
    factoredness: Factoredness
    by_agent: tuple[float, ...]
    """Each agent's mean credit under uniform play."""
    error: Estimate
    """The mean distance from the counterfactual credit."""
    wrong_sign: Estimate
    """How often it credits where the counterfactual blames, or the reverse."""


@dataclass(frozen=True, repr=False)
class Effects(Shown):
    """True in an `if` only when clamping the agent alone is still factored."""

    world: World
    """The world with the reactions in it."""
    sets: tuple[tuple[int, ...], ...]
    complete: bool
    """Whether every profile was tried. If not, the true effect sets may be larger."""
    own_clamp: Credit
    effect_set: Credit
    counterfactual: Credit

    csv_columns = ("credit", "by_agent", "effect_sets")

    @property
    def credits(self) -> tuple[Credit, ...]:
        return self.own_clamp, self.effect_set, self.counterfactual

    def __bool__(self) -> bool:
        return bool(self.own_clamp.factoredness)

    def describe(self) -> list[Part]:
        rows = [
            {"credit": credit.utility.name, "by_agent": list(credit.by_agent)}
            | {"effect_sets": list(self.sets), "complete": self.complete}
            | credit.factoredness.entries()
            | credit.error.entries("error")
            | credit.wrong_sign.entries("wrong_sign")
            for credit in self.credits
        ]
        notes = [
            f"{credit.utility.name}: {credit.factoredness.witness or credit.factoredness.scope}"
            for credit in self.credits
            if not credit.factoredness
        ]
        for agent, members in enumerate(self.sets[:_AGENTS_SHOWN]):
            means = (f"{each.by_agent[agent]:.4g} ({each.utility.name})" for each in self.credits)
            notes.append(f"Agent {agent} affects {list(members)}. Mean credit: {', '.join(means)}.")
        if not self.complete:
            notes.append("Profiles were sampled, so the true effect sets may be larger.")
        columns = [
            Column("credit", "credit"),
            Column("factored", "factored"),
            estimate_column("degree", "degree", ".3g"),
            estimate_column("mean error", "error", ".3g"),
            estimate_column("wrong sign", "wrong_sign", ".3g"),
        ]
        caption = "Credit when members react to each other"
        return [Table("credits", rows, columns, caption=caption), *notes]


def effects(
    world: World,
    reaction: Function | str,
    *,
    clamp: Any = 0,
    tolerance: float | None = None,
    seed: int = 0,
) -> Effects:
    """Find the effect sets, and set the Wonderful Life Utility against the true counterfactual.

    `reaction` maps a batch of states to the final states, of the same shape. For a world from a
    claim file it may name a definition of the profile that gives a vector.
    """
    inputs.require_world(world, steady_for="`effects`")
    tolerance = read_tolerance(tolerance)
    whole("the number of agents", world.agents, 1, MAX_AGENTS)
    rng, clamp = inputs.generator(seed), inputs.array("clamp", clamp)
    react = _Reaction(world, _reaction_rule(world, reaction))
    reacting = react.composed()
    truth = wonderful_life(reacting, clamp, "counterfactual")
    everyone = np.arange(world.agents)
    seen = listed(reacting, everyone, counted=False, limit=affordable(reacting, truth, False) // 4)
    complete = seen is not None
    if seen is None:
        each = max(sample_size(reacting, truth, counted=False) // world.agents, 10)
        seen = drawn(reacting, np.tile(everyone, each), world.uniform, rng, counted=False)
    members = react.effect_sets(seen)
    rewards = [
        react.clamping(np.eye(world.agents, dtype=bool), clamp, "own clamp"),
        react.clamping(members, clamp, "effect set"),
        truth,
    ]
    credits = [
        _credit(seen, complete, reward, truth, judged(reacting, reward, rng, tolerance))
        for reward in rewards
    ]
    sets = tuple(tuple(np.flatnonzero(row).tolist()) for row in members)
    return Effects(reacting, sets, complete, *credits)


def _reaction_rule(world: World, reaction: Function | str) -> Rule:
    if not isinstance(reaction, str):
        return python_rule("The reaction", reaction)
    setting = setting_behind(world)
    if setting is None or "W" not in setting.file.definitions:
        raise InputError("A reaction can be named only in a claim file that defines `W(a)`.")
    return rule_of(setting.vector_formula(reaction))


@dataclass(frozen=True)
class _Reaction:
    world: World
    rule: Rule

    def __call__(self, states: Array) -> Array:
        if self.world.tabulated:
            states = np.minimum(states, self.world.sizes - 1)
        final = self.rule(states, states.shape[1:])
        if self.world.tabulated:
            lacking = (final % 1 != 0) | (final < 0) | (final >= self.world.sizes)
            for row in np.flatnonzero(lacking.any(axis=1))[:1]:
                raise RuleError(
                    f"The reaction turns {states[row].tolist()} into {final[row].tolist()}, "
                    "which is not in the table."
                )
        integers = states.dtype.kind == "i" and (final % 1 == 0).all()
        return final.astype(int) if integers else final

    def composed(self) -> World:
        def value(states: Array) -> Array:
            return self.world.values(self(states))

        base = self.world
        return World(
            name=f"{base.name}, with reactions",
            sizes=base.sizes,
            actions=base.actions,
            exact_actions=base.exact_actions,
            rule=Rule("The world", value, value, made_of=(base.rule, self.rule)),
            menus=base.menus,
            absent=base.absent,
            tabulated=base.tabulated,
        )

    def effect_sets(self, seen: Situations) -> Array:
        world = self.world
        members = np.eye(world.agents, dtype=bool)
        for part in batches(len(seen), world.width):
            agents, profiles = seen.agents[part], seen.others[part].copy()
            first = self(world.states(profiles))
            for action in range(world.choices):
                profiles[np.arange(len(agents)), agents] = np.minimum(
                    action, world.sizes[agents] - 1
                )
                final = self(world.states(profiles))
                changed = (
                    signs(final - first, self.rule.rounding(first) + self.rule.rounding(final)) != 0
                )
                np.logical_or.at(members, agents, changed.reshape(*profiles.shape, -1).any(axis=2))
        return members

    def clamping(self, members: Array, clamp: Array, name: str) -> Reward:
        """G less G with `members[agent]` clamped in the final state."""
        exact_clamp = np.array([exact("clamp", x) for x in clamp.flat]).reshape(clamp.shape)
        spread = (..., *[None] * (self.world.actions.ndim - 1))

        def pay(seats: ProfileSeats, _: Array) -> Array:
            final, fixed = self(seats.states), exact_clamp if seats.exact else clamp
            clamped = (np.where(members[column][spread], fixed, final) for column in seats.agents.T)
            return seats.value - np.stack([self.world.values(each) for each in clamped], axis=1)

        return Reward(name, pay, impersonal=False, cost=3, rule=self.composed().rule)


def _credit(
    seen: Situations, complete: bool, reward: Reward, truth: Reward, factored: Factoredness
) -> Credit:
    world = seen.world
    paid, true, value = (seen.table(each, world.uniform) for each in (reward, truth, TEAM))
    own = world.uniform[seen.agents]
    slack = world.rule.rounding(value) + hidden_rounding(world.rule, value)
    weights = seen.chances(world.uniform) if complete else np.ones(len(seen))

    def mean(table: Array) -> Estimate:
        rows = (table * own).sum(axis=1)
        return Estimate(float(np.average(rows, weights=weights))) if complete else mean_of(rows)

    totals = np.bincount(seen.agents, weights * (paid * own).sum(axis=1))
    return Credit(
        Utility(reward.name, lambda _: reward),
        factored,
        tuple((totals / np.bincount(seen.agents, weights)).tolist()),
        mean(np.abs(paid - true)),
        mean(signs(paid, slack) * signs(true, slack) < 0),
    )
