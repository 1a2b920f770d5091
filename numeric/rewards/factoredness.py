"""Factoredness: whether each agent ranks its own actions as the world does, the others fixed.

A utility G - b(z), with b beyond the agent's reach, is factored in every world. Any other is
searched in floating point, and exact arithmetic then decides. The *degree* is the share of
comparisons that it ranks as G does, over uniform agents, others' actions and pairs of own actions.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from ...symbolic.exact.failures import Undecided
from . import inputs
from .display import Page, Shown, abridged
from .estimates import Estimate, share_of
from .exact_tables import can_list_exactly, exact_order, exact_table, is_exact
from .formulas import FormulaRule, to_float
from .learnability import sample_size
from .named_utilities import reward_of, setting_behind
from .rules import ROUNDING, Array, signs
from .situations import Situations, affordable, countable, drawn, listed
from .utilities import TEAM, Reward, Utility
from .worlds import World

MAX_COMPARISONS = 1 << 25
PROOF_SECONDS = 5.0
_REPLAYS = 20
_LOPSIDED_POLICIES = 16

Verdict = Literal["proved", "checked", "refuted", "unknown"]


@dataclass(frozen=True)
class Witness:
    """One agent's change of action that it and the world rank differently."""

    agent: int
    profile: tuple[int, ...]
    """Each agent's action, by its index."""
    action: int
    world_utility: tuple[Fraction | float, Fraction | float]
    """Before and after. An irrational value is compared exactly, and shown as a float."""
    private_utility: tuple[Fraction | float, Fraction | float]

    def __str__(self) -> str:
        return (
            f"In {abridged(self.profile)}, agent {self.agent} switches from action "
            f"{self.profile[self.agent]} to {self.action}: G goes {_change(*self.world_utility)}, "
            f"but its utility goes {_change(*self.private_utility)}."
        )


def _change(before: Fraction | float, after: Fraction | float) -> str:
    if f"{float(before):.7g}" == f"{float(after):.7g}" and before != after:
        return f"from {before} to {after}"
    return f"from {float(before):.7g} to {float(after):.7g}"


@dataclass(frozen=True, repr=False)
class Factoredness(Shown):
    """True in an `if` only when proved or checked."""

    utility: str
    verdict: Verdict
    scope: str
    degree: Estimate
    witness: Witness | None = None

    def __bool__(self) -> bool:
        return self.verdict in ("proved", "checked")

    def entries(self) -> dict[str, Any]:
        witness = self.witness and vars(self.witness)
        own = {"factored": self.verdict, "scope": self.scope, "witness": witness}
        return {**own, **self.degree.entries("degree")}

    def page(self) -> Page:
        notes = [str(self.witness), f"Degree: {self.degree}."] if self.witness else []
        return Page(f"`{self.utility}` is factored: {self.verdict}, {self.scope}.", notes=notes)


def factoredness(world: World, utility: str | Utility, *, seed: int = 0) -> Factoredness:
    """Prove that a utility is factored, or refute it with a witness and measure its degree."""
    return judged(world, reward_of(world, utility), inputs.generator(seed))


def judged(world: World, reward: Reward, rng: np.random.Generator) -> Factoredness:
    counted, everyone = countable(world, reward, world.uniform), np.arange(world.agents)
    if reward.aligned:
        # The argument holds wherever the utility has a value. One that has none must not pass.
        every = listed(
            world, everyone, counted=counted, limit=affordable(world, reward, counted) // 16
        )
        some = drawn(world, rng.choice(everyone, 8), world.uniform, rng, counted=counted)
        (every or some).table(reward, world.uniform)
        scope = "as it is G less a term that the agent's action does not change"
        return Factoredness(reward.name, "proved", scope, Estimate(1.0))
    most = MAX_COMPARISONS // world.choices**2
    limit = min(affordable(world, reward, counted), most)
    every = listed(world, everyone, counted=counted, limit=limit)
    if every is not None:
        return _on_every_situation(every, reward)
    count = min(sample_size(world, reward, counted), most)
    sample = drawn(world, rng.choice(everyone, count), world.uniform, rng, counted=counted)
    orders = _float_orders(sample, reward)
    degree, doubts = share_of(_agreement(sample, *orders)), (orders[0] != orders[1]).any()
    witness = _replayed(sample, reward, orders)
    # Uniform play seldom comes near a profile in which most agents act alike.
    for _ in range(0 if witness else _LOPSIDED_POLICIES):
        leaning = rng.dirichlet(np.full(world.choices, 0.2)) + 1e-9
        policy = world.uniform * leaning / (world.uniform @ leaning)[:, None]
        agents = rng.choice(everyone, 1 + count // _LOPSIDED_POLICIES)
        sample = drawn(world, agents, policy, rng, counted=counted)
        orders = _float_orders(sample, reward)
        doubts |= (orders[0] != orders[1]).any()
        if witness := _replayed(sample, reward, orders):
            break
    if witness:
        return _refuted(world, reward, degree, witness)
    return _unrefuted(world, reward, degree, f"in {2 * count:,} sampled situations", doubts)


def _on_every_situation(every: Situations, reward: Reward) -> Factoredness:
    world = every.world
    chances = every.chances(world.uniform) * (world.sizes[every.agents] > 1)

    def degree(orders: tuple[Array, Array]) -> Estimate:
        lost = 1 - _agreement(every, *orders)
        return Estimate(1 - float(lost @ chances / chances.sum()) if lost.any() else 1.0)

    orders = _float_orders(every, reward)
    witness, decided = _replayed(every, reward, orders), False
    if not witness and (exact := _exact_orders(every, reward)):
        orders, decided = exact, True
        witness = _replayed(every, reward, orders)
    if witness:
        return _refuted(world, reward, degree(orders), witness)
    scope, doubts = f"in all {len(every):,} situations", (orders[0] != orders[1]).any()
    if decided and not doubts:
        return Factoredness(reward.name, "proved", f"{scope}, in exact arithmetic", Estimate(1.0))
    return _unrefuted(world, reward, degree(orders), scope, doubts)


def _float_orders(situations: Situations, reward: Reward) -> tuple[Array, Array]:
    """How G and the reward each rank every two actions, with ties to within rounding."""
    value, paid = (situations.table(each, situations.world.uniform) for each in (TEAM, reward))
    # Nothing tells how much a Python function has cancelled, so its largest value sets the scale.
    axis = 1 if is_exact(situations.world, reward) else None
    size, paid_size = (np.abs(x).max(axis, keepdims=True)[..., None] for x in (value, paid))
    # A utility may be a difference of values of G, and carry their rounding.
    paid_size = np.maximum(size, paid_size)
    return (
        signs(value[:, None] - value[:, :, None], size),
        signs(paid[:, None] - paid[:, :, None], paid_size),
    )


def _exact_orders(every: Situations, reward: Reward) -> tuple[Array, Array] | None:
    world = every.world
    if can_list_exactly(every, reward):
        try:
            return exact_order(exact_table(every, TEAM)), exact_order(exact_table(every, reward))
        except Undecided:
            return None
    if is_exact(world, reward) or reward.rule is None:
        return None
    # Whole numbers of moderate size, as Python functions return them, compare without rounding.
    tables = np.stack([every.table(each, world.uniform) for each in (TEAM, reward)])
    whole = (tables == tables.round()).all() and np.abs(tables).max() < 1 / ROUNDING
    return _float_orders(every, reward) if whole else None


def _agreement(situations: Situations, of_world: Array, of_reward: Array) -> Array:
    """In each situation, the share of pairs of the agent's actions that are ranked alike."""
    sizes = situations.world.sizes[situations.agents]
    has = np.arange(situations.world.choices) < sizes[:, None]
    unlike = (of_world != of_reward) & has[:, None] & has[:, :, None]
    return 1 - unlike.sum(axis=(1, 2)) / np.maximum(sizes * (sizes - 1), 1)


def _replayed(
    situations: Situations, reward: Reward, orders: tuple[Array, Array]
) -> Witness | None:
    """The first disagreement that exact arithmetic confirms, with opposite rankings before ties."""
    of_world, of_reward = orders
    suspects = [(of_world < 0) & (of_reward > 0), of_world != of_reward]
    places = [place for marked in suspects for place in np.flatnonzero(marked)[:_REPLAYS]]
    for place in places:
        row, before, after = map(int, np.unravel_index(place, of_world.shape))
        agent = int(situations.agents[row])
        pair = np.minimum([before, after], situations.world.sizes[agent] - 1).tolist()
        values = [exact_table(situations[[row]], each)[:, pair] for each in (TEAM, reward)]
        try:
            found = [exact_order(table)[0, 0, 1] for table in values]
        except Undecided:
            continue
        # What a Python function returns is taken as it is, but no difference that is mere rounding.
        clear = found == [order[row, before, after] for order in orders]
        if found[0] != found[1] and (clear or is_exact(situations.world, reward)):
            shown = [(_plain(table[0, 0]), _plain(table[0, 1])) for table in values]
            if not is_exact(situations.world, reward):
                shown = [(float(x), float(y)) for x, y in shown]
            return Witness(agent, situations.profile(row, pair[0]), pair[1], *shown)
    return None


def _plain(number: Any) -> Fraction | float:
    return Fraction(number) if isinstance(number, int | Fraction) else to_float(number)


def _refuted(world: World, reward: Reward, degree: Estimate, witness: Witness) -> Factoredness:
    exact = is_exact(world, reward)
    scope = "in exact arithmetic" if exact else "for the numbers that the functions return"
    return Factoredness(reward.name, "refuted", scope, degree, witness)


def _unrefuted(
    world: World, reward: Reward, degree: Estimate, scope: str, doubts: Any
) -> Factoredness:
    if _proved_for_all_sizes(world, reward):
        scope = "by the prover, from the formulas"
        return Factoredness(reward.name, "proved", scope, Estimate(1.0))
    if doubts:
        scope = f"as some differences {scope} are too near rounding to judge"
        return Factoredness(reward.name, "unknown", scope, degree)
    return Factoredness(reward.name, "checked", f"{scope}, to within rounding", degree)


def _proved_for_all_sizes(world: World, reward: Reward) -> bool:
    setting = setting_behind(world)
    if setting is None or not isinstance(reward.rule, FormulaRule) or reward.rule.source is None:
        return False
    from ...verify.check import check

    a, i, x = setting.fresh("a", "i", "x")
    moved, name = f"switch({a}, {i}, {x})", reward.rule.source.name
    gain = f"{setting.call('W', moved)} - {setting.call('W', a)}"
    own = f"{setting.call(name, i, moved)} - {setting.call(name, i, a)}"
    ranges = f"for {a} in profiles for {i} in players for {x} in actions"
    given = [f"{k} == {v}" for k, v in setting.parameters.items() if isinstance(v, Fraction)]
    for says in (f"{own} == {gain}", f"({own} >= 0) == ({gain} >= 0)"):
        claim = setting.file.claim(f"all({says} {ranges})", given, inherit=False)
        if check(claim, timeout=PROOF_SECONDS).verdict == "proved":
            return True
    return False
