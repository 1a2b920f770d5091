"""From a record's evidence to the result that it supports, or the reason why it supports none.

A witness is replayed by the plain evaluator, and a certificate by the kernel. What only a search
can show, such as a scope, is searched again.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...symbolic.exact.values import Assignment, Graph
from ...symbolic.language.claims import Claim
from ...symbolic.language.names import within
from ...workers import CUT_SHORT, Stopped
from .. import amendments
from ..findings import Correction, NoProof, Step
from ..judge import Judge, proved, undefined
from ..reports import witness_json
from ..results import Repair, Result
from ..search.hunt.findings import GUIDED, without_figures

type Record = Mapping[str, Any]

_ANOTHER_WALK = "its scope, since the guided search took another path on this machine"
INTERRUPTIONS = (CUT_SHORT, "memory ran out", "process died", "internal error")
_SMALLEST = "no counterexample has fewer players"


class Mismatch(Exception):
    """The report says something that is not so."""


@dataclass
class Examiner:
    judge: Judge
    current: bool
    """Whether the report has today's format, and so today's wording."""
    unconfirmed: list[str] = field(default_factory=list)
    """What could be neither confirmed nor faulted."""

    def result(self, claim: Claim, record: Record, judge: Judge) -> Result:
        match record["verdict"]:
            case "refuted":
                result = self._refuted(claim, record, judge)
            case "proved":
                result = self._proved(claim, record, judge)
            case "unknown" if "undefined_at" in record:
                point, reason = self._at(claim, record, "undefined_at", "undefined")
                result = undefined(claim, point, reason)
            case "checked" | "unknown":
                result = self._undecided(claim, record, judge)
            case other:
                raise Mismatch(f"`{other}` is no verdict on a statement")
        if "repair" in record and result.witness is not None:
            result = replace(result, repair=self._repair(claim, result.witness, record["repair"]))
        if "unneeded" in record and result.verdict == "proved":
            result = replace(result, unneeded=self._unneeded(claim, record["unneeded"], judge))
        return result

    def _at(self, claim: Claim, record: Record, key: str, wanted: str) -> tuple[Assignment, str]:
        with within(f"its `{key}` cannot be read"):
            point = _decoded(record[key], claim)
        outcome, reason = self.judge.outcome(claim.statement, point)
        if outcome != wanted:
            raise Mismatch(f"at its `{key}`, {reason or f'the claim {outcome}'}")
        return point, reason

    def _interrupted(self, record: Record, again: Result) -> bool:
        """Whether the clock, and not the claim, may be why the two scopes differ."""
        scopes = f"{record['scope']} {again.scope}"
        return any(interruption in scopes for interruption in INTERRUPTIONS)

    def _refuted(self, claim: Claim, record: Record, judge: Judge) -> Result:
        witness, _ = self._at(claim, record, "witness", "fails")
        sides = judge.sides(claim.statement, witness) if record["sides"] else ()
        result = Result(claim, "refuted", "", witness=witness, sides=sides)
        said_smallest = _SMALLEST in record["scope"]
        if not self.current and not said_smallest:
            return result
        again = judge.verdict(claim)
        smaller = again.witness is not None and _size(again.witness) < _size(witness)
        if smaller and said_smallest:
            raise Mismatch("its witness is not the smallest")
        if self._interrupted(record, again) and (smaller or again.scope != record["scope"]):
            self.unconfirmed.append("its scope, since a search was cut short")
            return replace(result, scope=record["scope"])
        if GUIDED in record["scope"] and (smaller or again.scope != record["scope"]):
            self.unconfirmed.append(_ANOTHER_WALK)
            return replace(result, scope=record["scope"])
        if smaller and self.current:
            raise Mismatch("its witness is not the one that its search finds")
        return replace(result, scope=again.scope)

    def _proved(self, claim: Claim, record: Record, judge: Judge) -> Result:
        if self.current and "certificate" in record:
            return self._certified(claim, record, judge)
        if not self.current:
            for obligation in (each for step in record["steps"] for each in step["obligations"]):
                script, seconds = str(obligation["smtlib"]), judge.deadline - time.monotonic()
                if not judge.call("verify.kernel.smt:is_unsat", script, seconds):
                    raise Mismatch(f"Z3 does not confirm the obligation `{obligation['name']}`")
        again = judge.verdict(claim)
        if again.verdict != "proved":
            raise Mismatch(f"checked again, it is `{again.verdict}`: {again.scope}")
        return again

    def _certified(self, claim: Claim, record: Record, judge: Judge) -> Result:
        statement, known = claim.statement, judge.premises
        given = (statement, record["certificate"], known.lemmas, known.facts)
        proof = judge.call(
            "verify.prose.account:explained", *given, until=judge.deadline, file=claim.file
        )
        if isinstance(proof, NoProof):
            if CUT_SHORT in proof.reason:
                raise Stopped(CUT_SHORT)
            raise Mismatch(f"the kernel refuses its certificate: {proof.reason}")
        if failure := judge.call("verify.kernel.trials:failed_lemma", *given, until=judge.deadline):
            raise Mismatch(f"a lemma of its proof fails: {failure}")
        example = _decoded(record["example"], claim)
        # Where the plain evaluator cannot tell, a search must find that the claim is not vacuous.
        outcome, reason = judge.outcome(statement, example)
        if outcome != "holds" and (
            outcome != "undecided" or not judge.search(statement, quick=True).example
        ):
            raise Mismatch(f"its example does not show that the assumptions can be met: {reason}")
        return proved(claim, proof, example)

    def _undecided(self, claim: Claim, record: Record, judge: Judge) -> Result:
        verdict, again = record["verdict"], judge.verdict(claim)
        interrupted = self._interrupted(record, again)
        lenient = interrupted or not self.current
        if again.verdict != verdict and not (lenient and (again or verdict == "unknown")):
            raise Mismatch(f"checked again, it is `{again.verdict}`: {again.scope}")
        if again.verdict == verdict and not interrupted:
            scopes = again.scope, record["scope"]
            if len(set(scopes)) == 1 or len(set(map(without_figures, scopes))) > 1:
                return again
            self.unconfirmed.append(_ANOTHER_WALK)
            return replace(again, scope=record["scope"])
        self.unconfirmed.append(f"its scope; checked again it is {again.verdict}: {again.scope}")
        steps = tuple(Step("no proof", step["text"]) for step in record["steps"])
        return Result(claim, verdict, record["scope"], steps, stuck_at=record.get("stuck_at"))

    def _repair(self, claim: Claim, witness: Assignment, record: Record) -> Repair:
        judge, residual = amendments.for_amendments(self.judge), record["residual"]
        says = None if record["says"] == claim.says else record["says"]
        correction = Correction(says, tuple(record["added"]), residual)
        corrected = amendments.corrected_claim(claim, correction)
        if record["verdict"] not in ("proved", "checked"):
            raise Mismatch("its correction is neither proved nor checked")
        if not amendments.survives(judge, corrected, witness):
            raise Mismatch("its correction fails at its own witness")
        if residual is not None and (
            doubt := amendments.doubt_about(judge, claim, witness, residual)
        ):
            raise Mismatch(f"its residual does not stand: {doubt}")
        return Repair(correction, self.result(corrected, record, judge), record.get("withheld", ""))

    def _unneeded(self, claim: Claim, dropped: Sequence[str], judge: Judge) -> tuple[str, ...]:
        weaker = amendments.without(claim, tuple(dropped))
        if not set(dropped) <= set(claim.given) - set(weaker.given):
            raise Mismatch("what it calls unneeded is not an assumption that can be dropped")
        if dropped and judge.verdict(weaker).verdict != "proved":
            raise Mismatch("it is not proved without the assumptions said to be unneeded")
        return tuple(dropped)


def _size(witness: Assignment) -> tuple[Any, int]:
    return witness["N"], sum(len(x.edges) for x in witness.values() if isinstance(x, Graph))


def _decoded(data: Any, claim: Claim) -> Assignment:
    return witness_json.decode(data, claim.statement)
