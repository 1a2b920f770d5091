"""A part of a game that is dear to compute, and that few callers want."""

from collections.abc import Callable
from typing import Any

from ...errors import InputError


class Deferred[T]:
    """Computed at the first call, or else when it is pickled. A refusal is kept like a value."""

    def __init__(self, compute: Callable[[], T]) -> None:
        self._compute = compute

    def _outcome(self) -> T | InputError:
        if not hasattr(self, "_kept"):
            try:
                self._kept: T | InputError = self._compute()
            except InputError as refusal:
                self._kept = refusal
        return self._kept

    def __call__(self) -> T:
        if isinstance(outcome := self._outcome(), InputError):
            raise outcome
        return outcome

    def __getstate__(self) -> dict[str, Any]:
        return {"_kept": self._outcome()}
