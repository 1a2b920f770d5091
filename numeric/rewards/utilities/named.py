"""Utilities with settings of their own, and the reading of a utility's name."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ....arguments import real
from ....errors import InputError, suggestion
from ..worlds import inputs
from ..worlds.formulas import FormulaRule, Setting
from ..worlds.from_formulas import payoff_rule
from ..worlds.rules import Function, name_of, python_rule
from ..worlds.world import World
from . import payments
from .payments import Reward, Utility
from .shapley import shapley

type Utilities = str | Utility | Iterable[str | Utility]

NAMED: dict[str, Callable[[World], Reward]] = {
    "team": lambda _: payments.TEAM,
    "wl0": lambda world: payments.wonderful_life(world, 0, "wl0"),
    "wl1": lambda world: payments.wonderful_life(world, 1, "wl1"),
    "wla": lambda world: payments.mean_clamp(world, "wla"),
    "aristocrat": lambda world: payments.aristocrat(world, world.uniform, "aristocrat"),
    "coma": payments.coma,
    "selfish": payments.selfish,
    "shapley": shapley,
}


def wonderful_life(clamp: Any, *, name: str | None = None) -> Utility:
    """G less G with the agent's contribution replaced by `clamp`: a number, or an array."""
    value = inputs.array("clamp", clamp)
    label = name or "wl:" + ":".join(f"{entry:.4g}" for entry in value.flat)
    return Utility(label, lambda world: payments.wonderful_life(world, value, label))


def aristocrat(policy: Any, *, name: str = "aristocrat") -> Utility:
    """G less its mean over the agent's actions under a fixed policy, in place of uniform play."""
    return Utility(
        name, lambda world: payments.aristocrat(world, inputs.policy_of(world, policy), name)
    )


def private(
    function: Function, *, batched: bool = True, noisy: bool = False, name: str | None = None
) -> Utility:
    """Your own utility: a function of a batch of states that gives (states, agents) payoffs.

    With `batched=False` it takes one state. With `noisy=True`, one state and a simulator's seed.
    """
    label = name or name_of(function, "private")
    rule = python_rule(f"The utility `{label}`", function, batched=batched, noisy=noisy)
    return Utility(label, lambda _: payments.private(rule, label))


def setting_behind(world: World) -> Setting | None:
    """The claim file that a world was defined in, with its values."""
    source = world.rule.source if isinstance(world.rule, FormulaRule) else None
    return source.setting if source else None


def reward_of(world: World, utility: str | Utility) -> Reward:
    """A utility in a world. A name is a built-in one, `wl:CLAMP`, or a definition in its file."""
    inputs.require_world(world)
    if isinstance(utility, Utility):
        return utility.build(world)
    if not isinstance(utility, str):
        raise InputError(
            f"A utility is a name or a Utility, not {type(utility).__name__}. "
            "Wrap a function of your own in `rewards.private`."
        )
    if utility.startswith("wl:"):
        clamp = [real(utility, entry) for entry in utility.split(":")[1:]]
        return wonderful_life(clamp if len(clamp) > 1 else clamp[0], name=utility).build(world)
    if utility != "team" and (setting := setting_behind(world)):
        defined = setting.file.definitions
        own = "U" if utility == "selfish" and utility not in defined else utility
        if own in defined and "W" not in defined:
            raise InputError(
                f"{setting.file.name}: `{own}` reads a profile, and a world given by `phi` has "
                "only loads. To use it, define `W(a)`."
            )
        if utility in defined:
            return payments.private(payoff_rule(setting, utility), utility)
    if utility == "equal-share":
        return payments.proportional(world, utility)
    if utility not in NAMED:
        raise InputError(f"`{utility}` is not a utility. {suggestion(utility, NAMED)}")
    return NAMED[utility](world)


def rewards_of(world: World, utilities: Utilities) -> list[Reward]:
    listed = (
        utilities
        if isinstance(utilities, Iterable) and not isinstance(utilities, str)
        else [utilities]
    )
    rewards = [reward_of(world, utility) for utility in listed]
    names = [reward.name for reward in rewards]
    if not names or len(set(names)) < len(names):
        raise InputError(f"Name at least one utility, and each only once, not {names}.")
    return rewards


def result_for[T](results: dict[str, T], utility: str) -> T:
    """The result for a utility, whose name may be followed by a remark in brackets."""
    for name, result in results.items():
        if utility in (name, name.partition(" (")[0]):
            return result
    raise InputError(f"There is no result for `{utility}`. {suggestion(str(utility), results)}")


def for_each[T](
    world: World,
    utilities: Utilities | None,
    defaults: Sequence[str],
    work: Callable[[Reward, int, int], T],
) -> tuple[list[T], list[str]]:
    """`work(reward, its place, how many)` for each utility, and notes on those left out.

    Only a default is ever left out: where the world lacks it, or has no value at its clamp.
    """
    if utilities is not None:
        rewards = rewards_of(world, utilities)
        return [work(reward, place, len(rewards)) for place, reward in enumerate(rewards)], []
    results, notes = [], []
    for place, name in enumerate(defaults):
        reward = None
        try:
            reward = reward_of(world, name)
            results.append(work(reward, place, len(defaults)))
        except InputError as error:
            if name == "team" or (reward and reward.rule):
                raise
            notes.append(f"`{name}` is left out. {error}")
    return results, notes
