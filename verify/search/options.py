"""What a user can ask of the search. This module imports nothing heavy."""

from dataclasses import dataclass

from ...errors import InputError
from ...files import StrPath


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """By default a search stays in this process and chooses its own sizes."""

    max_nodes: int | None = None
    """List every graph on up to this many nodes, whatever that costs."""
    workers: int | None = None
    """How many local processes share a long search. None is one for each core."""
    scheduler: str | None = None
    """The address of a Dask scheduler that runs a long search instead."""
    checkpoint: StrPath | None = None
    """Where a long search records its finished shards, and resumes from."""
    effort: float = 1.0
    """How much work the search may do, as a multiple of the default. `--timeout` sets it."""

    def __post_init__(self) -> None:
        for name, count in (("max_nodes", self.max_nodes), ("workers", self.workers)):
            if count is not None and (not isinstance(count, int) or count < 1):
                raise InputError(f"`{name}` must be a whole number from 1 up, not {count!r}.")
        if not isinstance(self.effort, int | float) or not self.effort > 0:
            raise InputError(f"`effort` must be a positive number, not {self.effort!r}.")
