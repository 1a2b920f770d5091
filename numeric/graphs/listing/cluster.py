"""Shards on a Dask cluster, whose scheduler gives a lost worker's shards to the others."""

import functools
import hashlib
import importlib.util
import queue
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError
from itertools import islice
from pathlib import Path
from typing import Any

lazy import distributed

from ....errors import InputError
from .local import ATTEMPTS
from .shards import LostShardError

_CONNECT_SECONDS = 10
"""How long to wait for the scheduler, and for a worker whenever it has none."""
_IN_FLIGHT = 4096


@functools.cache
def code_digest() -> str:
    """The same on two machines only if their copies of gameproof are."""
    root, digest = Path(__file__).parents[3], hashlib.sha256()
    patterns = (
        "*.py",
        "symbolic/**/*.py",
        "symbolic/**/*.toml",
        "numeric/**/*.py",
        "verify/**/*.py",
    )
    for pattern in patterns:
        for path in sorted(root.glob(pattern), key=Path.as_posix):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def run_on_cluster(
    work: Callable[[Any], Any], shards: Sequence[tuple[int, Any]], scheduler: str
) -> Generator[tuple[int, Any]]:
    """Yield each shard's number and result, as they finish."""
    with _connect(scheduler) as client:
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        unsent, running = iter(shards), set()
        _require_workers(client, scheduler)
        _require_our_code(client.run(code_digest, on_error="return").values(), scheduler)
        for _ in shards:
            for number, shard in islice(unsent, _IN_FLIGHT - len(running)):
                options = {"pure": False, "retries": ATTEMPTS - 1, "priority": -number}
                future = client.submit(_signed, work, number, shard, **options)
                future.add_done_callback(finished.put)
                running.add(future)
            while (future := _next(finished)) is None:
                _require_workers(client, scheduler)
            running.remove(future)
            try:
                digest, number, result = future.result()
            except (distributed.KilledWorker, CancelledError, OSError) as error:
                raise LostShardError(
                    f"The cluster at `{scheduler}` lost a shard: {error}"
                ) from None
            _require_our_code([digest], scheduler)  # A worker may have joined since the start.
            yield number, result


def _connect(scheduler: str) -> Any:
    if importlib.util.find_spec("distributed") is None:
        raise InputError('A scheduler needs Dask. In the clone: pip install ".[cluster]".')
    if not scheduler.strip():
        raise InputError("The scheduler's address is empty. Give one such as tcp://HOST:8786.")
    try:
        return distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at `{scheduler}`: {error}") from None


def _next(finished: queue.SimpleQueue[Any]) -> Any:
    try:
        return finished.get(timeout=1)
    except queue.Empty:
        return None


def _require_workers(client: Any, scheduler: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except OSError:
        raise InputError(
            f"The cluster at `{scheduler}` has no workers. Start some with `dask worker`."
        ) from None


def _require_our_code(digests: Any, scheduler: str) -> None:
    if any(digest != code_digest() for digest in digests):
        raise InputError(
            f"A worker of the cluster at `{scheduler}` has no gameproof, or other code than this "
            "machine. Install the same release on every worker, and restart them."
        )


def _signed(work: Callable[[Any], Any], number: int, shard: Any) -> tuple[str, int, Any]:
    return code_digest(), number, work(shard)
