"""Verdicts as frozen data. `reports` lays them out, and `results` adds the users' methods."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from ..errors import InputError, suggestion
from ..symbolic.exact.values import Assignment
from ..symbolic.language.claims import Claim, ClaimFile
from .findings import Correction, Step
from .search.options import SearchOptions
lazy from ..charts import Chart

type Verdict = Literal["proved", "checked", "refuted", "reproduced", "not-reproduced", "unknown"]


@dataclass(frozen=True)
class Side:
    """One side of the comparison that fails, and its value at the witness."""

    text: str
    value: str


@dataclass(frozen=True)
class Repair:
    """A correction to a false claim, and the result of checking the corrected claim."""

    correction: Correction
    result: ResultData
    withheld: str = ""
    """Why no residual is shown, if one was proposed."""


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


@dataclass(frozen=True, repr=False)
class ResultData:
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
    """On request, assumptions without which the claim is still proved."""
    charts: tuple[Chart, ...] = ()
    seconds: float = field(default=0.0, compare=False)
    certificate: Any = None
    """What the kernel needs to check a proof again, as JSON data."""
    example: Assignment | None = None
    """For a proof, a case that meets the assumptions."""
    stuck_at: str | None = None
    """The goal at which the prover stopped, in the claim language."""
    using: tuple[ResultData, ...] = ()
    """The verdicts on the claims that were offered as lemmas."""
    lines: tuple[ResultData, ...] = ()
    """The verdicts on the lines of the claim's own proof."""
    search: SearchOptions = field(default_factory=SearchOptions, compare=False)
    internal_error: bool = False
    """Whether the verdict is `unknown` through a fault in gameproof."""

    @property
    def id(self) -> str:
        return self.claim.id

    @property
    def as_expected(self) -> bool:
        """Whether the verdict meets the claim's `expect` or, if it has none, supports the claim."""
        if self.claim.expect is None:
            return bool(self)
        met = (self.verdict, "checked" if self.verdict == "proved" else "")
        return self.claim.expect in met and not self.internal_error

    @property
    def failing_line(self) -> int | None:
        """The proof's first false line, or else the first that is not proved, counting from 1."""
        verdicts = [line.verdict for line in self.lines]
        if "refuted" in verdicts:
            return verdicts.index("refuted") + 1
        return next((k for k, verdict in enumerate(verdicts, 1) if verdict != "proved"), None)

    def __bool__(self) -> bool:
        return self.verdict in ("proved", "checked", "reproduced")


@dataclass(frozen=True, repr=False)
class ReportData[R: ResultData = ResultData]:
    results: tuple[R, ...]
    files: tuple[ClaimFile, ...] = ()

    @property
    def exit_status(self) -> int:
        if any(result.internal_error for result in self.results):
            return 4
        missed = [result for result in self.results if not result.as_expected]
        if any(result.claim.expect or result.verdict != "unknown" for result in missed):
            return 1
        return 3 if missed else 0

    @property
    def whole_files(self) -> list[ClaimFile]:
        """The files of which no claim was left out."""
        claims = (result.claim for result in self.results)
        judged = {(claim.file.text, claim.id) for claim in claims if isinstance(claim, Claim)}
        return [f for f in self.files if all((f.text, entry.id) in judged for entry in f.entries)]

    def __bool__(self) -> bool:
        return bool(self.results) and all(self.results)

    def __iter__(self) -> Iterator[R]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, claim_id: str) -> R:
        found = [result for result in self.results if result.id == claim_id]
        if len(found) > 1:
            raise InputError(f"Several files have a claim `{claim_id}`. Loop over the report.")
        if not found:
            ids = (result.id for result in self.results)
            raise InputError(f"No claim has the id `{claim_id}`. {suggestion(claim_id, ids)}")
        return found[0]


type AnyReport = ReportData[Any]
