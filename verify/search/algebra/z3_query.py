"""Z3 on one query: no solution, a solution in exact and simple numbers, or no answer."""

import time
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cmp_to_key
from math import ceil, lcm
from typing import Any

import z3

from ....symbolic.exact.algebraic import as_value, real_roots
from ....symbolic.exact.failures import Undecided
from ....symbolic.exact.reals import sign
from ....symbolic.exact.values import Algebraic, FunctionTable, Number, Value
from ..points import plain
from . import terms
from .letters import Letters
from .terms import SlowSolverError, Term, Truth, UnsupportedError

_WORK, _LINEAR_WORK = 2, 14
"""How much of Z3's own count of work, which is the same on every machine, makes one step."""
_PATIENCE = 4e-6
"""Seconds a step. Some of Z3's loops count no work, so its clock is a backstop."""
_WISH_STEPS = 30_000
_MAX_SIMPLIFIED = 16
_LARGEST_SIMPLE = 10**100


class Solution:
    def __init__(self, model: z3.ModelRef, letters: Letters, declarations: dict[str, Any]) -> None:
        self._model, self._letters, self._declarations = model, letters, declarations

    def values(self, unknowns: Mapping[str, Any]) -> dict[str, Value]:
        """Of the grounder's unknowns. A function is given there by its name."""
        return {
            n: self._table(x) if isinstance(x, str) else self.value(x) for n, x in unknowns.items()
        }

    def _table(self, function: str) -> FunctionTable:
        own = (each for each in self._letters.applications.values() if each.function == function)
        table = {self.value(each.arguments): self.value(each.value) for each in own}
        return FunctionTable(tuple(item for item in table.items() if item[1] != 0))

    def value(self, x: Any) -> Any:
        """A number, a tuple or a graph, with the letters in it replaced."""
        if isinstance(x, tuple):
            return tuple(map(self.value, x))
        if not isinstance(x, Term):
            return x
        parsed: Any = z3.parse_smt2_string(
            f"(assert (= {x.text} 0.0))", decls=self._declarations, ctx=self._model.ctx
        )
        return _exact(self._model.eval(parsed[0].arg(0), model_completion=True))


def _fraction(numeral: Any) -> Fraction:
    top, _, bottom = numeral.as_string().partition("/")
    return Fraction(Decimal(top)) / Fraction(Decimal(bottom or 1))


def _exact(value: Any) -> Number:
    if z3.is_int_value(value) or z3.is_rational_value(value):
        return plain(_fraction(value))
    if not z3.is_algebraic_value(value):
        raise UnsupportedError
    coefficients = list(map(_fraction, value.poly()))
    scale = lcm(*(c.denominator for c in coefficients))
    roots = real_roots([int(c * scale) for c in coefficients])
    try:
        # Z3 counts a polynomial's real roots from the left, and from 1.
        return as_value(sorted(roots, key=cmp_to_key(lambda x, y: sign(x - y)))[value.index() - 1])
    except Undecided:
        raise UnsupportedError from None


def _simpler(value: Number) -> Iterator[Fraction]:
    near = value.low if isinstance(value, Algebraic) else Fraction(value)
    candidates = [0, 1, -1, 2, *(near.limit_denominator(most) for most in (1, 2, 10, 1000))]
    for candidate in dict.fromkeys(map(Fraction, candidates)):
        if candidate == value:
            return
        if abs(candidate) < _LARGEST_SIMPLE:
            yield candidate


class Query:
    """One goal, and the work that has gone into it, in steps of about a microsecond."""

    def __init__(self, letters: Letters, goal: Truth, deadline: float) -> None:
        if terms.is_transcendental(goal, *letters.facts):
            raise UnsupportedError
        self._letters, self._goal, self._deadline = letters, goal, deadline
        self._context, script = z3.Context(), letters.script(goal)
        self._assertions = z3.parse_smt2_string(script, ctx=self._context)
        self._logic = script.split()[1].rstrip(")")
        self._rate = _LINEAR_WORK if self._logic == "QF_LRA" else _WORK
        self.steps = 0

    def solution(self, steps: int, *, simple: bool = True) -> Solution | None:
        """None only if there is no solution. Raises `UnsupportedError` where Z3 does not know."""
        model = self._model([], steps)
        if isinstance(model, z3.ModelRef):
            return self._simplified(model, _MAX_SIMPLIFIED * simple)
        if model is None:
            raise SlowSolverError
        if model != z3.unsat:
            raise UnsupportedError
        return None

    def _model(self, extra: list[Any], steps: int) -> z3.ModelRef | z3.CheckSatResult | None:
        """None if the processor's clock struck."""
        context, logic = self._context, self._logic
        wait = patience = _PATIENCE * steps
        while (left := min(wait, self._deadline - time.monotonic())) > 0:
            solver = z3.Solver(ctx=context) if logic == "ALL" else z3.SolverFor(logic, ctx=context)
            solver.set(rlimit=steps * self._rate, timeout=ceil(1000 * left))
            solver.add(self._assertions, *extra)
            clock, processor, before = time.monotonic(), time.process_time(), _work(solver)
            answer = solver.check()
            if answer != z3.unknown or time.monotonic() - clock < 0.9 * left:
                self.steps += (_work(solver) - before) // self._rate
                return solver.model() if answer == z3.sat else answer
            if time.process_time() - processor >= 0.75 * patience:
                return None
            wait *= 4  # The machine is busy, and Z3 did not get its share of the processor.
        raise TimeoutError

    def _simplified(self, model: z3.ModelRef, count: int) -> Solution:
        context, written = self._context, terms.text(self._goal)
        constants = {
            name: (z3.Int if sort == "Int" else z3.Real)(name, context)
            for name, sort in self._letters.sorts.items()
        }
        fixed, last = [], self.steps + 8 * _WISH_STEPS
        for constant in [c for name, c in constants.items() if name in written][:count]:
            now = _exact(model.eval(constant, model_completion=True))
            wishes = [constant == z3.RealVal(str(simple), context) for simple in _simpler(now)]
            for pinned in wishes + [constant > 0] * (isinstance(now, Algebraic) and now.low < 0):
                if self.steps > last:
                    break
                if isinstance(found := self._model([*fixed, pinned], _WISH_STEPS), z3.ModelRef):
                    model = found
                    break
            if not z3.is_algebraic_value(value := model.eval(constant, model_completion=True)):
                fixed.append(constant == value)
        return Solution(model, self._letters, constants)


def _work(solver: z3.Solver) -> int:
    counts = solver.statistics()
    return int(counts.get_key_value("rlimit count")) if "rlimit count" in counts.keys() else 0  # noqa: SIM118
