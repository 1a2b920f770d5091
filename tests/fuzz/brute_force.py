"""Decides small cases of a claim by listing labelled graphs. Nothing here imports the product.

It runs claims as Python, so it is only for text that the tests themselves generate.
"""

import functools
import itertools
import math
import random
import re
from dataclasses import dataclass, field
from fractions import Fraction

from fuzz.meaning import Graph, Undefined, Vector, compiled, player, vocabulary

NUMBERS = [0, 1, -1, 2, -2, 3, 0, 1, 5, -4, Fraction(1, 2), Fraction(-1, 3), Fraction(3, 2)]
INTEGERS = [0, 1, -1, 2, -2, 3, 4, 7]
IRRATIONAL = {"exp", "log", "sqrt", "mu"}
MAX_PLAYERS = 4
LISTED = 4200
"""A size with at most this many cases is listed whole. Larger ones are sampled."""
SAMPLED = 150


def words(*texts):
    return set(re.findall(r"[A-Za-z_]\w*", " ".join(texts)))


@dataclass(frozen=True)
class Case:
    """A claim and its file. No name is both a variable's and bound, except `U`'s graph."""

    says: str
    given: tuple[str, ...] = ()
    variables: dict[str, str] = field(default_factory=dict)
    define: dict[str, str] = field(default_factory=dict)
    actions: tuple[int | Fraction, ...] | None = (0, 1)

    def trimmed(self):
        """Without the definitions and variables that the claim does not reach."""
        used, define = words(self.says, *self.given), {}
        for _ in self.define:
            used |= {"U"} if used & {"nash", "mu"} else set()
            define = {h: body for h, body in self.define.items() if h.partition("(")[0] in used}
            used |= words(*define.values())
        variables = {name: sort for name, sort in self.variables.items() if name in used}
        return Case(self.says, self.given, variables, define, self.actions)

    @functools.cached_property
    def words(self):
        return words(self.says, *self.given, *self.define.values())

    def evaluate(self, text, point, *, exact=True):
        exact = exact and not self.words & IRRATIONAL
        names = shared_vocabulary(point["N"], self.actions)
        names.update(point)
        for name, sort in self.variables.items():
            if sort.startswith("function(player"):
                names[name] = on_players(point[name], point["N"])
        for head, body in self.define.items():
            name, parameters = head.removesuffix(")").split("(")
            names[name] = eval(compiled(f"lambda {parameters}: {body}", exact), names)
        return eval(compiled(text, exact), names)

    @functools.cached_property
    def _whole(self):
        assumed = " and ".join(f"({text})" for text in self.given) or "True"
        return f"('holds' if ({self.says}) else 'fails') if {assumed} else 'excluded'"

    def outcome(self, point, *, exact=True):
        try:
            return self.evaluate(self._whole, point, exact=exact)
        except Undefined:
            return "undefined"


def on_players(function, players):
    return lambda *arguments: function(*(player(k, players) for k in arguments))


shared_vocabulary = functools.cache(vocabulary)


@functools.cache
def labelled_graphs(nodes, directed):
    pairs = list((itertools.permutations if directed else itertools.combinations)(range(nodes), 2))
    choices = itertools.product([False, True], repeat=len(pairs))
    return [Graph(nodes, itertools.compress(pairs, chosen), directed) for chosen in choices]


def listing(sort, players, actions):
    """All values of a sort, or None if there are infinitely many."""
    if sort in ("graph", "digraph"):
        return labelled_graphs(players, sort == "digraph")
    if sort == "player":
        return range(players)
    if actions and sort in ("action", "profile"):
        return actions if sort == "action" else shared_vocabulary(players, actions)["profiles"]
    return None


class RandomFunction(dict):
    def __init__(self, draw):
        self.draw = draw

    def __call__(self, *arguments):
        if arguments not in self:
            self[arguments] = self.draw()
        return self[arguments]


def sample(sort, players, rng):
    pool = INTEGERS if sort.startswith("integer") else NUMBERS
    if sort.startswith("function"):
        return RandomFunction(functools.partial(rng.choice, pool))
    if sort.endswith(("vector", "profile")):
        return Vector(rng.choices(pool[: rng.choice([2, 4, None])], k=players))
    return rng.choice(pool)


def is_finite(case):
    """Whether each N has finitely many cases."""
    return all(listing(sort, 1, case.actions) for sort in case.variables.values())


def points(case, players, rng):
    """The finite variables in every way if that is few enough, with the others drawn at random."""
    listings = {name: listing(sort, players, case.actions) for name, sort in case.variables.items()}
    finite = {name: values for name, values in listings.items() if values}
    count = math.prod(map(len, finite.values()))
    states = len(case.actions or [0]) ** players
    cost = states * (4 if "mu" in case.words else 1 / 4) if case.words & {"mu", "profiles"} else 1
    wanted = int(SAMPLED / max(cost, 1))
    if count * cost <= LISTED:
        repeats = 1 if finite == listings else max(1, min(wanted // count, 20))
        rows = list(itertools.product(*finite.values())) * repeats
    else:
        rows = [map(rng.choice, finite.values()) for _ in range(wanted)]
    for row in rows:
        drawn = {n: sample(s, players, rng) for n, s in case.variables.items() if n not in finite}
        yield {"N": players, **dict(zip(finite, row, strict=True)), **drawn}


def edges(point):
    """Counted as arcs, so that graphs and digraphs can be set side by side."""
    return sum(len(value.arcs) for value in point.values() if isinstance(value, Graph))


def survey(case):
    """The first point with each outcome, by players and then edges, up to a counterexample."""
    rng, first = random.Random(0), {}
    for players in range(1, MAX_PLAYERS + 1):
        for point in sorted(points(case, players, rng), key=edges):
            first.setdefault(case.outcome(point), point)
            if "fails" in first:
                return first
    return first
