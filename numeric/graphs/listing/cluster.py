"""Shards on a Dask cluster, whose scheduler gives a lost worker's shards to the others."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError
from itertools import islice
from typing import Any

from ....errors import InputError
from .local import ATTEMPTS
from .shards import LostShardError

_CONNECT_SECONDS = 10
_IN_FLIGHT = 4096


def run_on_cluster(
    work: Callable[[Any], Any], shards: Sequence[tuple[int, Any]], scheduler: str
) -> Generator[tuple[int, Any]]:
    """Yield each shard's number and result, as they finish."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise InputError("A scheduler needs Dask: pip install 'gameproof[cluster]'.") from None
    if not scheduler.strip():
        raise InputError("The scheduler's address is empty. Give one such as tcp://HOST:8786.")
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at `{scheduler}`: {error}") from None
    with client:
        futures = (
            client.submit(_numbered, work, *task, pure=False, retries=ATTEMPTS - 1, priority=-rank)
            for rank, task in enumerate(shards)
        )
        running = as_completed(list(islice(futures, _IN_FLIGHT)), loop=client.loop)
        try:
            for future in running:
                yield future.result()
                running.update(list(islice(futures, 1)))
        except (KilledWorker, CancelledError, OSError) as error:
            raise LostShardError(f"The cluster at `{scheduler}` lost a shard: {error}") from None


def _numbered(work: Callable[[Any], Any], number: int, shard: Any) -> tuple[int, Any]:
    return number, work(shard)
