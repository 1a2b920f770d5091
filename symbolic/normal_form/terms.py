"""Polynomials with rational coefficients in atoms: the carrier of the normal form.

An atom is a variable, or an operation that does not expand: an entry of a vector, a sum over the
players, an exponential. Formulas and vectors are atoms too, though never factors. Atoms are made
only by the constructors in the sibling modules, which simplify, and equal atoms are one object.

Products are reduced by b*b = b for an atom that is 0 or 1, by "a player has one action", by
exp(x)*exp(y) = exp(x + y), by x/x = [x != 0], and by [i = j]*f(j) = [i = j]*f(i).

Every operation is total here: 1/0 is 0, for one. `definedness` says where the language agrees.
All orders come from digests of structure, so a result is the same in every process.
"""

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from .failures import UnsupportedError, seconds_left

MAX_TERMS = 20_000
UNKNOWN, NONNEGATIVE, POSITIVE = range(3)

Rational = int | Fraction
Monomial = tuple[tuple["Atom", int], ...]
remembered = lru_cache(maxsize=1 << 16)


class Domain(NamedTuple):
    """What a symbol ranges over.

    A listed action is the entry 0 of a vector of kind `action`. Where the actions are 0 to K - 1
    for any K, an action is an `index`, and a `profile` has no list."""

    kind: str
    actions: tuple[Rational, ...] = ()
    members: str = ""
    """For an `index`, the name of its finite set. A set of players is a profile of 0s and 1s."""


class Name(NamedTuple):
    text: str
    domain: Domain
    witness_of: Atom | None = None


PLAYER, INTEGER, REAL = Domain("player"), Domain("integer"), Domain("real")
VECTOR, MATRIX = Domain("vector"), Domain("matrix")
SUBSET = Domain("profile", (0, 1), "players")
ACTION = Domain("index", members="actions")
NUMBERS = ("player", "index", "integer", "real")
VECTORS = ("profile", "vector", "integer-vector")
MATRICES = ("graph", "digraph", "matrix")
FORMULAS = ("and", "not", "all", "positive", "zero", "connected")


def _digest(*parts: object) -> int:
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=8).digest())


class Atom:
    """An operation on arguments, in which it may bind variables. Make one with `atom`."""

    def __init__(self, op: str, args: tuple[Any, ...], data: Any, bound: tuple[Atom, ...]) -> None:
        self.op, self.args, self.data, self.bound = op, args, data, bound
        self.rank = _digest(op, data, [part.rank for part in (*args, *bound)])
        self.height: int = max((arg.height for arg in args), default=0) + bool(bound)
        self.inside: frozenset[Atom] = frozenset([self]).union(*(a.inside for a in args)) - {*bound}
        """This atom and all below it, without the variables that are bound in it."""
        member = op == "iterate" and bound[0].kind == "profile"
        self.boolean = member or op in ("plays", "adj", "holds")
        self.kind: str = data.domain.kind if op == "symbol" else ""
        self.is_index = self.kind in ("player", "index")
        self.word: str = data if op == "word" else ""
        """The primitive of the language that this is a value of, if it does not expand."""

    @property
    def is_number(self) -> bool:
        return self.op not in FORMULAS and not self.arity

    @property
    def arity(self) -> int:
        """The number of indices of a vector or a matrix, and otherwise 0."""
        if self.op == "array":
            return len(self.bound)
        return 2 if self.kind in MATRICES else int(self.kind in (*VECTORS, "action"))

    @cached_property
    def size(self) -> Poly | None:
        """For a player, an index or an entry that is one: how many values it may take."""
        if self.is_index:
            return N if self.kind == "player" else size_of(self.data.domain.members)
        chosen = self.op == "at" and self.args[0].kind == "profile"
        return size_of(ACTION.members) if chosen else None

    @cached_property
    def free(self) -> frozenset[Atom]:
        return frozenset(part for part in self.inside if part.kind)

    @cached_property
    def sign(self) -> int:
        """What the form alone shows of the sign."""
        if self.op in ("N", "members", "exp"):
            return POSITIVE
        if self.op in ("sum", "inverse"):
            return self.args[0].sign
        known = self.boolean or self.op in ("root", "settling") or self.word == "dist" or self.size
        return NONNEGATIVE if known else UNKNOWN

    @cached_property
    def whole(self) -> bool:
        """Whether the form alone shows an integer."""
        if self.op in ("sum", "max", "prefix"):
            return all(arg.whole for arg in self.args if isinstance(arg, Poly))
        if self.op == "at":
            return self.args[0].kind in ("integer-vector", "profile")
        counted = self.op in ("N", "members", "floor", "settling") or self.word == "dist"
        return self.boolean or counted or self.is_index or self.kind == "integer"

    @cached_property
    def value(self) -> Poly:
        return Poly({((self, 1),): 1})

    @cached_property
    def merges(self) -> tuple[Atom, Poly] | None:
        """For the indicator of i = j or of i = 3: a player, and what may stand for it."""
        if self.op != "holds" or self.args[0].op != "zero":
            return None
        difference = self.args[0].args[0]
        # An index gives way to a player whom the claim names.
        players = [factor for factor in difference.atoms[::-1] if factor.is_index]
        for player in sorted(players, key=lambda player: player.data.text.isidentifier()):
            other = difference.solved_for(player)
            if other is not None and other.whole and (other.is_constant or other.is_index):
                return player, other
        return None

    def __repr__(self) -> str:
        return f"<{self.op} {self.rank:x}>"


_atoms: WeakValueDictionary[object, Atom] = WeakValueDictionary()


def atom(op: str, *args: Poly | Atom, data: Any = None, bound: tuple[Atom, ...] = ()) -> Atom:
    key = op, args, data, bound
    found = _atoms.get(key)
    if found is None:
        seconds_left()
        found = _atoms[key] = Atom(*key)
    return found


def symbol(text: str, domain: Domain, witness_of: Atom | None = None) -> Atom:
    return atom("symbol", data=Name(text, domain, witness_of))


def rank_of(term: Atom | Poly) -> int:
    return term.rank


class Poly:
    """A sum of monomials. Only N may have a negative exponent."""

    def __init__(self, terms: dict[Monomial, Rational]) -> None:
        if len(terms) > MAX_TERMS:
            raise UnsupportedError(f"an expression expands to more than {MAX_TERMS:,} terms")
        self.terms = terms
        self._hash: int | None = None

    @cached_property
    def items(self) -> list[tuple[Monomial, Rational]]:
        return sorted(self.terms.items(), key=lambda term: [(a.rank, n) for a, n in term[0]])

    @cached_property
    def rank(self) -> int:
        return _digest([([(a.rank, n) for a, n in m], str(c)) for m, c in self.items])

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        """The factors of the monomials."""
        return tuple(sorted({a for monomial in self.terms for a, _ in monomial}, key=rank_of))

    @cached_property
    def inside(self) -> frozenset[Atom]:
        return frozenset().union(*(a.inside for a in self.atoms))

    @cached_property
    def free(self) -> frozenset[Atom]:
        return frozenset().union(*(a.free for a in self.atoms))

    @property
    def height(self) -> int:
        return max((a.height for a in self.atoms), default=0)

    @property
    def constant_term(self) -> Rational:
        return self.terms.get((), 0)

    @property
    def is_constant(self) -> bool:
        return not any(self.terms)

    @property
    def as_atom(self) -> Atom | None:
        return self.atoms[0] if len(self.atoms) == 1 and self == self.atoms[0].value else None

    @property
    def is_player(self) -> bool:
        """Whether this is a player variable."""
        return self.as_atom is not None and self.as_atom.kind == "player"

    @property
    def is_index(self) -> bool:
        """Whether this is a variable for a player, or for a member of another finite set."""
        return self.as_atom is not None and self.as_atom.is_index

    @property
    def size(self) -> Poly | None:
        """A number n such that the form alone shows this to be one of 0 to n - 1."""
        return self.as_atom.size if self.as_atom else None

    @property
    def sign(self) -> int:
        signs = [sign_of(m) if c > 0 else UNKNOWN for m, c in self.terms.items()]
        return UNKNOWN if UNKNOWN in signs else max(signs, default=NONNEGATIVE)

    @property
    def whole(self) -> bool:
        return all(
            c.denominator == 1 and all(a.whole and n > 0 for a, n in monomial)
            for monomial, c in self.terms.items()
        )

    @property
    def content(self) -> Fraction:
        """The positive number that divides this into coprime integer coefficients."""
        return common_divisor(self.terms.values())

    def powers_of(self, unknown: Atom) -> dict[int, Poly]:
        """The coefficient of each power of a factor."""
        parts: dict[int, dict[Monomial, Rational]] = {}
        for monomial, c in self.terms.items():
            parts.setdefault(dict(monomial).get(unknown, 0), {})[without(monomial, unknown)] = c
        return {power: Poly(parts[power]) for power in sorted(parts)}

    def solved_for(self, unknown: Atom) -> Poly | None:
        """Where this is zero, if it is linear in the unknown with a constant slope."""
        slope = self.terms.get(((unknown, 1),))
        if slope is None:
            return None
        solution = unknown.value - self * (1 / Fraction(slope))
        return None if unknown in solution.inside else solution

    def __add__(self, other: Poly | Rational) -> Poly:
        return add((self, constant(other)))

    __radd__ = __add__

    def __neg__(self) -> Poly:
        return Poly({monomial: -c for monomial, c in self.terms.items()})

    def __sub__(self, other: Poly | Rational) -> Poly:
        return self + -other

    def __rsub__(self, other: Rational) -> Poly:
        return -self + other

    def __mul__(self, other: Poly | Rational) -> Poly:
        if not isinstance(other, Poly):
            return _collected((monomial, c * other) for monomial, c in self.terms.items())
        if len(self.terms) * len(other.terms) > 25 * MAX_TERMS:
            raise UnsupportedError("a product has too many terms")
        return _collected(
            (monomial, c * d if e == 1 else c * d * e)
            for left, c in self.terms.items()
            for right, d in other.terms.items()
            for monomial, e in _times(left, right).terms.items()
        )

    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> Poly:
        if exponent < 2:
            return self if exponent else ONE
        if exponent > 512:
            raise UnsupportedError("a power is too high to expand")
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash


def common_divisor(numbers: Collection[Rational]) -> Fraction:
    top = math.gcd(*(c.numerator for c in numbers))
    return Fraction(top or 1, math.lcm(*(c.denominator for c in numbers)))


def constant(value: Poly | Rational) -> Poly:
    return value if isinstance(value, Poly) else _collected([((), value)])


def _collected(terms: Iterable[tuple[Monomial, Rational]]) -> Poly:
    sums: dict[Monomial, Rational] = {}
    for monomial, c in terms:
        sums[monomial] = sums[monomial] + c if monomial in sums else c
    return Poly({m: c.numerator if c.denominator == 1 else c for m, c in sums.items() if c})


ZERO, ONE = constant(0), constant(1)
N = atom("N").value


def add(parts: Iterable[Poly]) -> Poly:
    return _collected(term for part in parts for term in part.terms.items())


def product(parts: Iterable[Poly]) -> Poly:
    factors = iter(parts)
    return math.prod(factors, start=next(factors, ONE))


def term(factors: Iterable[tuple[Atom, int]]) -> Poly:
    """Some of the factors of one monomial, in their order, as a polynomial."""
    return Poly({tuple(factors): 1})


def without(monomial: Monomial, *factors: Atom) -> Monomial:
    return tuple(pair for pair in monomial if pair[0] not in factors)


def linearly(function: Callable[[Monomial], Poly], poly: Poly) -> Poly:
    """The linear map that has the given values on monomials."""
    return _collected(
        (image, c * d) for m, c in poly.terms.items() for image, d in function(m).terms.items()
    )


def sign_of(monomial: Monomial) -> int:
    signs = (a.sign if n % 2 else max(a.sign, NONNEGATIVE) for a, n in monomial)
    return min(signs, default=POSITIVE)


@remembered
def _times(left: Monomial, right: Monomial) -> Poly:
    if not left or not right:
        return term(left or right)
    seconds_left()
    powers = dict(left)
    for factor, n in right:
        powers[factor] = 1 if factor.boolean else powers.get(factor, 0) + n
    monomial = tuple(sorted(((a, n) for a, n in powers.items() if n), key=lambda p: p[0].rank))
    exponents = {a: a.args[0] * n for a, n in monomial if a.op == "exp"}
    if sum(powers[a] for a in exponents) > 1:
        return term(without(monomial, *exponents)) * _builders["exp"](add(exponents.values()))
    choices = [a.args for a in powers if a.op == "plays"]
    if len(set(choices)) < len(choices):
        return ZERO
    for factor, n in monomial:
        divisor = factor.args[0].as_atom if factor.op == "inverse" else None
        # A sum does not cancel, as it is lost to sight when an outer sum takes it in.
        if divisor in powers and divisor.op != "sum":
            common = min(n, powers[divisor])
            reduced = ((a, k - common * (a in (factor, divisor))) for a, k in monomial)
            nonzero = 1 - _builders["holds"](_builders["zero"](factor.args[0]))
            return term(pair for pair in reduced if pair[1]) * nonzero
        if factor.boolean and factor.merges:
            (old, new), rest = factor.merges, term(without(monomial, factor))
            if old in rest.inside:
                return factor.value * substitute(rest, {old: new})
    return term(monomial)


type Changes = Mapping[Atom, Poly | Atom]
_builders: dict[str, Callable[..., Any]] = {}


def builds[Builder: Callable[..., Any]](op: str) -> Callable[[Builder], Builder]:
    """Marks the constructor of an operation. It takes the data, variables and arguments."""

    def register(builder: Builder) -> Builder:
        _builders[op] = builder
        return builder

    return register


def built(op: str, *args: Any) -> Any:
    """Calls the constructor of an operation whose module builds on the caller's."""
    return _builders[op](*args)


@builds("members")
def size_of(members: str) -> Poly:
    """The number of members of a finite set other than the players, which is at least 1."""
    return atom("members", data=members).value


def as_argument(variable: Atom) -> Poly | Atom:
    """What a symbol is replaced by or passed as: a number is a polynomial, a vector an atom."""
    return variable.value if variable.kind in NUMBERS else variable


def renaming(old: Sequence[Atom], new: Sequence[Atom]) -> dict[Atom, Poly | Atom]:
    if len(old) > len(new):
        raise UnsupportedError("a sum has more indices than the prover has names for")
    return dict(zip(old, map(as_argument, new), strict=True))


def substitute[Term: Poly | Atom](target: Term, changes: Changes) -> Term:
    """Replaces atoms, all at once and at any depth, and simplifies again."""
    used = frozenset(change for change in changes.items() if change[0] in target.inside)
    return _substituted(target, used) if used else target


@remembered
def _substituted(target: Poly | Atom, used: frozenset[tuple[Atom, Poly | Atom]]) -> Any:
    changes = dict(used)
    if isinstance(target, Poly):
        new: dict[Atom, Any] = {a: substitute(a, changes) for a in target.atoms}
        return linearly(
            lambda monomial: product(
                [term(p for p in monomial if new[p[0]] is p[0])]
                + [_power(new[a], n) for a, n in monomial if new[a] is not a]
            ),
            target,
        )
    if target in changes:
        return changes[target]
    variables = fresh([v.data.domain for v in target.bound], target, *changes.values())
    changes |= renaming(target.bound, variables)
    head = [part for part in (target.data, variables or None) if part is not None]
    return _builders[target.op](*head, *(substitute(arg, changes) for arg in target.args))


def _power(base: Poly, exponent: int) -> Poly:
    return (base if exponent > 0 else _builders["inverse"](base)) ** abs(exponent)


def fresh(domains: Iterable[Domain], *avoid: Poly | Atom) -> tuple[Atom, ...]:
    """Variables that none of the given terms has."""
    taken = {variable.data.text for part in avoid for variable in part.free}
    names = (name for n in itertools.count() if (name := f"?{n}") not in taken)
    return tuple(symbol(name, domain) for domain, name in zip(domains, names, strict=False))


def bind(op: str, variables: Sequence[Atom], *args: Any) -> Atom:
    """A binder, whose variables get names that depend only on its structure."""
    taken = {variable.data.text.partition(".")[0] for arg in args for variable in arg.free}
    heights = itertools.count(max(arg.height for arg in args))
    level = next(name for height in heights if (name := f"#{height}") not in taken)
    bound = tuple(symbol(f"{level}.{n}", v.data.domain) for n, v in enumerate(variables))
    changes = renaming(variables, bound)
    return atom(op, *(substitute(arg, changes) for arg in args), bound=bound)


def opened(binder: Atom, *avoid: Poly | Atom) -> tuple[Any, ...]:
    """Fresh variables for those of a binder, followed by its arguments in terms of them."""
    variables = fresh([v.data.domain for v in binder.bound], binder, *avoid)
    changes = renaming(binder.bound, variables)
    return variables, *(substitute(arg, changes) for arg in binder.args)


def is_outer(part: Atom, whole: Poly | Atom) -> bool:
    """Whether no variable of a part is bound in the whole, so that it has one value throughout."""
    return all(part.free.isdisjoint(binder.bound) for binder in whole.inside)


@remembered
def outer_parts(whole: Poly | Atom) -> list[Atom]:
    """The atoms inside that read no bound variable, in a fixed order."""
    return [part for part in sorted(whole.inside, key=rank_of) if part.free <= whole.free]
