"""The sign of f(β) = Σ c·exp(βx), with rational c and x, decided exactly.

At a rational β ≠ 0, f vanishes only if every c does (Lindemann–Weierstrass), so ball arithmetic at
rising precision always decides. On all of β > 0, the first moment Σ c·xᵏ that is not 0 gives the
sign near 0, and the largest x gives it far out. The stretch between is halved until Taylor's
theorem shows, on each piece, that f or f′ keeps clear of 0. The cost follows the number of terms,
not the degree of f as a polynomial in exp(−β/q), which is needed only to remove repeated roots.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import accumulate, count, pairwise
from math import factorial, floor, gcd, lcm
from operator import mul

from flint import arb, arb_mat, fmpz_poly

from ...errors import InputError, TooLargeError
from ...symbolic.exact.reals import precision

Rational = int | Fraction
Terms = Mapping[Fraction, Fraction] | Mapping[Fraction, int] | Mapping[int, int]
"""Each exponent's coefficient."""
Interval = tuple[Fraction, Fraction]

_ROOT_BITS = 60
_MAX_DEGREE = 100_000
_MAX_BITS = 1 << 20


@dataclass(frozen=True)
class Signs:
    """The sign of a sum on all of β > 0."""

    roots: tuple[Interval, ...]
    """In increasing order, a narrow interval around each root."""
    signs: tuple[int, ...]
    """The sign before, between and after the roots; (0,) for the sum that is always 0."""

    @property
    def samples(self) -> tuple[Fraction, ...]:
        """A simple β in each of the stretches that `signs` describes."""
        starts = [Fraction(0), *(high for _, high in self.roots)]
        ends = [*(low for low, _ in self.roots), starts[-1] + 2]
        return tuple(map(_simplest, starts, ends, strict=False))


def ball(number: Rational) -> arb:
    return arb(number.numerator) / number.denominator


def to_float(number: Fraction) -> float:
    if number and not 1e-250 < abs(number) < 1e250:
        raise InputError("The answer is beyond the range of floats. Scale the payoffs.")
    return float(number)


def decided_sign(value: Callable[[], arb]) -> int:
    """The sign of a number that is not 0, computed at rising precision."""
    bits = 64
    while (bits := 2 * bits) <= _MAX_BITS:
        with precision(bits):
            if not (found := value()).contains(0):
                return 1 if found > 0 else -1
    raise TooLargeError(f"A sign is still open at {_MAX_BITS:,} bits. Use simpler numbers.")


def sign_at(terms: Terms, beta: Rational) -> int:
    present = [(x, c) for x, c in terms.items() if c]
    if beta == 0 or not present:
        return _sign(sum(c for _, c in present))
    top = (max if beta > 0 else min)(x for x, _ in present)
    return decided_sign(lambda: _over_term(present, top, ball(beta)))


def sign_between(terms: Terms, low: Fraction, high: Fraction) -> int:
    """The sign on a narrow interval of β > 0, or 0 if one ball does not show it. No c is 0."""
    with precision(128 + floor(high / (high - low)).bit_length()):
        found = _over_term(terms.items(), max(terms), ball(low).union(ball(high)))
    return (found > 0) - (found < 0)


def _over_term(terms: Iterable[tuple[Rational, Rational]], top: Rational, beta: arb) -> arb:
    """f(β) / exp(β·top)."""
    return sum((ball(c) * (beta * ball(x - top)).exp() for x, c in terms), arb(0))


def signs(terms: Terms) -> Signs:
    present = sorted(((x, c) for x, c in terms.items() if c), reverse=True)
    if not present:
        return Signs((), (0,))
    # With u = β·unit, f is a positive multiple of Σ c·exp(−ku) for whole numbers c and k ≥ 0.
    _, coefficients = _whole([c for _, c in present])
    unit, powers = _whole([present[0][0] - x for x, _ in present])
    if _sign_changes(accumulate(coefficients)) == 0:  # Laguerre's rule bounds the roots by these.
        return Signs((), (_sign(coefficients[0]),))
    roots = _roots(dict(zip(powers, coefficients, strict=True)))
    found = Signs(tuple((low / unit, high / unit) for low, high in roots), ())
    return Signs(found.roots, tuple(sign_at(terms, beta) for beta in found.samples))


def same_root(first: Terms, second: Terms) -> bool:
    """Whether two sums, each with one simple root in β > 0 and none at 0, have the same one."""
    exponents = [*first, *second]
    _, powers = _whole([max(exponents) - x for x in exponents])
    if max(powers) > _MAX_DEGREE:
        raise TooLargeError("Two roots cannot be told apart. Use simpler numbers.")
    left = _dense(dict(zip(powers, _whole([*first.values()])[1], strict=False)))
    right = _dense(dict(zip(powers[len(first) :], _whole([*second.values()])[1], strict=True)))
    shared = left.gcd(right)
    return next(c for c in shared.coeffs() if c) * shared(1) < 0


def _dense(polynomial: dict[int, int]) -> fmpz_poly:
    return fmpz_poly([polynomial.get(k, 0) for k in range(max(polynomial) + 1)])


def _sign(number: Rational) -> int:
    return (number > 0) - (number < 0)


def _sign_changes(numbers: Iterable[int]) -> int:
    return sum(left != right for left, right in pairwise(n > 0 for n in numbers if n))


def _whole(numbers: list[Rational]) -> tuple[Fraction, list[int]]:
    """The greatest common divisor of some rationals, and each as a multiple of it."""
    scale = lcm(*(number.denominator for number in numbers))
    scaled = [int(number * scale) for number in numbers]
    divisor = gcd(*scaled) or 1
    return Fraction(divisor, scale), [number // divisor for number in scaled]


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction of least denominator strictly between two others."""
    whole = floor(low)
    if whole + 1 < high:
        return Fraction(whole + 1)
    if low == whole:
        return whole + Fraction(1, floor(1 / (high - whole)) + 1)
    return whole + 1 / _simplest(1 / (high - whole), 1 / (low - whole))


def _roots(polynomial: dict[int, int]) -> list[Interval]:
    """The roots u > 0 of Σ c·exp(−ku), which has a term with k = 0."""
    bits = 128
    while (roots := _isolated(polynomial, bits)) is None:
        bits *= 4
        if max(polynomial) <= _MAX_DEGREE:
            dense = _dense(polynomial)
            simple = dense // dense.gcd(dense.derivative())
            polynomial = {k: int(c) for k, c in enumerate(simple.coeffs()) if c}
        elif bits > 2048:
            raise TooLargeError("Two roots cannot be told apart. Use simpler numbers.")
    terms = {-k: c for k, c in polynomial.items()}
    return [_narrowed(terms, *root) for root in roots]


def _narrowed(terms: Terms, low: Fraction, high: Fraction) -> Interval:
    """Bisect until the interval is narrow, and clear of both its old ends."""
    start, end, before = low, high, sign_at(terms, low)
    while low == start or high == end or (high - low) * 2**_ROOT_BITS > low:
        middle = (low + high) / 2
        low, high = (middle, high) if sign_at(terms, middle) == before else (low, middle)
    return low, high


def _isolated(polynomial: dict[int, int], bits: int) -> list[Interval] | None:
    """An interval for each root, or None if two are too close for this precision, or equal."""
    terms = {-k: c for k, c in polynomial.items()}
    order = next(j for j in count() if sum(c * k**j for k, c in polynomial.items()))
    size = sum(map(abs, polynomial.values())).bit_length()
    # Past `end`, the constant term outweighs all the others.
    end = Fraction(size, min(filter(None, polynomial)))
    pieces, roots = [], []
    with precision(bits + size + order * max(polynomial).bit_length()):
        taylor = _Taylor(polynomial, 2 * order + bits // 8)
        # By Rolle's theorem, the sum has no root near 0 where this derivative has none.
        while not _keeps_clear(taylor.derivatives(Fraction(0), end)[order:], end):
            pieces.append((end / 2, end))
            end /= 2
        while pieces:
            low, high = pieces.pop()
            if taylor.one_sided(low, high):
                continue
            derivatives = taylor.derivatives(low, high)
            if _keeps_clear(derivatives, high - low):
                continue
            if _keeps_clear(derivatives[1:], high - low):
                if sign_at(terms, low) != sign_at(terms, high):
                    roots.append((low, high))
            elif (high - low) * 2 ** (bits // 4) < low:
                return None
            else:
                pieces += [((low + high) / 2, high), (low, (low + high) / 2)]
    return roots


def _keeps_clear(derivatives: list[arb], width: Fraction) -> bool:
    """Whether the first term of Taylor's expansion outweighs the rest on the whole interval."""
    radius = ball(width / 2)
    sizes = [abs(term) * radius**j / factorial(j) for j, term in enumerate(derivatives)]
    return sizes[0] > sum(sizes[1:])


class _Taylor:
    """The derivatives of Σ c·exp(−ku), whose k are in rising order."""

    def __init__(self, polynomial: dict[int, int], length: int) -> None:
        self._steps = [k - before for before, k in pairwise([0, *polynomial])]
        self._weights_at, self._parts_at = lru_cache(4)(self._weights), cache(self._parts)
        self._by_sign = arb_mat(
            [
                [max(sign * c, 0) * (-k) ** j for k, c in polynomial.items()]
                for j in (0, 1)
                for sign in (1, -1)
            ]
        )
        rows = [[arb(c * (-k) ** j) for k, c in polynomial.items()] for j in range(length + 1)]
        self._series = arb_mat(rows[:-1])
        self._remainder = arb_mat([[abs(entry) for entry in rows[-1]]])

    def derivatives(self, low: Fraction, high: Fraction) -> list[arb]:
        """Each at the middle of the interval, but for the last, which is a bound on all of it."""
        at_middle = self._series * self._weights_at((low + high) / 2)
        return at_middle.entries() + (self._remainder * self._weights_at(low)).entries()

    def one_sided(self, low: Fraction, high: Fraction) -> bool:
        """Whether the terms of one sign outweigh the others on the whole interval.

        The logarithm of either part is convex, so it lies above its tangent and below its chord.
        """
        start, middle, end = (self._parts_at(u) for u in (low, (low + high) / 2, high))
        for ahead, behind in (0, 1), (1, 0):
            height = middle[ahead].log()
            rise = middle[2 + ahead] / middle[ahead] * ball((high - low) / 2)
            if height - rise > start[behind].log() and height + rise > end[behind].log():
                return True
        return False

    def _parts(self, point: Fraction) -> list[arb]:
        """The positive part, the negative part's size, and their slopes."""
        return (self._by_sign * self._weights_at(point)).entries()

    def _weights(self, point: Fraction) -> arb_mat:
        ratios = {step: (ball(-point) * step).exp() for step in set(self._steps)}
        weights = accumulate(map(ratios.__getitem__, self._steps), mul)
        return arb_mat(len(self._steps), 1, list(weights))
