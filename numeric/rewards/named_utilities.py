"""Utilities with settings of their own, and the reading of a utility's name."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from ...errors import InputError
from . import inputs
from . import utilities as core
from .formulas import FormulaRule, Setting
from .sources import Function, name_of, payoff_rule, python_rule
from .utilities import Reward, Utility
from .worlds import World

T = TypeVar("T")
Utilities = str | Utility | Iterable[str | Utility]


def wonderful_life(clamp: Any, *, name: str | None = None) -> Utility:
    """G less G with the agent's contribution replaced by `clamp`: a number, or an array."""
    value = inputs.array("clamp", clamp)
    label = name or "wl:" + ":".join(f"{entry:.4g}" for entry in value.flat)
    return Utility(label, lambda world: core.wonderful_life(world, value, label))


def aristocrat(policy: Any, *, name: str = "aristocrat") -> Utility:
    """G less its mean over the agent's actions under a fixed policy, in place of uniform play."""
    return Utility(
        name, lambda world: core.aristocrat(world, inputs.policy_of(world, policy), name)
    )


def private(function: Function, *, name: str | None = None) -> Utility:
    """Your own utility: a function of a batch of states that gives (states, agents) payoffs."""
    label = name or name_of(function, "private")
    rule = python_rule(f"The utility `{label}`", function)
    return Utility(label, lambda _: core.private(rule, label))


def setting_behind(world: World) -> Setting | None:
    """The claim file that a world was defined in, with its values."""
    source = world.rule.source if isinstance(world.rule, FormulaRule) else None
    return source.setting if source else None


def require_world(world: object) -> None:
    if not isinstance(world, World):
        raise InputError(
            f"This needs a world, not a {type(world).__name__}. Make one with `from_function`, "
            "`from_loads`, `from_table` or `from_formula`."
        )


def reward_of(world: World, utility: str | Utility) -> Reward:
    """A utility in a world. A name is a built-in one, `wl:CLAMP`, or a definition in its file."""
    require_world(world)
    if isinstance(utility, str) and utility.startswith("wl:"):
        clamp = [
            float(inputs.real(utility, inputs.exact(utility, x))) for x in utility.split(":")[1:]
        ]
        utility = wonderful_life(clamp if len(clamp) > 1 else clamp[0], name=utility)
    elif isinstance(utility, str) and utility != "team" and (setting := setting_behind(world)):
        defined = setting.file.definitions
        own = "U" if utility == "selfish" and utility not in defined else utility
        if own in defined and "W" not in defined:
            raise InputError(
                f"{setting.file.name}: `{own}` reads a profile, and a world given by `phi` has "
                "only loads. To use it, define `W(a)`."
            )
        if utility in defined:
            return core.private(payoff_rule(setting, utility), utility)
    return core.reward(world, utility)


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
