"""Instances at compound terms, found by matching a formula's function values with known ones.

If "for all a, i, x" speaks of u(i, switch(a, i, x)), and the claim of u(j, switch(switch(b, k, y),
j, z)), then a is switch(b, k, y). A match is only a proposal, so it need not be exact.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from ....symbolic.normal_form.functions import array, at
from ....symbolic.normal_form.potential import everyone
from ....symbolic.normal_form.terms import (
    PLAYER,
    ZERO,
    Atom,
    Poly,
    opened,
    outer_parts,
    remembered,
    substitute,
    symbol,
)
from ...kernel.rules.equality import truths
from ...kernel.rules.quantifiers import instance
from ...kernel.rules.registry import Value
from ..branch import Branch, Move
from ..proposals import source

type Binding = Mapping[Atom, Value]
"""The values found so far. The variables that have none map to themselves."""

_ENTRY = symbol("#entry", PLAYER)
_MAX_MATCHES = 40


@source(1)
def matched_instances(branch: Branch) -> Iterator[Move]:
    known = branch.of_kind("apply", "word")
    settled = tuple(fact for fact in branch.literals() if _compares_indices(fact))
    for universal in branch.universals() if known else ():
        variables, patterns = _patterns(universal)
        widest = max((len(pattern.free & {*variables}) for pattern in patterns), default=0)
        leading = [p for p in patterns if len(p.free & {*variables}) == widest]
        found = (
            complete
            for pattern, value in itertools.product(leading, known)
            for binding in _matches(pattern, value, variables)
            for complete in _completed(binding, (value,), patterns, known, variables)
        )
        for binding, causes in itertools.islice(found, _MAX_MATCHES):
            values = _values(tuple(map(binding.get, variables)), settled)
            yield Move(instance, (universal, values), (universal, *causes), 1)


@source(0)
def signs_of_entries(branch: Branch) -> Iterator[Move]:
    """What is assumed of every entry of a matrix holds of those that have come up."""
    for universal in branch.universals():
        if (entry := _only_entry(universal)) is not None:
            for factor in (x for x in branch.of_kind("at") if x.args[0] is entry.args[0]):
                places = dict(zip(entry.args[1:], factor.args[1:], strict=True))
                values = tuple(places[variable.value] for variable in universal.bound)
                yield Move(instance, (universal, values), (universal, factor), 0)


@remembered
def _only_entry(universal: Atom) -> Atom | None:
    entries = [part for part in universal.inside if part.op == "at"]
    if len(entries) != 1 or len(universal.bound) != 2:
        return None
    return entries[0] if {*entries[0].args[1:]} == {v.value for v in universal.bound} else None


def _compares_indices(fact: Atom) -> bool:
    core = fact.args[0] if fact.op == "not" else fact
    return core.op == "zero" and all(factor.is_index for factor in core.args[0].atoms)


@remembered
def _values(values: tuple[Value | None, ...], facts: tuple[Atom, ...]) -> tuple[Value | None, ...]:
    return tuple(None if x is None else substitute(x, truths(facts)) for x in values)


@remembered
def _patterns(universal: Atom) -> tuple[tuple[Atom, ...], list[Atom]]:
    """The variables, and the function values that read some of them."""
    variables, body = opened(universal)
    values = (part for part in outer_parts(body) if part.op in ("apply", "word"))
    return variables, [part for part in values if not part.free.isdisjoint(variables)]


def _completed(
    binding: Binding,
    causes: tuple[Atom, ...],
    patterns: Sequence[Atom],
    known: Sequence[Atom],
    variables: tuple[Atom, ...],
) -> Iterator[tuple[Binding, tuple[Atom, ...]]]:
    """A match, with values for its other variables from further function values."""
    missing = {*variables} - {*binding}
    rest = [pattern for pattern in patterns if not pattern.free.isdisjoint(missing)]
    if not rest:
        yield binding, causes
        return
    pattern = min(rest, key=lambda pattern: pattern.height + len(pattern.inside))
    for value in known:
        for more in _matches(pattern, value, variables):
            if all(binding.get(v, x) == x for v, x in more.items()) and value not in causes:
                others = [other for other in rest if other is not pattern]
                yield from _completed(
                    {**binding, **more}, (*causes, value), others, known, variables
                )


@remembered
def _matches(pattern: Atom, value: Atom, variables: tuple[Atom, ...]) -> list[Binding]:
    if (pattern.op, pattern.data) != (value.op, value.data):
        return []
    found: list[Binding] = [{}]
    pairs = zip(pattern.args, value.args, strict=True)
    # Numbers go first, as a player among them says which entry of an array was switched.
    for shape, given in sorted(pairs, key=lambda pair: isinstance(pair[0], Atom)):
        found = [more for binding in found for more in _argument(shape, given, variables, binding)]
    return [binding for binding in found if binding]


def _argument(
    shape: Value, given: Value, variables: Sequence[Atom], binding: Binding
) -> Iterator[Binding]:
    if isinstance(shape, Poly) and isinstance(given, Poly):
        yield from _number(shape, given, variables, binding)
    elif isinstance(shape, Atom) and isinstance(given, Atom):
        if shape.arity == 1:
            yield from _vector(at(shape, _ENTRY.value), at(given, _ENTRY.value), variables, binding)
            return
        places = [index.value for index in shape.bound]
        owners = [v for v in variables if v.arity == 2 and at(v, *places) == shape.args[0]]
        if owners and binding.get(owners[0], given) is given:
            yield {**binding, owners[0]: given}
        elif substitute(shape, binding) is given:
            yield binding


def _number(
    shape: Poly, given: Poly, variables: Sequence[Atom], binding: Binding
) -> Iterator[Binding]:
    shape = substitute(shape, binding)
    match [variable for variable in variables if variable in shape.free]:
        case []:
            if shape == given:
                yield binding
        case [variable] if variable.kind == "action":
            if shape == at(variable, ZERO):
                yield {**binding, variable: everyone(given)}
        case [variable] if (solution := (shape - given).solved_for(variable)) is not None:
            yield {**binding, variable: solution}


def _vector(
    shape: Poly, given: Poly, variables: Sequence[Atom], binding: Binding
) -> Iterator[Binding]:
    """Matches two vectors, given by their entries at _ENTRY."""
    if shape.free.isdisjoint(variables) or shape.free & {*variables} <= {*binding}:
        if substitute(shape, binding) == given:
            yield binding
        return
    for variable in variables:
        if variable.arity == 1 and shape == at(variable, _ENTRY.value):
            yield {**binding, variable: array([_ENTRY], given)}
    for player, base, action in _switches(shape):
        for mover, start, chosen in _switches(given):
            for first in _number(player, mover, variables, binding):
                for second in _number(action, chosen, variables, first):
                    yield from _vector(base, start, variables, second)


@remembered
def _switches(entry: Poly) -> list[tuple[Poly, Poly, Poly]]:
    """Each way to read a vector as another one with one player's entry set to an action."""
    found = []
    for mark in entry.atoms:
        player = mark.args[0].args[0].solved_for(_ENTRY) if mark.merges else None
        if player is not None:
            base = entry.powers_of(mark).get(0, ZERO)
            found.append((player, base, substitute(entry, {_ENTRY: player})))
    return found
