"""The exceptions that gameproof raises on purpose."""

import difflib
from collections.abc import Iterable


class GameproofError(Exception):
    """The root of every exception that gameproof raises on purpose."""


class InputError(GameproofError, ValueError):
    """Bad input. The message names the place, the cause and what to do."""


class TooLargeError(InputError):
    """A request past a stated limit. The message gives the cost and an alternative."""


class InternalError(GameproofError):
    """A fault in gameproof, such as engines that disagree. Never a verdict."""


def suggestion(name: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choice nearest to a misspelt name, or else lists them."""
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1)
    if nearest:
        return f"Did you mean `{by_folded[nearest[0]]}`?"
    return f"Choose from: {', '.join(sorted(by_folded.values()))}." if by_folded else ""
