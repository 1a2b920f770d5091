"""The two reasons for which the algebra gives up: an expression's form or size, and the time."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ...errors import GameproofError

_deadline = ContextVar("deadline", default=math.inf)


class UnsupportedError(GameproofError):
    """An expression has no normal form, or too large a one."""


class OutOfTimeError(GameproofError):
    """The deadline has passed."""


@contextmanager
def until(deadline: float) -> Iterator[None]:
    """Makes the algebra inside give up at a `time.monotonic()` value."""
    token = _deadline.set(deadline)
    try:
        yield
    finally:
        _deadline.reset(token)


def seconds_left() -> float:
    left = _deadline.get() - time.monotonic()
    if left <= 0:
        raise OutOfTimeError("time ran out")
    return left
