"""Reads a derived formula back from its text, and compares it with what it is a formula for."""

import itertools
import math
import random
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from ...errors import InputError
from ...numeric.claims.scope import OutOfEffortError
from ...numeric.claims.sweep import Tally, TooLargePointError, sweep
from ...symbolic.exact.evaluator import at_point
from ...symbolic.exact.failures import Undecided, Undefined
from ...symbolic.exact.samples import random_point
from ...symbolic.exact.values import value_text
from ...symbolic.language import build
from ...symbolic.language.claims import ClaimFile
from ...symbolic.language.elaboration import scope_of
from ...symbolic.language.names import Names, is_built_in
from ...symbolic.language.requirements import needed_for_a_value
from ...symbolic.language.scope import Notes
from ...symbolic.language.tree import Formula, Node, Statement, Variable
from ...symbolic.normal_form.failures import seconds_left
from ..findings import Proof
from ..prover.prove import prove
from ..search.cases import Cases
from ..search.problem import prepared
from ..search.samples import Sampler

OWN = "ǁ"
"""Starts the names that stand for the payoff and for earlier formulas. No file has such a name."""
_SIZES = (3, 2, 4, 1, 3, 5)
_POINTS, _TRIES, _STEPS = 12, 120, 200_000
_MOST_PROFILES, _MOST_PROFILES_IN_ARRAYS = 100, 2_000


class DoubtError(Exception):
    """Why a formula cannot be shown."""


@dataclass(frozen=True)
class Check:
    """Two expressions that must be equal wherever the first is defined."""

    source: str
    shown: str
    given: Sequence[str] = ()
    defined: Sequence[str] = ()
    """Other expressions that may be taken to be defined."""


@dataclass(frozen=True)
class Agreement:
    points: int
    """At how many points the exact evaluator confirmed it."""
    in_arrays: bool
    proved: bool


class Examiner:
    def __init__(self, file: ClaimFile, payoff: Formula, variables: Mapping[str, Variable]) -> None:
        self._file, self._payoff, self.variables = file, payoff, dict(variables)
        self._known: dict[str, tuple[Sequence[Node], Node]] = {}
        self._serials = iter(range(10**6, 10**18))  # Unlike a `count`, this can be pickled.
        self.assumptions: Sequence[Node] = ()
        self._learn("U", payoff.parameters[-2:], payoff.body)

    def _learn(self, name: str, parameters: Sequence[Node], body: Node) -> None:
        sorts = ("real" if each.sort == "number" else each.sort for each in parameters)
        kinds = [
            x if p.domain != "player" else "player" for x, p in zip(sorts, parameters, strict=True)
        ]
        self.variables[OWN + name] = Variable("function", (*kinds,)) if kinds else Variable("real")
        self._known[OWN + name] = parameters, body

    def read(self, text: str) -> Node:
        definitions = {x: d for x, d in self._file.definitions.items() if not is_built_in(x)}
        names = Names(self._file.actions, self.variables, definitions, self._file.indices)
        scope = scope_of(names, Notes(self._serials), text)
        try:
            return self._inlined(scope.read(scope.source.tree))
        except InputError as error:
            raise DoubtError(f"it cannot be read back: {str(error).splitlines()[0]}") from None

    def _inlined(self, node: Node) -> Node:
        if node.free.isdisjoint(self._known):
            return node
        args = tuple(map(self._inlined, node.args))
        if node.op not in ("var", "apply") or node.value not in self._known:
            return replace(node, args=args)
        parameters, body = self._known[node.value]
        for parameter, argument in zip(parameters, args, strict=True):
            body = body.substitute(parameter.value, argument)
        return body

    def define(self, name: str, parameters: Sequence[str], terms: Sequence[str]) -> None:
        """Let a name stand for a formula. Its terms are read one by one, as they may be long."""
        trees = [self.read(term) for term in terms]
        while len(trees) > 1:
            pairs = itertools.batched(trees, 2, strict=False)
            trees = [reduce(lambda x, y: Node("add", "number", (x, y)), pair) for pair in pairs]
        body, slots = trees[0], []
        for parameter in parameters:
            slots.append(
                build.variable(f"#{next(self._serials)}", self.variables[parameter].domain)
            )
            body = body.substitute(parameter, slots[-1])
        self._learn(name, slots, body)

    def agreement(self, check: Check) -> Agreement:
        source, shown = self.read(check.source), self.read(check.shown)
        defined = [source, *map(self.read, check.defined)]
        given = [*self.assumptions, *map(self.read, check.given)]
        given += [condition for part in defined for condition in needed_for_a_value(part)]
        says = build.condition("eq", source, shown)
        free = says.free.union(*(part.free for part in (*given, *defined)))
        variables = {name: sort for name, sort in self.variables.items() if name in free}
        statement = Statement(says, (*given,), variables, self._file.actions, self._payoff.indices)
        points = _confirmations(statement, [x for x in defined if build.may_be_undefined(x)])
        in_arrays = _holds_in_arrays(statement)
        proof = prove(statement, time.monotonic() + seconds_left())
        seconds_left()
        return Agreement(points, in_arrays, isinstance(proof, Proof))


def _most_players(statement: Statement, profiles: int) -> int:
    lists_profiles = any(node.op == "profiles" for node in statement.says.walk())
    if not lists_profiles or not isinstance(statement.actions, tuple):
        return max(_SIZES)
    return max(2, int(math.log(profiles, max(2, len(statement.actions)))))


def _confirmations(statement: Statement, defined: Sequence[Node]) -> int:
    """At how many random points the exact evaluator finds the two sides equal."""
    rng, confirmed = random.Random(0), 0
    for players in itertools.islice(itertools.cycle(_SIZES), _TRIES):
        seconds_left()
        point = random_point(statement, min(players, _most_players(statement, _MOST_PROFILES)), rng)
        evaluator, env = at_point(point, statement.actions)
        evaluator.budget, met = _STEPS, False
        try:
            for part in defined:
                evaluator.value(part, env)
            met = all(evaluator.value(condition, env) for condition in statement.given)
            if met and not evaluator.value(statement.says, env):
                raise DoubtError(f"it is false at {_place(point)}")
        except Undefined:
            if met:
                raise DoubtError(f"it has no value at {_place(point)}") from None
        except Undecided:
            continue
        if (confirmed := confirmed + met) == _POINTS:
            break
    if not confirmed:
        raise DoubtError("the exact evaluator found no case in which to check it")
    return confirmed


def _place(point: Mapping[str, object]) -> str:
    texts = (f"{name} = {value_text(value)}" for name, value in point.items())  # pyright: ignore[reportArgumentType]
    return "; ".join(text for text in texts if len(text) <= 60)


def _holds_in_arrays(statement: Statement) -> bool:
    """Whether the numeric engine confirms it anywhere, on larger graphs than the exact one sees."""
    problem, tally = prepared(statement), Tally()
    problem = problem.at((2,) * len(problem.open_sizes))
    players = min(7, _most_players(statement, _MOST_PROFILES_IN_ARRAYS))
    cases = [table.thinned(3) for table in Cases(problem, players, frozenset(), 0).tables()]
    tables = [*cases, Sampler(problem, players, cases, 8).rows().thinned(8)]
    run = problem.run(players, allowance=10**9)
    try:
        sweep(run, problem.statement.says, problem.statement.given, tables, tally)
    except TooLargePointError, OutOfEffortError:
        return False
    if tally.failing is not None:
        raise DoubtError(f"the numeric engine finds it false with {players} players")
    return tally.held > 0
