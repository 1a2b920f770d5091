"""Re-checking a JSON report without trusting it.

A witness is replayed by the plain evaluator alone. A proof's stored obligations are solved again,
and the claim is proved again, since obligations alone do not show which claim they belong to.
Searches and experiments are run again.
"""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import Any

from ..errors import InputError
from ..files import StrPath, read_text
from ..symbolic.language.claim_file import loads
from ..symbolic.language.claims import Claim, ClaimFile
from ..symbolic.language.names import within
from ..workers import Stopped, Workers
from .audit.run import EXPERIMENTS, experiment
from .check import DEFAULT_TIMEOUT, Progress, Settings, run_jobs
from .judge import CUT_SHORT, Judge
from .reports import json_report, witness_json
from .results import Result

MAX_REPORT_BYTES = 500_000_000

Record = Mapping[str, Any]


@dataclass(frozen=True)
class Replayed:
    """One claim of a report. True in an `if` when the report is right about it."""

    id: str
    reported: str
    problem: str | None = None
    scope: str = ""
    """For a claim that was searched or run again, what that covered."""

    @property
    def verdict(self) -> str:
        return "unknown" if self.problem else self.reported

    def __bool__(self) -> bool:
        return self.problem is None


@dataclass(frozen=True)
class Replay:
    """True in an `if` when the report has claims, and is right about each."""

    claims: tuple[Replayed, ...]

    def __iter__(self) -> Iterator[Replayed]:
        return iter(self.claims)

    def __bool__(self) -> bool:
        return bool(self.claims) and all(self.claims)


class _Mismatch(Exception):
    """The report says something that is not so."""


@dataclass(frozen=True)
class _Replayer:
    judge: Judge
    same_release: bool
    """Only then must the words of steps and sides come out as they stand in the report."""

    def _call(self, task: str, *args: Any) -> Any:
        return self.judge.workers.call(self.judge.deadline, task, *args)

    def confirm(self, claim: Claim, record: Record) -> str:
        """The scope that the replay itself covered."""
        verdict, scope = record["verdict"], ""
        if verdict == "refuted":
            self._witness(claim, record)
        elif "witness" in record:
            raise _Mismatch(f"it has a witness, yet its verdict is `{verdict}`")
        elif verdict in ("proved", "checked"):
            scope = self._support(claim, record)
        elif verdict != "unknown":
            raise _Mismatch(f"`{verdict}` is no verdict on a statement")
        elif (at := record.get("undefined_at")) and self._outcome(claim, at)[1] != "undefined":
            raise _Mismatch("it is not undefined at the point shown")
        if "repair" in record:
            self._repair(claim, record["repair"])
        if record.get("unneeded"):
            rest = [text for text in claim.given if text not in record["unneeded"]]
            weaker = _stated(claim.file, claim.id, {"says": claim.says, "given": rest})
            if self.judge.verdict(weaker).verdict != "proved":
                raise _Mismatch("it is not proved without the assumptions said to be unneeded")
        return scope

    def _repair(self, claim: Claim, repair: Record) -> None:
        self.confirm(_stated(claim.file, claim.id, repair), repair)
        if (
            not set(repair["given"]) - set(claim.given)
            <= set(repair["added"])
            <= {*repair["given"]}
        ):
            raise _Mismatch("its correction adds other assumptions than it says")
        if repair["residual"] is not None:
            left, right = (f"({side.text}\n)" for side in claim.statement.says.args[:2])
            stated = {"says": f"{left} - {right} == {repair['residual']}", "given": claim.given}
            if not self.judge.verdict(_stated(claim.file, claim.id, stated)):
                raise _Mismatch("its sides do not differ by its residual")

    def _outcome(self, claim: Claim, stored: Any) -> tuple[Any, str, str]:
        """The point, what the plain evaluator finds there, and why."""
        with within("its witness cannot be read"):
            point = witness_json.decode(stored, claim.statement.variables)
        return point, *self._call(
            "symbolic.exact.evaluator:explained_outcome", claim.statement, point
        )

    def _witness(self, claim: Claim, record: Record) -> None:
        witness, outcome, reason = self._outcome(claim, record.get("witness"))
        if outcome != "fails":
            raise _Mismatch(
                f"its witness is no counterexample: {reason or 'the claim holds there'}"
            )
        stored = [(side["text"], side["value"]) for side in record.get("sides", [])]
        if self.same_release and stored:
            sides = self._call("symbolic.exact.explanation:sides", claim.statement, witness)
            if stored != sides:
                raise _Mismatch("its sides have other values at the witness")

    def _support(self, claim: Claim, record: Record) -> str:
        for obligation in (each for step in record["steps"] for each in step["obligations"]):
            seconds = self.judge.deadline - time.monotonic()
            if not self._call("verify.kernel.smt:is_unsat", str(obligation["smtlib"]), seconds):
                raise _Mismatch(f"Z3 does not confirm the obligation `{obligation['name']}`")
        again = self.judge.verdict(claim)
        if again.verdict not in ("proved", record["verdict"]):
            raise _Mismatch(f"checked again, it is `{again.verdict}`: {again.scope}")
        if self.same_release and record["verdict"] == "proved":
            proofs = (_proof(steps) for steps in (record["steps"], json_report.steps(again)))
            if next(proofs) != next(proofs) or record["scope"] != again.scope:
                raise _Mismatch("the claim holds, but its proof is not the one in the report")
        return again.scope


def _proof(steps: Sequence[Record]) -> list[Record]:
    # How far the cross-check came depends on the time it had.
    return [step for step in steps if step["rule"] != "cross-check"]


def _stated(file: ClaimFile, claim_id: str, record: Record) -> Claim:
    given = [str(text) for text in record["given"]]
    return file.claim(str(record["says"]), given, id=claim_id, inherit=False)


def _claim(files: Sequence[ClaimFile], record: Record) -> Claim:
    file = files[record["source"]]
    if record["kind"] != "entry":
        return _stated(file, record["id"], record)
    claim = file[record["id"]]
    if (claim.says, list(claim.given)) != (record["says"], record["given"]):
        raise _Mismatch("it is not the claim that the report's own claim file states")
    return claim


def _replayed(
    files: Sequence[ClaimFile], record: Record, timeout: float, same: bool, workers: Workers
) -> Replayed:
    judge = Judge(workers, time.monotonic() + timeout, Settings().search)
    outcome = partial(Replayed, record["id"], record["verdict"])
    try:
        return outcome(scope=_Replayer(judge, same).confirm(_claim(files, record), record))
    except (_Mismatch, InputError) as problem:
        return outcome(str(problem))
    except Stopped as stop:
        return outcome(f"{stop}; try a longer timeout" if str(stop) == CUT_SHORT else str(stop))
    except (LookupError, TypeError, AttributeError, ValueError) as damage:
        return outcome(f"its record is damaged at {damage}")


def _rerun(record: Record, results: Sequence[Result]) -> Replayed:
    outcome = partial(Replayed, record["id"], record["verdict"])
    again = next((result for result in results if result.id == record["id"]), None)
    if again is None or again.claim.says != record.get("says"):
        return outcome("this release has no such experiment")
    if again.verdict != record["verdict"]:
        return outcome(f"run again, it is `{again.verdict}`")
    return outcome(scope=again.scope)


def _read(path: StrPath) -> tuple[Record, list[ClaimFile]]:
    text = read_text(path, max_bytes=MAX_REPORT_BYTES)
    with within(str(path)):
        try:
            report = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"this is not JSON: {error}. Write one with `--report`.") from None
        match report:
            case {"format": json_report.FORMAT, "claims": [*claims], "files": [*files]} if all(
                _has_texts(item, keys)
                for items, keys in ((claims, ("id", "verdict")), (files, ("name", "text")))
                for item in items
            ):
                return report, [loads(file["text"], name=file["name"]) for file in files]
            case {"format": int() as newer} if newer > json_report.FORMAT:
                raise InputError(f"it has format {newer}, from a later release. Upgrade gameproof.")
        raise InputError("this is not a whole report. Write one with `gameproof check --report`.")


def _has_texts(item: Any, keys: Sequence[str]) -> bool:
    return isinstance(item, dict) and all(isinstance(item.get(key), str) for key in keys)


def replay(
    path: StrPath, *, timeout: float = DEFAULT_TIMEOUT, progress: Progress | None = None
) -> Replay:
    """Re-check each verdict in a JSON report. The timeout is for each claim."""
    timeout = Settings(timeout=timeout).timeout
    report, files = _read(path)
    same = report.get("gameproof") == version("gameproof")
    records = report["claims"]
    statements = [record for record in records if record.get("kind") != "experiment"]
    modules = EXPERIMENTS if len(statements) < len(records) else ()
    jobs = [
        *(partial(experiment, module) for module in modules),
        *(partial(_replayed, files, record, timeout, same) for record in statements),
    ]
    answers: list = run_jobs(jobs, progress=progress)
    measured = [result for results in answers[: len(modules)] for result in results]
    replayed = iter(answers[len(modules) :])
    return Replay(
        tuple(
            _rerun(record, measured) if record.get("kind") == "experiment" else next(replayed)
            for record in records
        )
    )
