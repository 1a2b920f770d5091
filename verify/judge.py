"""From what the engines found to a verdict.

A quick search of small cases comes first: it refutes most false claims, and cross-checks any proof.
Then the prover runs, and then the full search. No engine's word alone refutes a claim.
"""

import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..errors import InternalError
from ..symbolic.exact.values import Assignment, value_text
from ..symbolic.language.claims import Claim
from ..symbolic.language.tree import Statement
from ..workers import CUT_SHORT, CrashError, Stopped, Task, WorkerDiedError, Workers
from .findings import NoProof, Proof, Searched, Step
from .results import Result, Side
from .search.options import SearchOptions
lazy from ..numeric.claims.structure import distinct, kink

CROSS_CHECK = Step("cross-check", "The numeric engine finds no counterexample among small cases.")
_PROVER_SHARE = 0.6
_REPLAY_SHARE = 0.1


@dataclass(frozen=True)
class Premises:
    """What has been proved already, and may be used."""

    lemmas: tuple[Statement, ...] = ()
    facts: tuple[Statement, ...] = ()
    """Earlier lines of the claim's own proof."""

    @staticmethod
    def of(using: Sequence[Any], lines: Sequence[Any] = ()) -> Premises:
        def proved(results: Sequence[Any]) -> tuple[Statement, ...]:
            return tuple(each.claim.statement for each in results if each.verdict == "proved")

        return Premises(proved(using), proved(lines))


@dataclass(frozen=True)
class Judge:
    """Judges claims until one deadline."""

    workers: Workers
    deadline: float
    options: SearchOptions
    progress: Callable[[int, int], None] | None = None
    """Told of the shards of a long search."""
    premises: Premises = Premises()

    def verdict(self, claim: Claim, *, in_depth: bool = True) -> Result:
        """Without `in_depth`, a claim that is not proved gets only the quick search."""
        if corner := _diff_through_a_corner(claim.statement):
            reason = f"outside the supported fragment: `diff` passes through `{corner}`"
            return Result(claim, "unknown", reason)
        try:
            return self._weighed(claim, *self._evidence(claim, in_depth))
        except Stopped as stop:
            return Result(claim, "unknown", str(stop))

    def stream(self, until: float, task: Task, /, *args: Any, **options: Any) -> Iterator[Any]:
        """What an engine yields. If its worker is lost it starts again, once."""
        for _ in range(2):
            with suppress(WorkerDiedError):
                yield from self.workers.stream(until, task, *args, **options)
                return
        raise Stopped("a worker process died, twice")

    def call(self, task: Task, /, *args: Any, **options: Any) -> Any:
        return list(self.stream(self.deadline, task, *args, **options))[-1]

    def outcome(self, statement: Statement, point: Assignment) -> tuple[str, str]:
        """What the plain evaluator finds at a point, and why."""
        return self.call("symbolic.exact.evaluator:explained_outcome", statement, point)

    def left(self, share: float) -> float:
        """The time at which this share of what is left has passed."""
        now = time.monotonic()
        return now + share * (self.deadline - now)

    def search(
        self,
        statement: Statement,
        *,
        quick: bool,
        hints: tuple[Assignment, ...] = (),
        for_example: bool = False,
    ) -> Searched:
        found, until = Searched(""), self.left(1 - _REPLAY_SHARE)
        options = SearchOptions() if quick else self.options
        task = "verify.search.smallest:search"
        try:
            for latest in self.stream(
                until, task, statement, until, quick=quick, hints=hints, options=options
            ):
                found = latest
                if self.progress and latest.shards:
                    self.progress(*latest.shards)
                if for_example and latest.example is not None:
                    break
        except Stopped as stop:
            if not found.scope:
                return replace(found, obstacle=str(stop))
            return replace(found, scope=f"{found.scope}; then {stop}")
        return found

    def _evidence(self, claim: Claim, in_depth: bool) -> tuple[Searched, Proof | NoProof]:
        statement = claim.statement
        found = self.search(statement, quick=True)
        # On a graph that is written out, the search is itself the likelier proof.
        searched = in_depth and _has_a_given_graph(statement) and not _settled(found)
        if searched:
            found = _better(found, self.search(statement, quick=False))
        attempt: Proof | NoProof = NoProof("")
        if found.counterexample is None and found.undefined is None and not found.whole:
            attempt = self._prove(claim)
        if isinstance(attempt, Proof):
            wanted, hints = found.example is None, ()
        else:
            wanted, hints = in_depth and not _settled(found), attempt.hints
        if wanted and not searched:
            found = _better(
                found,
                self.search(
                    statement, quick=False, hints=hints, for_example=isinstance(attempt, Proof)
                ),
            )
        return found, attempt

    def _weighed(self, claim: Claim, found: Searched, attempt: Proof | NoProof) -> Result:
        if found.counterexample is not None or found.undefined is not None:
            result = self._against(claim, found)
            if isinstance(attempt, Proof) or found.whole:
                point = point_text(result.witness or result.undefined_at or {})
                raise InternalError(f"claim `{claim.id}` was proved, yet it fails at {point}.")
            return result
        if found.example is None:
            reason = found.obstacle or f"nothing meets the assumptions in: {found.scope}"
            return Result(claim, "unknown", reason if found.scope or found.obstacle else CUT_SHORT)
        if isinstance(attempt, Proof):
            return proved(claim, attempt, found.example)
        if found.whole:
            return Result(claim, "proved", everything(claim.statement), found.whole)
        late = f"; in the prover, {CUT_SHORT}" if CUT_SHORT in attempt.reason else ""
        verdict, scope = ("unknown", found.obstacle) if found.obstacle else ("checked", found.scope)
        steps = (Step("no proof", attempt.reason),)
        return Result(claim, verdict, scope + late, steps, stuck_at=attempt.goal)

    def _prove(self, claim: Claim) -> Proof | NoProof:
        until, task = self.left(_PROVER_SHARE), "verify.search.hunt.glance:prove_unless_refuted"
        known: dict[str, Any] = {
            "lemmas": self.premises.lemmas,
            "facts": self.premises.facts,
            "file": claim.file,
        }
        known["effort"] = self.options.effort
        try:
            return list(self.stream(until, task, claim.statement, until, **known))[-1]
        except Stopped as stop:
            return NoProof(str(stop))
        except CrashError as crash:  # The search for a proof is not trusted, so this shows nothing.
            return NoProof(f"the prover failed: {str(crash).strip().splitlines()[-1]}")

    def _replayed(self, claim: Claim, point: Assignment, expected: str) -> str:
        outcome, reason = self.outcome(claim.statement, point)
        if outcome != expected:
            raise InternalError(
                f"claim `{claim.id}`: at {point_text(point)} the search says `{expected}`, and the "
                f"exact evaluator `{outcome}`. {reason}"
            )
        return reason

    def _against(self, claim: Claim, found: Searched) -> Result:
        if (witness := found.counterexample) is None:
            point = found.undefined or {}
            return undefined(claim, point, self._replayed(claim, point, "undefined"))
        self._replayed(claim, witness, "fails")
        sides: tuple[Side, ...] = ()
        with suppress(Stopped):
            sides = self.sides(claim.statement, witness)
        return Result(claim, "refuted", found.scope, witness=witness, sides=sides)

    def sides(self, statement: Statement, witness: Assignment) -> tuple[Side, ...]:
        pairs = self.call("symbolic.exact.explanation:sides", statement, witness)
        return tuple(itertools.starmap(Side, pairs))


def proved(claim: Claim, proof: Proof, example: Assignment) -> Result:
    scope, steps = everything(claim.statement), (*proof.steps, CROSS_CHECK)
    return Result(claim, "proved", scope, steps, certificate=proof.certificate, example=example)


def undefined(claim: Claim, point: Assignment, reason: str) -> Result:
    return Result(
        claim, "unknown", f"undefined at {point_text(point)}: {reason}", undefined_at=point
    )


def everything(statement: Statement) -> str:
    ranges = ["every N", *(f"every {sort} {name}" for name, sort in statement.variables.items())]
    ranges[1:1] = (f"every number of {name}" for name in statement.sizes)
    return ", ".join(ranges) + (", under the assumptions" if statement.given else "")


def point_text(assignment: Assignment) -> str:
    return ", ".join(f"{name} = {value_text(value)}" for name, value in assignment.items())


def _settled(found: Searched) -> bool:
    """Whether no further search could change the verdict, or find a smaller witness."""
    return found.smallest if found.counterexample is not None else bool(found.whole)


def _has_a_given_graph(statement: Statement) -> bool:
    parts = (statement.says, *statement.given)
    return any(node.op == "graph6" for part in parts for node in part.walk())


def _better(quick: Searched, full: Searched) -> Searched:
    """The full search's findings, unless it stopped before it had caught up."""
    if not full.scope and quick.scope and CUT_SHORT not in quick.scope:
        return replace(quick, scope=f"{quick.scope}; then {full.obstacle or CUT_SHORT}")
    if quick.scope and not full.scope:
        return quick
    if quick.counterexample is not None and full.counterexample is None:
        late = CUT_SHORT in full.scope and CUT_SHORT not in quick.scope
        return replace(quick, scope=f"{quick.scope}; then {CUT_SHORT}") if late else quick
    return replace(
        full, undefined=full.undefined or quick.undefined, example=full.example or quick.example
    )


def _diff_through_a_corner(statement: Statement) -> str | None:
    """The text of a condition, `abs`, `max` or function that a derivative would pass through."""
    for node in distinct(statement.says, *statement.given):
        if node.op == "diff" and (corner := kink(node)):
            return corner.text or node.text or corner.op
    return None
