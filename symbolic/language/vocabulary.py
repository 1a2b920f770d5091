"""Calls of named primitives, derived words and functions: their arguments are checked by kind."""

import ast
from collections.abc import Sequence
from functools import partial

from ...errors import InputError
from . import build
from .actions import are_continuous
from .constraints import are_probabilities, only_if_played
from .names import Definition
from .prelude import WORDS, Word
from .primitives import Primitive
from .scope import FunctionVariable, Meaning, Payoff, Scope, check_arity, remembering, require
from .signatures import ARITY_OF_KIND, SORTS_OF_KIND, Signature
from .tree import Node


def primitive(scope: Scope, record: Primitive, arguments: Sequence[Meaning]) -> Node:

    args = tuple(a for a in _checked(record.signature, arguments) if isinstance(a, Node))
    sort = args[0].sort if record.sort == "same" else record.sort
    return _guarded(scope, record.signature, args, Node(record.signature.name, sort, args))


def derived(scope: Scope, name: str, arguments: Sequence[Meaning]) -> Node:
    """The expansion of a word of the prelude."""
    word = _fitting(WORDS[name], arguments)
    checked = _checked(word.signature, arguments)
    local = dict(zip(word.signature.parameters, checked, strict=True))
    inside = scope.inside(word.means, local, in_prelude=True)
    with scope.notes.watching() as reads:
        body = _guarded(scope, word.signature, checked, inside.read(inside.source.tree))
    return remembering(body, name, checked, reads, built_in=True)


def word_arguments(
    scope: Scope, signature: Signature, arguments: Sequence[ast.expr]
) -> list[Meaning]:
    """The arguments of a call. A `payoff` takes as many as the file's `U` has leading ones."""
    given = [scope.argument(argument) for argument in arguments]
    if signature.kinds[:1] != ("payoff",) or scope.in_prelude:
        return given
    definition = scope.names.definitions.get("U")
    if definition is None or len(definition.parameters) < 2:
        raise InputError(
            f'`{signature.name}` reads the payoff from a definition "U(..., i, a)", whose last two '
            "parameters are the player and the profile. Add one under [define]."
        )
    count = len(definition.parameters) - 2
    parameters = (*definition.parameters[:count], *signature.parameters[1:])
    check_arity(signature.name, parameters, len(given))
    return [Payoff(definition, tuple(given[:count])), *given[count:]]


def applied(scope: Scope, function: Meaning, *arguments: Meaning) -> Node:
    """A definition, a payoff or a function variable at its arguments."""
    if isinstance(function, Definition):
        return scope.expand(function, arguments)
    if isinstance(function, Payoff):
        payoff = scope.expand(function.definition, [*function.leading, *arguments])
        return require(payoff, ["number"], "a payoff")
    assert isinstance(function, FunctionVariable)
    domains = function.variable.parameters
    check_arity(function.name, domains, len(arguments))
    values = [
        _narrowed(
            scope, plain_value(argument, [build.sort_of(domain)], f"`{function.name}`"), domain
        )
        for domain, argument in zip(domains, arguments, strict=True)
    ]
    node = Node("apply", "number", tuple(values), function.name)
    if function.variable.domain == "function":
        return node
    return only_if_played(values[-1], node, scope.names.actions, scope.fresh)


def _narrowed(scope: Scope, value: Node, domain: str) -> Node:
    if domain in scope.names.indices and value.domain != domain:
        return Node("index", "number", (value,), scope.names.indices[domain])
    narrow = {"player": build.player, "integer": build.whole}.get(domain)
    return narrow(value) if narrow else value


def plain_value(argument: Meaning, sorts: Sequence[str], where: str) -> Node:
    if not isinstance(argument, Node):
        name = argument.name
        raise InputError(f"{where} needs a {sorts[0]}, but `{name}` is a function. Call it.")
    return require(argument, sorts, where)


def _arity(argument: Meaning) -> int | None:
    if isinstance(argument, FunctionVariable):
        return len(argument.variable.parameters)
    return len(argument.parameters) if isinstance(argument, Definition) else None


def _fits(kind: str, argument: Meaning) -> bool:
    if isinstance(argument, Node):
        return argument.sort in SORTS_OF_KIND.get(kind, ())
    return kind == "payoff" or ARITY_OF_KIND.get(kind, -1) == _arity(argument)


def _fitting(words: Sequence[Word], arguments: Sequence[Meaning]) -> Word:
    """The first definition that fits best. If none fits, its check will say why."""
    return max(words, key=lambda w: sum(map(_fits, w.signature.kinds, arguments, strict=False)))


def _checked(signature: Signature, arguments: Sequence[Meaning]) -> list[Meaning]:
    check_arity(signature.name, signature.parameters, len(arguments))
    checked = []
    for name, kind, argument in zip(signature.parameters, signature.kinds, arguments, strict=True):
        typed_so = signature.name.isidentifier() and "payoff" not in signature.kinds
        where = f"`{name}` in `{signature}`" if typed_so else f"`{signature.name}`"
        if kind == "undirected" and _fits("directed", argument):
            raise InputError(
                f"`{signature.name}` has several meanings in a digraph. Spell yours out with `adj`."
            )
        if kind in SORTS_OF_KIND:
            value = plain_value(argument, SORTS_OF_KIND[kind], where)
            narrow = {"player": build.player, "whole": build.whole}.get(kind)
            checked.append(narrow(value).named(value.text) if narrow else value)
        elif _fits(kind, argument):
            checked.append(argument)
        else:
            reading = "p(a)" if kind == "distribution" else "s(i, x)"
            raise InputError(
                f"{where} needs a variable of the sort `{kind}`, or a definition such as "
                f"`{reading}`, by its name alone."
            )
    return checked


def _guarded(scope: Scope, signature: Signature, arguments: Sequence[Meaning], node: Node) -> Node:
    """The node, undefined unless its profiles are profiles and its probabilities probabilities."""
    for kind, argument in zip(signature.kinds, arguments, strict=True):
        if isinstance(argument, Node):
            if kind == "profile":
                node = only_if_played(argument, node, scope.names.actions, scope.fresh)
        elif kind in ARITY_OF_KIND and not scope.in_prelude and not _has_sort(argument, kind):
            if are_continuous(scope.names.actions):
                raise InputError(
                    f"`{signature.name}` of probabilities needs finitely many actions."
                )
            tests = are_probabilities(kind, partial(_weight, scope, argument), scope.fresh)
            holds = build.condition("and", *tests).named(f"{argument.name} holds probabilities")
            node = build.guard(holds, node)
    return node


def _has_sort(argument: Meaning, domain: str) -> bool:
    return isinstance(argument, FunctionVariable) and argument.variable.domain == domain


def _weight(scope: Scope, function: Meaning, *arguments: Node) -> Node:
    return require(applied(scope, function, *arguments), ["number"], "a probability")
