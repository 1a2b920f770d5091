"""What `design` and `best_edges` share: reading the goal and the method, and wording the answer."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ...errors import InputError, TooLargeError, suggestion
from ..games.actions import one_set
from ..games.payoff import Definition, Parameters, Payoff
from ..games.sources import Request
from ..graphs.listing.runner import Spread
from ..learning.inputs import read_beta, read_chance
from .edge_moves import MAX_NODES
from .objectives import Objective, Success, Threshold
from .outcomes import Design

METHODS = ("auto", "complete", "local")

Number = float | Fraction | str | Sequence[Any]


def read_objective(beta: Number | None, delta: Number | None) -> Objective:
    if (beta is None) == (delta is None):
        raise InputError(
            "Give either beta, for the highest success probability there, or delta, for the lowest "
            "beta at which that probability reaches 1 - delta."
        )
    return Success(read_beta(beta)) if delta is None else Threshold(read_chance(delta, "delta"))


def read_game(
    game: Definition, definition: Definition, parameters: Parameters, actions: Any
) -> Definition:
    """The payoff under either of its names, over these actions if any are given."""
    chosen = Request.of(None, game, {"definition": definition}).game
    if actions is None:
        return chosen
    return Payoff.of(chosen, parameters).over(one_set(actions)).file


def asks_complete(method: str, spread: Spread | None = None) -> bool | None:
    """None leaves it to the size of the search."""
    if method not in METHODS:
        raise InputError(f"`{method}` is not a method. {suggestion(str(method), METHODS)}")
    shared = spread is not None and (spread.scheduler, spread.checkpoint) != (None, None)
    if shared and method == "local":
        raise InputError("A scheduler or a checkpoint is for a complete search, not a local one.")
    return None if method == "auto" and not shared else method != "local"


def within_limit(nodes: int) -> int:
    if nodes > MAX_NODES:
        raise TooLargeError(
            f"Networks are designed with at most {MAX_NODES:,} nodes, not {nodes:,}."
        )
    return nodes


def reaching(best: Design) -> Design:
    if isinstance(best.objective, Threshold) and best.beta_min is None:
        reason = (
            "Every candidate has too many maximisers of the potential"
            if best.optimal
            else "The search found no candidate, and no beta, that is good enough"
        )
        raise InputError(
            f"{reason} for one maximiser to reach the probability {1 - best.objective.delta}. "
            "Raise delta, or design for a beta."
        )
    return best


def ties_text(ties: int) -> str:
    return f"; {ties:,} tie for the best" if ties > 1 else ""


def silent(done: int, total: int) -> None:
    pass
