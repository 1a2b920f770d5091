"""Cycles of moves that rule out a kind of potential, as users see them."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ....display import SHOWN, Column, Fact, Part, Table, number_text
from .. import text as display
from ..game import Game
from ..text import Number, Profile
from .walks import Walk

_SHOWN_CYCLES = 5
_REASONS = {
    "exact": "the gains round this cycle do not add up to 0",
    "weighted": "no positive weights make the gains add up to 0 round {these}",
    "ordinal": "round this cycle nobody loses, and somebody gains",
    "generalized-ordinal": "round this cycle every mover gains",
}


class Move(NamedTuple):
    player: Hashable
    old: Hashable
    new: Hashable
    gain: Number


@dataclass(frozen=True)
class Cycle:
    """Moves by one player at a time that end where they began."""

    start: Profile
    """The movers' actions, and all others that are not a player's first."""
    moves: tuple[Move, ...]

    def table(self) -> Table:
        start = display.tuple_text(f"{player}: {action}" for player, action in self.start.items())
        lines = [
            f"`{move.player}` goes from {move.old} to {move.new} and gains {number_text(move.gain)}"
            for move in self.moves[:SHOWN]
        ]
        if len(self.moves) > SHOWN:
            lines.append(f"and {len(self.moves) - SHOWN:,} more moves")
        caption = f"from {start}, with any others on their first action:"
        return Table("", [{"text": line} for line in lines], [Column("", "text")], caption=caption)

    def to_dict(self) -> dict[str, Any]:
        return {"start": list(self.start.items()), "moves": [move._asdict() for move in self.moves]}


def weights_fact(weights: Mapping[Hashable, Number] | None) -> Fact:
    if not weights:
        return Fact("weights", None)
    shares = (f"{player}: {number_text(weight)}" for player, weight in weights.items())
    return Fact("weights", list(weights.values()), "weights:", display.tuple_text(shares))


def rounding_facts(as_printed: str | None) -> list[Fact]:
    text = (
        f"this holds up to their rounding. To the last digit the kind is {as_printed}. Choose with "
        "tolerance=1e-9 or tolerance=0 (--tolerance)."
    )
    return [Fact("kind_as_printed", as_printed, "floats:", text)] if as_printed else []


def cycle_of(played: Game, walk: Walk) -> Cycle:
    names, actions = played.players, played.actions
    start = {player: 0 for player, _ in walk.moves} | dict(walk.start)
    moves = tuple(
        Move(names[i], actions[i][old], actions[i][new], display.payoff(played, gain))
        for i, old, new, gain in walk.steps(played)
    )
    return Cycle({names[i]: actions[i][start[i]] for i in sorted(start)}, moves)


def evidence(cycles: Mapping[Any, Sequence[Cycle]]) -> list[Part]:
    listed = {kind: [cycle.to_dict() for cycle in own] for kind, own in cycles.items()}
    parts: list[Part] = [Fact("cycles", listed)]
    # What rules out a weaker kind rules out the stronger ones too.
    for kind, own in list(cycles.items())[-1:]:
        these = "this cycle" if len(own) == 1 else f"all of these {len(own):,} cycles"
        parts.append(f"no {kind} potential: {_REASONS[kind].format(these=these)}")
        parts += (cycle.table() for cycle in own[:_SHOWN_CYCLES])
    return parts
