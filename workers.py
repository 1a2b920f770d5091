"""Engines run in worker processes, because only a kill stops a solver that ignores its time limit.

Unlike those of `multiprocessing`, a worker never runs the caller's script, which therefore needs no
`__main__` guard. It leads a process group, which it takes down as soon as its parent's pipe closes.
"""

import atexit
import contextlib
import faulthandler
import gc
import importlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from .errors import GameproofError, InternalError

CUT_SHORT = "time ran out"
GRACE_SECONDS = 0.5
"""How long after its deadline an engine may take to hand in what it has."""

_PACKAGE = __package__ or ""
_RECURSION_LIMIT = 6_000
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

type Task = str | Callable[..., Any]
"""A function, or `module:function` of this package, which spares the parent the imports."""


class Stopped(Exception):
    """The work was cut short. The message says by what."""


class CrashError(InternalError):
    """A task raised an exception that it did not mean to. The message is the traceback."""


class WorkerDiedError(InternalError):
    """A worker ended in the middle of a task."""


def cores() -> int:
    return os.process_cpu_count() or 1


def _items(task: Task, *args: Any, **options: Any) -> Iterator[Any]:
    """What the task yields, or the one thing that it returns."""
    function: Any = task
    if isinstance(task, str):
        module, name = task.split(":")
        function = getattr(importlib.import_module(f".{module}", _PACKAGE), name)
    answer = function(*args, **options)
    yield from answer if isinstance(answer, Iterator) else [answer]


def _receive(pipe: IO[bytes], inbox: queue.SimpleQueue[Any]) -> None:
    with pipe, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(pipe))


def _send(pipe: IO[bytes], message: Any) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


class _Worker:
    def __init__(self) -> None:
        # The working folder may hold strangers' files, so it is not searched for modules.
        folders = (folder for folder in sys.path if Path(folder).resolve() != Path.cwd())
        settled = {"PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(folders)}
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**_ONE_THREAD, **os.environ, **settled},
            start_new_session=True,
        )
        self.inbox: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout
        _receive(self.process.stdout, self.inbox)
        self.inbox.put(("died", None))

    def kill(self) -> None:
        with contextlib.suppress(OSError):
            if self.process.returncode is None:
                _kill_group(self.process.pid)
        self.process.wait()
        with contextlib.suppress(OSError):
            assert self.process.stdin
            self.process.stdin.close()


def _kill_group(leader: int) -> None:
    if sys.platform == "win32":
        os.kill(leader, signal.SIGTERM)
    else:
        os.killpg(leader, signal.SIGKILL)


_idle: list[_Worker] = []
"""Workers that wait with their imports done, for the next task in this process."""


@atexit.register
def _dismiss() -> None:
    while _idle:
        _idle.pop().kill()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_idle.clear)


class Workers:
    """Runs tasks for any number of threads. Leaving the `with` block kills what is still busy."""

    def __init__(self) -> None:
        self._busy: set[_Worker] = set()
        self._closed = False
        self._lock = threading.Lock()

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.kill()

    def _hire(self) -> _Worker:
        with self._lock:
            if self._closed:
                raise KeyboardInterrupt
            worker = None
            with contextlib.suppress(IndexError):
                worker = _idle.pop()
            if worker is None or worker.process.poll() is not None:
                worker = _Worker()
            self._busy.add(worker)
            return worker

    def stream(self, deadline: float, task: Task, /, *args: Any, **options: Any) -> Iterator[Any]:
        """What the task yields. Raises `Stopped` soon after the deadline, whatever it does."""
        worker, kind, content = self._hire(), "", None
        cutoff = min(deadline + GRACE_SECONDS, time.monotonic() + threading.TIMEOUT_MAX / 2)
        try:
            assert worker.process.stdin
            with contextlib.suppress(OSError):  # Its death shows in its inbox.
                _send(worker.process.stdin, (cutoff, task, args, options))
            while kind in ("", "item"):
                kind, content = worker.inbox.get(timeout=max(cutoff - time.monotonic(), 0))
                if kind == "item":
                    yield content
        except queue.Empty:
            raise Stopped(CUT_SHORT) from None
        finally:
            with self._lock:
                self._busy.discard(worker)
                if kind in ("done", "error") and not self._closed:
                    _idle.append(worker)
                else:
                    worker.kill()
        if kind == "error":
            assert content is not None
            raise content
        if kind == "died":
            raise WorkerDiedError(
                f"a worker died in {task}, with status {worker.process.returncode}."
            )

    def call(self, deadline: float, task: Task, /, *args: Any, **options: Any) -> Any:
        (answer,) = self.stream(deadline, task, *args, **options)
        return answer


def serve() -> None:
    """The life of a worker."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not enter the replies.
    sys.setrecursionlimit(_RECURSION_LIMIT)
    sys.set_int_max_str_digits(0)
    gc.set_threshold(100_000, 50, 100)  # The engines' caches are large, and hold no cycles.
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        try:
            _receive(requests, inbox)
        finally:
            _kill_group(os.getpid())

    threading.Thread(target=listen, daemon=True).start()
    with open(os.devnull, "w") as nowhere:
        while True:
            cutoff, task, args, options = inbox.get()
            # An orphan's listener cannot run while a library holds the interpreter. This timer can.
            patience = min(max(cutoff - time.monotonic(), 0) + 5, 10**8)
            faulthandler.dump_traceback_later(patience, exit=True, file=nowhere)
            _send(replies, _performed(replies, _items(task, *args, **options)))
            faulthandler.cancel_dump_traceback_later()


def _performed(replies: IO[bytes], items: Iterator[Any]) -> tuple[str, Exception | None]:
    try:
        for item in items:
            _send(replies, ("item", item))
    except (GameproofError, Stopped) as error:
        return "error", error
    except MemoryError:
        return "error", Stopped("memory ran out")
    except Exception:
        return "error", CrashError(traceback.format_exc())
    return "done", None
