"""A report as a file, in the format that is asked for."""

from collections.abc import Iterable
from typing import Any

from ...errors import InputError
from ...files import StrPath
from ...outputs import PICTURES, check_output, write_output
from ...symbolic.exact.values import Graph, value_text
from ...terminal import json_text
from ..verdicts import AnyReport, ResultData
lazy from ...charts import NetworkDrawing, Picture
lazy from ...display import csv_text
lazy from . import html, json_report, latex, markdown
lazy from .outline import source

CSV_COLUMNS = ("source", "id", "verdict", "says", "given", "scope", "witness")
_RENDERERS = {
    "json": lambda report: json_text(json_report.to_json(report)) + "\n",
    "html": lambda report: html.page(report),
    "md": lambda report: markdown.document(report),
    "tex": lambda report: latex.document(report),
    "csv": lambda report: csv_text(records(report), CSV_COLUMNS),
}
KINDS = (*_RENDERERS, *PICTURES)


def records(report: AnyReport) -> list[dict[str, Any]]:
    def row(result: ResultData) -> tuple[str, ...]:
        witness = (f"{name} = {value_text(x)}" for name, x in (result.witness or {}).items())
        stated = (result.claim.says, "; ".join(result.claim.assumptions))
        return source(result), result.id, result.verdict, *stated, result.scope, "; ".join(witness)

    return [dict(zip(CSV_COLUMNS, row(result), strict=True)) for result in report]


def picture(results: Iterable[ResultData]) -> Picture:
    """The first chart, or the first graph of a counterexample."""
    for result in results:
        if result.charts:
            return result.charts[0]
        witness = result.witness or {}
        for name, graph in witness.items():
            if isinstance(graph, Graph):
                variables = getattr(result.claim, "statement").variables  # noqa: B009
                profiles = (witness[key] for key, v in variables.items() if v.domain == "profile")
                actions: Any = next(profiles, ())
                return NetworkDrawing(
                    f"{result.id}: {name}",
                    range(graph.nodes),
                    sorted(graph.edges),
                    graph.directed,
                    groups=[f"plays {value_text(action)}" for action in actions],
                )
    raise InputError("There is nothing to draw: no counterexample with a graph, and no chart.")


def render(report: AnyReport, kind: str) -> str:
    return _RENDERERS[kind](report)


def save(report: AnyReport, path: StrPath, kind: str | None = None) -> None:
    kind = check_output(path, [kind] if kind else KINDS, CSV_COLUMNS)
    content = picture(report).image(kind) if kind in PICTURES else render(report, kind)
    write_output(path, content, kind, CSV_COLUMNS)
