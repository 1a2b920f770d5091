"""A certificate as JSON data, and back.

Its `terms` are a table in which each entry refers to earlier ones. A reader never trusts an entry
to be in normal form: it calls the operation's constructor, as the translation of a claim does.
Elsewhere `{"term": n}` is an entry of the table, `{"ratio": [p, q]}` a fraction, a list a tuple,
and an object with a `step` one of the records of `derivation`.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, cast

from ...symbolic.normal_form import terms
from ...symbolic.normal_form.failures import seconds_left
from ...symbolic.normal_form.terms import (
    Atom,
    Domain,
    N,
    Poly,
    add,
    fresh,
    product,
    renaming,
    substitute,
    symbol,
    term,
)
from . import derivation, sorts
from .derivation import Certificate

VERSION = 1
MAX_VALUES = 1_000_000
MAX_DEPTH = 200
_MAX_BITS = 100_000
_MAX_TEXT = 200
_MAX_POWER = 512
_STEPS: dict[str, Any] = {
    name.lower(): record
    for name, record in vars(derivation).items()
    if isinstance(record, type) and issubclass(record, tuple)
}
_FORMULA_PARAMETERS = ("formula", "formulas", "condition", "body")


class RefusedError(Exception):
    """A certificate is malformed, or does not prove its claim."""


def demand(condition: object, problem: str) -> None:
    if not condition:
        raise RefusedError(problem)


def written(certificate: Certificate) -> dict[str, Any]:
    places: dict[Atom | Poly, int] = {}
    table: list[Any] = []

    def place(part: Atom | Poly) -> int:
        if part not in places:
            table.append(entry(part))
            places[part] = len(table) - 1
        return places[part]

    def entry(part: Atom | Poly) -> list[Any]:
        if isinstance(part, Poly):
            return ["+", *([plain(c), *([place(a), n] for a, n in m)] for m, c in part.items)]
        if part.kind:
            return ["symbol", *map(plain, part.data)]
        return [part.op, plain(part.data), [*map(place, part.bound)], [*map(place, part.args)]]

    def plain(value: object) -> Any:
        if isinstance(value, Atom | Poly):
            return {"term": place(value)}
        if isinstance(value, Fraction):
            return {"ratio": [value.numerator, value.denominator]}
        if not isinstance(value, tuple | list):
            return value
        if _STEPS.get(step := type(value).__name__.lower()) is type(value):
            fields = zip(_STEPS[step]._fields, value, strict=True)
            return {"step": step} | {key: plain(x) for key, x in fields if x is not None}
        return [*map(plain, value)]

    return {"version": VERSION, "proof": plain(certificate), "terms": table}


def read(data: Any, formulas: Iterable[Atom]) -> Certificate:
    """The formulas are those of the claim. Its variables' domains are the only unusual ones."""
    demand(type(data) is dict and {*data} == {"version", "proof", "terms"}, "it is no certificate")
    demand(data["version"] == VERSION, "it is from a release with another kind of certificate")
    _check_size(data)
    reader, table = _Reader(formulas), cast("list[Any]", data["terms"])
    for entry in table:
        reader.terms.append(reader.entry(*entry))
    certificate = reader.value(data["proof"])
    demand(type(certificate) is Certificate, "it has no proof")
    return certificate


def _check_size(data: object) -> None:
    level, count = [data], 0
    for _ in range(MAX_DEPTH):
        below: list[object] = []
        for value in level:
            if isinstance(value, list | dict):
                count += len(value)
                demand(count <= MAX_VALUES, f"it has more than {MAX_VALUES:,} values")
                below += value.values() if isinstance(value, dict) else value
            elif isinstance(value, int):
                demand(value.bit_length() <= _MAX_BITS, "a number in it is too long")
            else:
                short = value is None or (type(value) is str and len(value) <= _MAX_TEXT)
                demand(short, "it has a float or a long text")
        level = below
    demand(not level, "it is nested too deeply")


class _Reader:
    def __init__(self, formulas: Iterable[Atom]) -> None:
        self.terms: list[Atom | Poly] = []
        parts = {part for formula in formulas for part in formula.inside}
        variables = {v for part in parts for v in ([part] if part.kind else part.bound)}
        usual = [value for value in vars(terms).values() if isinstance(value, Domain)]
        usual += map(Domain, ("vector", "integer-vector", "graph", "digraph"))
        self._domains = {domain: domain for domain in (*usual, *(v.data.domain for v in variables))}

    def _term(self, place: Any) -> Any:
        demand(type(place) is int and 0 <= place < len(self.terms), "it refers to a missing term")
        return self.terms[place]

    def value(self, data: Any) -> Any:
        match data:
            case list():
                return tuple(map(self.value, data))
            case {"term": place} if len(data) == 1:
                return self._term(place)
            case {"ratio": [int() as top, int() as bottom]} if len(data) == 1:
                return Fraction(top, bottom)
            case {"step": step, **fields}:
                demand(step in _STEPS, "it has an unknown kind of step")
                record = _STEPS[step](**{key: self.value(x) for key, x in fields.items()})
                for name, annotation in type(record).__annotations__.items():
                    x = getattr(record, name)
                    fitting = name == "arguments" or sorts.fits(x, annotation)
                    demand(fitting and sorts.is_closed(x), f"a step has a wrong `{name}`")
                return record
        demand(type(data) is not dict, "it has an unknown kind of value")
        return data

    def entry(self, op: str, *rest: Any) -> Atom | Poly:
        seconds_left()
        if op == "+":
            return add(self._monomial(*monomial) for monomial in rest)
        if op == "symbol":
            text, domain, origin = map(self.value, rest)
            named = type(text) is str and (origin is None or sorts.is_formula(origin))
            demand(named and domain in self._domains, "it has an unknown kind of variable")
            return symbol(text, self._domains[domain], origin)
        if op == "N":
            return N.atoms[0]
        data, bound, args = rest
        made = _constructed(
            op, self.value(data), tuple(map(self._term, bound)), tuple(map(self._term, args))
        )
        found = made.as_atom if isinstance(made, Poly) else made
        if found is None:
            raise RefusedError(f"a term of the kind `{op}` is not in normal form")
        return found

    def _monomial(self, coefficient: Any, *powers: Any) -> Poly:
        scale, factors = self.value(coefficient), []
        demand(sorts.fits(scale, Fraction), "a coefficient is no number")
        for place, n in powers:
            factor = self._term(place)
            demand(sorts.is_factor(factor), "a factor is no number")
            lowest = -_MAX_POWER if factor.op == "N" else 1
            demand(type(n) is int and n and lowest <= n <= _MAX_POWER, "a power is out of range")
            factors.append(factor.value**n if n > 0 else term([(factor, n)]))
        return product(factors) * scale


def _constructed(
    op: str, data: object, bound: tuple[Atom, ...], args: tuple[Any, ...]
) -> Atom | Poly:
    constructor = sorts.constructor(op)
    if constructor is None:
        raise RefusedError("it has an unknown operation")
    problem = f"a term of the kind `{op}` has wrong arguments"
    demand(sorts.are_variables(bound) and _is_plain(data), problem)
    # A binder chooses its own names, and would shun those that it is given.
    variables = fresh([variable.data.domain for variable in bound], *args)
    args, bound = tuple(substitute(arg, renaming(bound, variables)) for arg in args), variables
    values = [*(part for part in (data, bound or None) if part is not None), *args]
    for parameter, value in sorts.parameters(constructor, values):
        demand(sorts.fits(value, parameter.annotation), problem)
        if parameter.annotation is Atom:
            wanted = sorts.is_formula if parameter.name in _FORMULA_PARAMETERS else sorts.is_array
            demand(wanted(value), problem)
    demand(_has_a_meaning(op, data, bound, args), problem)
    return constructor(*values)


def _is_plain(data: object) -> bool:
    if isinstance(data, tuple):
        return all(map(_is_plain, data))
    return data.isidentifier() if isinstance(data, str) else not isinstance(data, Atom | Poly)


def _has_a_meaning(op: str, data: Any, bound: tuple[Atom, ...], args: tuple[Any, ...]) -> bool:
    """What the constructors take for granted, since the translation sees to it."""
    kinds = [variable.kind for variable in bound]
    match op:
        case "adj":
            return args[0].kind in ("graph", "digraph")
        case "plays":
            return bool(args[0].kind) and data in args[0].data.domain.actions
        case "root":
            return 2 <= data <= _MAX_POWER
        case "array":
            return kinds in (["player"], ["player"] * 2)
        case "prefix":
            return kinds == ["integer"] and bound[0] not in args[1].inside
    return True
