"""`nash` on continuous actions, without its quantifier over the reals.

Let f be a player's payoff as a function of its own action, and x the action that it plays. A best
reply meets the Kuhn-Tucker condition: a step along f'(x), cut off at the interval's ends, stays at
x. If f is quadratic, that is enough where it is concave, and otherwise only the ends can do better.
"""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache

from ...numeric.claims.structure import degree
from ...symbolic.language import build
from ...symbolic.language.actions import Actions, Interval, are_continuous
from ...symbolic.language.build import arithmetic, condition, number
from ...symbolic.language.tree import Node


def without_quantified_replies(tree: Node, actions: Actions) -> Node:
    """The same condition, where each `nash` with quadratic payoffs has no such quantifier."""
    return _rewritten(tree, actions, _of_quadratic)


def with_first_order_replies(tree: Node, actions: Actions) -> Node:
    """Each `nash` as the conditions for a local best reply. That is weaker, so it only proposes."""
    return _rewritten(tree, actions, _locally)


def _rewritten(tree: Node, actions: Actions, rule: Callable[[_Reply], Node | None]) -> Node:
    @cache
    def moved(node: Node) -> Node:
        if (word := node.word("nash")) and isinstance(profile := word[-1], Node):
            test = node.args[1] if node.op == "guard" else node
            if test.op == "all" and (new := rule(_Reply(test, profile, actions))):
                new = condition("all", new, test.args[1])
                return build.guard(node.args[0], new) if node.op == "guard" else new
        args = tuple(map(moved, node.args))
        return node if args == node.args else replace(node, args=args)

    return moved(tree) if are_continuous(actions) else tree


class _Reply:
    """The parts of `all(U(i, switch(a, i, x)) <= U(i, a) for i in players for x in actions)`."""

    def __init__(self, test: Node, profile: Node, actions: Actions) -> None:
        comparison, players, replies = test.args[:3]
        self.deviation, self.payoff = comparison.args
        self.variable = replies.args[1]
        self.played = build.at(profile, players.args[1])
        self.ends = (actions.low, actions.high) if isinstance(actions, Interval) else (None, None)

    def at(self, action: Node) -> Node:
        return self.deviation.substitute(self.variable.value, action)

    def is_stationary(self, slope: Node) -> Node:
        target = arithmetic("add", "number", self.played, slope)
        for op, end in zip(("greatest", "least"), self.ends, strict=True):
            target = target if end is None else Node(op, "number", (number(end), target))
        return condition("eq", self.played, target)


def _locally(reply: _Reply) -> Node:
    def slope(body: Callable[[Node], Node], at: Node, name: str) -> Node:
        step = build.variable(f"{reply.variable.value}#{name}", "real")
        return Node("diff", "number", (step, body(arithmetic("add", "number", at, step))))

    first = slope(reply.at, reply.played, "t")
    second = slope(lambda x: slope(reply.at, x, "t"), reply.played, "s")
    zero = number(0)
    peaks = condition("or", condition("le", second, zero), condition("ne", first, zero))
    return condition("and", reply.is_stationary(first), peaks)


def _of_quadratic(reply: _Reply) -> Node | None:
    if degree(reply.deviation, frozenset([reply.variable.value])) > 2:
        return None
    above, below = (
        reply.at(arithmetic(op, "number", reply.played, number(1))) for op in ("add", "sub")
    )

    def half(op: str) -> Node:
        both = arithmetic(op, "number", above, below)
        return arithmetic("mul", "number", number(Fraction(1, 2)), both)

    best = condition("le", half("add"), reply.payoff)
    if len(ends := [number(end) for end in reply.ends if end is not None]) == 2:
        worse = (condition("le", reply.at(end), reply.payoff) for end in ends)
        best = condition("or", best, condition("and", *worse))
    return condition("and", reply.is_stationary(half("sub")), best)
