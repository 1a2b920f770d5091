# ruff: noqa: ANN001, ANN201
# pyright: reportArgumentType=false, reportAttributeAccessIssue=false, reportCallIssue=false
# pyright: reportOptionalIterable=false
# pyright: reportOperatorIssue=false, reportUnhashable=false, reportOptionalOperand=false
"""The parts of a witness script that need SymPy: irrational numbers, calculus and quantifiers.

This module is read as text, and its parts replace those of `script_rational` by name.
"""

import itertools
import math
import operator
from collections import namedtuple
from functools import cache, cmp_to_key, reduce

import sympy
from sympy import Rational as Q
from sympy.polys.fields import sfield

from .script_rational import (
    Array,
    Graph,
    N,
    actions,
    largest,
    player,
    players,
    profiles,
    require,
    switch,
    transpose,
)

probes = {}


def sign(x):
    """The exact sign. A letter in `probes` stands at a point, and collects the roots of x."""
    x = sympy.sympify(x, strict=True)
    for letter in x.free_symbols:
        point, gap = probes[letter]
        if point is sympy.oo:
            return int(sympy.limit(sympy.sign(x), letter, point))
        if gap is not None:
            require(len(x.free_symbols) == 1, "quantifiers over two numbers cannot be decided")
            cut(x, letter, gap)
        x = x.subs(letter, point)
    if x.is_Rational:
        return (x.p > 0) - (x.p < 0)
    for digits in (200, 20_000):
        try:
            if close := x.evalf(15, strict=True, maxn=digits):
                return 1 if close > 0 else -1
        except sympy.PrecisionExhausted:
            pass
        top = sympy.expand(x.as_numer_denom()[0])
        if top == 0 or (top.is_algebraic and sympy.minimal_polynomial(top).is_Symbol):
            return 0
        if sympy.simplify(sympy.expand_log(top, factor=True)) == 0:
            return 0
    raise ArithmeticError(f"the sign of {x} cannot be decided")


def roots(x, letter):
    """The real roots, or None if they cannot be listed."""
    x = sympy.expand(x)
    if not x.has(letter):
        return []
    if x.is_polynomial(letter) and all(c.is_Rational for c in sympy.Poly(x, letter).coeffs()):
        return sympy.real_roots(x)
    found = sympy.solveset(x, letter, sympy.Reals)
    return list(found) if found.is_FiniteSet or found.is_empty else None


Gap = namedtuple("Gap", "low high cuts doubts")


def cut(x, letter, gap, derivatives=3):
    """Cut at the roots of x, or else make x monotone in the gap, and look at its ends."""
    parts = [roots(part, letter) for part in sympy.together(x).as_numer_denom()]
    gap.cuts.update(*filter(None, parts))
    if None not in parts:
        return
    require(derivatives, f"the roots of {x} cannot be listed")
    cut(sympy.diff(x, letter), letter, gap, derivatives - 1)
    ends = [sympy.limit(x, letter, gap.low, "+"), sympy.limit(x, letter, gap.high, "-")]
    real = [end for end in ends if end.is_extended_real]
    if real != ends or {-1, 1} <= {sign(end if end.is_finite else sympy.sign(end)) for end in real}:
        gap.doubts.append(x)


def compare(x, relation, y):
    if isinstance(x, bool | Graph | frozenset):
        return getattr(operator, relation)(x, y)
    if isinstance(x, tuple):
        same = all(compare(p, "eq", q) for p, q in zip(x, y, strict=True))
        return same == (relation == "eq")
    return getattr(operator, relation)(sign(x - y), 0)


def exact(x):
    require(sign(x) != 0, "a division by zero")
    return sympy.sympify(x, strict=True)


def floor(x):
    x = sympy.sympify(x, strict=True)
    near = int(x.subs({letter: probes[letter][0] for letter in x.free_symbols}))
    return next(k for k in (near + 1, near, near - 1) if compare(x, "ge", k))


def whole(x):
    if isinstance(x, int):
        return x
    require(compare(x, "eq", floor(x)), f"{x} is not a whole number")
    return floor(x)


def power(x, k):
    if isinstance(x, tuple):
        return x ** whole(k)
    if sign(x) == 0:
        require(sign(k) >= 0, "a division by zero")
    return sympy.Pow(x, whole(k) if sign(x) < 0 else k)


def sqrt(x):
    return power(x, Q(1, 2))


def exp(x):
    return sympy.exp(x)


def log(x):
    require(sign(x) > 0, "the logarithm of a number that is not positive")
    return sympy.log(x)


def magnitude(x):
    return largest([x, -x])


def root(coefficients, low, high):
    """The polynomial's one root between two numbers."""
    x = sympy.Dummy()
    [found] = {r for r in roots(sympy.Poly(coefficients, x).as_expr(), x) if low <= r <= high}
    return found


def tidy(x):
    return sympy.cancel(x)


def characteristic(M):
    return sympy.Poly(sympy.Matrix(M).charpoly().all_coeffs(), sympy.Dummy(), extension=True)


@cache
def real_eigenvalues(M):
    """From the largest, with multiplicity."""
    polynomial = characteristic(M)
    if polynomial.domain.is_Numerical:
        return polynomial.real_roots()[::-1]
    found = [x for x in sympy.roots(polynomial, multiple=True) if x.is_real]
    require(len(found) == N, "the eigenvalues cannot be listed")
    return sorted(found, key=cmp_to_key(lambda p, q: sign(q - p)))


def eig(M, k):
    require(compare(M, "eq", transpose(M)), "an eigenvalue of a matrix that is not symmetric")
    return real_eigenvalues(M)[player(k - 1)]


def spectral_radius(M):
    if all(sign(x) >= 0 for row in M for x in row):
        return real_eigenvalues(M)[0]
    if compare(M, "eq", transpose(M)):
        return largest([eig(M, 1), -eig(M, N)])
    # Among the products of two eigenvalues, the largest real one is λ times its conjugate.
    products = sympy.kronecker_product(sympy.Matrix(M), sympy.Matrix(M))
    return sympy.sqrt(characteristic(products).real_roots()[-1])


def diff(f):
    """The derivative of f at 0."""
    t = sympy.Dummy(real=True)
    probes[t] = (0, None)
    return sympy.diff(f(t), t).subs(t, 0)


def limit(f):
    """The limit of f at infinity."""
    t = sympy.Dummy(positive=True)
    probes[t] = (sympy.oo, None)
    value = sympy.limit(f(t), t, sympy.oo)
    require(value.is_real and not value.has(sympy.AccumBounds), "no finite limit")
    return value


def reals(whole_only=False):
    """Enough numbers to stand for all: one at each cut, and one in each gap between cuts.

    A cut is a root of something that was compared. Within a gap, all comparisons agree.
    """
    yield from (0, 1, -1, 2, -2, 10, -10)
    x, cuts, known, doubts = sympy.Dummy(real=True), {Q(0)}, 0, []
    while len(cuts) > known:
        known, doubts = len(cuts), []
        require(known < 1000, "a quantifier cannot be decided")
        marks = sorted(cuts, key=cmp_to_key(lambda p, q: sign(p - q)))
        for low, high in itertools.pairwise([-sympy.oo, *marks, sympy.oo]):
            if whole_only:
                point = floor(low) + 1 if low.is_finite else -floor(-high) - 1
            else:
                point = high - 1 if low.is_infinite else min(low + 1, (low + high) / 2)
            if high.is_infinite or compare(point, "lt", high):
                probes[x] = (point, Gap(low, high, cuts, doubts))
                yield x
        yield from (mark for mark in marks if mark.is_integer or not whole_only)
    require(not doubts, "a quantifier cannot be decided")


def over_numbers(quantifier, condition, numbers):
    """`all` or `any`. One number that settles it is enough, even if another has no value."""
    settles, problem = quantifier is any, None
    for x in numbers:
        try:
            if bool(condition(x)) == settles:
                return settles
        except ArithmeticError as error:
            problem = error
    require(problem is None, problem)
    return not settles


def integers():
    return reals(whole_only=True)


def real_profiles(start=()):
    if len(start) == N:
        yield Array(start)
    else:
        for x in reals():
            yield from real_profiles((*start, x))


def mu(U, wanted, beta):
    """The long-run probability of a profile, as players in turn pick x in proportion to exp(βU)."""
    states = list(profiles())
    pay = {(i, a): U(i, a) for a in states for i in players}
    moves = [(i, a, switch(a, i, x)) for i, a in pay for x in actions]
    potential = {states[0]: 0}
    for i, a, b in moves:
        potential.setdefault(b, potential[a] + pay[i, b] - pay[i, a])
    gaps = (potential[b] - potential[a] - pay[i, b] + pay[i, a] for i, a, b in moves)
    if all(gap == 0 or sympy.expand(gap) == 0 for gap in gaps):
        weights = [sympy.exp(beta * potential[a]) for a in states]
        total = sympy.Add(*weights)
    else:
        total, *weights = chain_weights(states, moves, {key: beta * u for key, u in pay.items()})
    found = [w for a, w in zip(states, weights, strict=True) if compare(a, "eq", wanted)]
    require(found, "`mu` off the profiles")
    return found[0] / total


def chain_weights(states, moves, exponents):
    """Without an exact potential, the sum of the states' weights, and each weight.

    The chain is solved by taking its states out one by one.
    """
    step, z = sympy.gcd_list(list(map(sympy.expand, exponents.values()))) or 1, sympy.Dummy()
    powers = [sympy.cancel(x / sympy.sympify(step)) for x in exponents.values()]
    scale = math.lcm(*(k.q for k in powers if k.is_Rational))
    step, powers = step / sympy.Integer(scale), [k * scale for k in powers]
    field, values = sfield([z**k if k.is_Integer else sympy.exp(k * step) for k in powers])
    odds = dict(zip(exponents, values, strict=True))
    rate = dict.fromkeys(itertools.product(states, repeat=2), field.zero)
    for i, a, b in moves:
        rate[a, b] += odds[i, b] / sum(odds[i, switch(a, i, x)] for x in actions)
    for k, last in reversed(list(enumerate(states))[1:]):
        leaving = sum(rate[last, b] for b in states[:k])
        for a in states[:k]:
            rate[a, last] /= leaving
            for b in states[:k]:
                rate[a, b] += rate[a, last] * rate[last, b] if a != b else 0
    weights = [field.one]
    for k, b in list(enumerate(states))[1:]:
        weights.append(sum(w * rate[a, b] for w, a in zip(weights, states[:k], strict=True)))
    common = reduce(lambda p, q: p.lcm(q), (w.denom for w in weights))
    scaled = [w.numer * (common // w.denom) for w in weights]
    return [w.as_expr().subs(z, sympy.exp(step)) for w in (sum(scaled), *scaled)]
