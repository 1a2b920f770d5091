"""Seeded runs of learning, on a game's tables or on a payoff function."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from ...arguments import whole
from ...errors import InputError, TooLargeError, suggestion
from ...terminal import Progress
from ..games.factors import Indices
from ..games.game import Game
from ..games.payoff import Definition
from ..games.sources import GameOptions, finite_game
from .betas import several_betas
from .dynamics.kernels import BEST_RESPONSE, LOG_LINEAR
from .dynamics.layouts import FunctionLayout, Layout, layout
from .dynamics.learner import Learner
from .dynamics.moves import RULES, Moves
from .game_potential import GamePotential
from .inputs import MAX_STEPS, read_beta, read_moves, read_profile
from .payoff_function import PayoffFunction, Players, Roster, from_function, payoff_function_of
from .trajectories import Path, Simulation

MAX_CHAINS = 1000
_MAX_TALLIES = 2**27
_BURN_IN_RECORDS, _RECORDS = 100, 400


@dataclass(frozen=True)
class _Setting:
    players: Players
    layout: Layout
    height: Callable[[Indices], float]
    """The potential or the welfare, or else NaN."""
    far_apart: Callable[[], Sequence[Indices]]
    """Starts that are likely to lie in different basins, if there are several."""
    maximiser: Indices | None = None
    no_maximiser: str = ""


@several_betas
def simulate(
    source: Any = None,
    beta: Any = None,
    game: Definition = None,
    *,
    rule: str | None = None,
    moves: Any = None,
    utility: Any = None,
    steps: int | None = None,
    seed: int = 0,
    chains: int = 4,
    burn_in: int | None = None,
    start: Any = None,
    marginals: bool = False,
    progress: Progress | None = None,
    **options: Unpack[GameOptions],
) -> Simulation:
    """Run learning. In a step, one uniformly drawn player revises. A list of betas gives a sweep.

    source, game, options: as for `gameproof.game`. The source may also be a world with a `utility`,
        or a function `payoff(i, a)` with `players`, `actions` and, if wanted, a `welfare(a)`.
    rule: "log-linear", "binary" (the default with `moves`) or "best-response", which takes no beta.
    moves: the actions in reach of each action, as a graph, a mapping, or `moves(player, action)`.
    steps: of each chain. By default a million, or 10,000 for a function, or 100 a player if more.
    burn_in: the steps that averages leave out. By default the first fifth.
    start: a profile for all chains, or "random". By default they start far apart: at the
        maximiser and its opposite, with everyone at one action, and the rest at random.
    marginals: whether the text and the JSON hold each player's shares of time.
    """
    number = _read_rule(rule, beta, moves)
    beta = None if beta is None else read_beta(beta)
    seed, chains = whole("seed", seed, 0), whole("chains", chains, 1, MAX_CHAINS)
    played = _played(source, game, utility, options)
    sizes, tabulated = played.sizes, isinstance(played, Game)
    usual = max(10**6 if tabulated else 10**4, 100 * len(sizes))
    steps = whole("steps", usual if steps is None else steps, 1, MAX_STEPS)
    burn_in = whole("burn-in", steps // 5 if burn_in is None else burn_in, 0, steps - 1)
    if (tallies := chains * len(sizes) * int(sizes.max())) > _MAX_TALLIES:
        raise TooLargeError(
            f"{chains} chains would keep {tallies:,} tallies, and the limit is {_MAX_TALLIES:,}. "
            "Use fewer chains."
        )
    at_random = isinstance(start, str) and start == "random"
    given = [] if start is None or at_random else [read_profile(played, start)] * chains
    choice = Moves(played.actions, sizes, number, read_moves(played, moves))
    setting = (
        _on_tables(played, choice) if isinstance(played, Game) else _on_function(played, choice)
    )
    target = setting.maximiser
    if start is None and beta is not None:
        given = list(setting.far_apart()[: max(chains - 1, target is not None)])
    # Chains that agree say little, unless one of them has come from the maximiser.
    control = target is not None and beta is not None and not (given and (given[0] == target).all())
    reference = np.zeros(len(sizes), np.int64) if target is None else target
    learner = Learner(setting.layout, (chains + control) * steps, progress)
    early, late = _times(burn_in, _BURN_IN_RECORDS), _times(steps - burn_in, _RECORDS)

    def run(chain: int) -> Path:
        generator = np.random.default_rng([chain, seed])
        profile = given[chain] if chain < len(given) else generator.integers(sizes)
        profile = reference if chain == chains else profile
        betas = np.full(_RECORDS, float(beta or 0))
        first = learner.run(profile, reference, generator, early, betas)
        second = learner.run(first.profile, reference, generator, late, betas)
        gains = np.append(first.gains, first.gains[-1] + second.gains[1:])
        shares = np.vstack([first.counts, second.counts[1:]]) / len(sizes)
        tested = beta is None or not tabulated
        ended = setting.layout.at_equilibrium(second.profile) if tested else None
        return Path(shares, setting.height(profile) + gains, second, ended)

    paths = learner.each(run, chains + control)
    return Simulation(
        *(setting.players, beta, seed, burn_in, np.append(early, burn_in + late[1:]), choice),
        *(paths[:chains], paths[-1] if control else None, target, setting.no_maximiser, marginals),
    )


def _read_rule(rule: str | None, beta: Any, moves: Any) -> int:
    rule = rule or ("log-linear" if moves is None else "binary")
    if rule not in RULES:
        raise InputError(f"`{rule}` is no learning rule. {suggestion(str(rule), RULES)}")
    number = RULES.index(rule)
    if number == LOG_LINEAR and moves is not None:
        raise InputError("Constrained moves need the rule `binary` or `best-response`.")
    if number == BEST_RESPONSE and beta is not None:
        raise InputError("A best response has no rationality, so leave out beta.")
    if number != BEST_RESPONSE and beta is None:
        raise InputError("Give the players' rationality, as in --beta 1 (beta=1).")
    return number


def _played(
    source: Any, game: Definition, utility: Any, options: GameOptions
) -> Game | PayoffFunction:
    of_world = payoff_function_of(source, utility)
    if utility is not None and not of_world:
        raise InputError("`utility` says what a world's agents are paid, and this is no world.")
    if not (of_world or isinstance(source, PayoffFunction) or callable(source)):
        played = finite_game(source, game, **options)
        return played.tidied or played  # Floats that differ only by rounding are equal.
    extras: dict[str, Any] = {"game": game, **options}
    if of_world:
        source = of_world
    elif not isinstance(source, PayoffFunction):
        players = extras.pop("players" if "players" in extras else "agents", None)
        actions, welfare = extras.pop("actions", None), extras.pop("welfare", None)
        source = from_function(source, players, actions, welfare)
    for name in (name for name, value in extras.items() if value is not None):
        raise InputError(f"A payoff function or a world cannot take `{name}`. Leave it out.")
    return source


def _on_tables(game: Game, moves: Moves) -> _Setting:
    tables, potential = layout(game, moves), GamePotential.remembered(game)
    best = potential.maximiser

    def far_apart() -> list[Indices]:
        starts = [] if best is None else [best, (best + 1) % game.sizes]
        return list({x.tobytes(): x for x in (*starts, *potential.uniform_profiles())}.values())

    if not potential.exists:
        cause = "none: the game has no exact potential"
        return _Setting(game, tables, lambda _: math.nan, far_apart, None, cause)
    cause = "unknown: no maximiser of the potential could be proved to be one"
    return _Setting(game, tables, lambda a: float(potential.at(a)), far_apart, best, cause)


def _on_function(function: PayoffFunction, moves: Moves) -> _Setting:
    sizes, welfare = function.sizes, function.welfare
    return _Setting(
        Roster(function.players, function.actions),
        FunctionLayout(function.options, welfare or (lambda _: 0.0), moves),
        welfare or (lambda _: math.nan),
        lambda: [np.zeros_like(sizes), sizes - 1],
    )


def _times(steps: int, records: int) -> Indices:
    records = min(steps, records)
    return np.arange(records + 1) * steps // max(records, 1)
