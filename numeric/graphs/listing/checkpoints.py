"""The results of a search's finished shards, kept in a file that is replaced in one step."""

import hashlib
import json
import time
from pathlib import Path
from typing import Any

from ....errors import InputError
from ....files import StrPath, read_text, write_whole

FORMAT = 1
_KIND = "gameproof checkpoint"
_MAX_BYTES = 1 << 30
_REST = 20
"""Saving waits this many times as long as the last save took, so that it costs little."""


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class Checkpoint:
    """Results by the number of their shard. Without a path, they are only kept in memory."""

    def __init__(self, path: StrPath | None, search: str) -> None:
        self._path = path
        self._search = _digest(search)
        self._due = 0.0
        self.results: dict[int, Any] = {}
        if path is not None and Path(path).exists():
            self._load(path)
        self.save()  # A path that cannot be written fails before the work, not after it.

    def _load(self, path: StrPath) -> None:
        advice = "Name another file, or delete this one to start again."
        try:
            stored = json.loads(read_text(path, max_bytes=_MAX_BYTES))
        except json.JSONDecodeError, RecursionError:
            stored = None
        if not isinstance(stored, dict) or stored.get("kind") != _KIND:
            raise InputError(f"{path}: is not a gameproof checkpoint. {advice}")
        if stored.get("format") != FORMAT:
            raise InputError(f"{path}: is in a later format. Upgrade gameproof to resume it.")
        if stored.get("search") != self._search:
            raise InputError(f"{path}: is the checkpoint of a different search. {advice}")
        if stored.get("digest") != _digest(json.dumps(stored.get("results"))):
            raise InputError(f"{path}: has been damaged or edited. {advice}")
        self.results = dict(stored["results"])

    def record(self, number: int, result: Any) -> None:
        # Through JSON at once, so that a resumed search sees the same values as a fresh one.
        self.results[number] = result if self._path is None else json.loads(json.dumps(result))
        if time.monotonic() >= self._due:
            self.save()

    def save(self) -> None:
        if self._path is None:
            return
        started = time.monotonic()
        results = sorted(self.results.items())
        header = {"kind": _KIND, "format": FORMAT, "search": self._search}
        body = {"digest": _digest(json.dumps(results)), "results": results}
        write_whole(self._path, json.dumps(header | body))
        self._due = started + _REST * (time.monotonic() - started)
