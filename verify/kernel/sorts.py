"""Whether the values in a certificate have the types that a rule or a constructor asks for."""

import inspect
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from types import UnionType
from typing import Any, TypeAliasType, get_args, get_origin

from ...symbolic.normal_form import terms
from ...symbolic.normal_form.terms import NUMBERS, Atom, Poly
from .rules.registry import Formula

_BOUND_NAME = re.compile(r"#\d+\..*", re.DOTALL)


def constructor(op: str) -> Callable[..., Any] | None:
    return terms._builders.get(op)  # pyright: ignore[reportPrivateUsage]


def is_formula(value: object) -> bool:
    """Constructors give numbers as polynomials, and formulas and arrays as atoms."""
    made = constructor(value.op) if isinstance(value, Atom) and value.op != "array" else None
    return made is not None and _signature(made).return_annotation in (Atom, Formula)


def is_variable(value: object) -> bool:
    return isinstance(value, Atom) and value.op == "symbol"


def is_array(value: object) -> bool:
    return isinstance(value, Atom) and (value.op == "array" or value.kind not in ("", *NUMBERS))


def is_factor(value: object) -> bool:
    return isinstance(value, Atom) and not is_formula(value) and not is_array(value)


def are_variables(values: object) -> bool:
    return (
        isinstance(values, tuple)
        and all(map(is_variable, values))
        and len(set(values)) == len(values)
    )


def is_closed(value: object) -> bool:
    """Whether no variable is free that has a binder's kind of name, and so might be captured."""
    if isinstance(value, Atom | Poly):
        return not any(_BOUND_NAME.fullmatch(variable.data.text) for variable in value.free)
    return type(value) is not tuple or all(map(is_closed, value))


_NAMED: dict[str, Callable[[object], bool]] = {
    "Formula": is_formula,
    "Variable": is_variable,
    "Variables": are_variables,
    "Array": is_array,
}


def fits(value: object, annotation: Any) -> bool:
    if isinstance(annotation, TypeAliasType):
        test = _NAMED.get(annotation.__name__)
        return test(value) if test else fits(value, annotation.__value__)
    options = get_args(annotation)
    if isinstance(annotation, UnionType):
        if isinstance(value, Atom) and Poly in options and Atom in options:
            return is_array(value)  # A `Value`: a number is never a bare atom.
        return any(fits(value, option) for option in options)
    if origin := get_origin(annotation):
        if origin not in (tuple, Sequence) or type(value) is not tuple:
            return False
        if origin is Sequence or options[-1] is ...:
            options = options[:1] * len(value)
        return len(options) == len(value) and all(map(fits, value, options, strict=True))
    if annotation is Fraction:
        return type(value) in (int, Fraction)
    return value is None if annotation is None else type(value) is annotation


@cache
def _signature(function: Callable[..., Any]) -> inspect.Signature:
    return inspect.signature(function)


def parameters(
    function: Callable[..., Any], values: Sequence[object]
) -> list[tuple[inspect.Parameter, object]]:
    """Each value with the parameter that would take it."""
    signature = _signature(function)
    return [
        (parameter, value)
        for name, taken in signature.bind(*values).arguments.items()
        for parameter in [signature.parameters[name]]
        for value in (taken if parameter.kind is parameter.VAR_POSITIONAL else [taken])
    ]
