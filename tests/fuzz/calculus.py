"""Derivatives and limits of rational functions, and quantifiers over all numbers."""

import itertools
import math
import operator
from fractions import Fraction

from fuzz.meaning import Real, compare, divide, need, power, real
from sympy import QQ

FIELD = QQ.frac_field(*"abcdef").field
_moving = []


class Germ:
    """A rational function of the small steps that `diff` and `limit` have taken."""

    def __init__(self, value):
        self.value = value

    def __eq__(self, other):
        return self.value == lifted(other)

    def __hash__(self):
        return hash(self.value)

    def __neg__(self):
        return Germ(-self.value)

    def __pow__(self, k):
        return Germ(self.value**k)


def lifted(x):
    if isinstance(x, Germ):
        return x.value
    if isinstance(x, Real):
        raise NotImplementedError("the brute force has no calculus at irrational points")
    return FIELD(QQ(x.numerator, x.denominator))


for name in ("add", "sub", "mul", "truediv"):
    apply = getattr(operator, name)
    setattr(Germ, f"__{name}__", lambda x, y, f=apply: Germ(f(x.value, lifted(y))))
    setattr(Germ, f"__r{name}__", lambda x, y, f=apply: Germ(f(lifted(y), x.value)))


def moved(names, name, body, place):
    """The body with the variable at `place(step)`, and that step."""
    step, before = FIELD.gens[len(_moving)], names.get(name)
    _moving.append(name)
    names[name] = place(Germ(step))
    try:
        return lifted(body()), step
    finally:
        _moving.pop()
        names[name] = before


def at_zero(value, step):
    top, bottom = (part.subs(step.numer, 0) for part in (value.numer, value.denom))
    need(bottom != 0)
    if top.is_ground and bottom.is_ground:
        ratio = top.LC / bottom.LC
        return Fraction(int(ratio.numerator), int(ratio.denominator))
    return Germ(FIELD(top) / FIELD(bottom))


def derivative(names, name, body):
    body()
    value, step = moved(names, name, body, lambda step: names[name] + step)
    return at_zero(value.diff(step), step)


def limit_at(names, name, body, point):
    far = point is math.inf
    return at_zero(*moved(names, name, body, lambda step: 1 / step if far else point + step))


def turning_reals(*gaps):
    """Points that show every pattern of signs of these polynomials of degree at most 2."""
    zeros = [0]
    for gap in gaps:
        c, b, a = gap(0), divide(gap(1) - gap(-1), 2), divide(gap(1) + gap(-1), 2) - gap(0)
        if compare("eq", a, 0):
            zeros += [divide(-c, b)] if compare("ne", b, 0) else []
        elif compare("ge", square := b * b - 4 * a * c, 0):
            width = power(square, Fraction(1, 2))
            zeros += [divide(width * sign - real(b), 2 * a) for sign in (1, -1)]
    zeros = sorted(map(real, zeros))
    between = [(x + y) / 2 for x, y in itertools.pairwise(zeros)]
    return [zeros[0] - 1, *zeros, *between, zeros[-1] + 1]


def turning_integers(*gaps):
    return sorted({math.floor(x) + k for x in turning_reals(*gaps) for k in (-1, 0, 1, 2)})


CALCULUS = {f.__name__: f for f in (derivative, limit_at, turning_reals, turning_integers)}
CALCULUS["inf"] = math.inf
