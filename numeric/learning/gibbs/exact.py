"""Picks the exact method that suits a potential's structure."""

import contextlib
import math

import numpy as np

from ....errors import TooLargeError
from ...games.factors import MAX_ENTRIES, FactorSum, profile_count
from .dense import MAX_PLAYERS, Dense
from .elimination import Elimination
from .enumeration import Listing
from .law import Law
from .pairwise import centred

_FEW_PROFILES = 2**16
_DENSE_OVERHEAD_SECONDS = 0.03


def exact_law(potential: FactorSum, method: str | None = None, *, seconds: float = math.inf) -> Law:
    """The law by "enumeration" or "elimination", or by the cheaper, within predicted `seconds`.

    A `TooLargeError` gives the cost, as a clause for the caller's message. On a dense graph it may
    also come later, from a beta at which too many profiles matter.
    """
    if method == "elimination":
        return Elimination(potential, seconds)
    if profile_count(potential.sizes) <= _FEW_PROFILES and len(potential.sizes) <= 32:
        return Listing(potential)
    if method == "enumeration":
        return _enumeration(potential, seconds)
    if len(potential.sizes) <= MAX_PLAYERS:
        # Enumeration takes at least this long, so a quicker elimination needs no comparing.
        bits = np.log2(potential.sizes).sum()
        least = np.clip(2 ** (min(bits, 64) - 42), _DENSE_OVERHEAD_SECONDS, 1)
        with contextlib.suppress(TooLargeError):
            return Elimination(potential, min(seconds, least))
    try:
        enumeration = _enumeration(potential, seconds)
    except TooLargeError as too_many:
        try:
            return Elimination(potential, seconds)
        except TooLargeError as too_wide:
            raise TooLargeError(f"{too_many}; {too_wide}") from None
    if isinstance(enumeration, Dense) and enumeration.seconds > _DENSE_OVERHEAD_SECONDS:
        with contextlib.suppress(TooLargeError):
            return Elimination(potential, min(seconds, enumeration.seconds))
    return enumeration


def _enumeration(potential: FactorSum, seconds: float) -> Law:
    if len(potential.sizes) <= MAX_PLAYERS and (pairwise := centred(potential)):
        return Dense(potential, pairwise, seconds)
    if profile_count(potential.sizes) <= MAX_ENTRIES:
        return Listing(potential)
    digits = np.log10(potential.sizes).sum()
    raise TooLargeError(f"there are 10^{digits:,.0f} profiles, too many to enumerate")
