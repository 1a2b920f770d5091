"""Algebraic numbers as atoms of exact reals, and the test of whether a sum of them is zero.

Two numbers are equal when they are the same root of the same minimal polynomial.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import flint

from . import polynomials, reals
from .failures import Undecided
from .polynomials import Polynomial, fmpq
from .reals import ONE, UNIT, Atom, Exact, FunctionAtom, Monomial, Probe, Real, Terms
from .values import Algebraic

_MAX_SYMMETRIC_TERMS = 20_000


class _AlgebraicAtom(Atom):
    def cancels(self, terms: Terms) -> bool:
        coefficients: dict[Monomial, dict[Monomial, Fraction]] = defaultdict(dict)
        for monomial, coefficient in terms.items():
            own = frozenset(power for power in monomial if is_algebraic(power[0]))
            coefficients[monomial - own][own] = coefficient
        return all(map(_is_zero, coefficients.values()))


class Radical(FunctionAtom, _AlgebraicAtom):
    """A positive sum, under an exponent between 0 and 1."""

    positive = True

    def lowered(self, exponent: Fraction) -> tuple[Fraction, Terms] | None:
        return (exponent - 1, reals.parts(self.argument)[0]) if exponent >= 1 else None

    def ball(self, exponent: Fraction) -> Any:
        return reals.ball(self.argument) ** reals.rational_ball(exponent)


@dataclass(frozen=True)
class Root(_AlgebraicAtom):
    """A real root of an irreducible polynomial (lowest power first), counted from the left."""

    coefficients: tuple[int, ...]
    position: int

    def lowered(self, exponent: Fraction) -> tuple[Fraction, Terms] | None:
        if exponent < len(self.coefficients) - 1:
            return None
        return Fraction(0), _remainder(self, int(exponent))

    def ball(self, exponent: Fraction) -> Any:
        return _balls(self.coefficients)[self.position] ** int(exponent)


@lru_cache(maxsize=4096)
def _remainder(root: Root, exponent: int) -> Terms:
    remainder: Any = flint.fmpq_poly([0] * exponent + [1]) % flint.fmpq_poly([*root.coefficients])
    return {
        frozenset([(root, Fraction(k))]) if k else UNIT: Fraction(int(c.p), int(c.q))
        for k, c in enumerate(remainder.coeffs())
        if c
    }


def _balls(coefficients: tuple[int, ...]) -> list[Any]:
    return polynomials.real_root_balls(coefficients, flint.ctx.prec)


def _integers(polynomial: Polynomial) -> tuple[int, ...]:
    """The coefficients of its multiple with coprime integers, of which the leading is positive."""
    return tuple(map(int, (polynomial / polynomial.leading_coefficient()).numer().coeffs()))


def _roots_of_irreducible(coefficients: tuple[int, ...]) -> list[Exact]:
    """In increasing order. x and -x share an atom, so that their sum is plainly zero."""
    if len(coefficients) == 2:
        return [Fraction(-coefficients[0], coefficients[1])]
    mirrored = _integers(flint.fmpq_poly([*coefficients])(flint.fmpq_poly([0, -1])))
    chosen = min(coefficients, mirrored)
    with reals.precision(reals.PRECISIONS[0]):
        roots = [reals.of_atom(Root(chosen, k)) for k in range(len(_balls(chosen)))]
    opposites = [-root for root in reversed(roots)]
    if mirrored == coefficients:
        return opposites[: len(roots) // 2] + roots[len(roots) // 2 :]
    return roots if chosen == coefficients else opposites


def counted_roots(coefficients: Iterable[int | Fraction]) -> Iterator[tuple[Exact, int]]:
    """The real roots of a polynomial, lowest power first, each with its multiplicity."""
    for factor, count in flint.fmpq_poly(list(map(fmpq, coefficients))).factor()[1]:
        yield from zip(_roots_of_irreducible(_integers(factor)), itertools.repeat(count))


def real_roots(coefficients: Iterable[int | Fraction]) -> list[Exact]:
    """The distinct real roots of a polynomial, lowest power first, in no order."""
    return [root for root, _ in counted_roots(coefficients)]


def _atoms(terms: Terms) -> set[Atom]:
    return {atom for monomial in terms for atom, _ in monomial}


def is_algebraic(atom: Atom, variable: Probe | None = None) -> bool:
    if isinstance(atom, Radical):
        return all(is_algebraic(a, variable) for a in _atoms(reals.parts(atom.argument)[0]))
    return isinstance(atom, Root) or atom is variable


def _halves(terms: Terms) -> tuple[Exact, Exact]:
    """Two numbers of this sum. Terms in the same atoms stay together if they can."""
    groups: dict[frozenset[Atom], list[Monomial]] = defaultdict(list)
    for monomial in terms:
        groups[frozenset(atom for atom, _ in monomial)].append(monomial)
    constants = groups.pop(frozenset(), [])
    pieces = list(groups.values()) if len(groups) > 1 else [[m] for m in terms if m]
    chosen = {*constants, *itertools.chain.from_iterable(pieces[: len(pieces) // 2])}
    first = {monomial: c for monomial, c in terms.items() if monomial in chosen}
    second = {monomial: c for monomial, c in terms.items() if monomial not in chosen}
    return reals.quotient(first), reals.quotient(second)


def _annihilator(number: Real) -> Polynomial:
    """Some polynomial of which the number is a root."""
    terms = number.numerator
    if number.denominator != ONE:
        top, bottom = (_minimal(reals.quotient(part)) for part in reals.parts(number))
        return polynomials.of_products(top, flint.fmpq_poly(bottom.coeffs()[::-1]))
    match list(_atoms(terms)):
        case [Root(coefficients) as root]:
            powers = {dict(monomial).get(root, 0): c for monomial, c in terms.items()}
            image = flint.fmpq_poly([fmpq(powers.get(k, 0)) for k in range(len(coefficients))])
            return polynomials.of_images(flint.fmpq_poly([*coefficients]), image)
    if len(terms) > 1:
        return polynomials.of_sums(*map(_minimal, _halves(terms)))
    [(monomial, coefficient)] = terms.items()
    (atom, exponent), *others = monomial
    if others or coefficient != 1:
        rest = reals.quotient({frozenset(others): coefficient})
        return polynomials.of_products(_minimal(reals.of_atom(atom, exponent)), _minimal(rest))
    assert isinstance(atom, Radical)
    base = _minimal(atom.argument)
    polynomials.check_degree(base.degree() * exponent.denominator)
    raised, rooted = (flint.fmpq_poly([0] * k + [1]) for k in exponent.as_integer_ratio())
    return polynomials.of_images(base, raised)(rooted)


def _minimal(number: Exact) -> Polynomial:
    if not isinstance(number, Real):
        return flint.fmpq_poly([-fmpq(number), 1])
    factors = [factor for factor, _ in _annihilator(number).factor()[1]]

    def possible() -> list[Polynomial]:
        ball = reals.ball(number)
        return [f for f in factors if flint.arb_poly(f.numer().coeffs())(ball).contains(0)]

    return next(found for found in reals.tightening(possible) if len(found) == 1)[0]


def _identified(number: Exact) -> tuple[tuple[int, ...], int]:
    """Its minimal polynomial, and its place among the real roots."""
    coefficients = _integers(_minimal(number))

    def possible() -> list[int]:
        ball = reals.ball(number)
        return [k for k, root in enumerate(_balls(coefficients)) if root.overlaps(ball)]

    return coefficients, next(found for found in reals.tightening(possible) if len(found) == 1)[0]


def _is_zero(terms: Terms) -> bool:
    if len(terms) == 1:
        return False
    if _is_zero_by_symmetry(terms):
        return True
    first, second = _halves(terms)
    return _identified(first) == _identified(-second)


def as_value(number: Exact) -> int | Fraction | Algebraic:
    """The number as a witness holds it. Raises `Undecided` unless it is plainly algebraic."""
    if not isinstance(number, Real):
        return number
    if not all(map(is_algebraic, _atoms(number.numerator) | _atoms(number.denominator))):
        raise Undecided("a witness cannot hold a number that is not algebraic")
    coefficients, position = _identified(number)
    roots = _roots_of_irreducible(coefficients)
    root, neighbours = roots[position], roots[max(position - 1, 0) : position + 2]
    if not isinstance(root, Real):
        return root
    for digits in itertools.count():
        floors = [reals.floor(each * 10**digits) for each in neighbours]
        if len(set(floors)) == len(floors):
            low = reals.floor(root * 10**digits)
            return Algebraic(
                coefficients[::-1], Fraction(low, 10**digits), Fraction(low + 1, 10**digits)
            )
    raise AssertionError


class _Letters:
    """The atoms of a sum as the variables of a polynomial. A radical's is its smallest power."""

    def __init__(self, terms: Terms) -> None:
        self.steps: dict[Atom, int] = {}
        """How many powers of the variable make the atom. Atoms inside a radical come after it."""
        self._collect(terms)
        self.ring: Any = flint.fmpq_mpoly_ctx.get(("x", len(self.steps)), "lex")
        self.variables = dict(zip(self.steps, self.ring.gens(), strict=True))

    def _collect(self, terms: Terms) -> None:
        for atom, exponent in itertools.chain.from_iterable(terms):
            self.steps[atom] = math.lcm(self.steps.pop(atom, 1), exponent.denominator)
            if isinstance(atom, Radical):
                self._collect(reals.parts(atom.argument)[0])

    def polynomial(self, terms: Terms) -> Any:
        def exponents(powers: dict[Atom, Fraction]) -> tuple[int, ...]:
            return tuple(int(powers.get(atom, 0) * step) for atom, step in self.steps.items())

        return self.ring.from_dict({exponents(dict(m)): fmpq(c) for m, c in terms.items()})

    def relation(self, atom: Atom) -> Any:
        x = self.variables[atom]
        if isinstance(atom, Radical):
            return x ** self.steps[atom] - self.polynomial(reals.parts(atom.argument)[0])
        assert isinstance(atom, Root)
        return sum(c * x**k for k, c in enumerate(atom.coefficients))


def _is_zero_by_symmetry(terms: Terms) -> bool:
    """Whether Vieta's formulas alone make it zero, as they do the sum of a graph's eigenvalues.

    Successive divided differences of a polynomial vanish at its distinct roots (Cauchy's modules).
    """
    letters = _Letters(terms)
    families: dict[tuple[int, ...], list[Root]] = defaultdict(list)
    for atom in reversed(letters.steps):
        if isinstance(atom, Root):
            families[atom.coefficients].append(atom)
    remainder = letters.polynomial(terms)
    for coefficients, roots in families.items():
        degree, power = len(coefficients) - 1, 1 if any(coefficients[1::2]) else 2
        if math.comb(degree, min(len(roots), degree // 2)) > _MAX_SYMMETRIC_TERMS:
            continue
        modules = [letters.relation(roots[0])]
        for last, root in itertools.pairwise(roots):
            x, y = letters.variables[last], letters.variables[root]
            moved = modules[-1].compose(*(y if z == x else z for z in letters.ring.gens()))
            modules.append((moved - modules[-1]) / (y**power - x**power))
        for module in reversed(modules):
            remainder %= module
    return remainder.is_zero()


def norm(terms: Terms, variable: Probe) -> tuple[int, ...] | None:
    """An integer polynomial (lowest power first) that is zero wherever this sum is, if it is an
    algebraic function of the variable. It is the product of the sum's conjugates."""
    if not all(is_algebraic(atom, variable) for atom in _atoms(terms)):
        return None
    letters = _Letters(terms)
    product = letters.polynomial(terms)
    for position, atom in enumerate(letters.steps):
        if atom is not variable and product.degrees()[position] > 0:
            relation = letters.relation(atom)
            if product.total_degree() * relation.total_degree() > polynomials.MAX_DEGREE:
                return None
            product = product.resultant(relation, position)
    if product.is_zero():
        return None
    by_power = {sum(powers): c for powers, c in product.to_dict().items()}
    return _integers(flint.fmpq_poly([by_power.get(k, 0) for k in range(max(by_power) + 1)]))
