"""A sympy expression as a line of text, as LaTeX, and in the claim language."""

from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.printer import Printer
from sympy.printing.str import StrPrinter

from ...escaping import as_latex
from .expressions import Expression, N, Notation


def _ranges(total: Expression) -> list[tuple[Expression, Expression, Expression]]:
    """Each index of a sum, the outermost first, with its start and its stop."""
    ranges = []
    for index, start, last in reversed(total.limits):
        stop = last + 1
        if isinstance(stop, sympy.Max) and start in stop.args:  # It only makes a range empty.
            stop = sympy.Max(*(end for end in stop.args if end != start))
        ranges.append((index, start, stop))
    return ranges


class _Rising(Printer):
    """Prints a series in rising powers of its variable."""

    def __init__(self, variable: Expression) -> None:
        super().__init__()
        self._variable = variable

    def _as_ordered_terms(self, expr: Any, order: Any = None) -> list[Any]:
        terms = super()._as_ordered_terms(expr, order)
        return sorted(terms, key=lambda part: part.as_coeff_exponent(self._variable)[1])


class _Latex(_Rising, LatexPrinter):
    def _print_Heaviside(self, expr: Any, exp: Any = None) -> str:
        return rf"\left[{self._print(expr.args[0])} > 0\right]"

    def _print_Typed(self, expr: Any) -> str:
        return rf"\text{{{as_latex(expr.name)}}}"


class _Plain(_Rising, StrPrinter):
    printmethod = ""  # Or else an indexed symbol would print itself.

    def bracket(self, condition: str) -> str:
        raise NotImplementedError

    def _print_KroneckerDelta(self, expr: Any) -> str:
        return self.bracket(self._equality(*sorted(expr.args, key=lambda x: x.is_number)))

    def _print_Heaviside(self, expr: Any) -> str:
        return self.bracket(f"{self._print(expr.args[0])} > 0")

    def _equality(self, left: Any, right: Any) -> str:
        return f"{self._print(left)} == {self._print(right)}"

    def _print_Relational(self, expr: Any) -> str:
        return f"{self._print(expr.lhs)} {expr.rel_op} {self._print(expr.rhs)}"

    def _print_And(self, expr: Any) -> str:
        return f"({' and '.join(map(self._print, expr.args))})"

    def _print_Or(self, expr: Any) -> str:
        return f"({' or '.join(map(self._print, expr.args))})"

    def _print_Not(self, expr: Any) -> str:
        return f"(not {self._print(expr.args[0])})"

    def _print_Piecewise(self, expr: Any) -> str:
        cases = (f"{self._print(x)} if {self._print(test)} else " for x, test in expr.args[:-1])
        return f"({''.join(cases)}{self._print(expr.args[-1][0])})"

    def _print_Exp1(self, expr: Any) -> Any:
        return "exp(1)"

    def _print_Abs(self, expr: Any) -> str:
        return f"abs({self._print(expr.args[0])})"

    def _print_LatticeOp(self, expr: Any) -> str:
        return f"{type(expr).__name__.lower()}({self.stringify(expr.args, ', ')})"


class _Line(_Plain):
    def bracket(self, condition: str) -> str:
        return f"[{condition.replace('==', '=')}]"

    def _print_Indexed(self, expr: Any) -> str:
        indices = [self._print(index) for index in expr.indices]
        short = all(len(index) == 1 for index in indices)
        return f"{expr.base}_{''.join(indices)}" if short else f"{expr.base}[{', '.join(indices)}]"

    def _print_Sum(self, expr: Any) -> str:
        parts: list[str] = []
        for index, start, stop in _ranges(expr):
            if parts and parts[-1] == str(start - 1):
                text = f"{parts.pop()}<{index}"
            else:
                text = str(index) if start == 0 else f"{self._print(start)}≤{index}"
            parts.append(text + f"<{self.parenthesize(stop, PRECEDENCE['Add'])}" * (stop != N))
        where = ",".join(parts)
        return f"Σ_{where if len(where) == 1 else f'{{{where}}}'}({self._print(expr.function)})"


class _Claims(_Plain):
    def __init__(self, variable: Expression, notation: Notation) -> None:
        super().__init__(variable)
        self._notation = notation

    def bracket(self, condition: str) -> str:
        return f"(1 if {condition} else 0)"

    def _print_floor(self, expr: Any) -> str:
        return f"(({self._print(expr.args[0])}) // 1)"

    def _print_Symbol(self, expr: Any) -> str:
        word = self._notation.words.get(expr.name)
        return f"{word[0]}({word[1]})" if word else expr.name

    def _print_Indexed(self, expr: Any) -> str:
        word, indices = self._notation.words.get(expr.base.name), self.stringify(expr.indices, ", ")
        return f"{word[0]}({word[1]}, {indices})" if word else f"{expr.base.name}[{indices}]"

    def _link(self, factors: list[Any], index: Any, inner: set[Any]) -> tuple[str, Any] | None:
        """Takes out a factor A[centre, index], and gives its graph and the centre."""
        for factor in factors:
            word = isinstance(factor, sympy.Indexed) and self._notation.words.get(str(factor.base))
            if word and word[0] == "adj":
                ends = factor.indices
                for centre, end in [ends] if self._notation.graphs[word[1]] else [ends, ends[::-1]]:
                    if end == index and not centre.has(*inner):
                        factors.remove(factor)
                        return word[1], centre
        return None

    def _print_Sum(self, expr: Any) -> str:
        factors, ranges, clauses = list(sympy.Mul.make_args(expr.function)), _ranges(expr), []
        for place, (index, start, stop) in enumerate(ranges):
            inner, after = {later for later, _, _ in ranges[place:]}, start - 1
            over_edges = place and stop == N and ranges[place - 1] == (after, 0, N)
            before = list(factors)
            link = self._link(factors, index, inner) if stop == N else None
            if link and start == 0:
                clauses.append(f"for {index} in nbrs({link[0]}, {self._print(link[1])})")
            elif link and over_edges and link[1] == after and clauses[-1].endswith("players"):
                clauses[-1] = f"for {after}, {index} in edges({link[0]})"
            else:
                ends = [stop] if start == 0 else [start, stop]
                values = "players" if ends == [N] else f"range({self.stringify(ends, ', ')})"
                factors = before
                clauses.append(f"for {index} in {values}")
        return f"sum({self._print(sympy.Mul(*factors))} {' '.join(clauses)})"


def one_line(expression: Expression, series_in: Expression) -> str:
    """The expression for a terminal."""
    return _Line(series_in).doprint(expression).replace("**", "^")


def latex(expression: Expression, series_in: Expression) -> str:
    return _Latex(series_in).doprint(expression)


def claim_text(expression: Expression, series_in: Expression, notation: Notation) -> str:
    return _Claims(series_in, notation).doprint(expression)
