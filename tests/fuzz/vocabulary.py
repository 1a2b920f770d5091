"""The words that depend on the number of players and on their actions."""

import functools
import itertools
import math
from dataclasses import dataclass

from fuzz.calculus import CALCULUS
from fuzz.meaning import (
    FIXED,
    NEAR_INFINITY,
    REALS,
    Graph,
    Real,
    Vector,
    compare,
    diagonal,
    divide,
    need,
    real,
    stationary,
    switch,
)
from fuzz.structures import STRUCTURES


@dataclass(frozen=True)
class Interval:
    """From 0 to `high`, ends included."""

    high: float = math.inf

    def __contains__(self, x):
        return compare("ge", x, 0) and (self.high == math.inf or compare("le", x, self.high))

    def __str__(self):
        return "[0, inf)" if self.high == math.inf else f"[0, {self.high}]"


@functools.cache
def labelled_graphs(nodes, directed):
    pairs = list((itertools.permutations if directed else itertools.combinations)(range(nodes), 2))
    choices = itertools.product([False, True], repeat=len(pairs))
    return [Graph(nodes, itertools.compress(pairs, chosen), directed) for chosen in choices]


def vocabulary(players, actions):
    """The names that a claim can use with this many players. The caller adds the claim's own."""
    names = FIXED | STRUCTURES | CALCULUS
    names.update(N=players, players=frozenset(range(players)), actions=actions)
    finite = isinstance(actions, tuple)
    ones = Vector([1] * players)
    # Nothing ranges over the profiles of the large games that refute claims about N.
    if finite and players <= 12:
        names["profiles"] = list(map(Vector, itertools.product(actions, repeat=players)))

    def payoffs(g, i, a, options):
        need(actions is None or all(x in actions for x in a))
        return [names["U"](g, i, switch(a, i, x)) for x in options]

    def content(g, i, a):
        if finite:
            now, *others = payoffs(g, i, a, [a[i], *actions])
            return all([compare("ge", now, other) for other in others])  # noqa: C419
        # The grammar's payoffs are at most quadratic in a real action.
        below, now, above = payoffs(g, i, a, [a[i] - 1, a[i], a[i] + 1])
        slope, curve = divide(above - below, 2), divide(above + below, 2) - now
        if actions is None:
            return compare("eq", slope, 0) and compare("le", curve, 0)
        steps = [-a[i], min(actions.high, 10**9) - a[i]]
        if compare("lt", curve, 0) and a[i] + (peak := divide(-slope, 2 * curve)) in actions:
            steps.append(peak)
        return all(compare("le", slope * step + curve * step * step, 0) for step in steps)

    def obeyed(g, chance, advised):
        """Nobody gains by a fixed action, in the profiles in which they are `advised` so."""

        def gain(i, x, y):
            chosen = (b for b in names["profiles"] if not advised or b[i] == y)
            paid = ((chance(b), *payoffs(g, i, b, [x, b[i]])) for b in chosen)
            return sum(weight * (other - now) for weight, other, now in paid)

        moves = itertools.product(range(players), actions, actions if advised else [None])
        return all(compare("le", gain(*move), 0) for move in moves)

    def chance(s, a):
        need(all(x in actions for x in a))
        return math.prod(s(i, x) for i, x in enumerate(a))

    def nash(g, a):
        if callable(a):
            return obeyed(g, functools.partial(chance, a), advised=False)
        return all(content(g, i, a) for i in range(players))

    def mu(g, a, beta):
        need(all(x in actions for x in a))
        moves = itertools.product(names["profiles"], range(players))
        table = tuple(tuple(payoffs(g, i, b, actions)) for b, i in moves)
        return law(table, beta)[names["profiles"].index(a)]

    @functools.lru_cache(maxsize=8)
    def law(table, beta):
        states = {b: k for k, b in enumerate(names["profiles"])}
        rates = [[Real(0)] * len(states) for _ in states]
        for (b, i), paid in zip(itertools.product(states, range(players)), table, strict=True):
            weights = [REALS.exp(real(beta) * real(u)) for u in paid]
            for x, weight in zip(actions, weights, strict=True):
                rates[states[b]][states[switch(b, i, x)]] += weight / sum(weights)
        return stationary(rates)

    names.update(
        ones=ones,
        zeros=ones * 0,
        unit=lambda i: switch(ones * 0, i, 1),
        everyone=lambda x: ones * x,
        nash=nash,
        chance=chance,
        correlated=functools.partial(obeyed, advised=True),
        coarse_correlated=functools.partial(obeyed, advised=False),
        stochastically_stable=lambda g, a: mu(g, a, NEAR_INFINITY) > 1e-30,
        indicator=lambda members: Vector(int(i in members) for i in range(players)),
        mu=mu,
    )
    if players <= 5:
        names["graphs"] = labelled_graphs(players, False)
    if players <= 100:
        names["eye"] = diagonal(ones)
    return names
