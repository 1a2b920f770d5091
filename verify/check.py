"""The way in: claims to results, each within its time limit, several at once."""

import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import TypeVar

from ..errors import InputError, suggestion
from ..files import StrPath
from ..symbolic.language.claim_file import declared, load
from ..symbolic.language.claims import Claim, ClaimFile
from ..workers import Workers, cores
from .judge import Judge
from .results import Report, Result
from .search.options import SearchOptions

DEFAULT_TIMEOUT = 30.0

T = TypeVar("T")
Progress = Callable[[int, int], None]
Job = Callable[[Workers], T]


@dataclass(frozen=True, kw_only=True)
class Settings:
    timeout: float = DEFAULT_TIMEOUT
    unneeded: bool = False
    search: SearchOptions = field(default_factory=SearchOptions)

    def __post_init__(self) -> None:
        if not isinstance(self.timeout, int | float) or not 0 < self.timeout < math.inf:
            raise InputError(f"the timeout must be a positive number, not {self.timeout!r}.")


def judged(
    claim: Claim, settings: Settings, workers: Workers, progress: Progress | None = None
) -> Result:
    started = time.monotonic()
    judge = Judge(workers, started + settings.timeout, settings.search, progress)
    result = judge.verdict(claim)
    if result.witness is not None:
        # Where the file has its own correction, an unproved one of ours is not worth the wait.
        corrected = any(entry.corrects == claim.id for entry in claim.file.entries)
        result = replace(result, repair=judge.repair(claim, result.witness, in_depth=not corrected))
    if result.verdict == "proved" and settings.unneeded:
        result = replace(result, unneeded=judge.unneeded(claim))
    return replace(result, seconds=time.monotonic() - started)


def run_jobs[T](
    jobs: Sequence[Job[T]], *, at_once: int | None = None, progress: Progress | None = None
) -> list[T]:
    """The jobs' answers in order. An error or Ctrl-C stops them all."""
    threads = ThreadPoolExecutor(at_once or cores())
    answers = []
    try:
        with Workers() as workers:
            for future in [threads.submit(job, workers) for job in jobs]:
                # A Ctrl-C that comes just before an endless wait would never end it.
                while not future.done():
                    wait([future], timeout=0.2)
                answers.append(future.result())
                if progress:
                    progress(len(answers), len(jobs))
    finally:
        threads.shutdown(cancel_futures=True)
    return answers


def selected(files: Sequence[ClaimFile], ids: Iterable[str] = ()) -> list[Claim]:
    """The files' claims, or those with the given ids."""
    claims, wanted = [claim for file in files for claim in file.claims], list(ids)
    for claim_id in wanted:
        if all(claim.id != claim_id for claim in claims):
            hint = suggestion(claim_id, (claim.id for claim in claims))
            raise InputError(f"no claim has the id `{claim_id}`. {hint}")
    return [claim for claim in claims if not wanted or claim.id in wanted]


def check_files(
    files: Sequence[ClaimFile],
    settings: Settings,
    ids: Iterable[str] = (),
    progress: Progress | None = None,
) -> Report:
    for file in files:
        if not file.claims and not file.listed:
            raise InputError(f"{file.name}: it holds no claim. Add one that starts with [[claim]].")
    claims, search = selected(files, ids), settings.search
    if search.checkpoint and len(claims) != 1:
        raise InputError("a checkpoint holds one search. Choose one claim, by its id.")
    jobs = [partial(judged, claim, settings, progress=progress) for claim in claims]
    # A search to a chosen size takes every core for itself.
    results = run_jobs(jobs, at_once=1 if search.max_nodes else search.workers, progress=progress)
    return Report(tuple(results), tuple(files))


def check_file(
    file: StrPath | ClaimFile,
    *,
    only: Iterable[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
    unneeded: bool = False,
    search: SearchOptions | None = None,
) -> Report:
    """Check every claim in a file, or `only` those with the given ids."""
    settings = Settings(timeout=timeout, unneeded=unneeded, search=search or SearchOptions())
    loaded = file if isinstance(file, ClaimFile) else load(file)
    return check_files([loaded], settings, [only] if isinstance(only, str) else only)


def check(
    claim: Claim | str,
    *,
    variables: Mapping[str, str] | None = None,
    define: Mapping[str, str] | None = None,
    given: Sequence[str] = (),
    actions: Sequence[int | float | Fraction | str] | str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    unneeded: bool = False,
    search: SearchOptions | None = None,
) -> Result:
    """Prove or refute one claim: from a claim file, or as text with the names that it needs.

    >>> check("sum(deg(G, i) for i in players) == 2 * size(G)", variables={"G": "graph"}).verdict
    'proved'
    """
    settings = Settings(timeout=timeout, unneeded=unneeded, search=search or SearchOptions())
    if isinstance(claim, str):
        choices = (0, 1) if actions is None else actions
        claim = declared(variables or {}, define or {}, choices, name="<python>").claim(
            claim, given
        )
    elif not isinstance(claim, Claim):
        raise InputError(f"`claim` must be a Claim or its text, not {claim!r}. See `check_file`.")
    elif variables or define or given or actions is not None:
        raise InputError(
            "a Claim has its own names. Make a new one with `file.claim(says, given)`."
        )
    with Workers() as workers:
        return judged(claim, settings, workers)
