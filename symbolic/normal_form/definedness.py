"""A formula under which a tree is defined, and has the value of its normal form.

Lazy operations guard their later parts. Under `diff` the tree must be smooth at the point, and
under `limit` defined from 1 on. `mu` needs its potential to be exact.
"""

from collections.abc import Sequence

from ..language.tree import REDUCTIONS, Node
from . import logic
from .functions import is_integer
from .logic import TRUE, conjunction, disjunction, implication, nonnegative, nonzero, positive
from .terms import REAL, ZERO, Atom, substitute, symbol
from .translation import Translation

Steps = frozenset[str]
"""The variables of the derivatives that a tree stands in."""


class Definedness:
    def __init__(self, translation: Translation) -> None:
        self._of = translation
        self._known: dict[tuple[Node, Steps], Atom] = {}

    def __call__(self, node: Node, steps: Steps = frozenset()) -> Atom:
        key = node, steps & node.free
        if key not in self._known:
            self._known[key] = self._defined(*key)
        return self._known[key]

    def in_turn(
        self, conditions: Sequence[Node], steps: Steps = frozenset(), on: bool = True
    ) -> Atom:
        """That each condition is defined wherever all before it have the value `on`."""
        later = TRUE
        for condition in reversed(conditions):
            if later is not TRUE:
                formula = self._of.formula(condition)
                later = implication(formula if on else logic.negation(formula), later)
            later = conjunction(self(condition, steps), later)
        return later

    def _defined(self, node: Node, steps: Steps) -> Atom:
        op, args, of = node.op, node.args, self._of
        if op in ("and", "or", "implies"):
            return self.in_turn(args, steps, on=op != "or")
        if op in REDUCTIONS:
            return self._generator(node, steps)
        if op == "diff":
            return substitute(self(args[1], steps | {args[0].value}), {of.symbol(args[0]): ZERO})
        parts = [self(arg, steps) for arg in args]
        match op:
            case "if":
                return conjunction(parts[0], logic.branching(of.formula(args[0]), *parts[1:]))
            case "vector":
                return logic.for_all([of.symbol(args[0])], parts[1])
            case "limit":
                far = of.symbol(args[0])
                late = logic.for_all([far], implication(positive(far.value - 1), parts[1]))
                return conjunction(late, self._needs(node))
            case "mu":
                pays = logic.for_all([of.symbol(bound) for bound in node.bound], parts[4])
                nearby = [symbol(step, REAL) for step in sorted(steps)]
                return conjunction(*parts[:2], pays, logic.for_all(nearby, self._needs(node)))
        return conjunction(*parts, self._own(node, steps))

    def _needs(self, node: Node) -> Atom:
        self._of.value(node)
        return self._of.needs[node]

    def _generator(self, node: Node, steps: Steps) -> Atom:
        body, *clauses = node.args
        parts = []
        for reached, part in enumerate([*(clause.args[0] for clause in clauses), body]):
            if (defined := self(part, steps)) is not TRUE:
                parts.append(self._of.throughout(clauses[:reached], defined))
        if node.op in ("max", "min", "mean", "variance"):
            parts.append(logic.negation(self._of.throughout(clauses, logic.FALSE)))
        return conjunction(*parts)

    def _own(self, node: Node, steps: Steps) -> Atom:
        """What the operation itself asks of its arguments."""
        args, value = node.args, self._of.value
        match node.op:
            case "div" | "mod":
                return nonzero(value(args[1]))
            case "log":
                return positive(value(args[0]))
            case "sqrt":
                return (positive if steps else nonnegative)(value(args[0]))
            case "pow":
                base, exponent = map(value, args)
                whole = conjunction(
                    is_integer(exponent), disjunction(nonzero(base), nonnegative(exponent))
                )
                if steps:
                    return disjunction(
                        positive(base), whole if exponent.is_constant else logic.FALSE
                    )
                return disjunction(
                    whole, positive(base), conjunction(logic.zero(base), positive(exponent))
                )
            case "player":
                return conjunction(is_integer(value(args[0])), logic.within_players(value(args[0])))
            case "whole":
                return is_integer(value(args[0]))
            case "guard":
                return self._of.formula(args[0])
            case "add_edge":
                return nonzero(value(args[1]) - value(args[2]))
            case "matrix_power":
                return nonnegative(value(args[1]))
        return TRUE
