"""A claim's tree, read as array code over a batch of points.

    run = Run(players=3, actions=actions, roots=[tree])
    answers = run.scope({"theta": values, ...}).truth(tree)

`layout` says where the points lie, `numbers` how rounding is kept in check, and `logic` how doubt
and undefinedness are tracked.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from ...symbolic.language.tree import REDUCTIONS, Node
from . import chains, functions, generators, iteration, logic, matrices, numbers, scalars, structure
from .layout import COLUMN, ROW, Array, along, fit, summed, swapped
from .logic import FALSE, TRUE, Flaw, Value, conjunction, negation, worst
from .numbers import ONE, ZERO, Dual, Exact, Number, negate, primal
from .scope import STEP_EFFORT, Scope, Setting


class Run(Setting):
    def scope(self, values: Mapping[str, Number]) -> Scope:
        return _Reader(self, values, ROW - 1, 1, structure.repeated(tuple(self.roots)), {})


class _Reader(Scope):
    def truth(self, node: Node) -> Array:
        return self._remembered(node, self._truth)

    def value(self, node: Node) -> Value:
        if node.op == "var":
            return Value(self.values[node.value])
        return self._remembered(node, self._value)

    def _remembered(self, node: Node, compute: Callable[[Node], Any]) -> Any:
        if node not in self._repeated:
            return self._metered(node, compute)
        read = [self.values[name] for name in sorted(node.free)]
        return self.once(node, read, lambda: self._metered(node, compute))

    def _metered(self, node: Node, compute: Callable[[Node], Any]) -> Any:
        with np.errstate(all="ignore"):
            result = compute(node)
        if isinstance(result, Value):
            self.run.rounded |= not isinstance(primal(result.data), Exact)
            self.run.spend(numbers.effort(result.data))
        else:
            self.run.spend(3 * result.size)
        return result

    def _truth(self, node: Node) -> Array:
        op, args = node.op, node.args
        if op == "truth":
            return logic.constant(TRUE if node.value else FALSE)
        if op == "not":
            return negation(self.truth(args[0]))
        if op in ("and", "or", "implies"):
            return self._connective(node)
        if op == "if":
            return logic.branch(*map(self.truth, args))
        if op == "guard":
            test, body = map(self.truth, args)
            return logic.branch(test, body, logic.constant(logic.UNDEFINED))
        if op in ("all", "any"):
            return generators.quantified(self, node)
        if op in structure.COMPARISONS:
            return self._comparison(node)
        operands = [self.value(arg) for arg in args]
        holds = matrices.condition(self, node, [operand.data for operand in operands])
        answers = logic.constant(logic.ANYTHING) if holds is None else logic.sure(holds)
        return logic.flawed(answers, worst(operand.flaw for operand in operands))

    def _connective(self, node: Node) -> Array:
        answers = self.truth(node.args[0])
        if node.op == "implies":
            answers = negation(answers)
        join, goes_on = (conjunction, TRUE) if node.op == "and" else (logic.disjunction, FALSE)
        for part in node.args[1:]:
            if (answers & goes_on).any():
                answers = join(answers, self.truth(part))
        return answers

    def _comparison(self, node: Node) -> Array:
        op, (left, right) = node.op, node.args
        if left.sort == "condition":
            answers = logic.equivalence(self.truth(left), self.truth(right))
            return answers if op == "eq" else negation(answers)
        x, y = self.value(left), self.value(right)
        if self.run.listener:
            self.run.listener(node, [x, y], None)
        if node is self.run.measured:
            first, second = (numbers.ball(primal(side.data)).middle for side in (x, y))
            fit(first, second)
            self.run.margin = abs(first - second) / (abs(first) + abs(second))
        if left == right:
            answers = logic.constant(TRUE if op in ("eq", "le", "ge") else FALSE)
        elif left.sort == "number":
            answers = logic.comparison(op, x.data, y.data)
        else:
            answers = logic.equal_entries(x.data, y.data)
            answers = answers if op == "eq" else negation(answers)
        return logic.flawed(answers, worst([x.flaw, y.flaw]))

    def _value(self, node: Node) -> Value:
        op, args = node.op, node.args
        if op in ("number", "N"):
            return Value(numbers.rationals([self.run.players if op == "N" else node.value]))
        if op in REDUCTIONS:
            return generators.reduced(self, node)
        if special := _SPECIAL_FORMS.get(op):
            return special(self, node)
        operands = [self.value(arg) for arg in args]
        data = [operand.data for operand in operands]
        if op == "apply" and node.value in self.run.grids:
            result = self.run.grids[node.value].looked_up(self.values[node.value], data)
            self.run.spend(4 * numbers.effort(result.data) + 4 * STEP_EFFORT * len(data))
        elif op == "apply":
            sorted_data = list(zip(data, (arg.sort for arg in args), strict=True))
            result = functions.applied(self.values[node.value], sorted_data, self.run.players)
            self.run.spend(40 * sum(map(numbers.effort, [result.data, *data])) + 20 * STEP_EFFORT)
        elif op in _ARITHMETIC:
            result = _ARITHMETIC[op](*data)
        else:
            result = matrices.operation(self, node, data)
        if not isinstance(result, Value):
            result = Value(result)
        if self.run.listener:
            self.run.listener(node, operands, result)
        return Value(result.data, logic.inherited(result.flaw, (each.flaw for each in operands)))

    def _if(self, node: Node) -> Value:
        test = self.truth(node.args[0])
        for answer, branch in ((TRUE, node.args[1]), (FALSE, node.args[2])):
            if (test == answer).all():
                return self.value(branch)
        return scalars.selected(test, self.value(node.args[1]), self.value(node.args[2]))

    def _guard(self, node: Node) -> Value:
        flaw, value = logic.unless_true(self.truth(node.args[0])), self.value(node.args[1])
        return Value(value.data, worst([flaw, value.flaw]))

    def _entrywise(self, node: Node) -> Value:
        """A vector, set, matrix or graph that is given by a formula for its entries."""
        for word, operation in _SET_OPERATIONS.items() if node.op == "set" else ():
            sets = [self.value(x) for x in node.word(word) or () if isinstance(x, Node)]
            if sets and all(each.flaw is None for each in sets):
                first, second = (numbers.signs(each.data)[2] for each in sets)
                fit(first, second)
                return Value(numbers.integers(operation(first, second)))
        *variables, body = node.args
        scope: Scope = self
        axes = []
        for variable in variables:
            axes.append(scope.next_axis)
            scope = scope.binding(variable, self.each_player(axes[-1]))
        if body.sort == "condition":
            answers = scope.truth(body)
            if node.op == "graph":
                apart = logic.comparison("ne", *map(self.each_player, axes))
                answers = conjunction(apart, answers)
            entry = Value(numbers.integers(answers == TRUE), logic.unless_answered(answers))
        else:
            entry = scope.value(body)

        def moved(array: Array) -> Array:
            for axis, home in zip(axes[::-1], (COLUMN, ROW), strict=False):
                array = swapped(array, axis, home)
            return array.reshape(array.shape[self.next_axis + 1 :])

        flaw = logic.worst_along(entry.flaw, axes)
        return Value(numbers.rearranged(entry.data, moved), flaw)

    def _diff(self, node: Node) -> Value:
        if structure.kink(node):
            self.run.leave_unread(node)
            return logic.UNREAD
        level = -self.next_axis
        moved = self.binding(node.args[0], Dual(ZERO, ONE, level)).value(node.args[1])
        if isinstance(moved.data, Dual) and moved.data.level == level:
            return Value(moved.data.slope, moved.flaw)
        return Value(ZERO, moved.flaw)

    def _limit(self, node: Node) -> Value:
        variable, body = node.args
        if variable.value not in body.free:
            return self.value(body)
        only_beta = body.op == "mu" and body.args[1] == variable
        if not only_beta or any(variable.value in body.args[k].free for k in (0, 4)):
            self.run.leave_unread(node)
            return logic.UNREAD
        payoffs, state, flaw = self._game(body)
        limit = chains.frozen(payoffs, state)
        self.run.spend(6 * numbers.effort(payoffs.table))
        return Value(limit.data, worst([limit.flaw, flaw]))

    def _mu(self, node: Node) -> Value:
        payoffs, state, flaw = self._game(node)
        beta = self.value(node.args[1])
        law = chains.stationary(payoffs, beta.data, state, self.run.spend)
        self.run.spend(8 * self.run.players * STEP_EFFORT)
        return Value(law.data, worst([law.flaw, flaw, beta.flaw]))

    def _game(self, node: Node) -> tuple[chains.Payoffs, Array, Flaw]:
        """For `mu`: the payoffs, the index of the profile that is asked about, and their flaw."""
        profile, _, player, state, payoff = node.args
        actions, players = self.run.actions or (), self.run.players
        inside = self.binding(state, generators.all_profiles(self)[0])
        axes = inside.next_axis, self.next_axis
        table = inside.binding(player, self.each_player(axes[0])).value(payoff)
        asked = self.value(profile)
        matches = [logic.comparison("eq", asked.data, numbers.rationals([x])) for x in actions]
        digits = sum(k * (match == TRUE) for k, match in enumerate(matches))
        steps = along(len(actions) ** np.arange(players - 1, -1, -1), COLUMN)
        unsure = None if isinstance(asked.data, Exact) else logic.UNREAD.flaw
        flaw = worst([logic.worst_along(table.flaw, axes), asked.flaw, unsure])
        payoffs = chains.Payoffs(table.data, players, len(actions), *axes)
        return payoffs, summed(digits * steps, COLUMN, players), flaw

    def _player(self, node: Node) -> Value:
        operand = self.value(node.args[0])
        whole, defined = scalars.whole(operand.data)
        if node.op != "whole" and isinstance(numbers.primal(operand.data), Exact | numbers.Float):
            count = self.run.sizes[node.value] if node.op == "index" else self.run.players
            inside = (whole.numerator >= 0) & (whole.numerator < count)
            defined = conjunction(defined, logic.sure(inside))
        return Value(whole, logic.inherited(logic.unless_true(defined), [operand.flaw]))


def _greatest(*operands: Number) -> Number:
    return reduce(scalars.larger, operands)


_ARITHMETIC: dict[str, Callable[..., Number | Value]] = {
    "add": numbers.add,
    "sub": numbers.subtract,
    "neg": negate,
    "mul": numbers.multiply,
    "div": scalars.divide,
    "pow": scalars.power,
    "mod": scalars.remainder,
    "abs": scalars.absolute,
    "sqrt": scalars.sqrt,
    "exp": scalars.exp,
    "log": scalars.log,
    "greatest": _greatest,
    "least": lambda *operands: negate(_greatest(*map(negate, operands))),
}
_SET_OPERATIONS = {"|": np.logical_or, "&": np.logical_and, "-": np.greater}
"""Shortcuts for derived words, whose definitions would look each player up."""
_SPECIAL_FORMS: dict[str, Callable[[_Reader, Node], Value]] = {
    "if": _Reader._if,
    "guard": _Reader._guard,
    **dict.fromkeys(["vector", "set", "matrix", "graph"], _Reader._entrywise),
    "iterate": iteration.iterate,
    "fixpoint": iteration.fixpoint,
    "diff": _Reader._diff,
    "limit": _Reader._limit,
    "mu": _Reader._mu,
    **dict.fromkeys(["player", "index", "whole"], _Reader._player),
}
