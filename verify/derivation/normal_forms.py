"""What the normal form proposes for any payoff, as text in the claim language."""

from collections.abc import Collection
from functools import cached_property

from ...symbolic.language import build
from ...symbolic.language.tree import Formula, Node
from ...symbolic.normal_form import moments
from ...symbolic.normal_form.calculus import derivative
from ...symbolic.normal_form.functions import at
from ...symbolic.normal_form.logic import nonzero
from ...symbolic.normal_form.potential import candidate_potential, everyone, switched
from ...symbolic.normal_form.terms import REAL, ZERO, Atom, Poly, constant, fresh, substitute
from ...symbolic.normal_form.text import Writer
from ...symbolic.normal_form.translation import Translation, require_smooth
from ..kernel.cases import fixed_by


class NormalForms:
    """Each method raises `UnsupportedError` if it has nothing to propose."""

    def __init__(self, payoff: Formula, i: str, j: str, a: str, taken: Collection[str]) -> None:
        self._formula, self._taken, self._profile = payoff, taken, a
        self._translation = Translation(payoff.actions, payoff.indices)
        self._players = [build.variable(name, "player") for name in (i, j)]
        self._i, self._j = map(self._translation.symbol, self._players)
        self._a = self._translation.symbol(build.variable(a, "profile"))
        self._first = constant((*self._a.data.domain.actions, 0)[0])

    def _text(self, poly: Poly) -> str:
        return Writer(self._taken).poly(poly)

    def _payoff_at(self, profile: Node) -> Poly:
        own_player, own_profile = (each.value for each in self._formula.parameters[-2:])
        body = self._formula.body.substitute(own_player, self._players[0])
        return self._translation.value(body.substitute(own_profile, profile))

    @cached_property
    def _payoff(self) -> Poly:
        return self._payoff_at(build.variable(self._profile, "profile"))

    def payoff(self) -> str:
        return self._text(self._payoff)

    def _gap(self, payoff: Poly) -> Poly:
        return payoff - substitute(payoff, {self._i: self._j.value})

    def _for_two_players(self, poly: Poly) -> str:
        return self._text(substitute(poly, fixed_by(nonzero(self._i.value - self._j.value))))

    def four_cycle(self) -> str:
        gap = self._gap(self._payoff)
        for player in (self._i, self._j):
            gap -= substitute(gap, {self._a: switched(self._a, player.value, self._first)})
        return self._for_two_players(gap)

    def cross_derivative(self) -> str:
        require_smooth(self._formula.parameters[-1], self._formula.body)
        relaxed = build.variable(self._profile, "vector")
        a: Atom = self._translation.symbol(relaxed)
        gap = self._gap(self._payoff_at(relaxed))
        for player in (self._i.value, self._j.value):
            [step] = fresh([REAL], gap)
            moved = switched(a, player, at(a, player) + step.value)
            gap = substitute(derivative(substitute(gap, {a: moved}), step), {step: ZERO})
        return self._for_two_players(gap)

    @cached_property
    def _potential(self) -> Poly:
        found = candidate_potential(self._payoff, self._i, self._a)
        return found - substitute(found, {self._a: everyone(self._first)})

    def potential(self) -> str:
        """Only a candidate, until it is proved exact."""
        return self._text(self._potential)

    def has_moments(self) -> bool:
        """Whether the potential is a polynomial in the actions."""
        parts = moments.moment(self._potential, self._a, 1).inside
        return not any(part.op == "sum" and part.bound[0].kind == "profile" for part in parts)

    def moment(self, order: int) -> str:
        return self._text(moments.moment(self._potential, self._a, order))

    def cumulant(self, order: int) -> str:
        return self._text(moments.cumulant(self._potential, self._a, order))
