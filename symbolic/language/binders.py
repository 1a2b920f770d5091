"""The forms that bind a variable: generators, vectors, `diff`, `limit`, `nash` and `mu`."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ...errors import InputError, TooLargeError
from . import build
from .limits import EXPLODES, MAX_OPERATIONS
from .names import RANGES, REDUCERS
from .tree import Node
from .vocabulary import NUMERIC, RANGE_FUNCTIONS, binary, check_arity, comparison, require

if TYPE_CHECKING:
    from .elaboration import Meaning, Scope

_ELEMENTS = {
    **dict.fromkeys(["players", "nbrs", "edges"], "player"),
    **dict.fromkeys(["range", "integers"], "integer"),
    **{"actions": "action", "profiles": "profile", "reals": "real"},
}
_TERM = "#term"
"""Runs over the list in `any([p, q])` and the like, whose entries are read only in their turn."""


def _actions(scope: Scope) -> Node:
    return Node("reals" if scope.names.actions is None else "actions", "range")


def _integer_range(bounds: Sequence[Node]) -> Node:
    if not 1 <= len(bounds) <= 3:
        raise InputError("write `range(stop)`, `range(start, stop)` or `range(start, stop, step)`.")
    given = [build.whole(bound) for bound in bounds]
    zero, one = build.number(0), build.number(1)
    full = (zero, given[0], one) if len(given) == 1 else (*given, one)[:3]
    if full[2].op == "number" and full[2].value == 0:
        raise InputError("the step of a `range` cannot be 0.")
    if full[2].op != "number":
        full = (*full[:2], build.guard(build.condition("ne", full[2], zero), full[2]))
    return build.PLAYERS if full == (zero, build.N, one) else Node("range", "range", full)


def _range(scope: Scope, expression: ast.expr) -> Node:
    try:
        name = scope.built_in(expression)
        if name in RANGES:
            return _actions(scope) if name == "actions" else Node(name, "range")
        if isinstance(expression, ast.Call) and not expression.keywords:
            name, arguments = scope.built_in(expression.func), expression.args
            if name == "range":
                return _integer_range([scope.read_as(a, ["number"], "`range`") for a in arguments])
            if name in RANGE_FUNCTIONS:
                return RANGE_FUNCTIONS[name].call(name, [scope.read(a) for a in arguments])
        raise InputError(
            f"this is not a range. Use {', '.join(RANGES)}, range(...), edges(G), nbrs(G, i) "
            "or a list such as [0, 1]."
        )
    except InputError as error:
        raise error if "\n" in str(error) else scope.source.error(expression, str(error)) from None


def _listed(scope: Scope, items: Sequence[ast.expr]) -> list[Node]:
    if not items:
        raise InputError("a list needs at least one entry.")
    first = scope.read(items[0])
    return [first, *(scope.read_as(item, [first.sort], "this list") for item in items[1:])]


def _clause(scope: Scope, part: ast.comprehension) -> tuple[Scope, Node]:
    """One `for` part, and the scope inside it."""
    targets = part.target.elts if isinstance(part.target, ast.Tuple) else [part.target]
    names = [target.id for target in targets if isinstance(target, ast.Name)]
    if part.is_async or len(names) < len(targets):
        raise scope.source.error(part.target, "only a name can follow `for`.")
    if isinstance(part.iter, ast.List | ast.Tuple) and len(names) == 1:
        options, index = _listed(scope, part.iter.elts), scope.fresh("k", "integer")
        inside = scope.binding({names[0]: build.choice(index, options)})
        count = build.needing(() if names == [_TERM] else options, build.number(len(options)))
        return inside, build.each(_integer_range([count]), index)
    values = _range(scope, part.iter)
    if len(names) != (2 if values.op == "edges" else 1):
        usage = "`for i, j in edges(G)` takes two names, and any other range one."
        raise scope.source.error(part.target, usage)
    variables = [scope.fresh(name, _ELEMENTS[values.op]) for name in names]
    return scope.binding(dict(zip(names, variables, strict=True))), build.each(values, *variables)


def _generator(scope: Scope, name: str, generator: ast.GeneratorExp | ast.ListComp) -> Node:
    clauses: list[Node] = []
    logical = name in ("all", "any")
    for part in generator.generators:
        scope, clause = _clause(scope, part)
        values = clause.args[0].op
        real_profiles = values == "profiles" and scope.names.actions is None
        if (real_profiles or values in ("reals", "integers")) and not logical:
            infinite = (
                f"this range is infinite. Only `all` and `any` can run over it, not `{name}`."
            )
            raise scope.source.error(part.iter, infinite)
        tests = [scope.read_as(test, ["condition"], "`if`") for test in part.ifs]
        clauses += [clause, *(Node("where", "clause", (test,)) for test in tests)]
    sorts = ["condition"] if logical else NUMERIC if name in ("sum", "mean") else ["number"]
    body = scope.read_as(generator.elt, sorts, f"`{name}`")
    return Node("variance" if name == "var" else name, body.sort, (body, *clauses))


def _reduction(name: str, scope: Scope, arguments: Sequence[ast.expr]) -> Node:
    match arguments:
        case [ast.GeneratorExp() | ast.ListComp() as generator]:
            return _generator(scope, name, generator)
        case [ast.List(items) | ast.Tuple(items)]:
            # A list here is a collection of terms, and says nothing of N.
            entry = ast.copy_location(ast.Name(_TERM), arguments[0])
            part = ast.comprehension(entry, ast.List(items), [], 0)
            return _generator(scope, name, ast.GeneratorExp(entry, [part]))
        case [_, _, *_] if name in ("max", "min"):
            numbers = tuple(scope.read_as(each, ["number"], f"`{name}`") for each in arguments)
            return Node("greatest" if name == "max" else "least", "number", numbers)
        case [argument] if name not in ("all", "any"):
            array = scope.read_as(argument, ["vector", "matrix"], f"`{name}` without a generator")
            indices = [scope.fresh("k", "player") for _ in range(1 + (array.sort == "matrix"))]
            body = Node("at" if array.sort == "vector" else "entry", "number", (array, *indices))
            clauses = (build.each(build.PLAYERS, index) for index in indices)
            return Node("variance" if name == "var" else name, "number", (body, *clauses))
    raise InputError(f"`{name}` takes one generator, as in `{name}(... for i in players)`.")


def vector(scope: Scope, expression: ast.ListComp | ast.List) -> Node:
    if isinstance(expression, ast.List):
        entries = [require(e, ["number"], "a vector") for e in _listed(scope, expression.elts)]
        scope.notes.sizes.add(len(entries))
        index = scope.fresh("k", "player")
        return Node("vector", "vector", (index, build.choice(index, entries)))
    inside, clause = _clause(scope, expression.generators[0])
    if (
        len(expression.generators) > 1
        or expression.generators[0].ifs
        or clause.args[0].op != "players"
    ):
        raise InputError("a vector has one entry a player. Write `[... for k in players]`.")
    body = inside.read_as(expression.elt, ["number"], "a vector's entry")
    return Node("vector", "vector", (clause.args[1], body))


def membership(scope: Scope, element: ast.expr, collection: ast.expr) -> Node:
    if isinstance(collection, ast.List | ast.Tuple):
        value = scope.read(element)
        tests = (comparison("eq", value, option) for option in _listed(scope, collection.elts))
        return build.condition("or", *tests)
    values = _range(scope, collection)
    if values.op == "edges":
        raise InputError("write `adj(G, i, j) == 1` to say that an edge is there.")
    member = scope.fresh("k", _ELEMENTS[values.op])
    value = scope.read_as(element, [member.sort], "`in`")
    if values.op == "nbrs" and value.domain == "player":
        return comparison("eq", Node("adj", "number", (*values.args, value)), build.number(1))
    found = build.condition("any", comparison("eq", value, member), build.each(values, member))
    return build.needing([value], found)


def _opened(scope: Scope, name: ast.expr, sort: str, form: str) -> tuple[Scope, Node, Node]:
    """A scope in which a name is a variable of its own; that variable; and its value outside."""
    meaning = scope.meaning(name.id) if isinstance(name, ast.Name) else None
    if not isinstance(name, ast.Name) or not isinstance(meaning, Node) or meaning.sort != sort:
        usage = (
            "a real variable, or an entry such as `a[i]`" if form == "diff" else "a real variable"
        )
        raise scope.source.error(name, f"`{form}` needs {usage} here.")
    if meaning.op == "var" and name.id not in scope.local:
        # The file's own variable, which definitions may read too.
        return scope, meaning, meaning
    inner = scope.fresh(name.id, "real" if sort == "number" else "vector")
    return scope.binding({name.id: inner}), inner, meaning


def _with(body: Node, variable: Node, value: Node) -> Node:
    """Each substitution can double the tree, so the limit cannot wait for the last of a row."""
    moved = body.substitute(variable.value, value)
    if moved.size > MAX_OPERATIONS:
        raise TooLargeError(EXPLODES)
    return moved


def _diff(scope: Scope, arguments: Sequence[ast.expr]) -> Node:
    if len(arguments) < 2:
        raise InputError("write `diff(e, x)`, or `diff(e, a[i], a[j])` for a second derivative.")
    *inner, target = arguments
    entry = target if isinstance(target, ast.Subscript) else None
    sort = "vector" if entry else "number"
    inside, variable, outer = _opened(scope, entry.value if entry else target, sort, "diff")
    if outer.domain in ("player", "integer"):
        raise scope.source.error(target, "`diff` needs a real variable here, not a whole number.")
    body = (
        _diff(inside, inner) if len(inner) > 1 else inside.read_as(inner[0], ["number"], "`diff`")
    )
    step = scope.fresh("t", "real")
    if entry:
        index = build.player(scope.read_as(entry.slice, ["number"], "an index"))
        moved = build.switch(outer, index, binary("+", build.at(outer, index), step))
    else:
        moved = binary("+", outer, step)
    shifted = _guarded_again(scope, _with(body, variable, moved), step)
    derivative = Node("diff", "number", (step, shifted))
    if build.may_be_undefined(moved):
        return build.guard(build.condition("eq", *[scope.read(target)] * 2), derivative)
    return derivative


def _guarded_again(scope: Scope, tree: Node, step: Node) -> Node:
    """`mu` went without its guard at a profile, which the step now moves off the actions."""
    if step.value not in tree.free:
        return tree
    tree = replace(tree, args=tuple(_guarded_again(scope, arg, step) for arg in tree.args))
    moves = tree.op == "mu" and step.value in tree.args[0].free
    return _on_profiles(scope, tree.args[0], tree) if moves else tree


def _limit(scope: Scope, arguments: Sequence[ast.expr]) -> Node:
    check_arity("limit", ("e", "x", "inf"), len(arguments))
    expression, name, point = arguments
    mentioned = set(scope.notes.mentioned)
    inside, variable, outer = _opened(scope, name, "number", "limit")
    if outer.domain in ("player", "integer"):
        raise scope.source.error(name, "`limit` needs a real variable here, not a whole number.")
    if outer.domain == "action" and scope.names.actions is not None:
        raise scope.source.error(name, "`limit` needs a real variable here, not an action.")
    body = inside.read_as(expression, ["number"], "`limit`")
    if variable.value not in mentioned:
        scope.notes.mentioned.discard(variable.value)

    def along(path: Callable[[Node], Node]) -> Node:
        far = scope.fresh("t", "real")
        return Node("limit", "number", (far, _with(body, variable, path(far))))

    if scope.built_in(point) == "inf":
        return along(lambda far: far)
    match point:
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, end) if scope.built_in(end) == "inf":
            falling = isinstance(sign, ast.USub)
            return along(lambda far: build.arithmetic("neg", "number", far) if falling else far)
    centre = scope.read_as(point, ["number"], "the point of a `limit`")
    above = along(lambda far: binary("+", centre, binary("/", build.number(1), far)))
    below = along(lambda far: binary("-", centre, binary("/", build.number(1), far)))
    return build.needing([centre], build.guard(build.condition("eq", above, below), above))


def _game_arguments(
    scope: Scope, name: str, arguments: Sequence[ast.expr], own: tuple[str, ...]
) -> tuple[Callable[[Node, Node], Node], Node]:
    """The payoff as a function of player and profile, and the profile that `name` asks about."""
    payoff = scope.names.definitions.get("U")
    if payoff is None or len(payoff.parameters) < 2:
        raise InputError(
            f'`{name}` reads the payoff from a definition "U(..., i, a)", whose last two '
            "parameters are the player and the profile. Add one under [define]."
        )
    count = len(payoff.parameters) - 2
    check_arity(name, (*payoff.parameters[:count], *own), len(arguments))
    leading: list[Meaning] = [scope.argument(argument) for argument in arguments[:count]]

    def pays(player: Node, profile: Node) -> Node:
        return require(scope.expand(payoff, [*leading, player, profile]), ["number"], "a payoff")

    return pays, scope.read_as(arguments[count], ["vector"], f"`{name}`")


def _on_profiles(scope: Scope, profile: Node, value: Node) -> Node:
    if build.holds_only_actions(profile, scope.names.actions):
        return value
    player, action = scope.fresh("k", "player"), scope.fresh("x", "action")
    plays = comparison("eq", build.at(profile, player), action)
    some = build.condition("any", plays, build.each(_actions(scope), action))
    every = build.condition("all", some, build.each(build.PLAYERS, player))
    return build.guard(replace(every, text=value.text), value)


def _nash(scope: Scope, arguments: Sequence[ast.expr]) -> Node:
    pays, profile = _game_arguments(scope, "nash", arguments, ("a",))
    player, action = scope.fresh("i", "player"), scope.fresh("x", _ELEMENTS[_actions(scope).op])
    deviating = pays(player, build.switch(profile, player, action))
    content = comparison(
        "le",
        replace(deviating, text="i's payoff after a switch to x"),
        replace(pays(player, profile), text="i's payoff"),
    )
    clauses = build.each(build.PLAYERS, player), build.each(_actions(scope), action)
    return _on_profiles(scope, profile, build.condition("all", content, *clauses))


def _mu(scope: Scope, arguments: Sequence[ast.expr]) -> Node:
    if scope.names.actions is None:
        raise InputError("`mu` needs a finite list of actions, such as `actions = [0, 1]`.")
    pays, profile = _game_arguments(scope, "mu", arguments, ("a", "beta"))
    beta = scope.read_as(arguments[-1], ["number"], "`beta` in `mu`")
    player, state = scope.fresh("i", "player"), scope.fresh("a", "profile")
    law = Node("mu", "number", (profile, beta, player, state, pays(player, state)))
    return _on_profiles(scope, profile, law)


FORMS: dict[str, Callable[[Scope, Sequence[ast.expr]], Node]] = {
    **{name: partial(_reduction, name) for name in REDUCERS},
    **{"diff": _diff, "limit": _limit, "nash": _nash, "mu": _mu},
}
