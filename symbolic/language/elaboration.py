"""From syntax to the sort-checked tree: each form of expression goes to the code that reads it."""

import ast
import itertools
from collections.abc import Callable, Sequence
from functools import partial

from ...errors import InputError
from . import analysis, build, generators, operators, syntax, vocabulary
from .graph6 import read_graph6
from .names import REDUCERS, Definition, Names, is_built_in
from .numbers import rational
from .prelude import WORDS
from .primitives import PRIMITIVES
from .scope import FunctionVariable, Notes, Scope, check_arity
from .signatures import NUMERIC
from .tree import Node

_SIGNS = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//"},
    **{ast.Mod: "%", ast.Pow: "**", ast.MatMult: "@", ast.BitOr: "|", ast.BitAnd: "&"},
}
_RELATIONS = {
    **{ast.Eq: "eq", ast.NotEq: "ne"},
    **{ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"},
}


def scope_of(names: Names, notes: Notes, text: str) -> Scope:
    return Scope(names, notes, syntax.parse(text), _expression)


def _expression(scope: Scope, expression: ast.expr) -> Node:
    match expression:
        case ast.Constant(bool() as truth):
            return Node("truth", "condition", value=truth)
        case ast.Constant(int() | float()):
            return build.number(rational(scope.source.digits(expression)))
        case ast.Name():
            return _name(scope, expression)
        case ast.UnaryOp(ast.Not(), operand):
            return build.condition("not", scope.read_as(operand, ["condition"], "`not`"))
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            node = scope.read_as(operand, NUMERIC, "a sign")
            return build.arithmetic("neg", node.sort, node) if type(sign) is ast.USub else node
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            return operators.binary(scope, _SIGNS[type(sign)], scope.read(left), scope.read(right))
        case ast.BoolOp(connective, parts):
            op = "and" if isinstance(connective, ast.And) else "or"
            return build.condition(op, *(scope.read_as(p, ["condition"], f"`{op}`") for p in parts))
        case ast.Compare():
            return _chain(scope, expression)
        case ast.IfExp(test, then, otherwise):
            chosen, first = scope.read_as(test, ["condition"], "`if`"), scope.read(then)
            second = scope.read_as(otherwise, [first.sort], f"`else` after a {first.sort}")
            return Node("if", first.sort, (chosen, first, second))
        case ast.Subscript(whole, index):
            return _entry(scope, whole, index.elts if isinstance(index, ast.Tuple) else [index])
        case ast.ListComp() | ast.List():
            return generators.array(scope, expression)
        case ast.Set(items) | ast.Dict([], [] as items):
            return generators.set_of_players(scope, items)
        case ast.SetComp(element, parts):
            return generators.set_builder(scope, element, parts)
        case ast.Call(ast.Name() as name, arguments, []):
            return _call(scope, name, arguments)
        case ast.Call(_, _, []) if not isinstance(expression.func, ast.Attribute):
            raise InputError("only a name can be called. Write a product as `2 * (x + y)`.")
        case ast.GeneratorExp():
            raise InputError("a generator belongs in `sum`, `all` or the like.")
        case ast.Attribute(attr="T"):
            raise InputError("write `transpose(M)`. A vector needs no transposing: `a @ M @ a`.")
        case ast.Tuple():
            raise InputError("a comma cannot stand here. Join conditions with `and`.")
        case ast.Dict() | ast.DictComp():
            raise InputError("write a set as `{i for i in players if ...}`.")
    raise InputError("this is not part of the claim language.")


def _name(scope: Scope, name: ast.Name) -> Node:
    word, meaning = name.id, scope.meaning(name)
    if isinstance(meaning, Node):
        return meaning
    if isinstance(meaning, Definition):
        if meaning.called:
            raise InputError(f"`{word}` needs its brackets. Write `{meaning.head}`.")
        return scope.expand(meaning, [])
    if meaning is None and _is_constant(word):
        if word in WORDS:
            return vocabulary.derived(scope, word, [])
        return vocabulary.primitive(scope, PRIMITIVES[word], [])
    if meaning is None and word == "inf":
        raise InputError("`inf` is no number. It stands only in `limit(e, x, inf)`.")
    declare = "" if meaning else ", or declare a variable of that name under [variables]"
    raise InputError(f"`{word}` is a function. Call it, as in `{word}(...)`{declare}.")


def _is_constant(word: str) -> bool:
    if word in WORDS:
        return not WORDS[word][0].signature.called
    return word in PRIMITIVES and PRIMITIVES[word].named and not PRIMITIVES[word].signature.called


def _chain(scope: Scope, chain: ast.Compare) -> Node:
    if isinstance(chain.ops[0], ast.In | ast.NotIn) and len(chain.ops) == 1:
        member = generators.membership(scope, chain.left, chain.comparators[0])
        return member if isinstance(chain.ops[0], ast.In) else build.condition("not", member)
    if any(type(relation) not in _RELATIONS for relation in chain.ops):
        raise InputError("compare with `==`, `!=`, `<`, `<=`, `>` or `>=`.")
    sides = itertools.pairwise([scope.read(side) for side in (chain.left, *chain.comparators)])
    links = [
        operators.comparison(scope, _RELATIONS[type(relation)], *pair)
        for relation, pair in zip(chain.ops, sides, strict=True)
    ]
    return build.condition("and", *links)


def _entry(scope: Scope, whole: ast.expr, indices: Sequence[ast.expr]) -> Node:
    if isinstance(whole, ast.Name) and isinstance(scope.meaning(whole), FunctionVariable):
        raise InputError(f"`{whole.id}` is a function. Write `{whole.id}(...)`.")
    node = scope.read_as(whole, ["vector", "matrix"], "an index")
    if len(indices) != (1 if node.sort == "vector" else 2):
        raise InputError("a vector takes one index, `a[i]`, and a matrix two, `M[i, j]`.")
    players = [build.player(scope.read_as(index, ["number"], "an index")) for index in indices]
    return build.entry(node, *players)


def _call(scope: Scope, name: ast.Name, arguments: Sequence[ast.expr]) -> Node:
    word, meaning = name.id, scope.meaning(name)
    if meaning is None and word in _FORMS:
        return _FORMS[word](scope, arguments)
    if meaning is None and word != "inf" and not _is_constant(word):
        if word in WORDS:
            given = vocabulary.word_arguments(scope, WORDS[word][0].signature, arguments)
            return vocabulary.derived(scope, word, given)
        return vocabulary.primitive(scope, PRIMITIVES[word], [*map(scope.read, arguments)])
    plain = isinstance(meaning, Definition) and not meaning.called and arguments
    if meaning is not None and not isinstance(meaning, Node) and not plain:
        return vocabulary.applied(scope, meaning, *map(scope.argument, arguments))
    hidden = " It hides the built-in of that name." if meaning and is_built_in(word) else ""
    raise InputError(
        f"`{word}` is not a function.{hidden} Write `{word}` alone, `{word}[i]` for an entry, "
        f"or `{word} * (...)` for a product."
    )


def _graph6(scope: Scope, arguments: Sequence[ast.expr]) -> Node:
    match arguments:
        case [ast.Constant(str() as text)]:
            nodes, graph = read_graph6(text)
            scope.notes.sizes.add(nodes)
            return graph
    raise InputError('`graph6` takes one quoted string, as in graph6("Ch").')


def _graph_like(scope: Scope, arguments: Sequence[ast.expr]) -> Node:
    model, *names, joined = arguments
    ends = {ast.unparse(name): scope.fresh(ast.unparse(name), "player") for name in names}
    return Node("graph", scope.read(model).sort, (*ends.values(), scope.binding(ends).read(joined)))


def _implies(scope: Scope, arguments: Sequence[ast.expr]) -> Node:
    check_arity("implies", "pq", len(arguments))
    return build.condition(
        "implies", *(scope.read_as(p, ["condition"], "`implies`") for p in arguments)
    )


def _range(scope: Scope, arguments: Sequence[ast.expr]) -> Node:
    return generators.integer_range([scope.read_as(a, ["number"], "`range`") for a in arguments])


def _set(scope: Scope, arguments: Sequence[ast.expr]) -> Node:
    if arguments:
        raise InputError("write a set as `{i, j}` or `{i for i in players if ...}`.")
    return generators.set_of_players(scope, [])


_FORMS: dict[str, Callable[[Scope, Sequence[ast.expr]], Node]] = {
    **{name: partial(generators.reduction, name) for name in REDUCERS},
    **{op: partial(analysis.iteration, op) for op in ("iterate", "fixpoint")},
    **{"diff": analysis.diff, "limit": analysis.limit, "mu": analysis.mu},
    **{"len": generators.length, "range": _range, "set": _set, "implies": _implies},
    **{"graph6": _graph6, "graph_like": _graph_like},
}
