"""The graphs of one size, cut into shards that any machine can list for itself.

Up to nine nodes a shard is a slice of our own list. Beyond, it is a residue class of nauty's
`geng`, read as a stream.
"""

import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ....errors import InputError, InternalError, TooLargeError
from . import unlabelled
from .counts import count
from .graph6 import columns_of_lines, line_length

MAX_NODES = 16
MAX_SHARDS = 10_000
"""With more, geng's classes become very uneven."""
NO_GENG = (
    f"Listing every graph on more than {unlabelled.MAX_NODES} nodes needs nauty's `geng` (or "
    "`nauty-geng`) on the PATH. Install the package `nauty` with apt, brew or conda."
)


class LostShardError(InternalError):
    """Part of a search was not done, so the search has no answer."""


@dataclass(frozen=True)
class Shard:
    """One of `parts` disjoint sets that together hold each graph of this size once."""

    nodes: int
    edges: int
    connected: bool = False
    part: int = 0
    parts: int = 1

    def batches(self, size: int = 4096) -> Iterator[NDArray[np.uint8]]:
        """Adjacency matrices, of shape (at most `size`, nodes, nodes), in a fixed order."""
        return map(unlabelled.adjacency, self.columns(size))

    def columns(self, size: int) -> Iterator[unlabelled.Columns]:
        """The same graphs, packed."""
        if self.nodes > unlabelled.MAX_NODES:
            yield from self._from_geng(size)
            return
        whole = unlabelled.columns(self.nodes, self.edges, connected=self.connected)
        mine = np.array_split(whole, self.parts)[self.part]
        yield from (mine[start : start + size] for start in range(0, len(mine), size))

    def _from_geng(self, size: int) -> Iterator[unlabelled.Columns]:
        command = [geng_path(), *["-c"] * self.connected, str(self.nodes)]
        command += [f"{self.edges}:{self.edges}", f"{self.part}/{self.parts}"]
        length, listed = line_length(self.nodes), 0
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as geng:
            assert geng.stdout and geng.stderr
            try:
                while (lines := geng.stdout.read(size * length)) and len(lines) % length == 0:
                    listed += len(lines) // length
                    yield columns_of_lines(lines, self.nodes)
                said = "" if lines else geng.stderr.read().decode(errors="replace")
                finished = re.search(rf">Z\s+{listed} graphs", said) and geng.wait() == 0
            finally:
                geng.kill()
        if not finished:
            raise LostShardError(f"`{' '.join(command)}` stopped after {listed:,} graphs. {said}")


def shards(
    nodes: int, edges: int | None = None, *, connected: bool = False, size: int = 200_000
) -> list[Shard]:
    """Shards of about `size` graphs each, by edges. Together they hold `count(...)` graphs."""
    if nodes > MAX_NODES:
        raise TooLargeError(f"Graphs are listed on at most {MAX_NODES} nodes, not {nodes}.")
    if nodes > unlabelled.MAX_NODES:
        geng_path()
    size = max(size, count(nodes, edges, connected=connected) // MAX_SHARDS)
    cut = []
    for number in range(nodes * (nodes - 1) // 2 + 1) if edges is None else [edges]:
        parts = -(-count(nodes, number, connected=connected) // size)
        cut += [Shard(nodes, number, connected, part, parts) for part in range(parts)]
    return cut


def find_geng() -> str | None:
    return shutil.which("geng") or shutil.which("nauty-geng")


def geng_path() -> str:
    if path := find_geng():
        return path
    raise InputError(NO_GENG)
