"""The way in: claims to results, each within its time limit, several at once."""

import math
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial

from ..errors import InputError, InternalError, suggestion
from ..files import StrPath
from ..symbolic.language.claim_file import declared, load
from ..symbolic.language.claims import Claim, ClaimFile
from ..terminal import Progress
from ..workers import Workers, cores
from . import amendments
from .judge import Judge, Premises
from .results import Report, Result
from .search.options import SearchOptions

DEFAULT_TIMEOUT = 30.0

type Job[T] = Callable[[Workers], T]


@dataclass(frozen=True, kw_only=True)
class Settings:
    timeout: float = DEFAULT_TIMEOUT
    unneeded: bool = False
    search: SearchOptions = field(default_factory=SearchOptions)

    def __post_init__(self) -> None:
        if not isinstance(self.timeout, int | float) or not 0 < self.timeout < math.inf:
            raise InputError(f"the timeout must be a positive number, not {self.timeout!r}.")

    @property
    def scaled(self) -> SearchOptions:
        """The search's budget counts work, so a longer timeout must raise it to be of use."""
        return replace(self.search, effort=self.search.effort * self.timeout / DEFAULT_TIMEOUT)

    @property
    def for_lines(self) -> SearchOptions:
        return SearchOptions(effort=self.scaled.effort, workers=self.search.workers)


class Once[V]:
    """Values that are each computed once, by whichever thread asks first."""

    def __init__(self) -> None:
        self._locks: dict[Hashable, threading.Lock] = {}
        self._values: dict[Hashable, V] = {}

    def get(self, key: Hashable, compute: Callable[[], V]) -> V:
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._values:
                self._values[key] = compute()
            return self._values[key]


@dataclass(frozen=True)
class Checker:
    """Judges claims with their lemmas and their own proofs. Each line gets the timeout too."""

    settings: Settings
    progress: Progress | None = None
    _results: Once[Result] = field(default_factory=Once)

    def result(self, claim: Claim, workers: Workers) -> Result:
        return self._results.get(id(claim), partial(self._judged, claim, workers))

    def result_or_fault(self, claim: Claim, workers: Workers) -> Result:
        """A fault in gameproof costs this claim its verdict, and not the others theirs."""
        try:
            return self.result(claim, workers)
        except InternalError as fault:
            scope = f"internal error, not a verdict: {fault}"
            return Result(claim, "unknown", scope, internal_error=True)

    def _judged(self, claim: Claim, workers: Workers) -> Result:
        using = tuple(self.result(claim.file[name], workers) for name in claim.using)
        started, lines = time.monotonic(), []
        for line in claim.proof:
            judge = self._judge(workers, Premises.of(using, lines), self.settings.for_lines)
            first_to_fail = all(earlier.verdict != "refuted" for earlier in lines)
            lines.append(_amended(judge, line, repaired=first_to_fail, in_depth=False))
        judge = self._judge(workers, Premises.of(using, lines), self.settings.scaled)
        # Where the file has its own correction, an unproved one of ours is not worth the wait.
        corrected = any(entry.corrects == claim.id for entry in claim.file.entries)
        result = _amended(judge, claim, repaired=True, in_depth=not corrected)
        if result.verdict == "proved" and self.settings.unneeded:
            result = replace(result, unneeded=amendments.unneeded(judge, claim))
        seconds = time.monotonic() - started
        return replace(
            result, using=using, lines=tuple(lines), search=judge.options, seconds=seconds
        )

    def _judge(self, workers: Workers, premises: Premises, options: SearchOptions) -> Judge:
        deadline = time.monotonic() + self.settings.timeout
        return Judge(workers, deadline, options, self.progress, premises)


def _amended(judge: Judge, claim: Claim, *, repaired: bool, in_depth: bool) -> Result:
    result = judge.verdict(claim)
    if result.witness is None or not repaired:
        return result
    return replace(
        result, repair=amendments.repair(judge, claim, result.witness, in_depth=in_depth)
    )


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
    if search.checkpoint and claims[0].using:
        raise InputError("a checkpoint holds one search, and this claim's lemmas need their own.")
    checker = Checker(settings, progress)
    jobs = [partial(checker.result_or_fault, claim) for claim in claims]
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
    indices: Mapping[str, str] | None = None,
    proof: Sequence[str] = (),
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
        file = declared(variables or {}, define or {}, choices, indices=indices, name="<python>")
        claim = file.claim(claim, given, proof=proof)
    elif not isinstance(claim, Claim):
        raise InputError(f"`claim` must be a Claim or its text, not {claim!r}. See `check_file`.")
    elif variables or define or given or indices or proof or actions is not None:
        raise InputError(
            "a Claim has its own names. Make a new one with `file.claim(says, given)`."
        )
    with Workers() as workers:
        return Checker(settings).result(claim, workers)
