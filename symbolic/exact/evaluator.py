"""The value of a tree at one point, by the plainest exact reading of each operation."""

import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal

from ..language.actions import Actions, AnyFinite
from ..language.constraints import sort_conditions
from ..language.tree import REDUCTIONS, Node, Statement
from . import iteration, operations, quantifiers
from .chain import Chain
from .derivatives import derivative_at_zero, fixed
from .domains import exact_value, in_domain
from .failures import Undecided, Undefined
from .limits import limit_at_infinity
from .operations import STRICT, entries, equal, square, whole
from .values import Assignment, FunctionTable, Graph

Outcome = Literal["holds", "fails", "excluded", "undefined", "undecided"]
Environment = Mapping[str, Any]

MAX_WORK = 2_000_000
"""The turns of all loops in one evaluation, after which no long range or iteration goes on."""
_NUMBER_COST = 10
_LONG_RANGES = ("profiles", "subsets", "graphs", "range", "indices", "actions")
_CHEAP = frozenset({"at", "entry", "adj", "weight", "deg", "member", "reaches", "dist", "switch"})


class Evaluator:
    """Evaluates trees for one number of players, one set of actions, and the other sizes."""

    def __init__(self, players: int, actions: Actions, sizes: Mapping[str, Any] = {}) -> None:
        self.players, self.sizes = players, sizes
        self.actions: Sequence[Any] | None = None
        if isinstance(actions, AnyFinite):
            self.actions = entries(sizes["actions"])
        elif isinstance(actions, tuple):
            self.actions = tuple(map(exact_value, actions))
        self._latest: dict[object, tuple[list[Any], Any]] = {}
        self._work = 0
        self.budget: int | None = None
        """If set, it takes the place of `MAX_WORK`, and ends loops of every kind."""

    def value(self, node: Node, env: Environment) -> Any:
        self._work = 0
        try:
            return self._value(node, env)
        except RecursionError:
            raise Undecided("an exact number is nested too deeply") from None

    def _value(self, node: Node, env: Environment) -> Any:
        if node.op == "var":
            return env[node.value]
        if node.op not in _CHEAP and _is_costly(node):
            inputs = [node, *(env[name] for name in node.free)]
            return self._kept(id(node), inputs, lambda: self._computed(node, env))
        return self._computed(node, env)

    def _spend(self, work: int, on: str) -> None:
        self._work += work
        if self._work > (limit := self.budget or MAX_WORK):
            raise Undecided(f"{on} is too large to evaluate: it takes over {limit:,} steps")

    def _refuse_at_once(self, values: Node, env: Environment) -> None:
        """A sum visits its whole range, so the range's size already tells whether it can end."""
        args, turns = [self._value(arg, env) for arg in values.args], 0
        match values.op:
            case "profiles":
                turns = len(self.actions or ()) ** min(self.players, 64)
            case "subsets":
                turns = 2 ** min(len(args[0]), 64)
            case "graphs":
                turns = 2 ** min(self.players * (self.players - 1) // 2, 64)
            case "range":
                start, stop, step = map(whole, args)
                turns = (stop - start) // step
        if turns > (self.budget or MAX_WORK):
            self._spend(turns, f"the range `{values.text or values.op}`")

    def _kept(self, key: object, inputs: list[Any], compute: Callable[[], Any]) -> Any:
        """The last value again while its inputs stay, so that a loop does not repeat work."""
        latest = self._latest.get(key)
        if latest is None or not all(map(operator.is_, latest[0], inputs, strict=False)):
            latest = self._latest[key] = inputs, compute()
        return latest[1]

    def _computed(self, node: Node, env: Environment) -> Any:
        op, args = node.op, node.args
        if node.sort == "matrix" or (args and args[0].sort == "matrix" and op != "entry"):
            self._work += self.players**2
        if op in STRICT:
            return STRICT[op](*[self._value(arg, env) for arg in args])
        match op:
            case "number" | "truth":
                return exact_value(node.value)
            case "N":
                return self.players
            case "graph6":
                return Graph(self.players, frozenset(node.value))
            case "player" | "index":
                index = whole(self._value(args[0], env))
                if not 0 <= index < (self.sizes[node.value] if node.value else self.players):
                    raise Undefined(f"an index outside the {node.value or 'players'}")
                return index
            case "and":
                return all(self._value(arg, env) for arg in args)
            case "or":
                return any(self._value(arg, env) for arg in args)
            case "implies":
                return not self._value(args[0], env) or self._value(args[1], env)
            case "if":
                return self._value(args[1] if self._value(args[0], env) else args[2], env)
            case "guard":
                if not self._value(args[0], env):
                    subject = f"`{node.text}` has no value" if node.text else "no value"
                    raise Undefined(f"{subject} unless {args[0].text}" if args[0].text else subject)
                return self._value(args[1], env)
            case "all":
                return self.find(node, False, env) is None
            case "any":
                return self.find(node, True, env) is not None
            case "everyone":
                return (self._value(args[0], env),) * len(entries(self.players))
            case "vector":
                return tuple(map(self._function(node, env), entries(self.players)))
            case "set":
                return frozenset(filter(self._function(node, env), entries(self.players)))
            case "matrix":
                return square(self.players, self._function(node, env))
            case "graph":
                joined, directed = self._function(node, env), node.sort == "digraph"
                self._work += len(entries(self.players**2))
                edges = frozenset(pair for pair in self._pairs(directed) if joined(*pair))
                return Graph(self.players, edges, directed)
            case "iterate" | "fixpoint":
                start, *count = (self._value(arg, env) for arg in args[2:])
                walk = iteration.iterate if count else iteration.fixpoint
                return walk(self._step(node, env), start, *count)
            case "diff":
                return derivative_at_zero(self._function(node, env))
            case "limit":
                return limit_at_infinity(lambda far: fixed(self._function(node, env)(far)))
            case "apply":
                point = tuple(self._value(arg, env) for arg in args)
                return self._applied(env[node.value], point)
            case "mu":
                return self._stationary(node, env)
        if op not in REDUCTIONS:
            raise NotImplementedError(f"the exact evaluator has no rule for `{op}`")
        if args[1].args[0].op in _LONG_RANGES:
            self._refuse_at_once(args[1].args[0], env)
        terms = [self._value(args[0], inner) for inner in self._bindings(args[1:], env)]
        if not terms:
            return operations.of_no_terms(op, node.sort, self.players)
        return operations.OF_SOME_TERMS[op](terms)

    def _function(self, node: Node, env: Environment) -> Callable[..., Any]:
        """A binder's body, as a function of the variables that it binds."""
        names = [variable.value for variable in node.bound]
        body = node.args[len(names)]
        return lambda *xs: self._value(body, {**env, **dict(zip(names, xs, strict=True))})

    def _step(self, node: Node, env: Environment) -> Callable[[Any], Any]:
        function = self._function(node, env)

        def step(last: Any) -> Any:
            self._spend(iteration.cost(last), f"this `{node.op}`")
            return function(last)

        return step

    def _applied(self, function: FunctionTable, point: tuple[Any, ...]) -> Any:
        def indexed() -> dict[Any, Any] | None:
            plain = all(operations.is_plain(x) for x, _ in function.table)
            return dict(reversed(function.table)) if plain else None

        index = self._kept(("table", id(function)), [function], indexed)
        if index is not None and operations.is_plain(point):
            return index.get(point, function.default)
        equal(point, point)  # Refuses an argument that varies under `diff`.
        return next((y for x, y in function.table if equal(x, point)), function.default)

    def _pairs(self, directed: bool) -> Iterator[tuple[int, int]]:
        choose: Any = itertools.permutations if directed else itertools.combinations
        return choose(range(self.players), 2)

    def _elements(self, values: Node, env: Environment) -> Iterable[tuple[Any, ...]]:
        """What a finite range gives to the variables of its clause."""
        args = [self._value(arg, env) for arg in values.args]
        match values.op:
            case "players":
                return zip(range(self.players))
            case "actions":
                return zip(self.actions or ())
            case "profiles":
                repeat = len(entries(self.players))
                return zip(itertools.product(self.actions or (), repeat=repeat))
            case "range":
                return zip(range(*map(whole, args)))
            case "nbrs":
                return zip(args[0].neighbours[args[1]])
            case "edges":
                return sorted(args[0].edges)
            case "indices":
                return zip(range(self.sizes[values.value]))
            case "subsets":
                return zip(_subsets(sorted(args[0])))
            case "graphs":
                entries(self.players**2)
                return ((Graph(self.players, e),) for e in _subsets([*self._pairs(False)]))
        raise NotImplementedError(f"the exact evaluator has no rule for `{values.op}`")

    def _entered(self, clause: Node, env: Environment) -> Iterator[Environment]:
        if clause.op == "where":
            if self._value(clause.args[0], env):
                yield env
            return
        names = [variable.value for variable in clause.args[1:]]
        values = clause.args[0]
        for element in self._elements(values, env):
            self._work += 1
            if self.budget or values.op in _LONG_RANGES:
                self._spend(0, f"the range `{values.text or values.op}`")
            yield {**env, **dict(zip(names, element, strict=True))}

    def _bindings(self, clauses: Sequence[Node], env: Environment) -> Iterator[Environment]:
        for inner in self._entered(clauses[0], env):
            yield from self._bindings(clauses[1:], inner) if clauses[1:] else [inner]

    def find(self, generator: Node, wanted: bool, env: Environment) -> Environment | None:
        """The first binding of a generator's variables at which its condition is `wanted`."""
        body, *clauses = generator.args

        def onward(position: int, env: Environment) -> Environment | None:
            if position == len(clauses):
                return env if self._value(body, env) == wanted else None
            clause = clauses[position]
            values = clause.args[0].op if clause.op == "for" else ""
            if values in ("reals", "integers") or (values == "profiles" and self.actions is None):
                name = clause.args[1].value
                return self._among_numbers(values, lambda x: onward(position + 1, {**env, name: x}))
            inners = (onward(position + 1, inner) for inner in self._entered(clause, env))
            return next((found for found in inners if found is not None), None)

        return onward(0, env)

    def _among_numbers(
        self, values: str, test: Callable[[Any], Environment | None], start: tuple[Any, ...] = ()
    ) -> Environment | None:
        def continued(x: Any) -> Environment | None:
            self._spend(_NUMBER_COST * (1 + len(start)) ** 2, f"the range `{values}`")
            if values != "profiles":
                return test(x)
            full = len(start) + 1 == self.players
            return test((*start, x)) if full else self._among_numbers(values, test, (*start, x))

        point = quantifiers.find(lambda x: continued(x) is not None, whole=values == "integers")
        return None if point is None else continued(point)

    def _stationary(self, node: Node, env: Environment) -> Any:
        profile, beta = (self._value(arg, env) for arg in node.args[:2])
        player, state, payoff = node.args[2:]
        actions = self.actions or ()

        def pays(i: int, positions: Sequence[int]) -> Any:
            played = tuple(actions[k] for k in positions)
            return self._value(payoff, {**env, player.value: i, state.value: played})

        inputs = [node, *(env[name] for name in payoff.free - {player.value, state.value})]
        chain = self._kept((id(node), 1), inputs, lambda: Chain(self.players, len(actions), pays))
        law = self._kept((id(node), 2), [chain, beta], lambda: chain.law(beta))
        return law(tuple([equal(x, action) for action in actions].index(True) for x in profile))


def _is_costly(node: Node) -> bool:
    """Whether it loops, or reads or makes a whole graph or array."""
    if node.sort not in ("number", "condition") or node.op in REDUCTIONS:
        return True
    return bool(node.args) and (
        node.args[0].sort not in ("number", "condition") or bool(node.primitive.binds)
    )


def _subsets[T](items: Sequence[T]) -> Iterator[frozenset[T]]:
    for code in range(2 ** len(items)):
        yield frozenset(items[k] for k in range(code.bit_length()) if code >> k & 1)


def at_point(assignment: Assignment, actions: Actions) -> tuple[Evaluator, Environment]:
    env = {name: exact_value(value) for name, value in assignment.items()}
    return Evaluator(env["N"], actions, env), env


def evaluate(node: Node, assignment: Assignment, actions: Actions) -> Any:
    """A bool, an int, a Fraction, a `Real`, a `Graph`, a frozenset or tuples of them.

    Raises `Undefined` or `Undecided` where there is no value to give.
    """
    evaluator, env = at_point(assignment, actions)
    return evaluator.value(node, env)


def explained_outcome(
    statement: Statement, assignment: Assignment, *, steps: int | None = None
) -> tuple[Outcome, str]:
    """The outcome and, unless the statement holds or fails, the reason.

    `steps` bounds the turns of all loops in each condition.
    """
    try:
        if stray := _outside_its_domain(statement, assignment):
            return "excluded", f"`{stray}` has no value of its sort"
        evaluator, env = at_point(assignment, statement.actions)
        evaluator.budget = steps
        for assumption in (*sort_conditions(statement), *statement.given):
            if not evaluator.value(assumption, env):
                return "excluded", f"the assumption `{assumption.text}` does not hold"
        return ("holds" if evaluator.value(statement.says, env) else "fails"), ""
    except Undefined as failure:
        return "undefined", str(failure)
    except Undecided as failure:
        return "undecided", str(failure)


def outcome(statement: Statement, assignment: Assignment) -> Outcome:
    return explained_outcome(statement, assignment)[0]


def _outside_its_domain(statement: Statement, assignment: Assignment) -> str | None:
    counted = {"N": "player", **{name: sort for sort, name in statement.indices.items()}}
    sizes = {}
    for name in ("N", *statement.sizes):
        size = assignment.get(name)
        if not isinstance(size, int | Fraction) or size.denominator != 1 or size < 1:
            return name
        sizes[counted.get(name, "action")] = int(size)
    for name, variable in statement.variables.items():
        if not in_domain(assignment.get(name), variable, sizes, statement.actions):
            return name
    return None
