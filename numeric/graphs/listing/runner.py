"""Running shards on local cores or on a cluster. No shard is ever passed over."""

import numbers
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from ....errors import InputError
from ....files import StrPath
from ....workers import cores
from .checkpoints import Checkpoint
from .cluster import run_on_cluster
from .local import run_locally
from .shards import LostShardError

MAX_WORKERS = 512


@dataclass(frozen=True, kw_only=True)
class Spread:
    """Where a search runs, and how it is followed."""

    workers: int | None = None
    """Local processes; by default one for each core."""
    scheduler: str | None = None
    """The address of a Dask scheduler, to use in place of local processes."""
    checkpoint: StrPath | None = None
    progress: Callable[[int, int], None] | None = None

    def __post_init__(self) -> None:
        if self.workers is None:
            return
        if not isinstance(self.workers, numbers.Integral) or not 1 <= self.workers <= MAX_WORKERS:
            raise InputError(f"workers must be from 1 to {MAX_WORKERS}, not {self.workers!r}.")


ALL_CORES = Spread()


def run_shards[Piece](
    work: Callable[[Piece], Any],
    shards: Sequence[Piece],
    *,
    search: str,
    spread: Spread = ALL_CORES,
) -> Generator[Any]:
    """Yield `work(shard)` for each shard, in order. Closing the generator stops the workers.

    `work` and the shards can be pickled. With a checkpoint, results are JSON data, and `search` and
    the shards' repr identify the search to it.
    """
    checkpoint = Checkpoint(spread.checkpoint, f"{search}\n{shards!r}")
    results = checkpoint.results
    waiting = [(number, shard) for number, shard in enumerate(shards) if number not in results]
    if spread.scheduler is None:
        finishing = run_locally(work, waiting, spread.workers or cores())
    else:
        finishing = run_on_cluster(work, waiting, spread.scheduler)
    try:
        with closing(finishing):
            for number in range(len(shards)):
                while number not in results:
                    if (finished := next(finishing, None)) is None:
                        raise LostShardError(f"{shards[number]} never came back.")
                    checkpoint.record(*finished)
                    if spread.progress:
                        spread.progress(len(results), len(shards))
                yield results[number]
    finally:
        checkpoint.save()
