# ruff: noqa: ANN001, ANN002, ANN201, ANN202
# pyright: reportArgumentType=false, reportAttributeAccessIssue=false, reportCallIssue=false
# pyright: reportOperatorIssue=false, reportUnhashable=false, reportOptionalOperand=false
"""The parts of a witness script that need SymPy: irrational numbers, calculus and quantifiers.

This module is read as text, and its parts replace those of `script_rational` by name.
"""

import itertools
import operator
from functools import cmp_to_key

import sympy
from sympy import Rational as Q
from sympy.polys.fields import sfield

from .script_rational import Array, Graph, N, actions, largest, players, profiles, require, switch

probes = {}


def sign(x):
    """The exact sign. A letter in `probes` stands at a point, and collects the roots of x."""
    x = sympy.sympify(x, strict=True)
    for letter in x.free_symbols:
        point, cuts = probes[letter]
        if point is sympy.oo:
            return int(sympy.limit(sympy.sign(x), letter, point))
        if cuts is not None:
            require(len(x.free_symbols) == 1, "quantifiers over two numbers cannot be decided")
            cuts.update(*(roots(part, letter) for part in sympy.together(x).as_numer_denom()))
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
    x = sympy.expand(x)
    if not x.has(letter):
        return []
    if x.is_polynomial(letter) and all(c.is_Rational for c in sympy.Poly(x, letter).coeffs()):
        return sympy.real_roots(x)
    found = sympy.solveset(x, letter, sympy.Reals)
    require(found.is_FiniteSet or found.is_empty, f"the roots of {x} cannot be listed")
    return list(found)


def compare(x, relation, y):
    if isinstance(x, bool | Graph):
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


def diff(f, x, i=None):
    """The derivative of f at the number x, or along entry i of the vector x."""
    t = sympy.Dummy(real=True)
    probes[t] = (0, None)
    return sympy.diff(f(x + t if i is None else switch(x, i, x[i] + t)), t).subs(t, 0)


def limit(f, point):
    t = sympy.Dummy(positive=True)
    probes[t] = (sympy.oo, None)
    paths = [sympy.sign(point) * t] if point in (inf, -inf) else [point + 1 / t, point - 1 / t]
    values = [sympy.limit(f(path), t, inf) for path in paths]
    finite = all(value.is_real and not value.has(sympy.AccumBounds) for value in values)
    require(finite and compare(values[0], "eq", values[-1]), "no finite limit")
    return values[0]


inf = sympy.oo


def varying(name, f):
    """f as a function of one of the claim's variables, which definitions read too."""

    def at(value):
        old, globals()[name] = globals().get(name), value
        try:
            return f()
        finally:
            globals()[name] = old

    return at


def reals(whole_only=False):
    """Enough numbers to stand for all: one at each cut, and one in each gap between cuts.

    A cut is a root of something that was compared. Within a gap, all comparisons agree.
    """
    yield from (0, 1, -1, 2, -2, 10, -10)
    x, cuts, done = sympy.Dummy(real=True), set(), set()
    while True:
        marks = sorted(cuts, key=cmp_to_key(lambda p, q: sign(p - q))) or [Q(0)]
        if whole_only:
            points = [floor(mark) + step for mark in marks for step in (-1, 0, 1)]
        else:
            gaps = [(p + q) / 2 for p, q in itertools.pairwise(marks)]
            points = [marks[0] - 1, *gaps, marks[-1] + 1, *marks]
        if done.issuperset(points):
            return
        require(len(cuts) < 1000, "a quantifier cannot be decided")
        for point in points:
            if point not in done:
                done.add(point)
                probes[x] = (point, cuts)
                yield x


def integers():
    return reals(whole_only=True)


def each_action():
    return actions or reals()


def member(x, values):
    return any(compare(x, "eq", y) for y in values)


def real_profiles(start=()):
    if len(start) == N:
        yield Array(start)
    else:
        for x in reals():
            yield from real_profiles((*start, x))


def mu(U, *arguments):
    """The long-run probability of a profile, as players in turn pick x in proportion to exp(βU)."""
    *game, wanted, beta = arguments
    states = list(profiles())
    pay = {(i, a): U(*game, i, a) for a in states for i in players}
    moves = [(i, a, switch(a, i, x)) for i, a in pay for x in actions]
    potential = {states[0]: 0}
    for i, a, b in moves:
        potential.setdefault(b, potential[a] + pay[i, b] - pay[i, a])
    gaps = (potential[b] - potential[a] - pay[i, b] + pay[i, a] for i, a, b in moves)
    if all(gap == 0 or sympy.expand(gap) == 0 for gap in gaps):
        weights = [sympy.exp(beta * potential[a]) for a in states]
    else:
        weights = chain_weights(states, moves, {key: beta * u for key, u in pay.items()})
    found = [w for a, w in zip(states, weights, strict=True) if compare(a, "eq", wanted)]
    require(found, "`mu` off the profiles")
    return found[0] / sympy.Add(*weights)


def chain_weights(states, moves, exponents):
    """Without an exact potential, solve the chain by taking its states out one by one."""
    step, z = sympy.gcd_list(list(map(sympy.expand, exponents.values()))) or 1, sympy.Dummy()
    powers = [sympy.cancel(x / sympy.sympify(step)) for x in exponents.values()]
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
    return [w.as_expr().subs(z, sympy.exp(step)) for w in weights]


def written(x):
    if isinstance(x, Array):
        return f"({', '.join(map(written, x))})"
    return str(x) if isinstance(x, int | Q | Graph) else f"about {x.evalf(15)}"
