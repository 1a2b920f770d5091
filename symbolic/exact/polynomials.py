"""From polynomials with the roots x and y, polynomials with the roots x + y, x·y and g(x).

Each is found from the sums of the powers of its roots, by Newton's identities.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import flint

from .failures import Undecided

type Polynomial = Any
"""A `flint.fmpq_poly`."""

MAX_DEGREE = 700


def fmpq(number: Any) -> Any:
    return flint.fmpq(number.numerator, number.denominator)


def check_degree(degree: int) -> int:
    if degree > MAX_DEGREE:
        raise Undecided(f"an exact comparison needs algebraic numbers of degree over {MAX_DEGREE}")
    return degree


def _power_sums(polynomial: Polynomial, count: int) -> list[Any]:
    """The sums of the 0th to the count-th powers of the roots."""
    _, *lower = (polynomial / polynomial.leading_coefficient()).coeffs()[::-1]
    sums: list[Any] = [flint.fmpq(len(lower))]
    for k in range(1, count + 1):
        own = k * lower[k - 1] if k <= len(lower) else 0
        sums.append(-own - sum((c * sums[k - j] for j, c in enumerate(lower[: k - 1], 1)), fmpq(0)))
    return sums


def _with_power_sums(sums: Sequence[Any]) -> Polynomial:
    falling: list[Any] = [flint.fmpq(1)]
    for k in range(1, len(sums)):
        falling.append(-sum(c * sums[k - j] for j, c in enumerate(falling)) / k)
    return flint.fmpq_poly(falling[::-1])


def of_sums(p: Polynomial, q: Polynomial) -> Polynomial:
    degree = check_degree(p.degree() * q.degree())
    factorials = list(map(math.factorial, range(degree + 1)))
    first, second = (
        flint.fmpq_poly([s / f for s, f in zip(_power_sums(r, degree), factorials, strict=True)])
        for r in (p, q)
    )
    product: Any = first * second
    return _with_power_sums([product[k] * f for k, f in enumerate(factorials)])


def of_products(p: Polynomial, q: Polynomial) -> Polynomial:
    degree = check_degree(p.degree() * q.degree())
    pairs = zip(_power_sums(p, degree), _power_sums(q, degree), strict=True)
    return _with_power_sums([x * y for x, y in pairs])


def of_images(p: Polynomial, g: Polynomial) -> Polynomial:
    traces, power, sums = _power_sums(p, p.degree()), flint.fmpq_poly([1]), []
    for _ in traces:
        sums.append(sum((c * t for c, t in zip(power.coeffs(), traces, strict=False)), fmpq(0)))
        power = power * g % p
    return _with_power_sums(sums)


@lru_cache(maxsize=4096)
def real_root_balls(coefficients: tuple[int, ...], precision: int) -> list[Any]:
    """In increasing order. `precision` is the working one, for the cache to tell them apart."""
    # FLINT isolates the real roots first, with an imaginary part of exactly 0.
    roots: Any = flint.fmpz_poly(list(coefficients)).complex_roots()
    return [root.real for root, _ in roots if root.imag.is_zero()]
