"""The forms that move a variable: `diff`, `limit`, `mu`, `iterate` and `fixpoint`."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ...errors import InputError
from . import build, vocabulary
from .actions import are_continuous
from .constraints import only_if_played
from .operators import arithmetic
from .scope import Scope, check_arity, require, substituted
from .signatures import Signature
from .tree import Node

_MU = Signature.read("mu(U: payoff, a: profile, beta: number)")


@dataclass(frozen=True)
class _Moving:
    """An expression, read with one name as a variable that can be moved."""

    body: Node
    variable: Node
    outer: Node
    """What the name stands for outside."""
    narrowly: _Moving | None = None
    """The other reading, if the variable also reaches the body under a second name."""

    def result(self, form: Callable[[Node, Node], Node], name: str) -> Node:
        """The form of the body and the variable.

        A definition's argument is put in as written, so a variable moves in the other arguments
        too. Where the user may not have meant that, only a value that both readings give counts.
        """
        everywhere = form(self.body, self.variable)
        if self.narrowly is None:
            return everywhere
        typed = self.outer.value.partition("#")[0]
        text = f"it makes no difference whether {name} moves {typed} under all its names, or one"
        agree = build.condition("eq", everywhere, self.narrowly.result(form, name))
        return build.guard(agree.named(text), everywhere)


def _moving(
    scope: Scope, name: ast.expr, sort: str, form: str, read: Callable[[Scope], Node]
) -> _Moving:
    outer = scope.meaning(name) if isinstance(name, ast.Name) else None
    if outer is None and scope.in_prelude:
        outer = build.number(0)
    if not isinstance(name, ast.Name) or not isinstance(outer, Node) or outer.sort != sort:
        entry = ", or an entry such as `a[i]`" if form == "diff" else ""
        raise scope.error(name, f"`{form}` needs a real variable{entry} here.")
    if outer.domain in ("player", "integer", *scope.names.indices):
        raise scope.error(name, f"`{form}` needs a real variable here, not a whole number.")
    if form == "limit" and outer.domain == "action" and not are_continuous(scope.names.actions):
        raise scope.error(name, "`limit` needs a real variable here, not an action.")
    if outer.op == "var" and name.id not in scope.local:
        return _Moving(read(scope), outer, outer)
    variable = scope.fresh(name.id, "real" if sort == "number" else "vector")
    inside = scope.binding({name.id: variable})
    if outer.op != "var":
        return _Moving(read(inside), variable, outer)
    with scope.notes.watching() as named:
        body = read(scope)
    twins = sum(meaning == outer for meaning in scope.local.values()) > 1
    if twins or (outer.value in named and outer.value != name.id):
        narrowly = _Moving(read(inside), variable, outer)
        if outer.value in narrowly.body.free:
            return _Moving(body, outer, outer, narrowly)
    return _Moving(body, outer, outer)


def diff(scope: Scope, arguments: Sequence[ast.expr]) -> Node:
    if len(arguments) < 2:
        raise InputError("write `diff(e, x)`, or `diff(e, a[i], a[j])` for a second derivative.")
    *inner, target = arguments
    entry = target if isinstance(target, ast.Subscript) else None

    def read(inside: Scope) -> Node:
        return diff(inside, inner) if inner[1:] else inside.read_as(inner[0], ["number"], "`diff`")

    name, sort = (entry.value, "vector") if entry else (target, "number")
    moving, step = _moving(scope, name, sort, "diff", read), scope.fresh("t", "real")
    if entry:
        index = build.player(scope.read_as(entry.slice, ["number"], "an index"))
        shifted = arithmetic("+", build.at(moving.outer, index), step)
        moved = build.switch(moving.outer, index, shifted)
    else:
        moved = arithmetic("+", moving.outer, step)

    def derivative(body: Node, variable: Node) -> Node:
        shifted = _on_profiles(scope, substituted(body, variable, moved), step)
        return Node("diff", "number", (step, shifted))

    node = moving.result(derivative, "diff")
    if build.may_be_undefined(moved):
        return build.guard(build.condition("eq", *[scope.read(target)] * 2), node)
    return node


def _on_profiles(scope: Scope, tree: Node, variable: Node) -> Node:
    """Guard each `mu` and probability that reads the variable, since it may leave the actions."""
    if variable.value not in tree.free:
        return tree
    args = tuple(_on_profiles(scope, arg, variable) for arg in tree.args)
    if any(new is not old for new, old in zip(args, tree.args, strict=True)):
        tree = replace(tree, args=args)
    weighs = tree.op == "apply" and scope.names.variables[tree.value].domain != "function"
    if weighs or tree.op == "mu":
        played = args[-1] if weighs else args[0]
        if variable.value in played.free:
            return only_if_played(played, tree, scope.names.actions, scope.fresh)
    return tree


def limit(scope: Scope, arguments: Sequence[ast.expr]) -> Node:
    check_arity("limit", ("e", "x", "inf"), len(arguments))
    expression, name, point = arguments
    with scope.notes.watching() as named:
        moving = _moving(
            scope,
            name,
            "number",
            "limit",
            lambda inside: inside.read_as(expression, ["number"], "`limit`"),
        )
        if moving.narrowly is None:
            named.discard(moving.outer.value)

    def along(path: Callable[[Node], Node]) -> Node:
        def towards(body: Node, variable: Node) -> Node:
            far = scope.fresh("t", "real")
            return Node("limit", "number", (far, substituted(body, variable, path(far))))

        return moving.result(towards, "limit")

    if scope.built_in(point) == "inf":
        return along(lambda far: far)
    match point:
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, end) if scope.built_in(end) == "inf":
            falling = isinstance(sign, ast.USub)
            return along(lambda far: build.arithmetic("neg", "number", far) if falling else far)
    centre = scope.read_as(point, ["number"], "the point of a `limit`")
    above = along(lambda far: arithmetic("+", centre, arithmetic("/", build.number(1), far)))
    below = along(lambda far: arithmetic("-", centre, arithmetic("/", build.number(1), far)))
    agree = build.condition("eq", above, below).named("the limits from both sides agree")
    return build.needing([centre], build.guard(agree, above))


def mu(scope: Scope, arguments: Sequence[ast.expr]) -> Node:
    if are_continuous(scope.names.actions):
        raise InputError("this needs a finite list of actions, such as `actions = [0, 1]`.")
    payoff, *given = vocabulary.word_arguments(scope, _MU, arguments)
    profile = vocabulary.plain_value(given[0], ["vector"], "`mu`")
    beta = vocabulary.plain_value(given[1], ["number"], "`beta` in `mu`")
    player, state = scope.fresh("i", "player"), scope.fresh("a", "profile")
    pays = vocabulary.applied(scope, payoff, player, state)
    law = Node("mu", "number", (profile, beta, player, state, pays))
    return only_if_played(profile, law, scope.names.actions, scope.fresh)


def iteration(op: str, scope: Scope, arguments: Sequence[ast.expr]) -> Node:
    check_arity(op, "fxk" if op == "iterate" else "fx", len(arguments))
    function, start, *count = arguments
    if not isinstance(function, ast.Name):
        raise scope.error(function, f"`{op}` needs the name of a definition with one parameter.")
    first = scope.read_as(
        start, ["number", "vector", "matrix", "set", "graph", "digraph"], f"`{op}`"
    )
    variable = scope.fresh(scope.unclaimed("x"), "real" if first.sort == "number" else first.sort)
    last = ast.copy_location(ast.Name("#last"), start)
    step = ast.copy_location(ast.Call(function, [last], []), function)
    body = scope.binding({"#last": variable.named(first.text)}).read(step)
    require(body, [first.sort], f"`{op}` from a {first.sort}")
    times = (build.whole(scope.read_as(k, ["number"], f"`k` in `{op}`")) for k in count)
    return Node(op, first.sort, (variable, body, first, *times))
