"""A formula under which a tree is defined, and has the value of its normal form.

What each operation asks of its arguments comes from the language's records. Lazy operations guard
their later parts. Under `diff` the tree must be smooth at the point, and under `limit` defined from
some point on. `mu` needs its potential to be exact.
"""

from collections.abc import Sequence

from ..language.requirements import defined_when, smooth_when
from ..language.tree import REDUCTIONS, Node
from . import limits, logic
from .failures import UnsupportedError
from .logic import TRUE, conjunction, for_all, implication, nonnegative, nonzero, positive
from .terms import INTEGER, REAL, ZERO, Atom, fresh, substitute, symbol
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
            return conjunction(self._generator(node, steps), self._own(node, steps))
        if op == "diff":
            return substitute(self(args[1], steps | {args[0].value}), {of.symbol(args[0]): ZERO})
        parts = [self(arg, steps) for arg in args]
        variables = [of.symbol(variable) for variable in node.bound]
        match op:
            case "if":
                return conjunction(parts[0], logic.branching(of.formula(args[0]), *parts[1:]))
            case "graph":
                apart = nonzero(variables[0].value - variables[1].value)
                return for_all(variables, implication(apart, parts[2]))
            case "limit":
                return conjunction(limits.eventually(parts[1], *variables), self._needs(node))
            case "mu":
                nearby = [symbol(step, REAL) for step in sorted(steps)]
                pays = for_all(variables, parts[4])
                return conjunction(*parts[:2], pays, for_all(nearby, self._needs(node)))
            case "iterate" | "fixpoint":
                own = self._own(node, steps) if op == "iterate" else self._needs(node)
                return conjunction(*parts[2:], own, self._at_each_step(node, parts[1]))
        return conjunction(for_all(variables, conjunction(*parts)), self._own(node, steps))

    def _needs(self, node: Node) -> Atom:
        self._of.value(node)
        return self._of.needs[node]

    def _at_each_step(self, node: Node, defined: Atom) -> Atom:
        iteration, counts = self._of.iteration(node), [self._of.value(k) for k in node.args[3:]]
        [k] = fresh([INTEGER], defined, *iteration, *counts)
        taken = conjunction(nonnegative(k.value), *(positive(n - k.value) for n in counts))
        there = substitute(defined, {self._of.symbol(node.args[0]): iteration.after(k.value)})
        return for_all([k], implication(taken, there))

    def _generator(self, node: Node, steps: Steps) -> Atom:
        body, *clauses = node.args
        parts = []
        for reached, part in enumerate([*(clause.args[0] for clause in clauses), body]):
            if (defined := self(part, steps)) is not TRUE:
                parts.append(self._of.throughout(clauses[:reached], defined))
        return conjunction(*parts)

    def _own(self, node: Node, steps: Steps) -> Atom:
        """What the operation itself asks of its arguments."""
        if (requirement := defined_when(node)) is None:
            raise UnsupportedError(f"no rule says where `{node.op}` is defined")
        smooth = self._of.formula(smooth_when(node)) if steps else TRUE
        return conjunction(self._of.formula(requirement), smooth)
