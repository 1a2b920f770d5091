"""Conditions on sums of exponentials in one real letter β, decided for every β.

Each comparison is a sign condition on sums Σ c·exp(xβ), or on β minus a rational. Between the
roots of them all no sign changes, so it is enough to look at each root and at a point of each gap.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import count
from math import floor, prod

from ....errors import TooLargeError
from ....numeric.design import exponential_sums
from .terms import RELATIONS, Atom, Formula, Scalar, Term, Truth, UnsupportedError, monomials

Sum = tuple[tuple[Fraction, Fraction], ...]
"""Pairs of an exponent and its coefficient."""
Factors = tuple[int, list[Sum | Fraction]]
"""A sign, and what else is multiplied in: sums, and β minus a rational."""

_ONE: Sum = ((Fraction(0), Fraction(1)),)
_MAX_PRODUCTS = 4_000_000


def _times(left: Sum, right: Sum) -> Sum:
    if len(left) * len(right) > _MAX_PRODUCTS:
        raise UnsupportedError
    return _collected((x + y, c * d) for x, c in left for y, d in right)


def _collected(parts: Iterator[tuple[Fraction, Fraction]] | Sum) -> Sum:
    sums: defaultdict[Fraction, Fraction] = defaultdict(Fraction)
    for exponent, coefficient in parts:
        sums[exponent] += coefficient
    return tuple(sorted((x, c) for x, c in sums.items() if c))


def _linear(x: Scalar, letter: Atom) -> tuple[Fraction, Fraction] | None:
    """The slope and the intercept, if it is linear in the letter."""
    coefficients = dict(monomials(x))
    if not coefficients.keys() <= {(), (letter,)}:
        return None
    return Fraction(coefficients.get((letter,), 0)), Fraction(coefficients.get((), 0))


def _rate(exponent: Scalar, letter: Atom | None) -> Fraction:
    """The x for which an exponent is xβ. Where there is no letter, β is 1."""
    if letter is None and not isinstance(exponent, Term):
        return Fraction(exponent)
    if letter and (line := _linear(exponent, letter)) and not line[1]:
        return line[0]
    raise UnsupportedError


def _ratio(x: Scalar, letter: Atom | None) -> tuple[Sum, Sum]:
    """A numerator and a denominator, which is not 0 wherever x is defined."""
    by_denominator: dict[Sum, Sum] = {}
    for atoms, coefficient in monomials(x):
        top, bottom = ((Fraction(0), Fraction(coefficient)),), _ONE
        for atom in atoms:
            if atom.kind == "reciprocal":
                below, above = _ratio(atom.argument, letter)
                top, bottom = _times(top, above), _times(bottom, below)
            elif atom.kind == "exp":
                top = _times(top, ((_rate(atom.argument, letter), Fraction(1)),))
            else:
                raise UnsupportedError
        by_denominator[bottom] = _collected(by_denominator.get(bottom, ()) + top)
    numerator, denominator = (), _ONE
    for bottom, top in by_denominator.items():
        numerator = _collected(_times(numerator, bottom) + _times(top, denominator))
        denominator = _times(denominator, bottom)
    return numerator, denominator


def _factors(gap: Scalar, letter: Atom) -> Factors:
    if line := _linear(gap, letter):
        return (1 if line[0] > 0 else -1), [-line[1] / line[0]]
    sign, sums = 1, []
    for part in _ratio(gap, letter):
        if not part:
            return 0, []
        # Sums that differ by a factor c·exp(xβ) become one, so that their roots are seen to be.
        first, leading = part[0]
        sums.append(tuple((x - first, c / leading) for x, c in part))
        sign *= 1 if leading > 0 else -1
    return sign, sums


def _sign(factor: Sum | Fraction, beta: Fraction) -> int:
    if isinstance(factor, Fraction):
        return (beta > factor) - (beta < factor)
    return exponential_sums.sign_at(dict(factor), beta)


def _roots(factor: Sum | Fraction) -> Iterator[tuple[Fraction, Fraction]]:
    """An interval around each root but 0. A rational root is its own interval."""
    if isinstance(factor, Fraction):
        yield factor, factor
    elif len({coefficient > 0 for _, coefficient in factor}) > 1:
        yield from exponential_sums.signs(dict(factor)).roots
        mirrored = exponential_sums.signs({-x: c for x, c in factor})
        yield from ((-high, -low) for low, high in mirrored.roots)


def _holds(p: Formula, sign_of: Callable[[Formula], int]) -> bool:
    if p.op in RELATIONS:
        return RELATIONS[p.op][1](sign_of(p))
    answers = (_holds(part, sign_of) for part in p.parts)
    return {"and": all, "or": any, "not": lambda one: not any(one)}[p.op](answers)


def decided(condition: Truth) -> bool:
    """The answer to a condition on exponentials of rationals, with no letter in it."""

    def sign_of(relation: Formula) -> int:
        return prod(_sign(part, Fraction(1)) for part in _ratio(relation.gap, None))

    if isinstance(condition, bool):
        return condition
    _require_plain_relations(condition)
    try:
        return _holds(condition, sign_of)
    except TooLargeError:
        raise UnsupportedError from None


def _require_plain_relations(condition: Formula) -> None:
    if any(relation.op not in RELATIONS for relation in condition.relations()):
        raise UnsupportedError


def solution(goal: Formula, letter: Atom) -> tuple[Fraction, bool] | None:
    """A value at which the goal holds, if any, and whether it is exact and not only near one."""
    _require_plain_relations(goal)
    factored = {relation: _factors(relation.gap, letter) for relation in set(goal.relations())}
    factors = {Fraction(0), *(factor for _, each in factored.values() for factor in each)}
    try:
        roots = sorted(((*root, f) for f in factors for root in _roots(f)), key=lambda r: r[:2])
        return _among_cells(goal, factored, factors, roots)
    except TooLargeError:
        raise UnsupportedError from None


def _among_cells(
    goal: Formula,
    factored: dict[Formula, Factors],
    factors: set[Sum | Fraction],
    roots: list[tuple[Fraction, Fraction, Sum | Fraction]],
) -> tuple[Fraction, bool] | None:
    def holds_at(beta: Fraction, vanishing: Sum | Fraction | None = None) -> bool:
        signs = {factor: 0 if factor == vanishing else _sign(factor, beta) for factor in factors}

        def sign_of(relation: Formula) -> int:
            sign, own = factored[relation]
            for factor in own:
                sign *= signs[factor]
            return sign

        return _holds(goal, sign_of)

    ends = [roots[0][0] - 2, *(end for root in roots for end in root[:2]), roots[-1][1] + 2]
    gaps = list(zip(ends[::2], ends[1::2], strict=True))
    if any(low >= high for low, high in gaps):
        raise UnsupportedError  # Two roots that may be one.
    rationals = [low for low, high, _ in roots if low == high]
    rationals += [_simple_between(low, high) for low, high in gaps]
    for beta in sorted(rationals, key=lambda x: (x.denominator, abs(x), x < 0)):
        if holds_at(beta):
            return beta, True
    return next(((low, False) for low, high, f in roots if low < high and holds_at(low, f)), None)


def _simple_between(low: Fraction, high: Fraction) -> Fraction:
    if high <= 0:
        return -_simple_between(-high, -low)
    candidates = (Fraction(floor(low * 2**k) + 1, 2**k) for k in count())
    return next(candidate for candidate in candidates if candidate < high)
