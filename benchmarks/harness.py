"""Times gameproof and its peers on one input, each in a fresh process with the same threads.

A contender is a module-level function. It takes the job's input, does its imports and whatever a
user would do only once, and returns the call to be timed. That call returns the answer as numbers
or lists. Imports belong inside the contender, since a peer may be missing or in another Python.
"""

import contextlib
import importlib
import importlib.metadata
import math
import os
import pickle
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Contender = Callable[[Any], Callable[[], Any]]

THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "RAYON_NUM_THREADS",
)
WARM_SECONDS = 0.6
"""Warm calls are repeated for about this long."""
LONG_SECONDS = 4.0
"""A first call this long is not repeated: warming up is a small part of it."""
TIMEOUT_SECONDS = 600


def close(ours, theirs, tolerance=1e-9):
    """Whether two numbers, or nested lists of them, agree to a relative tolerance."""
    if isinstance(ours, list | tuple):
        return len(ours) == len(theirs) and all(
            close(x, y, tolerance) for x, y in zip(ours, theirs, strict=True)
        )
    return math.isclose(ours, theirs, rel_tol=tolerance)


@dataclass(frozen=True)
class Peer:
    name: str
    prepare: Contender
    module: str | None = None
    """The module whose version is reported, if the peer is a Python package."""
    goal: float | None = None
    """The least wanted ratio of the peer's warm time to ours."""
    share: float = 1.0
    """The part of the job that a slow peer is given. Its warm time is scaled up to the whole."""
    python: str | None = None
    """An environment variable that may name another interpreter, where the peer is installed."""


@dataclass(frozen=True)
class Job:
    name: str
    build: Callable[[], Any]
    """Makes the input, once: plain data or numpy arrays."""
    ours: Contender
    peers: tuple[Peer, ...] = ()
    agree: Callable[[Any, Any], bool] = close
    """Compares our answer with a peer's."""
    parallel: bool = False
    """Whether to time gameproof on all cores as well."""
    long: bool = False
    """Whether the job takes so long that it runs only with `--long`."""


@dataclass(frozen=True)
class Timed:
    """An answer from a contender that times the part of its call that counts."""

    answer: Any
    seconds: float


@dataclass(frozen=True)
class Timing:
    answer: Any
    cold: float
    """Seconds for the imports, the preparation and the first call."""
    warm: float
    megabytes: float
    version: str


@dataclass(frozen=True)
class NoTiming:
    reason: str
    missing: bool = False


def measure(contender: Peer, given, threads: int) -> Timing | NoTiming:
    python = os.environ.get(contender.python or "", sys.executable)
    try:
        child = subprocess.run(
            [python, "-c", "import harness; harness.serve()"],
            input=pickle.dumps((contender.prepare, contender.module, given)),
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            cwd=Path(__file__).parent,
            env=os.environ | dict.fromkeys(THREAD_VARIABLES, str(threads)),
        )
    except subprocess.TimeoutExpired:
        return NoTiming(f"over {TIMEOUT_SECONDS} s")
    except FileNotFoundError:
        return NoTiming(f"missing: {python}", missing=True)
    if child.returncode:
        print(child.stderr.decode(errors="replace"), file=sys.stderr)
        return NoTiming(f"failed with status {child.returncode}")
    return pickle.loads(child.stdout)


def serve():
    """The child's side of `measure`."""
    with os.fdopen(os.dup(1), "wb") as reply:
        os.dup2(2, 1)  # Peers print, and that must not reach the reply.
        pickle.dump(_time(*pickle.load(sys.stdin.buffer)), reply)


def _time(prepare, module, given):
    started = time.perf_counter()
    try:
        call = prepare(given)
    except ModuleNotFoundError as error:
        return NoTiming(f"missing: {error.name}", missing=True)
    except FileNotFoundError as error:
        return NoTiming(f"missing: {error.filename or error}", missing=True)
    answer, first = _timed(call)
    cold = time.perf_counter() - started
    times = [first]
    while first < LONG_SECONDS and sum(times[1:]) < WARM_SECONDS:
        times.append(_timed(call)[1])
    return Timing(answer, cold, min(times), _peak_megabytes(), _version(module))


def _timed(call):
    started = time.perf_counter()
    answer = call()
    if isinstance(answer, Timed):
        return answer.answer, answer.seconds
    return answer, time.perf_counter() - started


def _peak_megabytes():
    """Of the largest process: this one, or one that it started."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    # On Linux, getrusage would report the parent's peak as this one's, if that were higher.
    with contextlib.suppress(OSError):
        own = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
        return max(own, children) / 2**10
    return max(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, children) / 2**20


def _version(module):
    if module is None:
        return ""
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        return importlib.metadata.version(module)
    return importlib.import_module(module).__version__.split()[0]
