"""Shards on this machine's cores."""

import math
import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from typing import Any

from ....workers import WorkerDiedError, Workers
from .shards import LostShardError

ATTEMPTS = 3
_ALONE_SECONDS = 0.5
"""Work that ends sooner than this is not worth starting workers for."""


def run_locally(
    work: Callable[[Any], Any], shards: Sequence[tuple[int, Any]], workers: int
) -> Generator[tuple[int, Any]]:
    """Yield each shard's number and result, as they finish. This process is one of the workers."""
    waiting = deque(shards)
    finished: queue.SimpleQueue[tuple[int, Any]] = queue.SimpleQueue()
    over = threading.Event()

    def feed(pool: Workers) -> None:
        over.wait(_ALONE_SECONDS)
        try:
            while not over.is_set() and (task := _take(waiting)):
                finished.put((task[0], _in_a_worker(pool, work, task[1])))
        except BaseException as error:  # A closed pool interrupts.
            finished.put((-1, error))

    with Workers() as pool:
        try:
            for _ in range(min(workers, len(shards)) - 1):
                threading.Thread(target=feed, args=[pool], daemon=True).start()
            for _ in shards:
                mine = _take(waiting) if finished.empty() else None
                number, result = (mine[0], work(mine[1])) if mine else finished.get()
                if isinstance(result, BaseException):
                    raise result
                yield number, result
        finally:
            over.set()


def _take(waiting: deque[tuple[int, Any]]) -> tuple[int, Any] | None:
    with suppress(IndexError):
        return waiting.popleft()


def _in_a_worker(pool: Workers, work: Callable[[Any], Any], shard: Any) -> Any:
    for _ in range(ATTEMPTS):
        with suppress(WorkerDiedError):
            return pool.call(math.inf, work, shard)
    raise LostShardError(f"{ATTEMPTS} workers in turn died on {shard}.")
