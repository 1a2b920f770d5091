"""The sign of f(β) = Σ c·exp(βx), with rational c and x, decided exactly.

At a rational β ≠ 0, f vanishes only if every c does (Lindemann–Weierstrass), so ball arithmetic at
rising precision always decides. On all of β > 0, the first moment Σ c·xᵏ that is not 0 gives the
sign near 0, and the largest x gives it far out. The stretch between is halved until Taylor's
theorem shows, on each piece, that f or f′ keeps clear of 0. The cost follows the number of terms,
not the degree of f as a polynomial in exp(−β/q), which is needed only to remove repeated roots.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, count, pairwise
from math import factorial, floor, gcd, lcm

from flint import arb, arb_mat, ctx, fmpq, fmpz_poly

from ...errors import TooLargeError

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
        return tuple(map(_simplest, starts, ends))


def ball(number: Rational) -> arb:
    return arb(fmpq(number.numerator, number.denominator))


def decided_sign(value: Callable[[], arb]) -> int:
    """The sign of a number that is not 0, computed at rising precision."""
    bits = 64
    while (bits := 2 * bits) <= _MAX_BITS:
        with ctx.workprec(bits):
            if not (found := value()).contains(0):
                return 1 if found > 0 else -1
    raise TooLargeError(f"A sign is still open at {_MAX_BITS:,} bits. Use simpler numbers.")


def sign_at(terms: Terms, beta: Rational) -> int:
    present = [(x, c) for x, c in terms.items() if c]
    if beta == 0 or not present:
        return _sign(sum(c for _, c in present))
    top = max(beta * x for x, _ in present)
    return decided_sign(
        lambda: sum((ball(c) * ball(beta * x - top).exp() for x, c in present), arb(0))
    )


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
            dense = fmpz_poly([polynomial.get(k, 0) for k in range(max(polynomial) + 1)])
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


def _moments(polynomial: dict[int, int]) -> Iterator[int]:
    return (sum(c * k**order for k, c in polynomial.items()) for order in count())


def _isolated(polynomial: dict[int, int], bits: int) -> list[Interval] | None:
    """An interval for each root, or None if two are too close for this precision, or equal."""
    order, moment = next((order, m) for order, m in enumerate(_moments(polynomial)) if m)
    # Below `start`, Taylor's remainder at 0 is less than the first term that does not vanish.
    start = Fraction(abs(moment), 2 * sum(abs(c) * k ** (order + 1) for k, c in polynomial.items()))
    # Above `end`, the constant term outweighs all the others.
    end = Fraction(sum(map(abs, polynomial.values())).bit_length(), min(filter(None, polynomial)))
    lowest = start.numerator.bit_length() - start.denominator.bit_length() - 1
    highest = end.numerator.bit_length() - end.denominator.bit_length() + 1
    pieces = [(Fraction(2) ** k, Fraction(2) ** (k + 1)) for k in reversed(range(lowest, highest))]
    roots = []
    with ctx.workprec(bits + (order + 1) * max(0, -lowest)):
        taylor = _Taylor(polynomial, order + bits // 8)
        while pieces:
            low, high = pieces.pop()
            clear, monotone = taylor.keeps_clear(low, high)
            if clear:
                continue
            if monotone:
                terms = {-k: c for k, c in polynomial.items()}
                if sign_at(terms, low) != sign_at(terms, high):
                    roots.append((low, high))
            elif (high - low) * 2 ** (bits // 4) < low:
                return None
            else:
                pieces += [((low + high) / 2, high), (low, (low + high) / 2)]
    return roots


class _Taylor:
    """Expansions of Σ c·exp(−ku) around the middle of an interval."""

    def __init__(self, polynomial: dict[int, int], length: int) -> None:
        self._powers = [arb(k) for k in polynomial]
        rows = [[arb(c * (-k) ** j) for k, c in polynomial.items()] for j in range(length + 1)]
        self._derivatives = arb_mat(rows[:-1])
        self._remainder = arb_mat([[abs(entry) for entry in rows[-1]]])

    def _weights(self, point: Fraction) -> arb_mat:
        rate = ball(-point)
        return arb_mat([[(rate * k).exp()] for k in self._powers])

    def keeps_clear(self, low: Fraction, high: Fraction) -> tuple[bool, bool]:
        """Whether the sum, and whether its derivative, is shown to have no root here."""
        radius = ball((high - low) / 2)
        derivatives = (self._derivatives * self._weights((low + high) / 2)).entries()
        derivatives += (self._remainder * self._weights(low)).entries()

        def first_dominates(series: list[arb]) -> bool:
            sizes = [abs(term) * radius**j / factorial(j) for j, term in enumerate(series)]
            return sizes[0] > sum(sizes[1:])

        return first_dominates(derivatives), first_dominates(derivatives[1:])
