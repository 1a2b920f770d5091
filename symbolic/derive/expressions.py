"""Normal forms as sympy expressions, in the notation of a paper.

|E| is the number of edges, |T| that of triangles, d[i] a degree and A[i, j] the adjacency. The
expressions are built from the normal form and never parsed, so `beta` and `E` are plain symbols.
"""

from collections.abc import Collection
from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.printer import Printer
from sympy.printing.str import StrPrinter

from ..normal_form.notation import groups
from ..normal_form.terms import Atom, Poly
from ..normal_form.text import Writer, as_power

PLAYERS = sympy.Symbol("N")


class Converter:
    def __init__(self, taken: Collection[str], graphs: int) -> None:
        self._taken, self._several_graphs = taken, graphs > 1
        self._names = Writer(taken)

    def expression(self, poly: Poly) -> Any:
        return sympy.Add(
            *(
                sympy.Mul(sympy.Rational(scale), *(self._base(base) ** n for base, n in powers))
                for scale, powers in groups(poly)
            )
        )

    def _base(self, poly: Poly) -> Any:
        return sympy.Add(
            *(
                sympy.Mul(sympy.Rational(c), *(self._atom(factor) ** n for factor, n in monomial))
                for monomial, c in poly.items
            )
        )

    def _symbol(self, variable: Atom) -> Any:
        return sympy.Symbol(self._names.name(variable))

    def _of_graph(self, letter: str, graph: Atom) -> str:
        ambiguous = self._several_graphs or letter in self._taken
        return f"{letter}^{self._names.name(graph)}" if ambiguous else letter

    def _entry(self, letter: str, graph: Atom, indices: list[Any]) -> Any:
        ordered = sorted(indices, key=str) if graph.kind == "graph" else indices
        return sympy.Indexed(sympy.Symbol(self._of_graph(letter, graph)), *ordered)

    def _argument(self, argument: Poly | Atom) -> Any:
        if isinstance(argument, Poly):
            return self.expression(argument)
        return sympy.Symbol(self._names.argument(argument))

    def _atom(self, factor: Atom) -> Any:
        op, args = factor.op, factor.args
        if factor.bound:
            with self._names.binding(factor.bound):
                return self._binder(factor)
        match op:
            case "N":
                return PLAYERS
            case "symbol":
                return self._symbol(factor)
            case "holds":
                return self._indicator(args[0])
            case "size" | "triangles":
                return sympy.Symbol(f"|{self._of_graph('E' if op == 'size' else 'T', args[0])}|")
            case "deg" | "adj":
                indices = [self.expression(index) for index in args[1:]]
                return self._entry("d" if op == "deg" else "A", args[0], indices)
            case "at" | "plays":
                entry = self._symbol(args[0])
                if args[0].kind != "action":
                    entry = sympy.Indexed(entry, self.expression(args[1]))
                plain = op == "at" or args[0].data.domain.actions == (0, 1)
                return entry if plain else sympy.KroneckerDelta(entry, sympy.Rational(factor.data))
            case "exp" if power := as_power(args[0]):
                return sympy.Rational(power[0]) ** self.expression(power[1])
            case "apply":
                function: Any = sympy.Function(factor.data)
                return function(*map(self._argument, args))
            case "inverse" | "root":
                return self.expression(args[0]) ** sympy.Rational(1, factor.data or -1)
        return getattr(sympy, op)(self.expression(args[0]))

    def _binder(self, binder: Atom) -> Any:
        indices = [self._symbol(variable) for variable in binder.bound]
        if binder.op == "prefix":
            return sympy.Sum(
                self.expression(binder.args[0]), (*indices, 0, self.expression(binder.args[1]) - 1)
            )
        if binder.op == "max" or binder.bound[0].kind != "player":
            return sympy.Symbol(self._names.poly(binder.value))
        body = self.expression(binder.args[0])
        if binder.op == "neighbours":
            graph, centre = binder.args[1:]
            body *= self._entry("A", graph, [self.expression(centre), *indices])
        if binder.op == "edges":
            i, j = indices
            link = self._entry("A", binder.args[1], indices)
            return sympy.Sum(link * body, (j, i + 1, PLAYERS - 1), (i, 0, PLAYERS - 1))
        return sympy.Sum(body, *((index, 0, PLAYERS - 1) for index in reversed(indices)))

    def _indicator(self, formula: Atom) -> Any:
        if formula.op == "positive":
            at_zero: Any = 0
            return sympy.Heaviside(self.expression(formula.args[0]), at_zero)
        if formula.op != "zero":
            return sympy.Symbol(f"[{self._names.formula(formula)}]")
        left = Poly({monomial: c for monomial, c in formula.args[0].items if c > 0})
        return sympy.KroneckerDelta(self.expression(left), self.expression(left - formula.args[0]))


class _Rising(Printer):
    """Prints a series in rising powers of its variable."""

    def __init__(self, variable: Any) -> None:
        super().__init__()
        self._variable = variable

    def _as_ordered_terms(self, expr: Any, order: Any = None) -> list[Any]:
        terms = super()._as_ordered_terms(expr, order)
        return sorted(terms, key=lambda part: part.as_coeff_exponent(self._variable)[1])


class _Latex(_Rising, LatexPrinter):
    def _print_Heaviside(self, expr: Any, exp: Any = None) -> str:
        return rf"\left[{self._print(expr.args[0])} > 0\right]"


class _Line(_Rising, StrPrinter):
    printmethod = ""  # Or else an indexed symbol would print itself.

    def _print_Indexed(self, expr: Any) -> str:
        indices = [self._print(index) for index in expr.indices]
        short = all(len(index) == 1 for index in indices)
        return f"{expr.base}_{''.join(indices)}" if short else f"{expr.base}[{', '.join(indices)}]"

    def _print_Sum(self, expr: Any) -> str:
        indices, (_, start, stop) = [str(limit[0]) for limit in expr.limits[::-1]], expr.limits[0]
        where = ("," if start == 0 else "<").join(indices)
        where += "" if stop == PLAYERS - 1 else f"<{self.parenthesize(stop + 1, PRECEDENCE['Mul'])}"
        return f"Σ_{where if len(where) == 1 else f'{{{where}}}'}({self._print(expr.function)})"

    def _print_KroneckerDelta(self, expr: Any) -> str:
        return f"[{' = '.join(map(self._print, sorted(expr.args, key=lambda x: x.is_number)))}]"

    def _print_Heaviside(self, expr: Any) -> str:
        return f"[{self._print(expr.args[0])} > 0]"


def one_line(expression: Any, series_in: Any) -> str:
    """The expression for a terminal."""
    return _Line(series_in).doprint(expression).replace("**", "^")


def latex(expression: Any, series_in: Any) -> str:
    return _Latex(series_in).doprint(expression)
