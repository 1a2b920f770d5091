"""`all` and `any` over the reals or the integers.

The condition is run with its variable as a letter, placed at one point. Each comparison notes the
cuts at which it may change: the roots of its polynomial. Between cuts, a run takes the same path
and gives the same answer, so it is enough to visit each cut and each gap until no run notes a new
cut. A comparison with a logarithm or an exponential is cut where its derivative changes sign. It
is then monotone in each gap, and its ends show whether it keeps its sign. So a concave payoff's
best reply is found from its first-order condition.
"""

import bisect
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from . import algebraic, reals
from .algebraic import Radical
from .derivatives import derivative_at_zero, exp, fixed, log, power, reciprocal
from .failures import Undecided, Undefined
from .functions import Exp, Log
from .limits import Far
from .reals import BY_SIZE, Atom, Exact, Monomial, Probe, Real, Terms

_FIRST_TRIES = (0, 1, -1, 2, -2, 10, -10)
_MAX_DERIVATIVES = 4
_MAX_GUESSES = 6
_HALVINGS = 60
_TOO_GENERAL = "a quantifier over numbers whose comparisons change at points that cannot be listed"


@dataclass
class _Cuts:
    polynomials: set[tuple[int, ...]] = field(default_factory=set)
    guesses: set[Fraction] = field(default_factory=set)
    missed: bool = False
    """Whether a comparison changes its sign inside a gap."""

    def points(self) -> list[Exact]:
        found = (root for each in sorted(self.polynomials) for root in algebraic.real_roots(each))
        distinct = {root.key if isinstance(root, Real) else root: root for root in found}
        return sorted(distinct.values(), key=BY_SIZE)


class _Placed(Probe):
    """The variable at a point, which stands for the gap between two `ends`."""

    def __init__(self, point: Exact, ends: tuple[Exact | None, ...], cuts: _Cuts) -> None:
        super().__init__()
        self.point, self.ends, self.cuts = point, ends, cuts

    def sign(self, terms: Terms) -> int:
        if Real(terms).probes != {self}:
            raise Undecided("nested quantifiers over numbers, with both in one comparison")
        try:
            self._note_changes(Real(terms), _MAX_DERIVATIVES)
        except Undefined, Undecided:  # Perhaps only because the gap is still too wide.
            self.cuts.missed = True
        return reals.sign(self._at(Real(terms), self.point))

    def _at(self, number: Exact, x: Any) -> Any:
        """The number with x in place of the variable."""

        def raised(atom: Atom, exponent: Fraction) -> Any:
            if self not in atom.probes():
                return reals.of_atom(atom, exponent)
            match atom:
                case Exp():
                    return exp(exponent * self._at(atom.argument, x))
                case Log():
                    return power(log(self._at(atom.argument, x)), exponent)
                case Radical():
                    return power(self._at(atom.argument, x), exponent)
                case _Placed():
                    return power(x, exponent)
            raise Undecided(_TOO_GENERAL)

        def total(terms: Terms) -> Any:
            result: Any = 0
            for monomial, term in terms.items():
                for factor in monomial:
                    term = term * raised(*factor)
                result = result + term
            return result

        top, bottom = reals.parts(number)
        return total(top) if bottom == reals.ONE else total(top) * reciprocal(total(bottom))

    def _note_changes(self, number: Exact, derivatives: int) -> None:
        """Note cuts between which the number keeps its sign. It has no pole in the gap."""
        if not isinstance(number, Real) or not number.probes:
            return
        if self._has_algebraic_changes(number.numerator):
            return
        if not derivatives:
            self.cuts.missed = True
            return
        letter = reals.of_atom(self)
        slope = fixed(derivative_at_zero(lambda step: self._at(number, step + letter)))
        self._note_changes(slope, derivatives - 1)
        signs = [self._sign_near(number, side) for side in (0, 1)]
        if signs[0] != signs[1]:
            self.cuts.missed = True
            self._guess_root(number, signs)

    def _has_algebraic_changes(self, terms: Terms) -> bool:
        """Whether it is a sum of algebraic functions times fixed signs, all of which agree."""
        groups: dict[Monomial, dict[Monomial, Fraction]] = defaultdict(dict)
        for monomial, coefficient in terms.items():
            factor = frozenset(each for each in monomial if _keeps_its_sign(each[0]))
            groups[factor][monomial - factor] = coefficient
        norms = [algebraic.norm(group, self) for group in groups.values()]
        if None in norms:
            return False
        self.cuts.polynomials.update(filter(None, norms))
        signs = {
            reals.sign(self._at(Real({factor: Fraction(1)}) * Real(group), self.point))
            for factor, group in groups.items()
        }
        return not {-1, 1} <= signs

    def _towards(self, side: int, far: Any) -> Exact:
        """A point that nears the lower (0) or upper (1) end as `far` grows."""
        end, direction = self.ends[side], 2 * side - 1
        if end is None:
            return self.point + direction * (far - 1)
        return end + (self.point - end) * reals.reciprocal(far)

    def _sign_near(self, number: Real, side: int) -> int:
        return reals.sign(self._at(number, self._towards(side, reals.of_atom(Far()))))

    def _guess_root(self, number: Real, signs: list[int]) -> None:
        """Cut close to where the sign changes. A simple fraction there may be the root itself."""
        if len(self.cuts.guesses) >= _MAX_GUESSES:
            return
        bracket: list[Any] = []
        for side in (0, 1):
            nearing = (self._towards(side, 4**k) for k in range(_HALVINGS))
            found = (x for x in nearing if reals.sign(self._at(number, x)) == signs[side])
            bracket.append(next(found, None))
        if None in bracket or reals.sign(bracket[1] - bracket[0]) <= 0:
            return
        for _ in range(_HALVINGS):
            third = (bracket[1] - bracket[0]) * Fraction(1, 3)
            middle = _rational_between(bracket[0] + third, bracket[1] - third)
            bracket[reals.sign(self._at(number, middle)) != signs[0]] = middle
        guess = _rational_between(*bracket).limit_denominator(10**6)
        self.cuts.guesses.add(guess)
        for cut in (guess, math.floor(guess), math.ceil(guess)):
            self.cuts.polynomials.add((-cut.numerator, cut.denominator))


def _keeps_its_sign(atom: Atom) -> bool:
    return isinstance(atom, Exp) or not (atom.probes() or algebraic.is_algebraic(atom))


def _rational_between(low: Exact, high: Exact) -> Fraction:
    candidates = (Fraction(reals.floor(low * 4**k) + 1, 4**k) for k in itertools.count())
    return next(candidate for candidate in candidates if reals.sign(high - candidate) > 0)


def _cells(roots: list[Exact], whole: bool) -> Iterator[Exact]:
    """A point in each cut and each gap, or an integer in each that holds one."""
    if not roots:
        yield 0
    elif whole:
        yield from sorted({reals.floor(root) + step for root in roots for step in (-1, 0, 1)})
    else:
        yield from (reals.floor(roots[0]) - 1, reals.floor(roots[-1]) + 1)
        yield from itertools.starmap(_rational_between, itertools.pairwise(roots))
        yield from roots


def _runs(whole: bool) -> Iterator[tuple[Exact, Exact]]:
    """Points, each with the value that stands for it, until they represent every number."""
    # Plain numbers first: one of them may settle a condition that is too general for the rest.
    yield from zip(_FIRST_TRIES, _FIRST_TRIES, strict=True)
    cuts, known = _Cuts(), -1
    while len(cuts.polynomials) > known:
        known, roots, cuts.missed = len(cuts.polynomials), cuts.points(), False
        for point in _cells(roots, whole):
            place = bisect.bisect_left(roots, BY_SIZE(point), key=BY_SIZE)
            if place < len(roots) and not reals.sign(roots[place] - point):
                yield point, point
            else:
                ends = tuple([None, *roots, None][place : place + 2])
                yield point, reals.of_atom(_Placed(point, ends, cuts))
    if cuts.missed:
        raise Undecided(_TOO_GENERAL)


def find(condition: Callable[[Exact], bool], *, whole: bool) -> Exact | None:
    """A number that meets the condition. With none, it must be defined at every number."""
    undefined = None
    for point, value in _runs(whole):
        try:
            if condition(value):
                return point
        except Undefined as failure:
            undefined = failure
    if undefined:
        raise undefined
    return None
