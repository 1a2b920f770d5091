"""`all` and `any` over the reals or the integers.

The condition is run with its variable as a letter, placed at one point. Each comparison notes its
polynomial. Between the roots of all the polynomials noted, a run takes the same path and gives the
same answer, so it is enough to visit each root and each gap until no run notes a new polynomial.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cmp_to_key

from . import functions, reals
from .failures import Undecided, Undefined
from .reals import Exact, Probe, Real, Terms

Polynomial = tuple[int, ...]
_FIRST_TRIES = (0, 1, -1, 2, -2, 10, -10)


class _Placed(Probe):
    def __init__(self, point: Exact, noted: set[Polynomial]) -> None:
        super().__init__()
        self.point, self.noted = point, noted

    def sign(self, terms: Terms) -> int:
        if any(atom is not self for monomial in terms for atom, _ in monomial):
            raise Undecided("a quantifier over the reals of more than polynomials in one variable")
        by_power = {int(dict(monomial).get(self, 0)): c for monomial, c in terms.items()}
        scale = math.lcm(*(coefficient.denominator for coefficient in by_power.values()))
        self.noted.add(tuple(int(by_power.get(k, 0) * scale) for k in range(max(by_power) + 1)))
        return reals.sign(sum(c * functions.power(self.point, k) for k, c in by_power.items()))


def _rational_between(low: Exact, high: Exact) -> Fraction:
    candidates = (Fraction(reals.floor(low * 4**k) + 1, 4**k) for k in itertools.count())
    return next(candidate for candidate in candidates if reals.sign(high - candidate) > 0)


def _cells(noted: set[Polynomial], whole: bool) -> Iterator[Exact]:
    """A point in each root and each gap, or an integer in each that holds one."""
    found = (root for polynomial in sorted(noted) for root in functions.real_roots(polynomial))
    distinct = {root.key if isinstance(root, Real) else root: root for root in found}
    roots = sorted(distinct.values(), key=cmp_to_key(lambda x, y: reals.sign(x - y)))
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
    # Plain numbers first: one of them may settle a condition that is not polynomial.
    yield from zip(_FIRST_TRIES, _FIRST_TRIES, strict=True)
    noted: set[Polynomial] = set()
    known = -1
    while len(noted) > known:
        known = len(noted)
        for point in list(_cells(noted, whole)):
            yield point, reals.of_atom(_Placed(point, noted))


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
