"""Limits at +infinity of quotients of sums of c · t^k · e^(rt), by their leading terms."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction

from . import reals
from .failures import Undecided, Undefined
from .functions import Exp
from .reals import Exact, Monomial, Probe, Terms

Growth = tuple[Fraction, Fraction]
"""The rate r and the power k."""


class _Far(Probe):
    """A variable that is larger than any number it is compared with."""

    positive = invertible = True

    def leading(self, terms: Terms) -> tuple[Growth, Exact] | None:
        """The fastest growth whose coefficient is not zero, and that coefficient."""
        exponential = Exp(reals.of_atom(self))
        groups: dict[Growth, dict[Monomial, Fraction]] = defaultdict(dict)
        for monomial, coefficient in terms.items():
            powers = dict(monomial)
            growth = powers.pop(exponential, Fraction(0)), powers.pop(self, Fraction(0))
            if any(self in atom.probes() for atom in powers):
                raise Undecided("a limit of more than powers and exponentials")
            groups[growth][frozenset(powers.items())] = coefficient
        for growth in sorted(groups, reverse=True):
            if reals.terms_sign(groups[growth]):
                return growth, reals.quotient(groups[growth])
        return None

    def sign(self, terms: Terms) -> int:
        leading = self.leading(terms)
        return reals.sign(leading[1]) if leading else 0


def limit_at_infinity(function: Callable[[Exact], Exact]) -> Exact:
    far = _Far()
    top, bottom = map(far.leading, reals.parts(function(reals.of_atom(far))))
    assert bottom is not None
    if top is None or top[0] < bottom[0]:
        return 0
    if top[0] > bottom[0]:
        raise Undefined("a limit that is infinite")
    return top[1] * reals.reciprocal(bottom[1])
