"""A whole report: each record must be what its claim file and its evidence would have us write."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

from ...display import Fact, Part, Shown, Table
from ...errors import InputError
from ...files import StrPath, read_text
from ...symbolic.language.claim_file import loads
from ...symbolic.language.claims import Claim, ClaimFile
from ...symbolic.language.names import within
from ...terminal import Progress, json_text
from ...workers import CUT_SHORT, Stopped, Workers
from ..audit.run import EXPERIMENTS, experiment
from ..check import DEFAULT_TIMEOUT, Once, Settings, run_jobs
from ..judge import Judge, Premises
from ..reports import json_report
from ..results import Result
from ..search.options import SearchOptions
from .evidence import Examiner, Mismatch, Record

MAX_REPORT_BYTES = 500_000_000
_DAMAGE = (LookupError, TypeError, AttributeError, ValueError)
_NOT_ASSERTED = ("seconds", "search")
_WORDING = ("scope", "steps", "text", "certificate", "example", "stuck_at")
"""What a report of an earlier format may word in another way, or lack."""


@dataclass(frozen=True)
class Replayed:
    """One claim of a report. True in an `if` when the report is right about it."""

    id: str
    reported: str
    problem: str | None = None
    scope: str = ""
    """What the replay itself covered."""
    unconfirmed: tuple[str, ...] = ()
    """What the replay could neither confirm nor fault."""
    statement: str = ""
    """What was judged, if it is no claim of a file."""

    @property
    def verdict(self) -> str:
        return "unknown" if self.problem else self.reported

    def __bool__(self) -> bool:
        return self.problem is None

    def __str__(self) -> str:
        if self.problem:
            return f"{self.id}: FAILED. It is reported as {self.reported}, but {self.problem}"
        stated = f", which states {self.statement}" if self.statement else ""
        covered = (
            f" for: {self.scope}" if self.reported == "checked" and not self.unconfirmed else ""
        )
        doubts = "".join(f". Not confirmed: {doubt}" for doubt in self.unconfirmed)
        outcome = "as reported" if self.reported == "unknown" else f"confirmed{covered}"
        return f"{self.id}{stated}: {self.reported}, {outcome}{doubts}"


@dataclass(frozen=True, repr=False)
class Replay(Shown):
    """True in an `if` when the report has claims, and is right in all that it says."""

    csv_columns = ("id", "reported", "problem", "scope")

    claims: tuple[Replayed, ...]
    missing: tuple[str, ...] = ()
    """The claims of the report's files on which it has no verdict."""
    problems: tuple[str, ...] = ()
    """What is wrong with the report apart from its claims."""
    format: int = json_report.FORMAT

    def __iter__(self) -> Iterator[Replayed]:
        return iter(self.claims)

    def __bool__(self) -> bool:
        return bool(self.claims) and all(self.claims) and not self.problems

    def describe(self) -> list[Part]:
        parts: list[Part] = [
            Fact("confirmed", bool(self)),
            Table("claims", [asdict(claim) | {"verdict": claim.verdict} for claim in self]),
            Fact("missing", self.missing),
            Fact("problems", self.problems),
            Fact("format", self.format),
            *map(str, self),
            *(f"FAILED: {problem}." for problem in self.problems),
        ]
        if self.missing:
            parts.append(f"Missing from the report: {', '.join(self.missing)}.")
        if self.format < json_report.FORMAT:
            parts.append(
                f"The report has format {self.format}, so its claims were judged afresh. Its own "
                "wording of scopes and steps is not confirmed."
            )
        return [*parts, f"{sum(map(bool, self))} of {len(self.claims)} claims stand as reported."]


@dataclass(frozen=True)
class _Replayer:
    report: Record
    files: list[ClaimFile]
    timeout: float
    _done: Once[tuple[Replayed, Result | None]] = field(default_factory=Once)

    @property
    def current(self) -> bool:
        return self.report["format"] == json_report.FORMAT

    def replayed(self, record: Record, workers: Workers) -> tuple[Replayed, Result | None]:
        return self._done.get(id(record), partial(self._examined, record, workers))

    def _examined(self, record: Record, workers: Workers) -> tuple[Replayed, Result | None]:
        outcome = partial(Replayed, record["id"], record["verdict"])
        try:
            claim = self._claim(record)
            result, doubts = self._result(claim, record, workers)
            self.compare(record, result)
        except (Mismatch, InputError) as problem:
            return outcome(str(problem)), None
        except Stopped as stop:
            return outcome(f"{stop}{'; try a longer timeout' * (str(stop) == CUT_SHORT)}"), None
        except _DAMAGE as damage:
            return outcome(f"its record is damaged at {damage}"), None
        assumed = f", given {'; '.join(claim.given)}" if claim.given else ""
        stated = f"`{claim.says}`{assumed}" if record["kind"] == "statement" else ""
        return outcome(None, "" if doubts else result.scope, doubts, stated), result

    def _claim(self, record: Record) -> Claim:
        file = self.files[record["source"]]
        if record["kind"] == "entry":
            return file[record["id"]]
        if any(entry.id == record["id"] for entry in file.entries):
            raise Mismatch("it is not the claim that the report's own claim file states")
        return file.claim(record["says"], record["given"], id=record["id"], inherit=False)

    def _result(
        self, claim: Claim, record: Record, workers: Workers
    ) -> tuple[Result, tuple[str, ...]]:
        using = tuple(self._lemma(record["source"], name, workers) for name in claim.using)
        options = SearchOptions(**record["search"]) if self.current else SearchOptions()
        if len(record.get("lines", ())) != len(claim.proof):
            raise Mismatch("its lines are not those of the claim's proof")
        results, doubts = [], []
        for part, stored in [
            *zip(claim.proof, record.get("lines", ()), strict=True),
            (claim, record),
        ]:
            own = options if part is claim else SearchOptions(effort=options.effort)
            judge = Judge(
                workers, time.monotonic() + self.timeout, own, None, Premises.of(using, results)
            )
            examiner = Examiner(judge, self.current, doubts)
            results.append(examiner.result(part, stored, judge))
        return replace(results[-1], using=using, lines=tuple(results[:-1])), tuple(doubts)

    def _lemma(self, source: int, name: str, workers: Workers) -> Result:
        for record in (*self.report["claims"], *self.report.get("lemmas", ())):
            if (record.get("source"), record["id"], record.get("kind")) == (source, name, "entry"):
                replayed, result = self.replayed(record, workers)
                if result is None:
                    raise Mismatch(f"its lemma `{name}` does not stand: {replayed.problem}")
                return result
        raise Mismatch(f"its lemma `{name}` is missing from the report")

    def compare(self, record: Record, result: Result, passed_over: Sequence[str] = ()) -> None:
        written = json_report.labels(result.claim, list(self.files)) | json_report.findings(result)
        stored = {key: value for key, value in record.items() if key not in _NOT_ASSERTED}
        if not self.current and (later := {"search", "certificate"} & record.keys()):
            raise Mismatch(f"format 1 has no `{later.pop()}`")
        ignored = passed_over if self.current else _WORDING
        if (place := _difference(stored, json.loads(json_text(written)), ignored)) is not None:
            raise Mismatch(f"its `{place[1:]}` is not what its claim file and its evidence give")

    def rerun(self, record: Record, results: Sequence[Result]) -> Replayed:
        outcome = partial(Replayed, record["id"], record["verdict"])
        again = next((result for result in results if result.id == record["id"]), None)
        if again is None:
            return outcome("this release has no such experiment")
        if again.verdict != record["verdict"]:
            return outcome(f"run again, it is `{again.verdict}`")
        try:
            # An earlier release may have run it with other settings.
            same = {"given": list(again.claim.assumptions), "note": again.claim.note}
            self.compare(record if self.current else {**record, **same}, again, ["scope"])
        except Mismatch as problem:
            return outcome(str(problem))
        # Floats, and so a run of learners, can come out otherwise on another machine.
        differs = record.get("scope") != again.scope
        doubts = (f"its figures, which are now: {again.scope}",) if differs else ()
        return outcome(None, again.scope, doubts)

    def problems(self, left_out: list[dict[str, str]]) -> Iterator[str]:
        """What is wrong outside the claims' records."""
        if self.report.get("listed") != json_report.listed(self.files):
            yield "the listed items are not those of the claim files"
        if self.current and self.report.get("left_out") != left_out:
            yield "the report does not say rightly which claims it leaves out"
        if not self.current and "left_out" in self.report:
            yield "the report has the keys of a later format than it states"


def _difference(stored: Any, written: Any, ignored: Sequence[str]) -> str | None:
    """The first place at which two JSON values differ, if there is one."""
    if isinstance(stored, dict) and isinstance(written, dict):
        keys = [key for key in stored | written if key not in ignored]
        pairs = [(key, stored.get(key, ...), written.get(key, ...)) for key in keys]
    elif isinstance(stored, list) and isinstance(written, list) and len(stored) == len(written):
        pairs = list(zip(range(len(stored)), stored, written, strict=True))
    else:
        return None if stored == written else ""
    for key, left, right in pairs:
        if (place := _difference(left, right, ignored)) is not None:
            return f".{key}{place}"
    return None


def _read(path: StrPath) -> tuple[Record, list[ClaimFile]]:
    text = read_text(path, max_bytes=MAX_REPORT_BYTES)
    with within(str(path)):
        try:
            report = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"this is not JSON: {error}. Write one with `--report`.") from None
        match report:
            case {"format": int() as newer} if newer > json_report.FORMAT:
                raise InputError(f"it has format {newer}, from a later release. Upgrade gameproof.")
            case {"format": 1 | 2, "claims": claims, "files": files} if (
                _have_texts(claims, "id", "verdict", "kind", "file")
                and _have_texts(report.get("lemmas", []), "id", "verdict")
                and _have_texts(files, "name", "text")
            ):
                return report, [loads(file["text"], name=file["name"]) for file in files]
        raise InputError("this is not a whole report. Write one with `gameproof check --report`.")


def _have_texts(items: Any, *keys: str) -> bool:
    return isinstance(items, list) and all(
        isinstance(item, dict) and isinstance(item.get(key), str) for item in items for key in keys
    )


def replay(
    path: StrPath, *, timeout: float = DEFAULT_TIMEOUT, progress: Progress | None = None
) -> Replay:
    """Re-check all that a JSON report says. The timeout is for each claim."""
    report, files = _read(path)
    replayer = _Replayer(report, files, Settings(timeout=timeout).timeout)
    records = [*report["claims"], *report.get("lemmas", ())]
    statements = [record for record in records if record.get("kind") != "experiment"]
    modules = EXPERIMENTS if len(statements) < len(records) else ()
    jobs = [
        *(partial(experiment, module) for module in modules),
        *(partial(replayer.replayed, record) for record in statements),
    ]
    answers: list[Any] = run_jobs(jobs, progress=progress)
    measured = [result for results in answers[: len(modules)] for result in results]
    replayed = (outcome for outcome, _ in answers[len(modules) :])
    claims = tuple(
        replayer.rerun(record, measured) if record.get("kind") == "experiment" else next(replayed)
        for record in records
    )
    left_out = json_report.left_out(files, report["claims"])
    missing = tuple(item["id"] for item in left_out)
    return Replay(claims, missing, tuple(replayer.problems(left_out)), report["format"])
