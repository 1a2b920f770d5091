"""Verdicts as frozen records. They are rendered in `reports`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from ..charts import Chart
from ..errors import InputError, suggestion
from ..files import StrPath
from ..symbolic.exact.values import Assignment
from ..symbolic.language.claims import Claim, ClaimFile
from .findings import Correction, Step

Verdict = Literal["proved", "checked", "refuted", "reproduced", "not-reproduced", "unknown"]


@dataclass(frozen=True)
class Side:
    """One side of the comparison that fails, and its value at the witness."""

    text: str
    value: str


@dataclass(frozen=True)
class Repair:
    """A correction to a false claim, and the result of checking the corrected claim."""

    correction: Correction
    result: Result


@dataclass(frozen=True)
class Experiment:
    """A statement that is judged by a statistical test."""

    id: str
    paper: str
    says: str
    assumptions: tuple[str, ...] = ()
    """The settings that the paper leaves out, and that we chose."""
    note: str = ""
    expect: str | None = None


@dataclass(frozen=True)
class Result:
    """The verdict on one claim. True in an `if` only when proved, checked or reproduced."""

    claim: Claim | Experiment
    verdict: Verdict
    scope: str
    """What the verdict covers. For `unknown`, the reason."""
    steps: tuple[Step, ...] = ()
    witness: Assignment | None = None
    """A counterexample that the plain exact evaluator has replayed."""
    sides: tuple[Side, ...] = ()
    undefined_at: Assignment | None = None
    repair: Repair | None = None
    unneeded: tuple[str, ...] | None = None
    """On request, the assumptions without which the proof still goes through."""
    charts: tuple[Chart, ...] = ()
    seconds: float = field(default=0.0, compare=False)

    @property
    def id(self) -> str:
        return self.claim.id

    @property
    def as_expected(self) -> bool:
        """Whether the verdict meets the claim's `expect` or, if it has none, supports the claim."""
        if self.claim.expect is None:
            return bool(self)
        return self.claim.expect in (self.verdict, "checked" if self.verdict == "proved" else "")

    def save(self, path: StrPath) -> None:
        """Write a report of this one result, as `Report.save` does."""
        Report((self,)).save(path)

    def __bool__(self) -> bool:
        return self.verdict in ("proved", "checked", "reproduced")

    def __str__(self) -> str:
        from .reports.text import remark

        return remark(self)

    def __repr__(self) -> str:
        return f"<Result {self.id!r}: {self.verdict}; {self.scope}>"

    def _repr_html_(self) -> str:
        from .reports.html import result_fragment

        return result_fragment(self)


@dataclass(frozen=True)
class Report:
    """Results in order. True in an `if` only when there are some, and each of them is."""

    results: tuple[Result, ...]
    files: tuple[ClaimFile, ...] = ()

    @property
    def exit_status(self) -> int:
        missed = [result for result in self.results if not result.as_expected]
        if any(result.claim.expect or result.verdict != "unknown" for result in missed):
            return 1
        return 3 if missed else 0

    @property
    def whole_files(self) -> list[ClaimFile]:
        """The files of which no claim was left out."""
        judged = {id(result.claim) for result in self.results}
        return [file for file in self.files if judged.issuperset(map(id, file.claims))]

    def save(self, path: StrPath) -> None:
        """Write the report in the format that the name ends in: .json, .html, .md or .tex."""
        from .reports.formats import save

        save(self, path)

    def __bool__(self) -> bool:
        return bool(self.results) and all(self.results)

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, claim_id: str) -> Result:
        found = [result for result in self.results if result.id == claim_id]
        if len(found) > 1:
            raise InputError(f"Several files have a claim `{claim_id}`. Loop over the report.")
        if not found:
            ids = (result.id for result in self.results)
            raise InputError(f"No claim has the id `{claim_id}`. {suggestion(claim_id, ids)}")
        return found[0]

    def __str__(self) -> str:
        from .reports.text import report_text

        return report_text(self)

    def _repr_html_(self) -> str:
        from .reports.html import report_fragment

        return report_fragment(self)
