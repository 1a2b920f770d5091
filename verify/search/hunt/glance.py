"""A short hunt in the middle of a long search for a proof, which a false claim would sit out.

A proof that comes quickly never waits for it.
"""

from functools import partial
from math import inf
from typing import Any

from ....symbolic.language.tree import Statement
from ...findings import NoProof, Proof
from ...prover.prove import prove
lazy from .plan import Hunt, can_hunt


class _RefutedError(Exception):
    """Holds the counterexample."""


def prove_unless_refuted(statement: Statement, deadline: float, **known: Any) -> Proof | NoProof:
    """As `prove`. A counterexample that turns up is handed to the search as a hint."""
    try:
        return prove(statement, deadline, interlude=partial(_glance, statement), **known)
    except _RefutedError as refuted:
        return NoProof("a guided search found a counterexample", refuted.args)


def _glance(statement: Statement) -> None:
    if can_hunt(statement) and (witness := Hunt(statement, 1, inf, inf, seed=0).glance()):
        raise _RefutedError(witness)
