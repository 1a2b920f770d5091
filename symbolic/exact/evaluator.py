"""The value of a tree at one point, by the plainest exact reading of each operation."""

import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal

from ..language.tree import Node, Statement
from . import operations, quantifiers
from .chain import Chain
from .derivatives import derivative_at_zero, fixed
from .domains import exact_value, in_domain
from .failures import Undecided, Undefined
from .limits import limit_at_infinity
from .operations import STRICT, entries, equal, whole
from .values import Assignment, Graph

Outcome = Literal["holds", "fails", "excluded", "undefined", "undecided"]
Environment = Mapping[str, Any]

_WORTH_KEEPING = frozenset({"A", "matmul", "matrix_power", "graph6", "vector", "diff", "limit"})


class Evaluator:
    """Evaluates trees for one number of players and one set of actions."""

    def __init__(self, players: int, actions: Sequence[Fraction] | None) -> None:
        self.players = players
        self.actions = None if actions is None else tuple(map(exact_value, actions))
        self._latest: dict[object, tuple[list[Any], Any]] = {}

    def value(self, node: Node, env: Environment) -> Any:
        if node.op == "var":
            return env[node.value]
        if node.op in _WORTH_KEEPING or node.bound:
            inputs = [node, *(env[name] for name in node.free)]
            return self._kept(id(node), inputs, lambda: self._computed(node, env))
        return self._computed(node, env)

    def _kept(self, key: object, inputs: list[Any], compute: Callable[[], Any]) -> Any:
        """The last value again while its inputs stay, so that a loop does not repeat work."""
        latest = self._latest.get(key)
        if latest is None or not all(map(operator.is_, latest[0], inputs, strict=False)):
            latest = self._latest[key] = inputs, compute()
        return latest[1]

    def _computed(self, node: Node, env: Environment) -> Any:
        op, args = node.op, node.args
        if op in STRICT:
            return STRICT[op](*[self.value(arg, env) for arg in args])
        match op:
            case "number" | "truth":
                return exact_value(node.value)
            case "N":
                return self.players
            case "graph6":
                return Graph(self.players, frozenset(node.value))
            case "player":
                index = whole(self.value(args[0], env))
                if not 0 <= index < self.players:
                    raise Undefined("an index outside the players")
                return index
            case "and":
                return all(self.value(arg, env) for arg in args)
            case "or":
                return any(self.value(arg, env) for arg in args)
            case "implies":
                return not self.value(args[0], env) or self.value(args[1], env)
            case "if":
                return self.value(args[1] if self.value(args[0], env) else args[2], env)
            case "guard":
                if not self.value(args[0], env):
                    raise Undefined(f"`{node.text}` has no value" if node.text else "no value")
                return self.value(args[1], env)
            case "all":
                return self.find(node, False, env) is None
            case "any":
                return self.find(node, True, env) is not None
            case "everyone":
                return (self.value(args[0], env),) * len(entries(self.players))
            case "vector":
                return tuple(map(self._function(node, env), entries(self.players)))
            case "diff":
                return derivative_at_zero(self._function(node, env))
            case "limit":
                return limit_at_infinity(lambda far: fixed(self._function(node, env)(far)))
            case "apply":
                point, function = tuple(self.value(arg, env) for arg in args), env[node.value]
                equal(point, point)  # Refuses an argument that varies under `diff`.
                return next((y for x, y in function.table if equal(x, point)), function.default)
            case "mu":
                return self._stationary(node, env)
        terms = [self.value(args[0], inner) for inner in self._bindings(args[1:], env)]
        if not terms:
            return operations.of_no_terms(op, node.sort, self.players)
        return operations.OF_SOME_TERMS[op](terms)

    def _function(self, node: Node, env: Environment) -> Callable[[Any], Any]:
        variable, body = node.args
        return lambda x: self.value(body, {**env, variable.value: x})

    def _elements(self, values: Node, env: Environment) -> Iterable[tuple[Any, ...]]:
        """What a finite range gives to the variables of its clause."""
        args = [self.value(arg, env) for arg in values.args]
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
        return sorted(args[0].edges)

    def _entered(self, clause: Node, env: Environment) -> Iterator[Environment]:
        if clause.op == "where":
            if self.value(clause.args[0], env):
                yield env
            return
        names = [variable.value for variable in clause.args[1:]]
        for element in self._elements(clause.args[0], env):
            yield {**env, **dict(zip(names, element, strict=True))}

    def _bindings(self, clauses: Sequence[Node], env: Environment) -> Iterator[Environment]:
        for inner in self._entered(clauses[0], env):
            yield from self._bindings(clauses[1:], inner) if clauses[1:] else [inner]

    def find(self, generator: Node, wanted: bool, env: Environment) -> Environment | None:
        """The first binding of a generator's variables at which its condition is `wanted`."""
        body, *clauses = generator.args

        def onward(position: int, env: Environment) -> Environment | None:
            if position == len(clauses):
                return env if self.value(body, env) == wanted else None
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
            if values != "profiles":
                return test(x)
            full = len(start) + 1 == self.players
            return test((*start, x)) if full else self._among_numbers(values, test, (*start, x))

        point = quantifiers.find(lambda x: continued(x) is not None, whole=values == "integers")
        return None if point is None else continued(point)

    def _stationary(self, node: Node, env: Environment) -> Any:
        profile, beta = (self.value(arg, env) for arg in node.args[:2])
        player, state, payoff = node.args[2:]
        actions = self.actions or ()

        def pays(i: int, positions: Sequence[int]) -> Any:
            played = tuple(actions[k] for k in positions)
            return self.value(payoff, {**env, player.value: i, state.value: played})

        inputs = [node, *(env[name] for name in payoff.free - {player.value, state.value})]
        chain = self._kept((id(node), 1), inputs, lambda: Chain(self.players, len(actions), pays))
        law = self._kept((id(node), 2), [chain, beta], lambda: chain.law(beta))
        return law(tuple([equal(x, action) for action in actions].index(True) for x in profile))


def at_point(
    assignment: Assignment, actions: Sequence[Fraction] | None
) -> tuple[Evaluator, Environment]:
    env = {name: exact_value(value) for name, value in assignment.items()}
    return Evaluator(env["N"], actions), env


def evaluate(node: Node, assignment: Assignment, actions: Sequence[Fraction] | None) -> Any:
    """A bool, an int, a Fraction, a `Real`, a `Graph` or tuples of them.

    Raises `Undefined` or `Undecided` where there is no value to give.
    """
    evaluator, env = at_point(assignment, actions)
    return evaluator.value(node, env)


def explained_outcome(statement: Statement, assignment: Assignment) -> tuple[Outcome, str]:
    """The outcome and, unless the statement holds or fails, the reason."""
    try:
        if stray := _outside_its_domain(statement, assignment):
            return "excluded", f"`{stray}` has no value of its sort"
        evaluator, env = at_point(assignment, statement.actions)
        for assumption in statement.given:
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
    players = assignment.get("N")
    if not isinstance(players, int | Fraction) or players.denominator != 1 or players < 1:
        return "N"
    for name, variable in statement.variables.items():
        if not in_domain(assignment.get(name), variable, int(players), statement.actions):
            return name
    return None
