"""Shards on this machine's cores.

Workers are fresh interpreters that read pickles from a pipe. Unlike those of `multiprocessing`,
they never run the caller's script again, can be started by any process, and end with their
parent however it dies.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from typing import Any

from .shards import LostShardError

ATTEMPTS = 3
_ALONE_SECONDS = 0.5
"""Work that ends sooner than this is not worth starting workers for."""
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_BROKEN_PIPE = (OSError, EOFError, pickle.UnpicklingError)


def run_locally(
    work: Callable[[Any], Any], shards: Sequence[tuple[int, Any]], workers: int
) -> Generator[tuple[int, Any]]:
    """Yield each shard's number and result, as they finish. This process is one of the workers."""
    waiting = deque(shards)
    finished: queue.SimpleQueue[tuple[int, Any]] = queue.SimpleQueue()
    helpers = [_Helper(work, waiting, finished) for _ in range(min(workers, len(shards)) - 1)]
    try:
        for helper in helpers:
            helper.start()
        for _ in shards:
            mine = _take(waiting) if finished.empty() else None
            number, result = (mine[0], work(mine[1])) if mine else finished.get()
            if isinstance(result, Exception):
                raise result
            yield number, result
    finally:
        for helper in helpers:
            helper.stop()


def _take(waiting: deque[tuple[int, Any]]) -> tuple[int, Any] | None:
    with suppress(IndexError):
        return waiting.popleft()


class _Helper(threading.Thread):
    """Feeds shards to one worker process, and replaces the process if it dies."""

    def __init__(
        self,
        work: Callable[[Any], Any],
        waiting: deque[tuple[int, Any]],
        finished: queue.SimpleQueue[tuple[int, Any]],
    ) -> None:
        super().__init__(daemon=True)
        self._work, self._waiting, self._finished = work, waiting, finished
        self._stopping = threading.Event()
        self._process: subprocess.Popen[bytes] | None = None

    def run(self) -> None:
        self._stopping.wait(_ALONE_SECONDS)
        try:
            while not self._stopping.is_set() and (task := _take(self._waiting)):
                self._finished.put((task[0], self._result(task[1])))
        except Exception as error:
            self._finished.put((-1, error))
        finally:
            self._discard_process()

    def stop(self) -> None:
        self._stopping.set()
        while self.is_alive():
            if process := self._process:
                process.kill()
            time.sleep(0.002)

    def _result(self, shard: Any) -> Any:
        request = pickle.dumps((self._work, shard))
        for _ in range(ATTEMPTS):
            if self._stopping.is_set():
                break
            process = self._process = self._process or _start_worker()
            assert process.stdin and process.stdout
            try:
                pickle.dump(request, process.stdin)
                process.stdin.flush()
                return pickle.load(process.stdout)
            except _BROKEN_PIPE:
                self._discard_process()
        raise LostShardError(f"{ATTEMPTS} workers in turn died on {shard}.")

    def _discard_process(self) -> None:
        if process := self._process:
            process.kill()
            process.communicate()
            self._process = None


def _start_worker() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,  # Ctrl-C is for the parent, which then ends its workers.
    )


def serve() -> None:
    """A worker's life: answer requests until the parent's end of the pipe closes."""
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def listen() -> None:
        with suppress(*_BROKEN_PIPE):
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            try:
                work, shard = pickle.loads(requests.get())
                answer = pickle.dumps(work(shard))
            except Exception as error:
                answer = pickle.dumps(error)
            answers.write(answer)
            answers.flush()
