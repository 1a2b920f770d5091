"""`gameproof potential`: the strongest kind of potential, and what rules out the stronger ones."""

import argparse
import itertools
import sys
from typing import Any

from ...numeric.games.factors import profile_count
from ...numeric.games.potential import Cycle, Potential, potential
from ...terminal import show, show_json
from .game_options import add_game_options, read_game

_TABLE_PROFILES = 4096
_MAX_TERMS = 100_000


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser)


def run(arguments: argparse.Namespace) -> int:
    sys.set_int_max_str_digits(0)  # Weights can have more digits than Python prints by default.
    loaded = read_game(arguments)
    found = potential(loaded.game)
    if not arguments.json:
        show(f"{loaded.summary}\n{found}")
        return 0
    show_json(
        {
            **loaded.facts,
            "kind": found.kind,
            "players": list(found.game.players),
            "weights": found.weights and list(found.weights.values()),
            "potential": _form(found) if found else None,
            "cycles": {kind: list(map(_cycle, cycles)) for kind, cycles in found.cycles.items()},
        }
    )
    return 0


def _form(found: Potential) -> dict[str, Any]:
    if profile_count(found.game.sizes) <= _TABLE_PROFILES and len(found.game.sizes) < 32:
        return {"table": found.table().tolist()}
    terms = list(itertools.islice(found.terms(), _MAX_TERMS + 1))
    if found.rule or len(terms) > _MAX_TERMS:
        return {"rule": found.rule or f"a sum of over {_MAX_TERMS:,} tables: see `terms` in Python"}
    return {"terms": [{"players": players, "table": table.tolist()} for players, table in terms]}


def _cycle(cycle: Cycle) -> dict[str, Any]:
    return {"start": list(cycle.start.items()), "moves": [move._asdict() for move in cycle.moves]}
