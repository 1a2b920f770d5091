"""A report as a file, in the format that is asked for."""

from pathlib import Path

from ...errors import InputError, suggestion
from ...files import StrPath, write_whole
from ...terminal import json_text
from ..results import Report
from . import html, json_report, latex, markdown

_RENDERERS = {
    "json": lambda report: json_text(json_report.to_json(report)) + "\n",
    "html": html.page,
    "markdown": markdown.document,
    "latex": latex.document,
}
_KINDS = {".json": "json", ".html": "html", ".htm": "html", ".md": "markdown", ".tex": "latex"}


def render(report: Report, kind: str) -> str:
    if kind not in _RENDERERS:
        raise InputError(f"`{kind}` is not a format of reports. {suggestion(kind, _RENDERERS)}")
    return _RENDERERS[kind](report)


def save(report: Report, path: StrPath) -> None:
    kind = _KINDS.get(Path(path).suffix.lower())
    if kind is None:
        raise InputError(f"{path}: a report's name must end in .json, .html, .md or .tex.")
    write_whole(path, render(report, kind))
