"""Entries of vectors and graphs, unknown functions, and the elementary functions.

Where the language leaves a value undefined, 1/0 and log 0 are 0 here, and log x is log |x|.
"""

from collections.abc import Sequence
from fractions import Fraction

from .failures import UnsupportedError
from .logic import (
    by_cases,
    cases,
    exists,
    for_all,
    indicator,
    nonzero,
    positive,
    same,
    within,
    zero,
)
from .terms import (
    ONE,
    PLAYER,
    POSITIVE,
    SUBSET,
    ZERO,
    Atom,
    Domain,
    Monomial,
    N,
    Poly,
    Rational,
    add,
    atom,
    bind,
    builds,
    built,
    constant,
    fresh,
    product,
    rank_of,
    remembered,
    substitute,
    symbol,
    term,
)

_SMALL_PRIMES = (2, 3, 5, 7, 11, 13)


@builds("array")
def array(variables: Sequence[Atom], entry: Poly) -> Atom:
    """A vector or a matrix as one argument, given by its entry."""
    if not 0 < len(variables) <= 2 or any(variable.kind != "player" for variable in variables):
        raise UnsupportedError("an array is not one over the players")
    return bind("array", variables, entry)


def as_array(table: Atom) -> Atom:
    """A vector or a matrix in the one form in which it is an argument."""
    if table.op == "array":
        return table
    indices = fresh([PLAYER] * table.arity, table)
    return array(indices, at(table, *(index.value for index in indices)))


@builds("at")
def at(vector: Atom, *indices: Poly) -> Poly:
    if vector.op == "padded":
        tests = (test(index) for index in indices for test in (is_integer, within))
        return product(map(indicator, tests)) * at(vector.args[0], *indices)
    if len(indices) != vector.arity:
        raise UnsupportedError("an entry has the wrong number of indices")
    if vector.op == "array":
        return substitute(vector.args[0], dict(zip(vector.bound, indices, strict=True)))
    if vector.kind in ("graph", "digraph"):
        return adjacent(vector, *indices)
    if actions := vector.data.domain.actions:
        return add(plays(action, vector, *indices) * action for action in actions)
    return by_cases(lambda *places: atom("at", vector, *places).value, *indices)


@builds("plays")
def plays(action: Rational, profile: Atom, index: Poly) -> Poly:
    """The indicator of an action. That of the first action is 1 less all others."""
    if profile.op == "interpolated":
        own, rivals = at(profile.args[0], index), (x for x in profile.data if x != action)
        return product((own - x) * (1 / Fraction(action - x)) for x in rivals)
    if not profile.kind or action not in profile.data.domain.actions:
        return same(at(profile, index), constant(action))
    first, *others = profile.data.domain.actions
    if action == first:
        return ONE - add(plays(other, profile, index) for other in others)
    place = ZERO if profile.kind == "action" else index  # One action has no other entries.
    return by_cases(lambda k: atom("plays", profile, k, data=action).value, place)


def padded(table: Atom) -> Atom:
    """A stand-in for an array, which is 0 off the players. It only serves to take entries."""
    return atom("padded", table)


def on_players[Term: Poly | Atom](target: Term, table: Atom) -> Term:
    """The term, with a variable taken as 0 wherever it is read off the players."""
    plain = reads_only_players(target, table)
    return target if plain else substitute(target, {table: padded(table)})


def interpolated(profile: Atom) -> Atom:
    """A stand-in for a finite profile, whose indicators are polynomials in its entries."""
    entries = symbol("entries", Domain("action" if profile.kind == "action" else "vector"), profile)
    return atom("interpolated", entries, data=profile.data.domain.actions)


@builds("adj")
def adjacent(graph: Atom, tail: Poly, head: Poly) -> Poly:
    if graph.kind not in ("graph", "digraph"):
        return at(graph, tail, head)

    def arc(*ends: Poly) -> Poly:
        ordered = sorted(ends, key=rank_of) if graph.kind == "graph" else ends
        return ZERO if ends[0] == ends[1] else atom("adj", graph, *ordered).value

    return by_cases(arc, tail, head)


def reads_only_players(target: Poly | Atom, vector: Atom) -> bool:
    """Whether every index of a vector or a graph is plainly a player."""
    entries = (part for part in target.inside if part.args[:1] == (vector,))
    return all(index.is_player or not index for entry in entries for index in entry.args[1:])


@remembered
def is_symmetric(matrix: Atom) -> bool:
    """Whether the form alone shows it."""
    i, j = (index.value for index in fresh([PLAYER] * 2, matrix))
    return at(matrix, i, j) == at(matrix, j, i)


def link(graph: Atom, tail: Poly, head: Poly) -> Poly:
    """The indicator of an arc. Any matrix is a graph, with an arc at each positive entry."""
    return indicator(positive(at(graph, tail, head))) * (1 - same(tail, head))


def distance(graph: Atom, source: Poly, target: Poly) -> Poly:
    """The number of arcs on a shortest path, or N where there is none. It is 0 from any number
    to itself, and N between two that are not both players."""
    return word("dist", graph, source, target)


def reaches(graph: Atom, source: Poly, target: Poly) -> Atom:
    return positive(N - distance(graph, source, target))


def equal(left: Poly | Atom, right: Poly | Atom) -> Atom:
    """Equality of two numbers, vectors or matrices."""
    if isinstance(left, Poly) and isinstance(right, Poly):
        return zero(left - right)
    if isinstance(left, Poly) or isinstance(right, Poly):
        raise UnsupportedError("a number is compared with an array")
    indices = fresh([PLAYER] * left.arity, left, right)
    places = [index.value for index in indices]
    return for_all(indices, zero(at(left, *places) - at(right, *places)))


@builds("connected")
def connected(adjacency: Atom) -> Atom:
    return atom("connected", as_array(adjacency))


def bipartite(adjacency: Atom) -> Atom:
    side, i, j = fresh([SUBSET, PLAYER, PLAYER], adjacency)
    within = link(adjacency, i.value, j.value) * same(at(side, i.value), at(side, j.value))
    return exists([side], for_all([i, j], zero(within)))


@builds("apply")
def apply(name: str, *args: Poly | Atom) -> Poly:
    """The value of a function about which nothing is known."""
    return _unexpanded("apply", name, args)


@builds("word")
def word(name: str, *args: Poly | Atom) -> Poly:
    """The value of a primitive that only rules know, such as `dist` or an entry of `inv`.

    Like a function, it reads an array only at the players."""
    if name == "dist" and [type(arg) for arg in args] != [Atom, Poly, Poly]:
        raise UnsupportedError("a distance is between two numbers, in one graph")
    return _unexpanded("word", name, args)


def _unexpanded(op: str, name: str, args: Sequence[Poly | Atom]) -> Poly:
    arrays = [as_array(arg) for arg in args if isinstance(arg, Atom)]

    def value(*numbers: Poly) -> Poly:
        given, tables = iter(numbers), iter(arrays)
        every = [next(given if isinstance(arg, Poly) else tables) for arg in args]
        if (op, name) == ("word", "dist"):
            if numbers[0] == numbers[1]:
                return ZERO
            if (known := _short_distance(arrays[0], *numbers)) is not None:
                return known
            if is_symmetric(arrays[0]):
                every[1:] = sorted(numbers, key=rank_of)
        return atom(op, *every, data=name).value

    return by_cases(value, *(arg for arg in args if isinstance(arg, Poly)))


@remembered
def _short_distance(graph: Atom, source: Poly, target: Poly) -> Poly | None:
    """The distance in a graph that is written out, such as a star, if no path needs three arcs."""
    if not (source.is_player and target.is_player and all(v.is_index for v in graph.free)):
        return None
    [k] = fresh([PLAYER], graph, source, target)
    out, into = link(graph, source, k.value), link(graph, k.value, target)
    counts = (built("sum", [k], arcs) for arcs in (out * into, out, into))
    shared, leaves, arrives = (indicator(positive(count)) for count in counts)
    apart, linked = 1 - same(source, target), link(graph, source, target)
    unknown = (apart - linked) * (1 - shared) * leaves * arrives
    if any(value for _, [value] in cases([unknown], 1024)):
        return None
    return linked + (apart - linked) * (2 * shared + (1 - shared) * N)


@builds("inverse")
@remembered
def inverse(poly: Poly) -> Poly:
    def of_factor(factor: Atom, n: int) -> Poly:
        if factor.op == "N":
            return term([(factor, -n)])
        if factor.op == "exp":
            return exp(-factor.args[0])
        return (factor.args[0] if factor.op == "inverse" else opaque(factor.value)) ** n

    def opaque(divisor: Poly) -> Poly:
        return atom("inverse", divisor * (1 / divisor.content)).value * (1 / divisor.content)

    def plain(divisor: Poly) -> Poly:
        if len(divisor.terms) != 1:
            return opaque(divisor) if divisor else ZERO
        [(monomial, c)] = divisor.items
        return product(of_factor(*pair) for pair in monomial) * (1 / Fraction(c))

    return by_cases(plain, poly)


@builds("exp")
@remembered
def exp(poly: Poly) -> Poly:
    def plain(exponent: Poly) -> Poly:
        scale = ONE
        for factor in exponent.atoms:
            count = exponent.terms.get(((factor, 1),), 0) // 1
            base = factor.args[0] if factor.op == "log" else ZERO
            if len(base.terms) == 1 and base.sign == POSITIVE and 0 < abs(count) <= 512:
                scale *= (base if count > 0 else inverse(base)) ** abs(count)
                exponent -= factor.value * count
        return (atom("exp", exponent).value if exponent else ONE) * scale

    return by_cases(plain, poly)


def _log_of_integer(number: int) -> Poly:
    found = ZERO
    for prime in _SMALL_PRIMES:
        while number % prime == 0:
            number //= prime
            found += atom("log", constant(prime)).value
    return found + atom("log", constant(number)).value if number > 1 else found


def _divisors(poly: Poly) -> tuple[int, int]:
    return sum(factor.op == "inverse" for factor in poly.atoms), poly.rank


def _mean_exponent(poly: Poly) -> Poly:
    """What to take out of a sum of exponentials, so that all its multiples get one form."""
    exponents = (a.args[0] for monomial in poly.terms for a, _ in monomial if a.op == "exp")
    return add(exponents) * Fraction(1, len(poly.terms))


@builds("log")
@remembered
def log(poly: Poly) -> Poly:
    def of_monomial(monomial: Monomial) -> Poly:
        # Only factors that cannot vanish come out: log(x*y) is not log x + log y at x = 0.
        rest = term(pair for pair in monomial if pair[0].sign < POSITIVE)
        whole = add(of_factor(a) * n for a, n in monomial if a.sign == POSITIVE)
        if rest == ONE:
            return whole
        # A product and its reciprocal share one logarithm.
        turned = inverse(rest)
        flip = len(turned.terms) == 1 and _divisors(rest) > _divisors(turned)
        own = -atom("log", turned).value if flip else atom("log", rest).value
        return own + whole * indicator(nonzero(rest))

    def of_factor(factor: Atom) -> Poly:
        if factor.op == "inverse":
            return -log(factor.args[0])
        return factor.args[0] if factor.op == "exp" else atom("log", factor.value).value

    def plain(argument: Poly) -> Poly:
        if len(argument.terms) != 1:
            shift = _mean_exponent(argument) if argument.sign == POSITIVE else ZERO
            return shift + atom("log", argument * exp(-shift)).value if argument else ZERO
        [(monomial, c)] = argument.items
        if c != 1 and term(monomial).sign < POSITIVE:
            return atom("log", argument).value
        scale = _log_of_integer(abs(c.numerator)) - _log_of_integer(c.denominator)
        return scale + of_monomial(monomial)

    return by_cases(plain, poly)


@builds("root")
def root(degree: int, poly: Poly) -> Poly:
    """The nonnegative root of a nonnegative number."""

    def plain(radicand: Poly) -> Poly:
        return radicand if radicand in (ZERO, ONE) else atom("root", radicand, data=degree).value

    return by_cases(plain, poly)


def power(base: Poly, exponent: Poly) -> Poly:
    def plain(x: Poly, y: Poly) -> Poly:
        if y.is_constant:
            whole, part = divmod(abs(y.constant_term), 1)
            value = x ** int(whole) * root(part.denominator, x) ** part.numerator
            return value if y.constant_term >= 0 else inverse(value)
        above, below = indicator(positive(x)), indicator(positive(-x))
        signed = above + below * alternating(y) if below else above
        return signed * exp(y * log(x)) + indicator(zero(x)) * indicator(zero(y))

    return by_cases(plain, base, exponent)


def alternating(exponent: Poly) -> Poly:
    """(-1) to an integer power."""
    return 1 - 2 * remainder(exponent, constant(2))


@builds("floor")
def floor(poly: Poly) -> Poly:
    def plain(x: Poly) -> Poly:
        whole = add(term(m) * (c // 1) for m, c in x.items if term(m).whole)
        rest = x - whole
        return whole if rest.is_constant else whole + atom("floor", rest).value

    return by_cases(plain, poly)


def remainder(dividend: Poly, divisor: Poly) -> Poly:
    return dividend - divisor * floor(dividend * inverse(divisor))


def is_integer(poly: Poly) -> Atom:
    return zero(poly - floor(poly))
