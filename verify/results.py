"""Verdicts as the library returns them."""

from typing import Any

lazy from matplotlib.axes import Axes

from ..files import StrPath
from .verdicts import Experiment, Repair, ReportData, ResultData, Side, Verdict
lazy from .reports import formats, html, json_report, text

__all__ = ["Experiment", "Repair", "Report", "Result", "Side", "Verdict"]


class Result(ResultData):
    """The verdict on one claim. True in an `if` only when proved, checked or reproduced."""

    def to_dict(self) -> dict[str, Any]:
        """The claim's entry in a JSON report."""
        return Report((self,)).to_dict()["claims"][0]

    def records(self) -> list[dict[str, Any]]:
        return Report((self,)).records()

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the counterexample's graph, or the experiment's first chart."""
        return formats.picture([self]).plot(ax)

    def save(self, path: StrPath) -> None:
        """Write a report of this one result, as `Report.save` does."""
        Report((self,)).save(path)

    def __str__(self) -> str:
        return text.remark(self)

    def __repr__(self) -> str:
        return f"<Result {self.id!r}: {self.verdict}; {self.scope}>"

    def _repr_html_(self) -> str:
        return html.result_fragment(self)


class Report(ReportData[Result]):
    """Results in order. True in an `if` only when there are some, and each of them is."""

    def to_dict(self) -> dict[str, Any]:
        """The JSON report."""
        return json_report.to_json(self)

    def records(self) -> list[dict[str, Any]]:
        """A row for each claim, for a data frame."""
        return formats.records(self)

    def save(self, path: StrPath) -> None:
        """Write .json, .html, .md, .tex, .csv or a picture, as the name's suffix says."""
        formats.save(self, path)

    def __repr__(self) -> str:
        return text.report_text(self)

    def _repr_html_(self) -> str:
        return html.report_fragment(self)
