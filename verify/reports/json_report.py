"""The JSON report. It holds its claim files whole, so that it can be replayed anywhere."""

from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from ...symbolic.language.claims import ClaimFile
from ..results import Experiment, Report, Result
from . import witness_json

FORMAT = 1


def findings(result: Result) -> dict[str, Any]:
    """The statement, and all that was found about it."""
    data: dict[str, Any] = {
        "verdict": result.verdict,
        "scope": result.scope,
        "says": result.claim.says,
        "given": list(result.claim.assumptions),
        "steps": steps(result),
    }
    if result.witness is not None:
        data["witness"] = witness_json.encode(result.witness)
        data["sides"] = [asdict(side) for side in result.sides]
    if result.undefined_at is not None:
        data["undefined_at"] = witness_json.encode(result.undefined_at)
    if result.unneeded is not None:
        data["unneeded"] = list(result.unneeded)
    if result.repair:
        correction = result.repair.correction
        added = {"added": list(correction.given), "residual": correction.residual}
        data["repair"] = {**findings(result.repair.result), **added}
    return data


def steps(result: Result) -> list[dict[str, Any]]:
    return [
        {"rule": step.rule, "text": step.text, "obligations": list(map(asdict, step.obligations))}
        for step in result.steps
    ]


def _claim(result: Result, files: list[ClaimFile]) -> dict[str, Any]:
    claim = result.claim
    if isinstance(claim, Experiment):
        origin = {"file": claim.paper, "kind": "experiment"}
    else:
        if claim.file not in files:
            files.append(claim.file)
        kind = "entry" if any(claim == other for other in claim.file.claims) else "statement"
        origin = {"file": claim.file.name, "kind": kind, "source": files.index(claim.file)}
        origin["corrects"] = claim.corrects
    labels = {"expect": claim.expect, "note": claim.note, "seconds": round(result.seconds, 3)}
    return {"id": claim.id, **origin, **findings(result), **labels}


def to_json(report: Report) -> dict[str, Any]:
    files = list(report.files)
    claims = [_claim(result, files) for result in report]
    return {
        "format": FORMAT,
        "gameproof": version("gameproof"),
        "claims": claims,
        "listed": [{"file": file.name, **asdict(item)} for file in files for item in file.listed],
        "files": [{"name": file.name, "text": file.text} for file in files],
    }
