"""From what the engines found to a verdict.

A quick search of small cases comes first: it refutes most false claims, and cross-checks any proof.
Then the prover runs, and then the full search. No engine's word alone refutes a claim.
"""

import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import cast

from ..errors import InputError, InternalError
from ..numeric.claims.structure import distinct, kink
from ..symbolic.exact.values import Assignment, value_text
from ..symbolic.language.claims import Claim
from ..symbolic.language.tree import Node, Statement
from ..workers import Stopped, WorkerDiedError, Workers
from .findings import Correction, NoProof, Proof, Searched, Step
from .results import Repair, Result, Side
from .search.options import SearchOptions

_PROVER_SHARE = 0.5
_REPLAY_SHARE = 0.1
_REPAIR_SECONDS = 10.0
_REPAIR_CANDIDATES = 4
CUT_SHORT = "time ran out"


@dataclass(frozen=True)
class Judge:
    """Judges claims until one deadline."""

    workers: Workers
    deadline: float
    options: SearchOptions
    progress: Callable[[int, int], None] | None = None
    """Told of the shards of a long search."""

    def verdict(self, claim: Claim, *, in_depth: bool = True) -> Result:
        """Without `in_depth`, a claim that is not proved gets only the quick search."""
        if corner := _diff_through_a_corner(claim.statement):
            reason = f"outside the supported fragment: `diff` passes through `{corner}`"
            return Result(claim, "unknown", reason)
        try:
            return self._weighed(claim, *self._evidence(claim.statement, in_depth))
        except Stopped as stop:
            return Result(claim, "unknown", str(stop))

    def _evidence(self, statement: Statement, in_depth: bool) -> tuple[Searched, Proof | NoProof]:
        found = self._search(statement, quick=True)
        # On a graph that is written out, the search is itself the likelier proof.
        searched = in_depth and _has_a_given_graph(statement) and not _settled(found)
        if searched:
            found = _better(found, self._search(statement, quick=False))
        attempt: Proof | NoProof = NoProof("")
        if found.counterexample is None and found.undefined is None and not found.whole:
            attempt = self._prove(statement)
        if isinstance(attempt, Proof):
            wanted, hints = found.example is None, ()
        else:
            wanted, hints = in_depth and not _settled(found), attempt.hints
        if wanted and not searched:
            found = _better(found, self._search(statement, quick=False, hints=hints))
        return found, attempt

    def _weighed(self, claim: Claim, found: Searched, attempt: Proof | NoProof) -> Result:
        if isinstance(attempt, NoProof) and found.whole:
            attempt = Proof(found.whole)
        if found.counterexample is not None or found.undefined is not None:
            result = self._against(claim, found)
            if isinstance(attempt, Proof):
                point = _point(result.witness or result.undefined_at or {})
                raise InternalError(f"claim `{claim.id}` was proved, yet it fails at {point}.")
            return result
        if found.example is None:
            reason = found.obstacle or f"nothing meets the assumptions in: {found.scope}"
            return Result(claim, "unknown", reason if found.scope else CUT_SHORT)
        if isinstance(attempt, Proof):
            cross_check = Step("cross-check", f"the numeric engine agrees on {found.scope}")
            steps = attempt.steps if attempt.steps is found.whole else (*attempt.steps, cross_check)
            return Result(claim, "proved", _everything(claim.statement), steps)
        if found.obstacle:
            return Result(claim, "unknown", found.obstacle)
        return Result(claim, "checked", found.scope, (Step("no proof", attempt.reason),))

    def _left(self, share: float) -> float:
        """The time at which this share of what is left has passed."""
        now = time.monotonic()
        return now + share * (self.deadline - now)

    def _search(
        self, statement: Statement, *, quick: bool, hints: tuple[Assignment, ...] = ()
    ) -> Searched:
        found, until = Searched(""), self._left(1 - _REPLAY_SHARE)
        options = SearchOptions() if quick else self.options
        task = "verify.search.smallest:search"
        try:
            for latest in self.workers.stream(
                until, task, statement, until, quick=quick, hints=hints, options=options
            ):
                found = latest
                if self.progress and latest.shards:
                    self.progress(*latest.shards)
        except Stopped as stop:
            if found.scope and found.counterexample is None:
                return replace(found, scope=f"{found.scope}; then {stop}")
        return found

    def _prove(self, statement: Statement) -> Proof | NoProof:
        until = self._left(_PROVER_SHARE)
        try:
            return self.workers.call(until, "verify.prover.prove:prove", statement, until)
        except (Stopped, WorkerDiedError) as stop:  # Z3 can crash, which shows nothing.
            return NoProof(f"the prover stopped: {stop}")

    def _replayed(self, claim: Claim, point: Assignment, expected: str) -> str:
        task = "symbolic.exact.evaluator:explained_outcome"
        outcome, reason = self.workers.call(self.deadline, task, claim.statement, point)
        if outcome != expected:
            raise InternalError(
                f"claim `{claim.id}`: at {_point(point)} the search says `{expected}`, and the "
                f"exact evaluator `{outcome}`. {reason}"
            )
        return reason

    def _against(self, claim: Claim, found: Searched) -> Result:
        if (witness := found.counterexample) is None:
            point = found.undefined or {}
            reason = f"undefined at {_point(point)}: {self._replayed(claim, point, 'undefined')}"
            return Result(claim, "unknown", reason, undefined_at=point)
        self._replayed(claim, witness, "fails")
        sides = []
        with suppress(Stopped):
            task = "symbolic.exact.explanation:sides"
            sides = self.workers.call(self.deadline, task, claim.statement, witness)
        shown = tuple(itertools.starmap(Side, sides))
        return Result(claim, "refuted", found.scope, witness=witness, sides=shown)

    def repair(self, claim: Claim, witness: Assignment, *, in_depth: bool) -> Repair | None:
        """The first proposed correction that is proved or, `in_depth`, that a search upholds."""
        until = min(self.deadline, time.monotonic() + _REPAIR_SECONDS)
        judge = Judge(self.workers, until, SearchOptions())
        unproved = []
        for correction, corrected in judge._proposals(claim, witness):
            result = judge.verdict(corrected, in_depth=False)
            if result.verdict == "proved":
                return Repair(correction, result)
            if result.verdict == "checked":
                unproved.append((correction, corrected))
        for correction, corrected in unproved[:1] if in_depth else ():
            result = judge.verdict(corrected)
            if result and CUT_SHORT not in result.scope:
                return Repair(correction, result)
        return None

    def _proposals(self, claim: Claim, witness: Assignment) -> Iterator[tuple[Correction, Claim]]:
        proposals, until, task = [], self._left(_PROVER_SHARE), "verify.prover.repair:corrections"
        with suppress(Stopped, WorkerDiedError):
            for proposal in self.workers.stream(until, task, claim.statement, witness, until):
                proposals.append(proposal)
        for proposal in proposals[:_REPAIR_CANDIDATES]:
            says, given = proposal.says or claim.says, (*claim.given, *proposal.given)
            try:
                corrected = claim.file.claim(says, given, id=claim.id, inherit=False)
            except InputError:  # The file hides a built-in name that the correction uses.
                continue
            if time.monotonic() < self.deadline:
                yield proposal, corrected

    def unneeded(self, claim: Claim) -> tuple[str, ...]:
        """Assumptions that can all be dropped together, with the claim still proved."""
        kept, dropped = list(claim.given), []
        for assumption in claim.given:
            rest = [other for other in kept if other != assumption]
            weaker = claim.file.claim(claim.says, rest, id=claim.id, inherit=False)
            if assumption in weaker.given:  # A written-out graph brings its own `N == n` back.
                continue
            if self.verdict(weaker, in_depth=False).verdict == "proved":
                kept, dropped = rest, [*dropped, assumption]
        return tuple(dropped)


def _settled(found: Searched) -> bool:
    """Whether no further search could change the verdict, or find a smaller witness."""
    return found.smallest if found.counterexample is not None else bool(found.whole)


def _has_a_given_graph(statement: Statement) -> bool:
    parts = (statement.says, *statement.given)
    return any(node.op == "graph6" for part in parts for node in part.walk())


def _better(quick: Searched, full: Searched) -> Searched:
    """The full search's findings, unless it stopped before it had caught up."""
    if not full.scope or (quick.counterexample is not None and full.counterexample is None):
        if quick.counterexample is None and quick.scope and CUT_SHORT not in quick.scope:
            return replace(quick, scope=f"{quick.scope}; then {CUT_SHORT}")
        return quick
    return replace(
        full, undefined=full.undefined or quick.undefined, example=full.example or quick.example
    )


def _point(assignment: Assignment) -> str:
    return ", ".join(f"{name} = {value_text(value)}" for name, value in assignment.items())


def _everything(statement: Statement) -> str:
    ranges = ["every N", *(f"every {sort} {name}" for name, sort in statement.variables.items())]
    return ", ".join(ranges) + (", under the assumptions" if statement.given else "")


def _diff_through_a_corner(statement: Statement) -> str | None:
    """The text of a condition, `abs`, `max` or function that a derivative would pass through."""
    for node in distinct(statement.says, *statement.given):
        if node.op == "diff" and (corner := kink(node)):
            return cast(Node, corner).text or node.text or corner.op
    return None
