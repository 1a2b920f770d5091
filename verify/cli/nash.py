"""`gameproof nash`: a game's pure equilibria, and how good they are."""

import argparse
import sys
from collections.abc import Iterable
from typing import Any

from ...errors import InputError
from ...numeric.games import text as display
from ...numeric.games.factors import profile_count
from ...numeric.games.nash import Equilibria, nash
from ...numeric.games.sources import is_nfg
from ...numeric.games.text import Profile
from ...numeric.games.welfare import Maximisers
from ...terminal import show, show_json
from .game_options import add_game_options, read_game, read_request

_ALWAYS_JUDGED = 2**16
"""The number of profiles up to which welfare costs so little that it needs no asking."""


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser)
    parser.add_argument(
        "--limit", type=int, metavar="K", help="list at most K (default: 20, or 1,000 in JSON)"
    )
    extras = parser.add_mutually_exclusive_group()
    extras.add_argument(
        "--welfare",
        action="store_true",
        help="add the maximisers and the prices of anarchy and stability, as for a small game",
    )
    extras.add_argument(
        "--vary", metavar="NAME", help="give the equilibria for every value of this parameter"
    )


def run(arguments: argparse.Namespace) -> int:
    sys.set_int_max_str_digits(0)  # A count can have more digits than Python prints by default.
    if arguments.vary is not None:
        return _run_regions(arguments)
    loaded = read_game(arguments)
    found = nash(loaded.game, limit=_limit(arguments, display.SHOWN))
    judged = arguments.welfare or profile_count(loaded.game.sizes) <= _ALWAYS_JUDGED
    if arguments.json:
        show_json({**loaded.facts, **_listing(found), **(_welfare(found) if judged else {})})
        return 0
    show(loaded.summary)
    show(found.text(found.limit))
    if judged:
        if found.maximisers:
            show(f"greatest potential: {found.maximisers}")
        show(str(found.welfare))
    return 0


def _limit(arguments: argparse.Namespace, in_text: int) -> int | None:
    return in_text if arguments.limit is None and not arguments.json else arguments.limit


def _lists(profiles: Iterable[Profile]) -> list[list[Any]]:
    return [list(profile.values()) for profile in profiles]


def _listing(found: Equilibria) -> dict[str, Any]:
    return {
        "players": list(found.game.players),
        "method": found.method,
        "count": found.count,
        "strict_count": found.strict_count,
        "equilibria": _lists(found.equilibria),
        "strict": found.strict,
    }


def _extreme(found: Maximisers | None) -> dict[str, Any] | None:
    if found is None:
        return None
    return {"value": found.value, "count": found.count, "profiles": _lists(found.profiles)}


def _welfare(found: Equilibria) -> dict[str, Any]:
    welfare = found.welfare
    return {
        "maximisers": _extreme(found.maximisers),
        "optimum": _extreme(welfare.optimum),
        "best_equilibrium": _extreme(welfare.best),
        "worst_equilibrium": _extreme(welfare.worst),
        "price_of_anarchy": welfare.price_of_anarchy,
        "price_of_stability": welfare.price_of_stability,
        "price_note": welfare.note,
    }


def _run_regions(arguments: argparse.Namespace) -> int:
    from ...numeric.games.regions import regions_of

    if is_nfg(arguments.source):
        raise InputError(f"{arguments.source}: an .nfg file has no parameter to vary.")
    request, limit = read_request(arguments, arguments.vary), _limit(arguments, display.SHOWN // 4)
    found = regions_of(request.payoff, request.network, arguments.vary, request.parameters, limit)
    summary, facts = request.described()
    if not arguments.json:
        show(f"{summary}\nplayers {display.tuple_text(request.network.labels)}")
        show(found.text(limit or 0))
        return 0
    regions = [
        vars(region)
        | {"condition": region.condition(found.parameter), "equilibria": _lists(region.equilibria)}
        for region in found
    ]
    players = list(request.network.labels)
    show_json({**facts, "players": players, "parameter": found.parameter, "regions": regions})
    return 0
