"""A seeded search for improvement cycles in a game too large for tables. It can only refute."""

import functools
import random
from collections.abc import Callable, Sequence

import numpy as np

from ..factors import Indices, Integers, profile_count
from ..game import Game
from ..views import View, decided, view
from .improvement import heights_or_cycle
from .walks import Walk

_SUBGAMES = 200
_SUBGAME_PROFILES = 256
_MAX_TURNS = 20_000


def hunt(game: Game, suspects: Sequence[int], *, weak: bool) -> Walk | None:
    """A cycle among a few players while the rest stand still, or one that best replies run into."""
    rng = random.Random(0)
    seen_by = functools.cache(functools.partial(view, game))
    for attempt in range(_SUBGAMES):
        if attempt == _SUBGAMES // 10 and not weak and (cycle := _by_best_replies(game)):
            return cycle
        seed = rng.choice(suspects) if attempt % 2 == 0 else rng.randrange(len(game.sizes))
        players = _near(game, seed, seen_by, rng)
        around = {other for player in players for other in seen_by(player).members.tolist()}
        share = rng.random()
        context = {
            other: rng.randrange(1, int(game.sizes[other]))
            for other in sorted(around - set(players))
            if rng.random() < share
        }
        tables = [
            _restricted(game, player, seen_by(player), players, context) for player in players
        ]
        if isinstance(found := heights_or_cycle(tables, game.error, weak=weak), Walk):
            start = context | {players[k]: action for k, action in found.start.items()}
            return Walk(start, tuple((players[k], action) for k, action in found.moves))
    return None


def _near(game: Game, seed: int, seen_by: Callable[[int], View], rng: random.Random) -> list[int]:
    players = [seed]
    while others := sorted({k for p in players for k in seen_by(p).members.tolist()} - {*players}):
        players.append(rng.choice(others))
        if profile_count(game.sizes[players]) >= _SUBGAME_PROFILES:
            break
    return players


def _restricted(
    game: Game, player: int, seen: View, players: list[int], context: dict[int, int]
) -> Integers:
    """The player's payoffs over the profiles of these players."""
    fixed = [context.get(member, 0) for member in seen.members.tolist()]
    sums = seen.steps[np.arange(len(fixed)), fixed].sum(axis=0)
    for other in players:
        if other != player:
            sums = sums[..., None, :] + seen.among(np.array([other]))[0, : game.sizes[other]]
    return np.moveaxis(seen.options(sums), -1, players.index(player))


def _by_best_replies(game: Game) -> Walk | None:
    """Players take turns in a fixed order, so a profile that comes again closes a cycle."""
    rng, count, turns = np.random.default_rng(0), len(game.sizes), 0
    while turns < _MAX_TURNS:
        profile: Indices = rng.integers(game.sizes)
        order, moves = rng.permutation(count).tolist(), []
        visited: dict[bytes, int] = {}
        while turns < _MAX_TURNS and profile.tobytes() not in visited:
            visited[profile.tobytes()], turns = len(moves), turns + count
            for player in order[:_MAX_TURNS]:
                options = game.options(player, profile)
                if decided(options - options[profile[player]], 2 * game.error).max() > 0:
                    profile[player] = options.argmax()
                    moves.append((player, int(profile[player])))
        if cycle := moves[visited.get(profile.tobytes(), len(moves)) :]:
            return Walk({k: x for k, x in enumerate(profile.tolist()) if x}, tuple(cycle))
    return None
