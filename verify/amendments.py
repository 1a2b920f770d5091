"""Claims near a judged one: corrections of a false claim, and a true one with fewer assumptions.

The prover only proposes them as text. Whatever is shown has been parsed back and judged.
"""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ..errors import InputError
from ..symbolic.exact.values import Assignment
from ..symbolic.language import build
from ..symbolic.language.claims import Claim
from ..workers import CUT_SHORT, CrashError, Stopped
from .findings import Correction
from .judge import Judge, Premises
from .results import Repair, Result
from .search.options import SearchOptions

_CANDIDATES = 4
_PROPOSING_SHARE = 0.5


def repair(judge: Judge, claim: Claim, witness: Assignment, *, in_depth: bool) -> Repair | None:
    """The first proposed correction that is proved or, `in_depth`, that a search upholds."""
    judge, unproved = for_amendments(judge), []
    with suppress(Stopped, CrashError):  # The refutation stands without a correction.
        for correction, corrected in _proposals(judge, claim, witness):
            result = judge.verdict(corrected, in_depth=False)
            if result.verdict == "proved":
                return _repair(judge, claim, witness, correction, result)
            if result.verdict == "checked":
                unproved.append((correction, corrected))
        for correction, corrected in unproved[:1] if in_depth else ():
            result = judge.verdict(corrected)
            if result and CUT_SHORT not in result.scope:
                return _repair(judge, claim, witness, correction, result)
    return None


def for_amendments(judge: Judge) -> Judge:
    return replace(judge, options=SearchOptions(), premises=Premises(), progress=None)


def corrected_claim(claim: Claim, correction: Correction) -> Claim:
    says, given = correction.says or claim.says, (*claim.given, *correction.given)
    return claim.file.claim(says, given, id=claim.id, inherit=False)


def _proposals(
    judge: Judge, claim: Claim, witness: Assignment
) -> Iterator[tuple[Correction, Claim]]:
    proposals: dict[Correction, None] = {}
    until, task = judge.left(_PROPOSING_SHARE), "verify.prover.repair:corrections"
    with suppress(Stopped, CrashError):
        taken = (*claim.file.variables, *claim.file.definitions)
        for proposal in judge.stream(until, task, claim.statement, witness, until, taken):
            proposals[proposal] = None
    for proposal in list(proposals)[:_CANDIDATES]:
        try:
            corrected = corrected_claim(claim, proposal)
        except InputError:  # The file hides a built-in name that the correction uses.
            continue
        if time.monotonic() < judge.deadline and survives(judge, corrected, witness):
            yield proposal, corrected


def survives(judge: Judge, corrected: Claim, witness: Assignment) -> bool:
    """Whether the plain evaluator accepts a corrected claim at the old counterexample."""
    return judge.outcome(corrected.statement, witness)[0] in ("holds", "excluded")


def _repair(
    judge: Judge, claim: Claim, witness: Assignment, correction: Correction, result: Result
) -> Repair:
    if correction.residual and (doubt := doubt_about(judge, claim, witness, correction.residual)):
        return Repair(replace(correction, residual=None), result, withheld=doubt)
    return Repair(correction, result)


def doubt_about(judge: Judge, claim: Claim, witness: Assignment, residual: str) -> str:
    """Why a residual cannot be shown as left − right, or nothing if it can."""
    statement = claim.statement
    try:
        parsed = claim.file.expression(residual)
    except InputError:
        return "it cannot be written with this file's names"
    says = statement.says
    if says.op != "eq" or parsed.sort != says.args[0].sort or parsed.sort == "condition":
        return "it is not a difference of the two sides"
    gap = build.arithmetic("sub", parsed.sort, *says.args)
    identity = replace(statement, says=build.condition("eq", gap, parsed))
    if parsed.free - set(statement.variables) or judge.outcome(identity, witness)[0] != "holds":
        return "as this file reads it, it is not the difference at the counterexample"
    result = judge.verdict(replace(claim, statement=identity), in_depth=False)
    return "" if result.verdict == "proved" else "it was not proved to be the difference"


def without(claim: Claim, dropped: tuple[str, ...]) -> Claim:
    rest = [assumption for assumption in claim.given if assumption not in dropped]
    return claim.file.claim(claim.says, rest, id=claim.id, inherit=False)


def unneeded(judge: Judge, claim: Claim) -> tuple[str, ...]:
    """Assumptions that can all be dropped together, with the claim still proved."""
    dropped: tuple[str, ...] = ()
    for assumption in dict.fromkeys(claim.given):
        weaker = without(claim, (*dropped, assumption))
        if assumption in weaker.given:  # A written-out graph brings its own `N == n` back.
            continue
        if judge.verdict(weaker, in_depth=False).verdict == "proved":
            dropped = (*dropped, assumption)
    return dropped
