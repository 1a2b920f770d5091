"""Tries each lemma of a certificate on random cases, with the plain evaluator.

A lemma is written in the claim language and parsed again, so the trial shares no code with the
rule that stated it. A proof does not rest on this: it is a net under the rules.
"""

import itertools
import math
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple, override

from ...errors import InputError
from ...symbolic.exact.evaluator import Evaluator
from ...symbolic.exact.failures import Undecided, Undefined
from ...symbolic.exact.values import Graph, value_text
from ...symbolic.language.claims import ClaimFile
from ...symbolic.language.names import Names
from ...symbolic.language.tree import Node, Statement, Variable
from ...symbolic.normal_form import failures
from ...symbolic.normal_form.terms import SUBSET, Atom, Domain, rank_of
from ...symbolic.normal_form.text import Writer
from .checker import verified

SIZES = (2, 3, 17)
_MAX_STEPS = 320
_NUMBERS = (0, 0, 1, 1, -1, 2, 3, -2, Fraction(1, 2), Fraction(-1, 3), Fraction(3, 2))


class Trial(NamedTuple):
    rule: str
    lemma: str
    point: Mapping[str, Any]
    holds: bool


def failed_lemma(
    statement: Statement,
    certificate: Any,
    lemmas: Sequence[Statement] = (),
    facts: Sequence[Statement] = (),
    *,
    until: float = math.inf,
    seed: int = 0,
) -> str | None:
    """A lemma and a case in which it is false, or None. The kernel must accept the certificate."""
    with suppress(failures.OutOfTimeError), failures.until(until):
        task, goals = verified(statement, certificate, (*lemmas, *facts))
        stated = {
            formula: lemma.rule
            for goal in goals
            for part in goal.parts
            for lemma, formula in part.refutation.lemmas()
            if lemma.rule != "witness"  # It holds for a suitable value, not for a random one.
        }
        for formula, rule in stated.items():
            for trial in trials(rule, formula, (task.statement, *task.sources), seed):
                if not trial.holds:
                    at = ", ".join(f"{name} = {value_text(x)}" for name, x in trial.point.items())
                    return f"the rule `{rule}` states `{trial.lemma}`, which is false at {at}"
    return None


def trials(rule: str, formula: Atom, around: Sequence[Statement], seed: int) -> Iterator[Trial]:
    """One for each size at which the lemma has a value that takes few steps to find.
    The first of the statements `around` it gives the actions, and all declare its functions."""
    statement, rng = around[0], random.Random(f"{seed} {formula.rank}")
    functions = {
        name: Variable("function", variable.parameters)
        for each in reversed(around)
        for name, variable in each.variables.items()
        if variable.parameters
    }
    indices = {sort: name for each in around for sort, name in each.indices.items()}
    writer = Writer({*functions, *(variable.data.text for variable in formula.free)})
    writer.real_vectors = "vectors" if statement.actions else "profiles"
    domains = {writer.name(v): v.data.domain for v in sorted(formula.free, key=rank_of)}
    variables = {name: _declared(domain) for name, domain in domains.items()}
    bound = {v.data.domain for part in formula.inside for v in part.bound} - {SUBSET}
    if any(domain.actions not in ((), statement.actions) for domain in bound):
        return  # It would be read over the claim's actions.
    names = Names(statement.actions, {**functions, **variables}, {}, indices)
    try:
        text = writer.formula(formula)
        tree = ClaimFile("lemma", "", "", names, (), (), ()).expression(text)
    except InputError, failures.UnsupportedError:
        return
    for players in SIZES:
        failures.seconds_left()
        sizes = {"N": players} | {x: rng.randint(1, 3) for x in ("actions", *indices.values())}
        point = {name: _drawn(domain, sizes, rng) for name, domain in domains.items()}
        with suppress(Undecided, Undefined):
            holds = _AnyFunction(statement, sizes, rng).truth(tree, point, functions)
            yield Trial(rule, text, {"N": players, **point}, holds)


class _AnyFunction(Evaluator):
    """Draws a function's value when it is first asked for."""

    def __init__(self, statement: Statement, sizes: Mapping[str, int], rng: random.Random) -> None:
        super().__init__(sizes["N"], statement.actions, sizes)
        self.budget, self._rng = _MAX_STEPS, rng

    def truth(self, tree: Node, point: Mapping[str, Any], functions: Mapping[str, Any]) -> bool:
        return bool(self.value(tree, {**{name: {} for name in functions}, **point}))

    @override
    def _applied(self, function: Any, point: tuple[Any, ...]) -> Any:
        if not _is_rational(point):
            raise Undecided("a function is read at an irrational point")
        return function.setdefault(point, self._rng.choice(_NUMBERS))


def _is_rational(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_rational, value))
    return isinstance(value, int | Fraction | Graph | frozenset)


def _declared(domain: Domain) -> Variable:
    if domain == SUBSET:
        return Variable("set")
    kinds = {"profile": "vector", "action": "real", "index": "integer"}
    return Variable(kinds.get(domain.kind, domain.kind))


def _drawn(domain: Domain, sizes: Mapping[str, int], rng: random.Random) -> Any:
    players = range(sizes["N"])
    values: Sequence[Any] = domain.actions or {
        "player": players,
        "index": range(sizes.get(domain.members, 1)),
        "profile": range(sizes["actions"]),
        "integer": range(-1, 5),
        "integer-vector": range(-2, 4),
    }.get(domain.kind, _NUMBERS)
    match domain.kind:
        case _ if domain == SUBSET:
            return frozenset(k for k in players if rng.random() < 0.5)
        case "graph" | "digraph":
            directed, density = domain.kind == "digraph", rng.choice([0.3, 0.7, 1])
            pairs = (itertools.permutations if directed else itertools.combinations)(players, 2)
            edges = frozenset((i, j) for i, j in pairs if rng.random() < density)
            return Graph(len(players), edges, directed)
        case "matrix":
            return tuple(tuple(rng.choices(values, k=len(players))) for _ in players)
        case "profile" | "vector" | "integer-vector":
            return tuple(rng.choices(values, k=len(players)))
    return rng.choice(values)
