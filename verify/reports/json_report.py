"""The JSON report. It holds its claim files whole, so that it can be replayed anywhere.

`replay` requires that it would itself write each record of the current format, word for word. So
a release that words scopes or steps in another way takes the next number.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from ...symbolic.language.claims import Claim, ClaimFile
from ..verdicts import AnyReport, Experiment, ResultData
from . import witness_json

FORMAT = 2


def findings(result: ResultData) -> dict[str, Any]:
    """The statement, and all that was found about it."""
    data: dict[str, Any] = {
        "verdict": result.verdict,
        "scope": result.scope,
        "says": result.claim.says,
        "given": list(result.claim.assumptions),
        "steps": [
            {"rule": s.rule, "text": s.text, "obligations": list(map(asdict, s.obligations))}
            for s in result.steps
        ],
    }
    points = {key: getattr(result, key) for key in ("witness", "undefined_at", "example")}
    data |= {key: witness_json.encode(at) for key, at in points.items() if at is not None}
    if result.witness is not None:
        data["sides"] = [asdict(side) for side in result.sides]
    if result.certificate is not None:
        data["certificate"] = result.certificate
    if result.stuck_at:
        data["stuck_at"] = result.stuck_at
    if result.unneeded is not None:
        data["unneeded"] = list(result.unneeded)
    if result.using:
        data["using"] = [{"id": lemma.id, "verdict": lemma.verdict} for lemma in result.using]
    if result.lines:
        data["lines"] = list(map(findings, result.lines))
        data["failing_line"] = result.failing_line
    if repair := result.repair:
        added = {"added": list(repair.correction.given), "residual": repair.correction.residual}
        withheld = {"withheld": repair.withheld} if repair.withheld else {}
        data["repair"] = findings(repair.result) | added | withheld
    return data


def labels(claim: Claim | Experiment, files: list[ClaimFile]) -> dict[str, Any]:
    """Which claim a record is about. Its file joins `files`."""
    if isinstance(claim, Experiment):
        origin = {"id": claim.id, "file": claim.paper, "kind": "experiment"}
    else:
        if claim.file not in files:
            files.append(claim.file)
        namesake = any(entry.id == claim.id for entry in claim.file.entries)
        entry = namesake and claim.file[claim.id] == claim
        origin = {
            # A new statement in a file's terms must not pass for one of the file's claims.
            "id": f"{claim.id} (restated)" if namesake and not entry else claim.id,
            "file": claim.file.name,
            "kind": "entry" if entry else "statement",
            "source": files.index(claim.file),
            "corrects": claim.corrects,
        }
    return origin | {"expect": claim.expect, "note": claim.note}


def _record(result: ResultData, files: list[ClaimFile]) -> dict[str, Any]:
    settings = {"effort": result.search.effort, "max_nodes": result.search.max_nodes}
    about = labels(result.claim, files)
    return about | findings(result) | {"search": settings, "seconds": round(result.seconds, 3)}


def _lemmas(results: Iterable[ResultData], seen: set[int]) -> Iterator[ResultData]:
    for lemma in (lemma for result in results for lemma in result.using):
        if id(lemma) not in seen:
            seen.add(id(lemma))
            yield lemma
            yield from _lemmas([lemma], seen)


def listed(files: Iterable[ClaimFile]) -> list[dict[str, Any]]:
    return [{"file": file.name, **asdict(item)} for file in files for item in file.listed]


def left_out(files: Iterable[ClaimFile], records: Iterable[Any]) -> list[dict[str, str]]:
    """The files' claims that have no record."""
    present = {(record["file"], record["id"]) for record in records if record["kind"] == "entry"}
    every = ((file.name, entry.id) for file in files for entry in file.entries)
    return [{"file": name, "id": key} for name, key in every if (name, key) not in present]


def to_json(report: AnyReport) -> dict[str, Any]:
    files = list(report.files)
    claims = [_record(result, files) for result in report]
    return {
        "format": FORMAT,
        "gameproof": version("gameproof"),
        "claims": claims,
        "lemmas": [_record(lemma, files) for lemma in _lemmas(report, set(map(id, report)))],
        "left_out": left_out(files, claims),
        "listed": listed(files),
        "files": [{"name": file.name, "text": file.text} for file in files],
    }
