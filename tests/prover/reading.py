"""The value of a normal form at a point, read straight from its definition, and random points."""

import itertools
import math
import random
from fractions import Fraction
from functools import cache, partial

import mpmath
import networkx as nx
from flint import fmpq, fmpq_mat

from gameproof.symbolic.normal_form.terms import Poly

reals = mpmath.mp.clone()
reals.dps = 80
NUMBERS = [Fraction(x) for x in (0, 0, 1, 1, -1, 2, 3, -2, "1/2", "-1/3", "3/2")]


class InfiniteError(Exception):
    """A quantifier runs over too many values to try."""


def real(x):
    return reals.mpf(x.numerator) / x.denominator if isinstance(x, int | Fraction) else x


def floor(x):
    return int(reals.floor(real(x) + reals.mpf(10) ** -60))


def sign(terms):
    """The sign of a sum, of which irrational terms are known to many digits."""
    if all(isinstance(x, int | Fraction) for x in terms):
        return (sum(terms) > 0) - (sum(terms) < 0)
    whole, size = sum(map(real, terms)), sum(abs(real(x)) for x in terms)
    return 0 if abs(whole) <= size * reals.mpf(10) ** -60 else 1 if whole > 0 else -1


def added(terms):
    exact = all(isinstance(x, int | Fraction) for x in terms)
    return sum(terms) if exact else sum(map(real, terms)) if sign(terms) else 0


def _entry(profile, index):
    """Off the players a profile has infinitely many more entries, which a range would vary too."""
    if index not in range(len(profile)):
        raise InfiniteError
    return profile[int(index)]


class Point:
    """N, and a value for each symbol and function, drawn when it is first asked for."""

    def __init__(self, seed, integers=None):
        self.seed, self.integers, self._closed = seed, integers, {}
        self.players = self._draw("N").choice([1, 2, 2, 3, 3, 4])

    def size(self, members):
        return self._draw("size", members).choice([1, 2, 2, 3])

    def _draw(self, *key):
        return random.Random(repr((self.seed, key)))

    def function(self, name, arguments):
        key = [reals.nstr(real(x), 30) if not isinstance(x, tuple) else x for x in arguments]
        return self._draw(name, key).choice(NUMBERS)

    def symbol(self, name, domain):
        """Vectors and graphs are functions of their indices, players or not."""
        kind, actions, members = domain
        if kind == "index":
            return self._draw(name).randrange(self.size(members))
        if kind == "matrix":
            return cache(lambda i, j: self._draw(name, str(i), str(j)).choice(NUMBERS))
        if kind == "profile":
            actions = actions or range(self.size("actions"))
        if kind in ("player", "integer", "real"):
            values = {"player": range(self.players), "integer": range(-2, 5), "real": NUMBERS}
            return self._draw(name).choice(values[kind])
        if kind in ("graph", "digraph"):
            density, order = (
                self._draw(name).choice([0.3, 0.7, 1]),
                sorted if kind == "graph" else list,
            )
            return cache(
                lambda i, j: int(
                    i != j and self._draw(name, order(map(str, (i, j)))).random() < density
                )
            )
        values = actions or (range(-2, 4) if kind == "integer-vector" else NUMBERS)
        constant = self._draw(name).random() < 0.25
        return cache(lambda i: self._draw(name, constant or str(i)).choice(values))

    def values(self, variable):
        if variable.kind == "player":
            return range(self.players)
        if variable.kind == "integer" and self.integers:
            return self.integers
        if variable.kind == "index":
            return range(self.size(variable.data.domain.members))
        if variable.kind == "action":
            return [lambda _, x=x: x for x in variable.data.domain.actions]
        if variable.kind == "graph" and self.players < 4:
            pairs = list(itertools.combinations(range(self.players), 2))
            chosen = (
                itertools.compress(pairs, bits)
                for bits in itertools.product((0, 1), repeat=len(pairs))
            )
            return [
                lambda i, j, e=edges: int((i, j) in e or (j, i) in e) for edges in map(set, chosen)
            ]
        if variable.kind != "profile":
            raise InfiniteError
        actions = variable.data.domain.actions or range(self.size("actions"))
        if len(actions) ** self.players > 16:
            raise InfiniteError
        return [
            partial(_entry, profile) for profile in itertools.product(actions, repeat=self.players)
        ]

    def _each(self, binder, scope):
        for values in itertools.product(*map(self.values, binder.bound)):
            yield scope | dict(zip(binder.bound, values, strict=True))

    def _terms(self, poly, scope):
        values = {factor: self.value(factor, scope) for factor in poly.atoms}
        terms = []
        for monomial, c in poly.terms.items():
            exact = all(isinstance(values[a], int | Fraction) for a, _ in monomial)
            number = Fraction if exact else real
            terms.append(number(c))
            for factor, n in monomial:
                terms[-1] *= number(values[factor]) ** n
        return terms

    def _table(self, array, size):
        places = itertools.product(range(self.players), repeat=size)
        return tuple(reals.nstr(real(array(*place)), 30) for place in places)

    def value(self, part, scope=None):
        scope = scope or {}
        if isinstance(part, Poly):
            return added(self._terms(part, scope))
        if part.kind:
            name = part.data.text if part.data.witness_of is None else part.rank
            if part not in scope and part not in self._closed:
                self._closed[part] = self.symbol(name, part.data.domain)
            return scope[part] if part in scope else self._closed[part]
        if part.bound and part.free.isdisjoint(scope):
            if part not in self._closed:
                self._closed[part] = self._binder(part, {})
            return self._closed[part]
        if part.bound:
            return self._binder(part, scope)
        if part.op in ("positive", "zero"):
            return sign(self._terms(part.args[0], scope)) == (part.op == "positive")
        if part.op == "and":
            return all(self.value(arg, scope) for arg in part.args)
        args = [self.value(arg, scope) for arg in part.args]
        if part.op == "apply":
            pairs = zip(args, part.args, strict=True)
            plain = [
                x if isinstance(arg, Poly) else self._table(x, len(arg.bound)) for x, arg in pairs
            ]
            return self.function(part.data, plain)
        return self._word(part.word, *args) if part.word else self._operation(part, *args)

    def _graph(self, adjacency):
        graph = nx.empty_graph(self.players, nx.DiGraph)
        pairs = itertools.permutations(range(self.players), 2)
        graph.add_edges_from(pair for pair in pairs if adjacency(*pair) > 0)
        return graph

    def _word(self, name, matrix, *places):
        if name == "dist":
            source, target = places
            graph = self._graph(matrix)
            lengths = nx.shortest_path_length(graph, source) if source in graph else {source: 0}
            return lengths.get(target, self.players)
        rows = [[matrix(i, j) for j in range(self.players)] for i in range(self.players)]
        if name not in ("det", "inv") or not all(
            isinstance(x, int | Fraction) for row in rows for x in row
        ):
            raise InfiniteError
        exact = fmpq_mat([[fmpq(x.numerator, x.denominator) for x in row] for row in rows])
        if name == "inv" and not (exact.det() and all(k in range(self.players) for k in places)):
            return 0
        value = exact.det() if name == "det" else exact.inv()[*map(int, places)]
        return Fraction(int(value.p), int(value.q))

    def _padded(self, table, *places):
        return table(*places) if all(x in range(self.players) for x in places) else 0

    def _orbit(self, binder, scope):
        """The states of an iteration, each with its entries at the players."""
        [variable], (step, start) = binder.bound, binder.args[:2]
        state = self.value(start, scope)
        for _ in range(8):
            if variable.kind == "profile":
                state = lambda i, entry=state: int(entry(i) == 1)  # noqa: E731
            state = cache(partial(self._padded, state)) if variable.arity else state
            table = self._table(state, variable.arity) if variable.arity else (real(state),)
            if any(abs(reals.mpf(x)) > 1e4 for x in table):
                break
            yield state, table
            state = self.value(step, scope | {variable: state})
        raise InfiniteError

    def _operation(self, part, x=None, *rest):
        match part.op:
            case "N":
                return self.players
            case "members":
                return self.size(part.data)
            case "not":
                return not x
            case "holds":
                return int(x)
            case "at" | "adj":
                return x(*rest)
            case "plays":
                return int(x(*rest) == part.data)
            case "inverse":
                return x and Fraction(1) / x if isinstance(x, int | Fraction) else 1 / x
            case "exp":
                return reals.exp(real(x))
            case "log":
                return x and reals.log(abs(real(x)))
            case "root":
                return reals.root(abs(real(x)), part.data)
            case "floor":
                return floor(x)
        return nx.is_weakly_connected(self._graph(x))

    def _binder(self, binder, scope):
        first, last = binder.args[0], binder.args[-1]
        if binder.op == "array":
            return lambda *at: self.value(first, scope | dict(zip(binder.bound, at, strict=True)))
        if binder.op == "settling":
            steps = enumerate(itertools.pairwise(self._orbit(binder, scope)))
            return next(k for k, ((_, old), (_, new)) in steps if old == new)
        if binder.op == "iterate":
            steps, *places = (self.value(arg, scope) for arg in binder.args[2:])
            taken = int(steps) if steps > 0 and steps == int(steps) else 0
            state, _ = next(itertools.islice(self._orbit(binder, scope), taken, None))
            return state(*places) if places else state
        if binder.op == "prefix":
            stop = floor(self.value(last, scope))
            steps = range(min(stop, 0), max(stop, 0))
            terms = [self.value(first, scope | {binder.bound[0]: k}) for k in steps]
            return added(terms) * (1 if stop > 0 else -1)
        scopes = self._each(binder, scope)
        if binder.op == "all":
            return all(self.value(first, inner) for inner in scopes)
        if binder.op == "sum":
            return added([self.value(first, inner) for inner in scopes])
        if binder.op == "prod":
            return math.prod(self.value(first, inner) for inner in scopes)
        present = [self.value(last, inner) for inner in scopes if self.value(first, inner)]
        return max(present, key=real, default=0)
