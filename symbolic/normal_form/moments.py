"""Moments and cumulants of a function of a uniformly random profile.

With q actions, log Z = N log q + sum over k of cumulant_k * beta^k / k!, where Z sums
exp(beta * potential) over the profiles.
"""

import math

from .functions import inverse
from .sums import count, total
from .terms import Atom, Poly, add, remembered


@remembered
def moment(value: Poly, profile: Atom, order: int) -> Poly:
    return total([profile], value**order) * inverse(count(profile))


@remembered
def cumulant(value: Poly, profile: Atom, order: int) -> Poly:
    lower = (
        cumulant(value, profile, k)
        * moment(value, profile, order - k)
        * math.comb(order - 1, k - 1)
        for k in range(1, order)
    )
    return moment(value, profile, order) - add(lower)
