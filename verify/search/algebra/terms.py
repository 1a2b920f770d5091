"""Numbers and conditions with letters in them: polynomials in atoms, and their SMT-LIB text.

Whatever does not depend on a letter is folded to a Fraction or a bool at once.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import prod

_MAX_TERMS = 20_000
_INDICATOR = "indicator"
_MAX_BITS = 50_000
_MAX_TEXT = 400_000
RELATIONS: dict[str, tuple[str, Callable[[Fraction | int], bool]]] = {
    "lt": ("<", lambda gap: gap < 0),
    "le": ("<=", lambda gap: gap <= 0),
    "eq": ("=", lambda gap: gap == 0),
}


class UnsupportedError(Exception):
    """The claim cannot be put to a solver at this size."""


class SlowSolverError(UnsupportedError):
    """Z3 was stopped by its clock before it had done its share of work."""


def _short(text: str) -> str:
    if len(text) > _MAX_TEXT:
        raise UnsupportedError
    return text


@dataclass(frozen=True, order=True)
class Atom:
    text: str
    kind: str = field(default="", compare=False)
    """`reciprocal` or `exp` where the atom is that function of its argument. An `_INDICATOR` is 1
    where the condition that is its text holds, and otherwise 0."""
    argument: Scalar = field(default=0, compare=False)
    is_linear: bool = field(default=False, compare=False)


class Term:
    """A polynomial that is not constant."""

    def __init__(self, coefficients: dict[tuple[Atom, ...], Fraction | int]) -> None:
        self.coefficients = coefficients

    @cached_property
    def text(self) -> str:
        products = [_product_text(*monomial) for monomial in sorted(self.coefficients.items())]
        return _short(_applied("+", products))

    def __add__(self, other: Scalar) -> Scalar:
        return _collected([*self.coefficients.items(), *monomials(other)])

    def __mul__(self, other: Scalar) -> Scalar:
        if not isinstance(other, Term):
            return (
                Term({atoms: c * other for atoms, c in self.coefficients.items()}) if other else 0
            )
        if len(self.coefficients) * len(other.coefficients) > _MAX_TERMS:
            raise UnsupportedError
        return _collected(
            (_merged(left, right), c * d)
            for left, c in self.coefficients.items()
            for right, d in other.coefficients.items()
        )

    def __sub__(self, other: Scalar) -> Scalar:
        return self + other * -1

    def __rsub__(self, other: Scalar) -> Scalar:
        return self * -1 + other

    __radd__, __rmul__ = __add__, __mul__


Scalar = int | Fraction | Term


def _merged(left: tuple[Atom, ...], right: tuple[Atom, ...]) -> tuple[Atom, ...]:
    new = (atom for atom in right if atom.kind != _INDICATOR or atom not in left)
    return tuple(sorted((*left, *new)))


def _product_text(atoms: tuple[Atom, ...], coefficient: Fraction | int) -> str:
    """Indicators become one `ite` around the rest, so that they leave a linear term linear."""
    tests = [atom.text for atom in atoms if atom.kind == _INDICATOR]
    factors = [atom.text for atom in atoms if atom.kind != _INDICATOR]
    product = _applied("*", [text(coefficient)] * (coefficient != 1 or not factors) + factors)
    return f"(ite {_applied('and', tests)} {product} 0.0)" if tests else product


def monomials(x: Scalar) -> Iterable[tuple[tuple[Atom, ...], Fraction | int]]:
    return x.coefficients.items() if isinstance(x, Term) else [((), x)]


def _collected(parts: Iterable[tuple[tuple[Atom, ...], Fraction | int]]) -> Scalar:
    sums: dict[tuple[Atom, ...], Fraction | int] = {}
    for atoms, coefficient in parts:
        sums[atoms] = sums[atoms] + coefficient if atoms in sums else coefficient
    sums = {atoms: c for atoms, c in sums.items() if c}
    return Term(sums) if any(sums) else sums.get((), 0)


def total(parts: Iterable[Scalar]) -> Scalar:
    return _collected(monomial for part in parts for monomial in monomials(part))


def _applied(function: str, arguments: list[str]) -> str:
    return arguments[0] if len(arguments) == 1 else f"({function} {' '.join(arguments)})"


def text(x: Scalar | Truth) -> str:
    if isinstance(x, Term | Formula):
        return x.text
    if isinstance(x, bool):
        return str(x).lower()
    if max(x.numerator.bit_length(), x.denominator.bit_length()) > _MAX_BITS:
        raise UnsupportedError
    size = f"{Decimal(abs(x.numerator))}.0"  # Python's own `str` refuses a long integer.
    size = size if x.denominator == 1 else f"(/ {size} {Decimal(x.denominator)}.0)"
    return f"(- {size})" if x < 0 else size


def atom(written: str, kind: str = "", argument: Scalar = 0, *, linear: bool = False) -> Term:
    return Term({(Atom(_short(written), kind, argument, linear),): 1})


def reciprocal(x: Scalar) -> Scalar:
    """Arbitrary at 0, here as in SMT-LIB: the caller requires that x is not 0."""
    if isinstance(x, Term):
        return atom(f"(/ 1.0 {x.text})", "reciprocal", x)
    return 1 / Fraction(x) if x else 0


def exp(x: Scalar) -> Scalar:
    return atom(f"(exp {text(x)})", "exp", x) if isinstance(x, Term) or x else 1


def larger(x: Scalar, y: Scalar) -> Scalar:
    if not isinstance(gap := x - y, Term):
        return x if gap >= 0 else y
    return atom(f"(let ((x {text(x)}) (y {text(y)})) (ite (< x y) y x))", linear=is_linear(x, y))


def chosen(test: Truth, then: Scalar, otherwise: Scalar) -> Scalar:
    if isinstance(test, bool):
        return then if test else otherwise
    if text(then) == text(otherwise):
        return then
    if not (isinstance(then, Term) or isinstance(otherwise, Term)):
        return atom(test.text, _INDICATOR, linear=is_linear(test)) * (then - otherwise) + otherwise
    return atom(
        f"(ite {test.text} {text(then)} {text(otherwise)})", linear=is_linear(test, then, otherwise)
    )


def slope_at_zero(x: Scalar, letter: str) -> Scalar:
    """The derivative in a letter, where that is 0."""
    return _dual(x, letter)[1]


def _dual(x: Scalar, letter: str) -> tuple[Scalar, Scalar]:
    values, slopes = [], []
    for atoms, coefficient in monomials(x):
        value, slope = coefficient, 0
        for own, rate in (_atom_dual(each, letter) for each in atoms):
            value, slope = value * own, slope * own + value * rate
        values.append(value)
        slopes.append(slope)
    return total(values), total(slopes)


def _atom_dual(x: Atom, letter: str) -> tuple[Scalar, Scalar]:
    if letter not in x.text:
        return Term({(x,): 1}), 0
    if x.text == letter:
        return 0, 1
    if x.kind not in ("exp", "reciprocal"):
        raise UnsupportedError
    inner, rate = _dual(x.argument, letter)
    if x.kind == "exp":
        return exp(inner), exp(inner) * rate
    return reciprocal(inner), prod([reciprocal(inner)] * 2) * rate * -1


@dataclass(frozen=True)
class Formula:
    text: str
    op: str = field(default="", compare=False)
    """`and`, `or`, `not` or a key of `RELATIONS`; empty where only a solver can read it."""
    parts: tuple[Formula, ...] = field(default=(), compare=False)
    gap: Scalar = field(default=0, compare=False)
    """What a relation compares with 0."""

    def relations(self) -> Iterator[Formula]:
        if not self.parts:
            yield self
        for part in self.parts:
            yield from part.relations()


Truth = bool | Formula


def is_transcendental(*parts: Truth) -> bool:
    return any(re.search(r"\((exp|log) ", text(part)) for part in parts)


def is_linear(*parts: Scalar | Truth) -> bool:
    """Whether they are piecewise linear in real letters, for which Z3 has a far quicker method."""

    def linear(x: Scalar | Truth) -> bool:
        if isinstance(x, Formula):
            return bool(x.op) and is_linear(x.gap, *x.parts)
        return all(
            all(atom.is_linear for atom in atoms) and sum(a.kind != _INDICATOR for a in atoms) <= 1
            for atoms, _ in monomials(x)
        )

    return all(map(linear, parts))


def compared(op: str, x: Scalar, y: Scalar) -> Truth:
    if op in ("gt", "ge", "ne"):
        return negated(compared({"gt": "le", "ge": "lt", "ne": "eq"}[op], x, y))
    sign, holds = RELATIONS[op]
    gap = x - y
    return Formula(f"({sign} {gap.text} 0.0)", op, gap=gap) if isinstance(gap, Term) else holds(gap)


def negated(p: Truth) -> Truth:
    if isinstance(p, bool):
        return not p
    return p.parts[0] if p.op == "not" else Formula(f"(not {p.text})", "not", (p,))


def _joined(op: str, neutral: bool, parts: Iterable[Truth]) -> Truth:
    open_parts: dict[Formula, None] = {}
    for part in parts:
        if isinstance(part, Formula):
            open_parts.update(dict.fromkeys(part.parts if part.op == op else [part]))
        elif part != neutral:
            return part
    if len(open_parts) < 2:
        return next(iter(open_parts), neutral)
    return Formula(_short(_applied(op, [p.text for p in open_parts])), op, tuple(open_parts))


def both(*parts: Truth) -> Truth:
    return _joined("and", True, parts)


def either(*parts: Truth) -> Truth:
    return _joined("or", False, parts)


def branch(test: Truth, then: Truth, otherwise: Truth) -> Truth:
    if then == otherwise:
        return then
    return either(both(test, then), both(negated(test), otherwise))


def exists(letters: list[tuple[str, str]], p: Truth) -> Truth:
    """Over letters with their SMT-LIB sorts."""
    declared = " ".join(f"({name} {sort})" for name, sort in letters)
    return p if isinstance(p, bool) else Formula(f"(exists ({declared}) {p.text})")
