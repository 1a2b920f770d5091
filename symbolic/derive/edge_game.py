"""A pairwise payoff, U_i = h(a_i) + Σ_j A_ij V(a_i, a_j), and what follows from its edge's game V.

The network game has an exact potential if the two-player game V has one, φ. It is then
Φ = Σ over edges of φ(a_k, a_l) + Σ over players of h(a_k), less a constant (Monderer and Shapley).
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import sympy
from sympy.core.function import AppliedUndef

from .expressions import Expression, N, Notation, Typed

_NOT_SMOOTH = (
    *(sympy.KroneckerDelta, sympy.Heaviside, sympy.Piecewise, AppliedUndef),
    *(sympy.Abs, sympy.Max, sympy.Min, sympy.floor),
)


def multiplied_out(expression: Expression) -> Expression:
    return sympy.expand(expression, power_base=False, power_exp=False, log=False)


def is_zero(expression: Expression) -> bool:
    return multiplied_out(expression) == 0 or sympy.cancel(expression) == 0


def _factored(coefficient: Expression) -> list[Expression]:
    """Its factors. 1 - 4*theta/N reads better than (N - 4*theta)/N."""
    product: Expression = sympy.factor(coefficient)
    scale, whole = product.as_coeff_Mul()
    powers: dict[Expression, Expression] = dict(whole.as_powers_dict())
    factors = []
    for base, power in powers.items():
        if base.is_Add and power.is_Integer:
            if power > 0 and base.coeff(N).is_Rational and base.coeff(N) and powers.get(N, 0) < 0:
                base, powers[N] = multiplied_out(base / N), powers[N] + power
            if base.as_coeff_Add()[0] < 0:
                base, scale = -base, scale * (-1) ** power
        factors += [base**power] * (base != N)
    return [scale, N ** powers.get(N, 0), *factors]


def collected(terms: Iterable[tuple[Expression, Expression]]) -> Expression:
    """The sum of coefficients times parts, with each part once and its coefficient factored."""
    coefficients: dict[Expression, list[Expression]] = defaultdict(list)
    for coefficient, part in terms:
        coefficients[part].append(coefficient)
    return sympy.Add(*(sympy.Mul(*_factored(sympy.Add(*c)), x) for x, c in coefficients.items()))


def _terms(expression: Expression, *variables: Expression) -> list[tuple[Expression, Expression]]:
    terms = sympy.Add.make_args(multiplied_out(expression))
    return [term.as_independent(*variables, as_Add=False) for term in terms if term != 0]


@dataclass(frozen=True)
class EdgeGame:
    notation: Notation
    graph: str
    actions: Sequence[Expression]
    """Empty unless they are a finite list."""
    profile: Expression
    i: Expression
    j: Expression
    x: Expression
    y: Expression
    edge: Expression
    """V(x, y): what player i, who plays x, gets from the neighbour j, who plays y."""
    own: Expression
    """h(x): what it gets besides."""
    is_partial: bool
    """Whether V may be undefined for players who are not neighbours."""

    def at(self, function: Expression, *arguments: Expression) -> Expression:
        return function.xreplace(dict(zip((self.x, self.y), arguments, strict=False)))

    @property
    def is_uniform(self) -> bool:
        """Whether V and h are the same for all players, and on all graphs."""
        of_graph = map(sympy.Symbol, self.notation.words)
        return not sympy.Tuple(self.edge, self.own).has(self.i, self.j, *of_graph)

    def _mirrored(self, function: Expression) -> Expression:
        """The same for the neighbour."""
        return function.xreplace({self.x: self.y, self.y: self.x, self.i: self.j, self.j: self.i})

    def _at_players(self, function: Expression, k: Expression, m: Expression) -> Expression:
        return function.xreplace(
            {self.i: k, self.j: m, self.x: self.plays(k), self.y: self.plays(m)}
        )

    def plays(self, player: Expression) -> Expression:
        return sympy.Indexed(self.profile, player)

    def tidied(self, function: Expression) -> Expression:
        """With two actions, every function of an action is linear."""
        pairs = itertools.product(self.actions, repeat=2)
        if self.actions and all(multiplied_out(self.at(function, *pair)) == 0 for pair in pairs):
            return sympy.Integer(0)
        for variable in (self.x, self.y) if len(self.actions) == 2 else ():
            first, second = self.actions
            low, high = (function.xreplace({variable: action}) for action in self.actions)
            function = low + (high - low) * (variable - first) / (second - first)
        return collected(_terms(function, self.x, self.y))

    @cached_property
    def origin(self) -> Expression:
        """The action at which the potential is 0."""
        if self.actions:
            return self.actions[0]
        zero, one = sympy.Integer(0), sympy.Integer(1)
        values = [
            self.at(self.own, zero),
            self.at(self.edge, zero),
            self.at(self.edge, self.x, zero),
        ]
        return one if any(value.has(sympy.zoo, sympy.nan) for value in values) else zero

    def _between(self, function: Expression) -> Expression:
        """A term of U_i - U_j that reads both actions is there only if they are neighbours."""
        return self._on_edge(sympy.factor(function), self.i, self.j)

    def _on_edge(self, function: Expression, k: Expression, m: Expression) -> Expression:
        link, value = (
            self.notation.of_graph("adj", self.graph, k, m),
            self._at_players(function, k, m),
        )
        return (
            sympy.Piecewise((value, sympy.Eq(link, 1)), (0, True))
            if self.is_partial
            else link * value
        )

    def cross_derivative(self) -> Expression | None:
        rough = sympy.Tuple(self.edge, self.own).atoms(*_NOT_SMOOTH)
        if any(part.has(self.x, self.y) for part in rough):
            return None
        gap = self.edge - self._mirrored(self.edge)
        return self._between(sympy.diff(gap, self.x, self.y))

    @cached_property
    def _path(self) -> Expression:
        """The two players' gains, as first one leaves the origin and then the other."""
        edge, x, y, origin = self.edge, self.x, self.y, self.origin
        first = self._mirrored(self.at(edge, x, origin) - self.at(edge, origin, origin))
        return first + self.at(edge, x, y) - self.at(edge, origin, y)

    @cached_property
    def _cycle(self) -> Expression:
        gap = self._path - self._mirrored(self._path)
        pairs = itertools.product(self.actions, repeat=2) if self.actions else [(self.x, self.y)]
        return sympy.Integer(0) if all(is_zero(self.at(gap, *pair)) for pair in pairs) else gap

    def four_cycle(self) -> Expression:
        return self._between(self._cycle)

    @cached_property
    def edge_potential(self) -> Expression | None:
        """φ(x, y), if it makes no difference who moves first."""
        if self._cycle != 0:
            return None
        return self.tidied((self._path + self._mirrored(self._path)) / 2)

    @cached_property
    def own_potential(self) -> Expression:
        return self.tidied(self.own - self.at(self.own, self.origin))

    def potential(self) -> Expression:
        k, m = itertools.islice(self.notation.letters(), 2)
        of_graph, everyone = self.notation.of_graph, (k, 0, N - 1)
        first, second = (self.i, self.x), (self.j, self.y)

        def over_players(part: Expression, weight: Expression = 1) -> Expression:
            return sympy.Sum(weight * self._at_players(part, k, m), everyone)

        terms = [
            (c * N, sympy.Integer(1)) if part == 1 else (c, over_players(part))
            for c, part in _terms(self.own_potential, *first)
        ]
        for c, part in _terms(self.edge_potential, *first, *second):
            if self.is_partial or (part.has(*first) and part.has(*second)):
                body = self._on_edge(part, k, m)
                terms.append((c, sympy.Sum(body, (m, k + 1, N - 1), everyone)))
            elif not part.has(*second):  # The neighbour's own terms are mirror images of these.
                by_degree = over_players(part, of_graph("deg", self.graph, k))
                terms.append((c, of_graph("size", self.graph) if part == 1 else by_degree))
        return collected(terms)


def edge_game(
    payoff: Expression,
    notation: Notation,
    actions: Sequence[Expression],
    letters: Sequence[Expression],
) -> EdgeGame | None:
    """The edge's game, if the payoff is pairwise on one undirected graph.

    `letters` are the symbols for the profile, the two players and their two actions.
    """
    if list(notation.graphs.values()) != [False] or payoff.has(Typed):
        return None
    [graph], (profile, i, j, x, y) = notation.graphs, letters
    zero, one = sympy.Integer(0), sympy.Integer(1)
    link = notation.of_graph("adj", graph, i, j)
    apart = {
        sympy.KroneckerDelta(i, j): zero,
        sympy.Ne(j, i): sympy.true,
        sympy.Ne(i, j): sympy.true,
    }
    per_neighbour: dict[Expression, Expression] = {}
    sums: dict[Expression, Expression] = {}
    for total in payoff.atoms(sympy.Sum):
        (index, *ends), body = total.limits[0], total.function
        if len(total.limits) > 1 or ends != [0, N - 1] or body.has(sympy.Sum):
            return None
        body = body.xreplace({notation.of_graph("adj", graph, i, index): link}).xreplace({index: j})
        if not is_zero(body.xreplace({**apart, link: zero})):
            return None
        name = sympy.Dummy()
        per_neighbour[name] = body.xreplace({**apart, link: one, sympy.Indexed(profile, j): y})
        sums[total] = name + body.xreplace({link: zero}).xreplace({j: i})
    whole, counted = payoff.xreplace(sums), sympy.Dummy()
    per_neighbour[counted] = one
    # The degree is a sum of ones over the neighbours, or else a weight of the player's own.
    for linear in (whole.xreplace({notation.of_graph("deg", graph, i): counted}), whole):
        if any(part.has(*per_neighbour) for part in linear.atoms(*_NOT_SMOOTH)):
            continue
        edge = sum(sympy.diff(linear, name) * body for name, body in per_neighbour.items())
        own = linear.xreplace(dict.fromkeys(per_neighbour, zero))
        parts: Expression = sympy.Tuple(edge, own).xreplace({sympy.Indexed(profile, i): x})
        if not parts.has(profile, *per_neighbour):
            edge, own = parts
            is_partial = any(total.has(sympy.Piecewise) for total in sums) and edge.has(i, j)
            return EdgeGame(notation, graph, actions, profile, i, j, x, y, edge, own, is_partial)
    return None
