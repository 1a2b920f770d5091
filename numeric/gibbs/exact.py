"""Picks the exact method that suits a potential's structure."""

import contextlib

import numpy as np

from ...errors import TooLargeError
from ..games.factors import MAX_ENTRIES, FactorSum, profile_count
from . import dense, elimination
from .law import Law
from .listing import Listing
from .pairwise import centred

EXACT_METHODS = ("enumeration", "elimination")
_FEW_PROFILES = 2**16
_ENTRIES_PER_SECOND = 2e8
"""How fast elimination goes."""
_DENSE_OVERHEAD_SECONDS = 0.03


def exact_law(potential: FactorSum, method: str | None = None) -> Law:
    """The law by the named method, or else by the cheaper one.

    A `TooLargeError` gives the cost, as a clause for the caller's message. On a dense graph it may
    also come later, from a beta at which too many profiles matter.
    """
    profiles = profile_count(potential.sizes)
    if method == "elimination":
        return elimination.Elimination(potential)
    if profiles <= _FEW_PROFILES:
        return Listing(potential)
    if method == "enumeration":
        return _enumeration(potential)
    with contextlib.suppress(TooLargeError):
        if len(potential.sizes) <= dense.MAX_PLAYERS:
            cheap = _DENSE_OVERHEAD_SECONDS * _ENTRIES_PER_SECOND
            return elimination.Elimination(potential, max_entries=cheap)
    try:
        enumeration = _enumeration(potential)
    except TooLargeError as too_many:
        try:
            return elimination.Elimination(potential)
        except TooLargeError as too_wide:
            raise TooLargeError(f"{too_many}; {too_wide}") from None
    if isinstance(enumeration, dense.Dense):
        entries = min(enumeration.seconds * _ENTRIES_PER_SECOND, elimination.MAX_ENTRIES)
        with contextlib.suppress(TooLargeError):
            return elimination.Elimination(potential, max_entries=entries)
    return enumeration


def _enumeration(potential: FactorSum) -> Law:
    if len(potential.sizes) <= dense.MAX_PLAYERS and (pairwise := centred(potential)):
        return dense.Dense(potential, pairwise)
    if profile_count(potential.sizes) <= MAX_ENTRIES:
        return Listing(potential)
    digits = np.log10(potential.sizes).sum()
    raise TooLargeError(f"there are 10^{digits:,.0f} profiles, too many to enumerate")
