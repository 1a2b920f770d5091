"""What a sort demands of a value, as conditions: to be an action, a profile or probabilities."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

from . import build
from .actions import Actions, Interval, are_continuous
from .tree import Node, Statement, Variable

type Fresh = Callable[[str, str], Node]
"""Makes a new bound variable from its name and its domain."""

_ACTIONS, _PROFILES = Node("actions", "range"), Node("profiles", "range")


def is_played(value: Node, actions: Actions, fresh: Fresh) -> Node:
    """That a number is an action, or a vector a profile."""
    if value.sort == "vector":
        player = fresh("k", "player")
        entry = is_played(build.at(value, player), actions, fresh)
        return build.condition("all", entry, build.each(build.PLAYERS, player))
    if isinstance(actions, Interval):
        ends = (
            ("ge" if actions.low_closed else "gt", actions.low),
            ("le" if actions.high_closed else "lt", actions.high),
        )
        tests = (build.condition(op, value, build.number(x)) for op, x in ends if x is not None)
        return build.condition("and", *tests)
    action = fresh("x", "action")
    return build.condition(
        "any", build.condition("eq", value, action), build.each(_ACTIONS, action)
    )


def only_if_played(value: Node, node: Node, actions: Actions, fresh: Fresh) -> Node:
    """The node, undefined unless the value is an action or a profile."""
    if build.holds_only_actions(value, actions):
        return node
    wanted = "a profile" if value.sort == "vector" else "an action"
    return build.guard(is_played(value, actions, fresh).named(f"{value.text} is {wanted}"), node)


def are_probabilities(domain: str, read: Callable[..., Node], fresh: Fresh) -> list[Node]:
    """That a function is a `distribution`, or a `mixed` profile: not negative, and of sum 1."""

    def weight() -> tuple[Node, list[Node]]:
        if domain == "distribution":
            profile = fresh("b", "profile")
            return read(profile), [build.each(_PROFILES, profile)]
        player, action = fresh("i", "player"), fresh("x", "action")
        clauses = [build.each(build.PLAYERS, player), build.each(_ACTIONS, action)]
        return read(player, action), clauses

    chance, clauses = weight()
    signs = build.condition("all", build.condition("ge", chance, build.number(0)), *clauses)
    chance, (*owners, outcomes) = weight()
    total = build.condition("eq", Node("sum", "number", (chance, outcomes)), build.number(1))
    return [signs, build.condition("all", total, *owners) if owners else total]


def sort_conditions(statement: Statement) -> Iterator[Node]:
    """What an interval, `distribution` and `mixed` demand of the statement's free variables."""
    serials = itertools.count(1)

    def fresh(name: str, domain: str) -> Node:
        return build.variable(f"{name}#-{next(serials)}", domain)

    for name, variable in statement.variables.items():
        if variable.domain in ("distribution", "mixed"):
            for test in are_probabilities(variable.domain, _reader(name), fresh):
                yield test.named(f"{name} holds probabilities")
        elif variable.domain in ("action", "profile") and isinstance(statement.actions, Interval):
            test = is_played(build.variable(name, variable.domain), statement.actions, fresh)
            yield test.named(f"{name} lies in {statement.actions}")


def _reader(name: str) -> Callable[..., Node]:
    return lambda *arguments: Node("apply", "number", arguments, name)


def with_plain_sorts(statement: Statement) -> Statement:
    """The same claim, for an engine that knows neither intervals nor probabilities.

    Actions in an interval become real, a `distribution` or `mixed` becomes a `function`, and the
    `sort_conditions` go in front of the assumptions.
    """
    variables = {
        name: Variable("function", variable.parameters) if variable.parameters else variable
        for name, variable in statement.variables.items()
    }
    actions = None if are_continuous(statement.actions) else statement.actions
    given = (*sort_conditions(statement), *statement.given)
    return replace(statement, given=given, variables=variables, actions=actions)
