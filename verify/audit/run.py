"""The audit of the bundled papers: their claim files, and their experiments."""

import time
from collections.abc import Iterable
from functools import partial
from importlib import resources

from ...errors import InternalError
from ...symbolic.language.claim_file import loads
from ...symbolic.language.claims import ClaimFile
from ...terminal import Progress
from ...workers import Stopped, Workers
from ..check import DEFAULT_TIMEOUT, Checker, Settings, run_jobs, selected
from ..judge import Judge
from ..results import Report, Result
from ..search.options import SearchOptions

EXPERIMENTS = ("wonderful_life", "derivations", "coordination")
"""Modules of `experiments`, the longest first."""
_EXPERIMENT_SECONDS = 1800.0


def bundled_files() -> list[ClaimFile]:
    papers = resources.files(f"{__package__}.papers").iterdir()
    return [
        loads(paper.read_text(encoding="utf-8"), name=paper.name)
        for paper in sorted(papers, key=lambda paper: paper.name.removesuffix(".claims.toml"))
        if paper.name.endswith(".claims.toml")
    ]


def experiment(module: str, workers: Workers) -> list[Result]:
    judge = Judge(workers, time.monotonic() + _EXPERIMENT_SECONDS, SearchOptions())
    try:
        return judge.call(f"verify.audit.experiments.{module}:results")
    except Stopped as stop:
        raise InternalError(f"the experiments in `{module}` did not finish: {stop}.") from None


def run_audit(
    settings: Settings,
    ids: Iterable[str] = (),
    *,
    experiments: bool = True,
    progress: Progress | None = None,
) -> Report:
    files, ids, checker = bundled_files(), list(ids), Checker(settings)
    modules = EXPERIMENTS if experiments and not ids else ()
    jobs = [
        *(partial(experiment, module) for module in modules),
        *(partial(checker.result_or_fault, claim) for claim in selected(files, ids)),
    ]
    answers: list = run_jobs(jobs, at_once=settings.search.workers, progress=progress)
    measured = [result for results in reversed(answers[: len(modules)]) for result in results]
    return Report((*answers[len(modules) :], *measured), tuple(files))


def audit(*, timeout: float = DEFAULT_TIMEOUT, experiments: bool = True) -> Report:
    """Check both bundled papers. The timeout is for each claim."""
    return run_audit(Settings(timeout=timeout), experiments=experiments)
