"""The forms that run over a range: `sum` and its like, `in`, `len`, sets, vectors and matrices."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import InputError
from . import build
from .actions import Interval, are_continuous
from .constraints import is_played
from .operators import comparison
from .scope import Scope, check_arity, require, substituted
from .signatures import NUMERIC
from .tree import Node

_ELEMENTS = {
    **dict.fromkeys(["players", "nbrs", "edges"], "player"),
    **dict.fromkeys(["range", "integers"], "integer"),
    **{"actions": "action", "profiles": "profile", "reals": "real"},
    **{"subsets": "set", "graphs": "graph"},
}
_TERM = "#term"
"""Runs over the list in `any([p, q])` and the like, whose entries are read only in their turn."""


def integer_range(bounds: Sequence[Node]) -> Node:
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


def _collection(scope: Scope, expression: ast.expr) -> Node:
    """A range or a set."""
    values = scope.read(expression, or_range=True)
    if values.sort not in ("range", "set"):
        raise scope.error(
            expression,
            "this is not a range. Use a set, players, actions, profiles, graphs, reals, integers, "
            "range(...), edges(G), nbrs(G, i), subsets(S) or a list such as [0, 1].",
        )
    return values


def _is_infinite(scope: Scope, values: Node) -> bool:
    played = values.op in ("actions", "profiles") and are_continuous(scope.names.actions)
    return played or values.op in ("reals", "integers")


def _over(scope: Scope, values: Node, *names: str) -> tuple[list[Node], list[Node]]:
    """New variables, and the clauses that run them over a range or a set."""
    if values.sort == "set":
        player = scope.fresh(names[0], "player")
        return [player], _clauses_of(player, _member(player, values))
    actions = scope.names.actions
    restricted = values.op in ("actions", "profiles") and isinstance(actions, Interval)
    if values.op == "actions" and are_continuous(actions):
        values = Node("reals", "range")
    sorts = {name: sort for sort, name in scope.names.indices.items()}
    domain = sorts[values.value] if values.op == "indices" else _ELEMENTS[values.op]
    variables = [scope.fresh(name, domain) for name in names]
    clauses = [build.each(values, *variables)]
    if restricted:
        clauses.append(build.where(is_played(variables[0], actions, scope.fresh)))
    return variables, clauses


def _member(player: Node, members: Node) -> Node:
    """A set's own condition stands in for it, unless that loses a name or an undefined part."""
    named = any(not call.built_in for call in members.calls)
    if members.op != "set" or named or build.may_be_undefined(members):
        return Node("member", "condition", (player, members))
    return build.needing([player], substituted(members.args[1], members.args[0], player))


def _clauses_of(player: Node, holds: Node) -> list[Node]:
    """Clauses for the players that meet a condition. They visit only neighbours where they can."""
    tests = [test for test in (holds.args if holds.op == "and" else [holds]) if test != build.TRUE]
    values = build.PLAYERS
    match tests:
        case [Node("eq", args=(Node("adj", args=(graph, source, _)), _)) as first, *others]:
            fixed = player.value not in graph.free | source.free
            if fixed and first == build.linked(graph, source, player):
                values, tests = Node("nbrs", "range", (graph, source)), others
    return [build.each(values, player), *map(build.where, tests)]


def _listed(scope: Scope, items: Sequence[ast.expr]) -> list[Node]:
    if not items:
        raise InputError("a list needs at least one entry.")
    first = scope.read(items[0])
    return [first, *(scope.read_as(item, [first.sort], "this list") for item in items[1:])]


def _written_out(scope: Scope, expression: ast.expr) -> list[Node] | None:
    """The entries of a list, or of a set of plain numbers such as {0, 1/2}."""
    if isinstance(expression, ast.List | ast.Tuple):
        return _listed(scope, expression.elts)
    if isinstance(expression, ast.Set):
        entries = set(_listed(scope, expression.elts))
        if all(entry.op == "number" for entry in entries):
            return sorted(entries, key=lambda entry: entry.value)
    return None


@dataclass
class _Loops:
    """The clauses of a generator as they are read, and the scope inside them."""

    scope: Scope
    clauses: list[Node]
    entries: list[tuple[Node, Node]]
    """The variable of each loop over a list, with the entry that it stands for. The entry is put
    in last, so that a `diff` or `limit` inside the loop does not move it."""

    @classmethod
    def read(cls, scope: Scope, parts: Sequence[ast.comprehension], name: str) -> _Loops:
        loops = cls(scope, [], [])
        for part in parts:
            loops._enter(part, name)
            tests = (loops.scope.read_as(test, ["condition"], "`if`") for test in part.ifs)
            loops.clauses += map(build.where, tests)
        return loops

    def _enter(self, part: ast.comprehension, name: str) -> None:
        scope = self.scope
        targets = part.target.elts if isinstance(part.target, ast.Tuple) else [part.target]
        names = [target.id for target in targets if isinstance(target, ast.Name)]
        if part.is_async or len(names) < len(targets):
            raise scope.error(part.target, "only a name can follow `for`.")
        options = _written_out(scope, part.iter)
        values = None if options else _collection(scope, part.iter)
        if len(names) != (2 if values and values.op == "edges" else 1):
            usage = "`for i, j in edges(G)` takes two names, and any other range one."
            raise scope.error(part.target, usage)
        if values is None:
            return self._enter_list(names[0], options or [])
        if _is_infinite(scope, values) and name not in ("all", "any"):
            raise scope.error(
                part.iter,
                f"this range is infinite. Only `all` and `any` can run over it, not `{name}`.",
            )
        variables, clauses = _over(scope, values, *names)
        self.scope = scope.binding(dict(zip(names, variables, strict=True)))
        self.clauses += clauses

    def _enter_list(self, name: str, options: Sequence[Node]) -> None:
        index = self.scope.fresh("k", "integer")
        entry, count = build.choice(index, options), build.number(len(options))
        if name != _TERM:
            count = build.needing(options, count)
            if entry.free - {index.value}:
                self.entries.append((self.scope.placeholder(entry.sort), entry))
                entry = self.entries[-1][0]
        self.scope = self.scope.binding({name: entry})
        self.clauses.append(build.each(integer_range([count]), index))

    def around(self, op: str, body: Node) -> Node:
        node = Node(op, body.sort, (body, *self.clauses))
        for variable, entry in reversed(self.entries):
            node = substituted(node, variable, entry)
        return node


def reduction(name: str, scope: Scope, arguments: Sequence[ast.expr]) -> Node:
    op, logical = "variance" if name == "var" else name, name in ("all", "any")
    match arguments:
        case [ast.GeneratorExp(term, parts) | ast.ListComp(term, parts)]:
            loops = _Loops.read(scope, parts, name)
            sorts = ["condition"] if logical else NUMERIC if op in ("sum", "mean") else ["number"]
            return loops.around(op, loops.scope.read_as(term, sorts, f"`{name}`"))
        case [ast.List(items) | ast.Tuple(items)]:
            # A list here is a collection of terms, and says nothing of N.
            entry = ast.copy_location(ast.Name(_TERM), arguments[0])
            part = ast.comprehension(entry, ast.List(items), [], 0)
            return reduction(name, scope, [ast.GeneratorExp(entry, [part])])
        case [_, _, *_] if name in ("max", "min"):
            numbers = tuple(scope.read_as(each, ["number"], f"`{name}`") for each in arguments)
            return Node("greatest" if name == "max" else "least", "number", numbers)
        case [argument] if not logical:
            array = scope.read_as(argument, ["vector", "matrix"], f"`{name}` without a generator")
            indices = [scope.fresh("k", "player") for _ in range(1 + (array.sort == "matrix"))]
            clauses = (build.each(build.PLAYERS, index) for index in indices)
            return Node(op, "number", (build.entry(array, *indices), *clauses))
    raise InputError(f"`{name}` takes one generator, as in `{name}(... for i in players)`.")


def length(scope: Scope, arguments: Sequence[ast.expr]) -> Node:
    check_arity("len", ["S"], len(arguments))
    values = scope.read(arguments[0], or_range=True)
    if values.sort not in ("range", "set") or _is_infinite(scope, values):
        raise InputError("`len` needs a set or a finite range. Count others with `sum(1 for ...)`.")
    if values == build.PLAYERS:
        return build.N
    _, clauses = _over(scope, values, *("kl" if values.op == "edges" else "k"))
    return Node("sum", "number", (build.number(1), *clauses))


def membership(scope: Scope, element: ast.expr, collection: ast.expr) -> Node:
    if options := _written_out(scope, collection):
        value = scope.read(element)
        tests = (comparison(scope, "eq", value, option) for option in options)
        return build.needing(options, build.condition("or", *tests))
    values = _collection(scope, collection)
    if values.op == "edges":
        raise InputError("write `adj(G, i, j) == 1` to say that an edge is there.")
    (member,), clauses = _over(scope, values, "k")
    value = scope.read_as(element, [member.sort], "`in`")
    if value.domain == "player" and values.sort == "set":
        return _member(value, values)
    if value.domain == "player" and values.op == "nbrs":
        return build.linked(*values.args, value)
    found = build.condition("any", build.condition("eq", value, member), *clauses)
    return build.needing([value], found)


def set_of_players(scope: Scope, items: Sequence[ast.expr]) -> Node:
    where = "a set holds players. It"
    players = [build.player(scope.read_as(item, ["number"], where)) for item in items]
    member = scope.fresh("k", "player")
    tests = [build.condition("eq", member, player) for player in players]
    holds = build.condition("or", *tests) if tests else Node("truth", "condition", value=False)
    return build.needing(players, Node("set", "set", (member, holds)))


def set_builder(scope: Scope, element: ast.expr, parts: Sequence[ast.comprehension]) -> Node:
    loops = _Loops.read(scope, parts, "{...}")
    player = build.player(loops.scope.read_as(element, ["number"], "a set holds players. It"))
    first, *others = loops.clauses
    values = first.args[0]
    filtered = first.args[1:] == (player,) and all(clause.op == "where" for clause in others)
    if filtered and values.op in ("players", "nbrs"):
        tests = [build.linked(*values.args, player)] if values.op == "nbrs" else []
        tests += [clause.args[0] for clause in others]
        return Node("set", "set", (player, build.condition("and", *tests or [build.TRUE])))
    # A count reads every element, where `any` would stop before an undefined one.
    member = scope.fresh("k", "player")
    loops.clauses.append(build.where(build.condition("eq", player, member)))
    found = build.condition("gt", loops.around("sum", build.number(1)), build.number(0))
    return Node("set", "set", (member, found))


def array(scope: Scope, expression: ast.ListComp | ast.List) -> Node:
    """A vector of numbers, or a matrix of rows."""
    if isinstance(expression, ast.List):
        entries = _listed(scope, expression.elts)
        scope.notes.sizes.add(len(entries))
        index = scope.fresh("k", "player")
    else:
        loops = _Loops.read(scope, expression.generators, "a vector")
        if len(loops.clauses) > 1 or loops.clauses[0].args[0] != build.PLAYERS:
            raise InputError("a vector has one entry a player. Write `[... for k in players]`.")
        index, entries = loops.clauses[0].args[1], [loops.scope.read(expression.elt)]
    if require(entries[0], ["number", "vector"], "a vector's entry").sort == "number":
        return Node("vector", "vector", (index, build.choice(index, entries)))
    column = scope.fresh("l", "player")
    cells = [
        substituted(row.args[1], row.args[0], column)
        if row.op == "vector"
        else build.at(row, column)
        for row in entries
    ]
    return Node("matrix", "matrix", (index, column, build.choice(index, cells)))
