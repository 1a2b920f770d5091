from fractions import Fraction
from math import log, prod

import pytest
from flint import fmpz_poly
from hypothesis import given
from hypothesis import strategies as st

from gameproof.numeric.design.exponential_sums import same_root, sign_at, signs

X = fmpz_poly([0, 1])


def terms(polynomial, unit=1):
    """The polynomial at x = exp(−β·unit)."""
    return {-k * unit: int(c) for k, c in enumerate(polynomial.coeffs())}


@given(
    st.dictionaries(st.fractions(0, 2, max_denominator=12), st.integers(1, 3), max_size=4),
    st.integers(0, 6),
    st.sampled_from([1, Fraction(7, 1000), 10**9]),
)
def test_planted_roots_are_found_with_their_signs(roots, padding, unit):
    factors = [(x.denominator * X - x.numerator) ** times for x, times in roots.items()]
    polynomial = prod(factors, start=(1 + X + X**5) ** padding)
    found = signs(terms(polynomial, unit))
    inside = sorted((x for x in roots if 0 < x < 1), reverse=True)
    assert [float(low) for low, _ in found.roots] == pytest.approx([-log(x) / unit for x in inside])
    assert all(0 < high - low < low / 10**17 for low, high in found.roots)
    ends = [1, *inside, 0]
    middles = [Fraction(ends[k] + ends[k + 1], 2) for k in range(len(ends) - 1)]
    values = [prod((point - x) ** times for x, times in roots.items()) for point in middles]
    assert found.signs == tuple(1 if value > 0 else -1 for value in values)


def test_a_near_miss_and_a_near_double_root_differ():
    dip = (2 * X - 1) ** 2 * 10**40
    assert signs(terms(dip + 1)).signs == (1,)
    assert signs(terms(dip)).signs == (1, 1)
    assert signs(terms(dip - 1)).signs == (1, -1, 1)


def test_exponents_with_many_digits_cost_nothing_more():
    found = signs({Fraction(0): 1, Fraction("-3.14159265358979323846"): -3, Fraction(-7): 1})
    assert found.signs == (-1, 1)


def test_the_sign_at_a_point_survives_cancellation_and_size():
    cube = terms((1 - X) ** 3)
    tiny, huge = Fraction(1, 10**200), 10**200
    assert [sign_at(cube, beta) for beta in (-huge, -tiny, 0, tiny, huge)] == [-1, -1, 0, 1, 1]
    assert signs({1: 0}).signs == (0,)


def test_equal_roots_are_told_from_close_ones():
    golden = X**2 + X - 1
    assert same_root(terms(golden), terms(golden * (X**3 + 2)))
    assert not same_root(terms(golden * (X + 1)), terms((golden * 10**60 + 1) * (X + 1)))
