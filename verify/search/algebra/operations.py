"""The operations that read all their arguments, on values with letters in them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any

from ....numeric.claims.structure import COMPARISONS
from ....symbolic.exact import matrices, operations
from ....symbolic.language.tree import Node
from . import terms
from .letters import Letters, flattened
from .terms import Scalar, Term, Truth, UnsupportedError, both, compared, negated
from .values import Grounded, comparison, extreme, scaled

TERM_STEPS = 4
"""What one monomial costs, in steps of about a microsecond."""
_BY_ARITHMETIC = ("add", "sub", "neg", "mul", "diag", "outer", "trace", "transpose", "matmul")
_INDICES = {"at": (1,), "switch": (1,), "entry": (1, 2), "matrix_power": (1,)}
_MAX_POWER = 64


@dataclass(frozen=True)
class Operations:
    players: int
    letters: Letters
    functions: Collection[str]
    """Those that are unknown. Any other has a table, which cannot be read at a letter."""
    spend: Callable[[int], None]

    def applied(self, node: Node, *x: Any) -> Grounded:
        op = node.op
        if op in COMPARISONS:
            return comparison(op, *x), True
        if op in _BY_ARITHMETIC or op in _INDICES:
            indices = [x[k] for k in _INDICES.get(op, ())]
            if any(not isinstance(k, int) or not 0 <= k <= max(self.players, 9) for k in indices):
                raise UnsupportedError
            return operations.STRICT[op](*x), True
        match op, *x:
            case "not", p:
                return negated(p), True
            case "everyone", entry:
                return (entry,) * self.players, True
            case "div", top, bottom:
                return scaled(terms.reciprocal(bottom), top), compared("ne", bottom, 0)
            case "pow", base, int() | Fraction() as exponent:
                return self._power(base, Fraction(exponent))
            case "sqrt", base:
                return self._power(base, Fraction(1, 2))
            case "exp", exponent:
                return terms.exp(exponent), True
            case "log", number:
                return terms.atom(f"(log {terms.text(number)})"), compared("gt", number, 0)
            case "abs", number:
                return terms.larger(number, number * -1), True
            case "greatest" | "least", *numbers:
                return extreme(numbers, 1 if op == "greatest" else -1), True
            case "mod", top, bottom:
                ratio = terms.text(top * terms.reciprocal(bottom))
                left = top - bottom * terms.atom(f"(to_real (to_int {ratio}))")
                return left, compared("ne", bottom, 0)
            case "whole", Term() as number:
                return number, compared(
                    "eq", number, terms.atom(f"(to_real (to_int {number.text}))")
                )
            case "det", matrix:
                return self._adjugate(matrix)[1], True
            case "inv", matrix:
                adjugate, det = self._adjugate(matrix)
                return scaled(terms.reciprocal(det), adjugate), compared("ne", det, 0)
            case "apply", *arguments if node.value in self.functions:
                return self.letters.applied(node.value, tuple(arguments)), True
        raise UnsupportedError

    def _adjugate(self, matrix: Any) -> tuple[Any, Scalar]:
        """The adjugate and the determinant, by the theorem of Cayley and Hamilton."""
        self.spend(
            TERM_STEPS * self.players**4 * sum(isinstance(x, Term) for x in flattened(matrix))
        )
        constant, *others = matrices.characteristic(matrix)
        identity, adjugate = matrices.identity(self.players), scaled(0, matrix)
        for coefficient in reversed(others):
            adjugate = operations.add(
                matrices.product(adjugate, matrix), scaled(coefficient, identity)
            )
        sign = (-1) ** self.players
        return scaled(-sign, adjugate), constant * sign

    def _power(self, base: Scalar, exponent: Fraction) -> Grounded:
        if max(abs(exponent.numerator), exponent.denominator) > _MAX_POWER:
            raise UnsupportedError
        defined: Truth = compared("ne", base, 0) if exponent < 0 else True
        if exponent.denominator > 1:
            defined = both(compared("ge", base, 0), defined)
            base = self.letters.root(base, exponent.denominator)
        return prod(
            [terms.reciprocal(base) if exponent < 0 else base] * abs(exponent.numerator)
        ), defined
