"""Listed actions that a claim uses only as labels, by handing them to unknown functions.

The normal form splits each such value into one case for each action. Reading the actions as 0 to
K - 1, for an open K that is assumed to be their number, says the same in far fewer terms.
"""

from dataclasses import replace

from ..language import build
from ..language.actions import AnyFinite
from ..language.tree import Node, Statement


def has_only_labels(statement: Statement) -> bool:
    nodes = (node for part in (*statement.given, statement.says) for node in part.walk())
    readers = {(node.op, n) for node in nodes if (n := sum(map(_is_action, node.args)))}
    # A function of two actions is a payoff matrix, of which the size may well matter.
    return readers - {("for", 1), ("switch", 1)} == {("apply", 1)}


def with_open_actions(statement: Statement) -> Statement:
    """The same claim with an open number of actions, if they are listed as 0 to K - 1."""
    actions = statement.actions
    if not isinstance(actions, tuple) or actions != tuple(range(len(actions))):
        return statement
    each = build.each(Node("actions", "range"), build.variable("x#0", "action"))
    count = Node("sum", "number", (build.number(1), each))
    listed = build.condition("eq", count, build.number(len(actions)))
    given = listed.named(f"len(actions) == {len(actions)}"), *statement.given
    return replace(statement, actions=AnyFinite(), given=given)


def _is_action(node: Node) -> bool:
    return node.domain == "action" or (node.op == "at" and _is_profile(node.args[0]))


def _is_profile(node: Node) -> bool:
    return node.domain == "profile" or (node.op == "switch" and _is_profile(node.args[0]))
