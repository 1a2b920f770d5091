"""Decides small cases of a claim by listing labelled graphs. Nothing here imports the product.

It runs claims as Python, so it is only for text that the tests themselves generate.
"""

import functools
import itertools
import math
import random
import re
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from fuzz.meaning import FIXED, Graph, Real, Undefined, Vector, need, player
from fuzz.structures import subsets
from fuzz.translation import compiled
from fuzz.vocabulary import Interval, labelled_graphs, vocabulary


def words(*texts):
    return set(re.findall(r"[A-Za-z_]\w*", " ".join(texts)))


NUMBERS = [0, 1, -1, 2, -2, 3, 0, 1, 5, -4, Fraction(1, 2), Fraction(-1, 3), Fraction(3, 2)]
INTEGERS = [0, 1, -1, 2, -2, 3, 4, 7]
IRRATIONAL = words("exp log sqrt mu eig lambda_max lambda_min spectral_radius reals integers root")
READ_THE_PAYOFF = words("nash mu correlated coarse_correlated stochastically_stable")
DEAR = words("mu profiles correlated coarse_correlated stochastically_stable s graphs subsets")
MAX_PLAYERS = 4
LISTED = 4200
"""A size with at most this many cases is listed whole. Larger ones are sampled."""
SAMPLED = 150


@dataclass(frozen=True)
class Case:
    """A claim and its file. No name is both a variable's and bound, except `U`'s graph."""

    says: str
    given: tuple[str, ...] = ()
    variables: dict[str, str] = field(default_factory=dict)
    define: dict[str, str] = field(default_factory=dict)
    actions: tuple[int | Fraction, ...] | Interval | str | None = (0, 1)
    """None is all reals, and "finite" is 0 to K - 1 for every K."""

    def actions_at(self, point):
        return tuple(range(point.get("actions", 1))) if self.actions == "finite" else self.actions

    def trimmed(self):
        """Without the definitions and variables that the claim does not reach."""
        used, define = words(self.says, *self.given), {}
        for _ in self.define:
            used |= {"U"} if used & READ_THE_PAYOFF else set()
            define = {h: body for h, body in self.define.items() if h.partition("(")[0] in used}
            used |= words(*define.values())
        variables = {name: sort for name, sort in self.variables.items() if name in used}
        return Case(self.says, self.given, variables, define, self.actions)

    @functools.cached_property
    def words(self):
        return words(self.says, *self.given, *self.define.values())

    def evaluate(self, text, point, *, exact=True):
        exact = exact and not self.words & IRRATIONAL
        names = shared_vocabulary(point["N"], actions := self.actions_at(point))
        names.update(point, actions=actions, resources=range(point.get("resources", 1)))
        macros = tuple((head[:-3], body) for head, body in self.define.items() if "(e)" in head)
        for name, sort in self.variables.items():
            if sort == "distribution":
                names[name] = on_profiles(point[name], actions)
            elif sort == "mixed":
                names[name] = on_players_actions(point[name], point["N"], actions)
            elif sort.startswith("function(player"):
                names[name] = on_players(point[name], point["N"])
        for head, body in self.define.items():
            name, parameters = head.removesuffix(")").split("(")
            names[name] = eval(compiled(f"lambda {parameters}: {body}", exact, macros), names)
        return eval(compiled(text, exact, macros), names)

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


def on_profiles(function, actions):
    return lambda a: need(all(x in actions for x in a)) or function(a)


def on_players_actions(function, players, actions):
    return lambda i, x: need(x in actions) or function(player(i, players), x)


shared_vocabulary = functools.cache(vocabulary)


def listing(sort, players, actions):
    """All values of a sort, or None if there are infinitely many."""
    if sort in ("graph", "digraph"):
        return labelled_graphs(players, sort == "digraph")
    if sort == "player":
        return range(players)
    if sort == "set":
        return subsets(range(players))
    if isinstance(actions, tuple) and sort in ("action", "profile"):
        return actions if sort == "action" else shared_vocabulary(players, actions)["profiles"]
    return None


class RandomFunction(dict):
    def __init__(self, draw):
        self.draw = draw

    def __call__(self, *arguments):
        arguments = tuple(round(float(x), 12) if isinstance(x, Real) else x for x in arguments)
        if arguments not in self:
            self[arguments] = self.draw()
        return self[arguments]


def probabilities(keys, rng):
    weights = {key: rng.choice([0, 0, 0, 1, 1, 2]) for key in keys}
    weights[rng.choice(list(keys))] += 1
    return {key: Fraction(weight, sum(weights.values())) for key, weight in weights.items()}


def sample(sort, players, actions, rng):
    pool = INTEGERS if sort.startswith("integer") else NUMBERS
    if isinstance(actions, Interval) and sort in ("action", "profile"):
        pool = [x for x in pool if x in actions]
    if sort == "distribution":
        return probabilities(listing("profile", players, actions), rng).get
    if sort == "mixed":
        mixtures = [probabilities(actions, rng) for _ in range(players)]
        return lambda i, x: mixtures[i][x]
    if sort == "matrix":
        rows = Vector(sample("vector", players, actions, rng) for _ in range(players))
        shares = (probabilities(range(players), rng).values() for _ in rows)
        return rng.choice([rows, rows + FIXED["transpose"](rows), Vector(map(Vector, shares))])
    if sort.startswith("function"):
        return RandomFunction(functools.partial(rng.choice, pool))
    if sort.endswith(("vector", "profile")):
        return Vector(rng.choices(pool[: rng.choice([2, 4, None])], k=players))
    return rng.choice(pool)


def is_finite(case):
    """Whether each N has finitely many cases."""
    sized = case.actions == "finite" or "resources" in case.words
    return not sized and all(listing(sort, 1, case.actions) for sort in case.variables.values())


def points(case, players, rng):
    counts = [1, 2, 3] if case.actions == "finite" else [None]
    resources = [1, 2] if "resources" in case.words else [None]
    for chosen in itertools.product(counts, resources):
        sizes = dict(zip(["actions", "resources"], chosen, strict=True))
        sizes = {"N": players} | {name: size for name, size in sizes.items() if size}
        for point in _points(case, sizes, len(counts) * len(resources), rng):
            yield _solved(case, point, rng)


def _points(case, sizes, share, rng):
    """The finite variables in every way if that is few enough, with the others drawn at random."""
    players, actions = sizes["N"], case.actions_at(sizes)
    listings = {name: listing(sort, players, actions) for name, sort in case.variables.items()}
    finite = {name: values for name, values in listings.items() if values}
    count = math.prod(map(len, finite.values()))
    states = (len(actions) if isinstance(actions, tuple) else 2) ** players
    cost = states * (1 / 4 if case.words & DEAR <= {"profiles"} else 4) if case.words & DEAR else 1
    cost *= share * (8 if case.words & {"limit", "inv", "D"} else 1)
    wanted = max(int(SAMPLED / max(cost, 1)), 3 * (players < MAX_PLAYERS))
    if count * cost <= LISTED:
        repeats = 1 if finite == listings else max(1, min(wanted // count, 20))
        rows = list(itertools.product(*finite.values())) * repeats
    else:
        rows = [map(rng.choice, finite.values()) for _ in range(wanted)]
    for row in rows:
        others = (item for item in case.variables.items() if item[0] not in finite)
        drawn = {name: sample(sort, players, actions, rng) for name, sort in others}
        yield {**sizes, **dict(zip(finite, row, strict=True)), **drawn}


def _solved(case, point, rng):
    """No sample meets `root**2 == 2` or `r == ...` by chance."""
    for text in case.given:
        with suppress(Undefined):
            if square := re.fullmatch(r"root\*\*2 == (\d)", text):
                point["root"] = rng.choice([1, -1]) * Real(int(square[1])) ** 0.5
            elif defined := re.fullmatch(r"(r|w) == (.*)", text):
                point[defined[1]] = case.evaluate(defined[2], point)
    return point


def edges(point):
    """Counted as arcs, so that graphs and digraphs can be set side by side."""
    return sum(len(value.arcs) for value in point.values() if isinstance(value, Graph))


def survey(case):
    """The first point with each outcome, by players and then edges, up to a counterexample.

    The first at each size stands under the key (outcome, players).
    """
    rng, first = random.Random(0), {}
    for players in range(1, MAX_PLAYERS + 1):
        for point in sorted(points(case, players, rng), key=edges):
            first.setdefault(outcome := case.outcome(point), point)
            first.setdefault((outcome, players), point)
            if "fails" in first:
                return first
    return first
