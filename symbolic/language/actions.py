"""What a player may do: a list of numbers, any real, an interval, or 0 to K - 1 for every K."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ...errors import InputError, TooLargeError
from .limits import MAX_ACTIONS
from .numbers import rational


@dataclass(frozen=True)
class Interval:
    """An end that is None is infinite. At least one is finite, and low < high."""

    low: Fraction | None
    high: Fraction | None
    low_closed: bool
    high_closed: bool

    def __contains__(self, x: Fraction | int) -> bool:
        above = self.low is None or x > self.low or (self.low_closed and x == self.low)
        return above and (
            self.high is None or x < self.high or (self.high_closed and x == self.high)
        )

    def __str__(self) -> str:
        low = "-inf" if self.low is None else self.low
        high = "inf" if self.high is None else self.high
        return f"{'(['[self.low_closed]}{low}, {high}{')]'[self.high_closed]}"


@dataclass(frozen=True)
class AnyFinite:
    """0 to K - 1, for every K >= 1. A witness holds K under the name `actions`."""

    def __str__(self) -> str:
        return "finite"


type Actions = tuple[Fraction, ...] | Interval | AnyFinite | None
"""None stands for all real numbers."""


def are_continuous(actions: Actions) -> bool:
    return actions is None or isinstance(actions, Interval)


def surely_an_action(number: Fraction, actions: Actions) -> bool:
    return number == 0 if isinstance(actions, AnyFinite) else actions is None or number in actions


def read_actions(typed: Any) -> Actions:
    """The value of a claim file's key `actions`."""
    if typed in ("real", "finite"):
        return None if typed == "real" else AnyFinite()
    if isinstance(typed, str) and (
        ends := re.fullmatch(r"([\[(])([^,]*),([^,]*)([\])])", typed.strip())
    ):
        return _interval(*ends.groups())
    entries = typed if isinstance(typed, list) else []
    if not entries or not all(type(each) in (int, Fraction, str) for each in entries):
        raise InputError(
            'this must be a list of numbers, such as [0, "1/2", 1], an interval between quotes, '
            'such as "[0, inf)", or "real" or "finite".'
        )
    if len(entries) > MAX_ACTIONS:
        raise TooLargeError(f"a game has at most {MAX_ACTIONS:,} actions.")
    actions = tuple(rational(str(each)) for each in entries)
    if len(set(actions)) < len(actions):
        raise InputError("an action is listed twice. Remove one.")
    return actions


def _interval(opening: str, first: str, second: str, closing: str) -> Interval | None:
    low = None if re.fullmatch(r"\s*[-−]\s*(inf|∞)\s*", first) else rational(first)
    high = None if re.fullmatch(r"\s*\+?\s*(inf|∞)\s*", second) else rational(second)
    if (low is None and opening == "[") or (high is None and closing == "]"):
        raise InputError('infinity is no action. Give that end a round bracket, as in "[0, inf)".')
    if low is not None and high is not None and low >= high:
        raise InputError("an interval's lower end comes first, and is below its upper end.")
    if low is None and high is None:
        return None
    return Interval(low, high, opening == "[", closing == "]")
