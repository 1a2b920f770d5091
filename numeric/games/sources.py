"""The ways to a game: a payoff on a network, payoff tables, or a Gambit file."""

import itertools
import numbers
import os
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypedDict, Unpack

import numpy as np

from ...errors import InputError, TooLargeError, suggestion
from ...files import StrPath, read_text
from ...symbolic.language.claims import ClaimFile
from ..graphs.network import MAX_NODES, Network
from ..graphs.read import as_network
from ..graphs.readers.assembly import EDGE_LIMIT, check_size
from .assembly import integer_table_game, numerators_of, over_one_denominator
from .deferred import Deferred
from .factors import MAX_ENTRIES, require_table
from .game import Game
from .near_ties import tidied_tables, under
from .payoff import Definition, Parameters, Payoff
from .rounding import read_tolerance, rounding, simple_fractions
lazy from ...outputs import check_output, write_output
lazy from . import nfg
lazy from .continuous.quadratic import QuadraticGame, quadratic_game
lazy from .tables import aligned, payoff_table

type Players = int | Sequence[Hashable] | None

MAX_GAME_EDGES = MAX_ENTRIES // 2
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")


class GameOptions(TypedDict, total=False):
    """The keywords of `game`, which every function on one game takes too."""

    definition: Definition
    parameters: Parameters | None
    ignore_weights: bool
    players: Players
    agents: Players
    actions: Any
    payoffs: Any
    welfare: Any
    tolerance: float | None


@dataclass(frozen=True)
class Request:
    """The same, checked, and with one name for each thing."""

    source: Any = None
    game: Definition = None
    parameters: Parameters | None = None
    ignore_weights: bool = False
    players: Players = None
    actions: Any = None
    payoffs: Any = None
    welfare: Any = None
    tolerance: float | None = None
    asks_welfare: bool = False

    @staticmethod
    def of(source: Any, game: Definition, options: GameOptions, *, varies: bool = False) -> Request:
        given: dict[str, Any] = {"game": game, **options}
        for name in options.keys() - GameOptions.__optional_keys__:
            hint = suggestion(name, GameOptions.__optional_keys__)
            raise InputError(f"There is no option `{name}`. {hint}")
        for other, name in (("definition", "game"), ("agents", "players")):
            if (value := given.pop(other, None)) is not None:
                _refuse_extras(f"A call with `{other}`", **{name: given.get(name)})
                given[name] = value
        given["asks_welfare"] = given.get("welfare") is not None and given["welfare"] is not False
        if isinstance(given.get("welfare"), bool):
            given["welfare"] = None
        given["tolerance"] = read_tolerance(given.get("tolerance"))
        if given["game"] is None and (isinstance(source, ClaimFile) or _is_claim_file(source)):
            source, given["game"] = None, source
        if source is None and (is_nfg(given["game"]) or _is_table(given["game"])):
            source = given.pop("game")
        # A graph always comes with a payoff, or with the default one's parameter.
        alone = (
            given["game"] is None and not given.get("parameters") and given.get("payoffs") is None
        )
        if (
            alone
            and not varies
            and (_is_table(source) or hasattr(source, "iterrows"))
            and not is_nfg(source)
        ):
            return replace(Request(None, **given), payoffs=source)
        return Request(source, **given)

    @property
    def has_formula(self) -> bool:
        return (
            self.payoffs is None and not isinstance(self.source, Game) and not is_nfg(self.source)
        )

    def formula(self, *varied: str) -> tuple[Payoff, Network]:
        typed = self.welfare if isinstance(self.welfare, str | None) else "sum"
        parameters = self.parameters or {}
        known = {**parameters, **dict.fromkeys(varied)} if varied else parameters
        columns = self.source.attributes if isinstance(self.source, Network) else ()
        payoff = Payoff.of(self.game, known, self.actions, typed, columns)
        return payoff, network_for(payoff, self.source, self.players, self.ignore_weights)

    def built(self) -> Game | QuadraticGame:
        if hasattr(self.source, "intervals"):
            _refuse_extras(
                "A whole game",
                game=self.game,
                parameters=self.parameters,
                players=self.players,
                actions=self.actions,
                welfare=self.welfare,
            )
            return under(
                self.tolerance, self.source, None if self.tolerance == 0 else self.source.tidied
            )
        if not self.has_formula:
            return self.finite()
        payoff, network = self.formula()
        sets = payoff.action_sets(network)
        if all(isinstance(own, tuple) for own in sets):
            return self._on(payoff, network)
        if not isinstance(self.welfare, str | None):
            raise InputError('With continuous actions, the welfare is "sum" or a formula.')
        return quadratic_game(payoff, network, sets, self.parameters or {}, self.tolerance)

    def _on(self, payoff: Payoff, network: Network) -> Game:
        found = payoff.on(network, self.parameters or {}, self.tolerance)
        return found if isinstance(self.welfare, str) else _with_welfare(found, self.welfare)

    def finite(self) -> Game:
        if hasattr(self.source, "intervals"):
            raise InputError("This needs a finite list of actions, and the game has intervals.")
        if self.has_formula:
            return self._on(*self.formula())
        extras = {"game": self.game, "parameters": self.parameters}
        if self.payoffs is not None:
            _refuse_extras("A payoff table", source=self.source, **extras)
            return self._from_table()
        _refuse_extras("A whole game", players=self.players, actions=self.actions, **extras)
        whole = self.source if isinstance(self.source, Game) else read_nfg(self.source)
        return _with_welfare(_under_tolerance(whole, self.tolerance), self.welfare)

    def _from_table(self) -> Game:
        table = payoff_table(self.payoffs, self.actions)
        players = table.players if self.players is None else _labels(self.players)
        printed = integer_table_game(*numerators_of(table.arrays), players, table.actions)
        found = under(self.tolerance, printed, tidied_tables(printed, table.arrays, self.tolerance))
        return _with_welfare(found, table.welfare if self.welfare is None else self.welfare)


def game(
    source: Any = None, game: Definition = None, **options: Unpack[GameOptions]
) -> Game | QuadraticGame:
    """A game with exact payoffs.

    source: a graph in any form that `read_graph` takes, the path of an .nfg file, or a game.
    game: a claim file with a payoff `U`, its path, or the text of `U(G, i, a)`. By default, the
        coordination game. `definition` is its other name.
    parameters: a number for each of U's parameters. For a function or a vector: a mapping from
        labels, an array, a callable, or the `Path` of a table.
    ignore_weights: take every edge's weight as 1.
    players, or agents: their number or their labels, where there is no graph.
    actions: a list of numbers, "real", an interval such as "[0, inf)", or one of these for each
        player. By default the file's, or 0 and 1. With `payoffs`, each player's labels.
    payoffs: in place of a graph and a formula, one array or data frame for each player, or a
        table of all payoffs as a data frame or the path of a CSV file or a spreadsheet.
    welfare: a formula in `a`, an array, a function of the profile, or "sum". By default the
        file's `W(a)`, or else the sum of the payoffs.
    tolerance: floats that differ by no more are tied. With 0, each float is what it prints.

    >>> game("cycle:6", "a[i] * (sum(a[j] for j in nbrs(G, i)) - c)", parameters={"c": 0.5})
    <Game 'the payoff': 6 players>
    """
    return Request.of(source, game, options).built()


def finite_game(
    source: Any = None, game: Definition = None, **options: Unpack[GameOptions]
) -> Game:
    """As `game`, for methods that need a finite list of actions."""
    return Request.of(source, game, options).finite()


def _is_claim_file(source: Any) -> bool:
    return isinstance(source, str | os.PathLike) and os.fspath(source).lower().endswith(".toml")


def _is_table(source: Any) -> bool:
    is_path = isinstance(source, str | os.PathLike)
    return is_path and os.fspath(source).lower().removesuffix(".gz").endswith(_TABLE_SUFFIXES)


def _under_tolerance(whole: Game, tolerance: float | None) -> Game:
    """For a game that was built before."""
    if not tolerance:
        return whole if tolerance is None else replace(whole, tidied=None)
    chosen = whole.tidied or whole
    if len(chosen.arcs) or len(chosen.values) != len(chosen.sizes) * chosen.sizes.prod(dtype=float):
        return chosen
    tops = chosen.payoff_tables()
    table = integer_table_game(tops, chosen.denominator, chosen.players, chosen.actions)
    tidied = tidied_tables(table, list((tops / chosen.denominator).astype(float)), tolerance)
    return chosen if tidied is None else replace(tidied, title=whole.title, welfare=whole.welfare)


def _with_welfare(played: Game, welfare: Any) -> Game:
    if welfare is None:
        return played
    if isinstance(welfare, str) and welfare != "sum":
        raise InputError(
            'The welfare of a table is "sum", an array with one axis a player, or a function of '
            f"the profile. It cannot be the formula `{welfare}`."
        )
    shares = None
    if not isinstance(welfare, str):
        shares = Deferred(lambda: _welfare_table(played, welfare))
        if not callable(welfare):
            shares()  # A table of the wrong shape is refused now.
    return replace(
        played, welfare=shares, tidied=played.tidied and replace(played.tidied, welfare=shares)
    )


def _welfare_table(played: Game, welfare: Callable[[tuple[Any, ...]], Any] | Any) -> Game:
    require_table(played.sizes)
    if callable(welfare):
        values = [welfare(profile) for profile in itertools.product(*played.actions)]
        table = np.array(values, object).reshape(played.sizes)
    else:
        table = aligned(welfare, played.actions, "The welfare")
    tops, denominator = numerators_of([table])
    printed = (Fraction(int(top), denominator) for top in tops.flat)
    if (doubts := rounding(table)).any() and (meant := simple_fractions(printed, doubts.flat)):
        tops, denominator = over_one_denominator(meant)
    return integer_table_game(
        tops.reshape(1, *table.shape), denominator, played.players, played.actions
    )


def network_for(payoff: Payoff, source: Any, players: Players, ignore_weights: bool) -> Network:
    if source is not None:
        _refuse_extras("A graph", players=players)
        if isinstance(source, list | tuple | np.ndarray) and np.asarray(source, object).ndim > 2:
            raise InputError("These look like payoff arrays. Give them as `game(payoffs=...)`.")
        with EDGE_LIMIT.set(min(EDGE_LIMIT.get(), MAX_GAME_EDGES)):
            network = as_network(source)
            check_size("The graph", network.nodes, network.size)
        return replace(network, numerators=None, denominator=1) if ignore_weights else network
    if payoff.graph is not None:
        raise InputError(
            f"{payoff.file.name}: `U` reads a graph. Put one first, as in `gameproof potential "
            f"cycle:10 --game {payoff.file.name}`. For the potential on all graphs at once, run "
            "`gameproof derive`."
        )
    if players is None and hasattr(payoff.actions, "keys"):
        players = list(payoff.actions.keys())
    if players is None:
        raise InputError(f"{payoff.file.name}: say how many play, with --players N (players=N).")
    return Network(_labels(players), np.zeros((0, 2), np.int64))


def _labels(players: Any) -> Sequence[Hashable]:
    if isinstance(players, numbers.Integral) or (isinstance(players, str) and players.isdecimal()):
        if int(players) > MAX_NODES:
            raise TooLargeError(f"A game has at most {MAX_NODES:,} players, not {int(players):,}.")
        labels = range(int(players))
    else:
        labels = tuple(players) if np.iterable(players) and not isinstance(players, str) else ()
    if not labels or (isinstance(labels, tuple) and len(set(labels)) < len(labels)):
        raise InputError(f"The players are a number from 1, or distinct labels, not {players!r}.")
    return labels


def _refuse_extras(what: str, **given: Any) -> None:
    for name, value in given.items():
        if value is not None and not (isinstance(value, dict) and not value):
            raise InputError(f"{what} cannot take `{name}` as well. Leave one of them out.")


def is_nfg(source: Any) -> bool:
    """Whether this is the path of a Gambit file, by its name or by its first word."""
    if not isinstance(source, str | os.PathLike):
        return False
    if os.fspath(source).lower().endswith((".nfg", ".efg")):
        return True
    if not (os.path.isfile(source) and os.access(source, os.R_OK)):
        return False
    with open(source, "rb") as file:
        return file.read(64).removeprefix(b"\xef\xbb\xbf").split()[:2] == [b"NFG", b"1"]


def read_nfg(path: StrPath) -> Game:
    """The game in a Gambit .nfg file, with exact payoffs."""
    return nfg.parse_nfg(read_text(path, max_bytes=nfg.MAX_BYTES), str(path))


def write_nfg(source: Game, path: StrPath) -> None:
    """Save a game, with every profile's payoffs, as a Gambit .nfg file."""
    if not isinstance(source, Game):
        raise InputError("Give the game first and then the path: `write_nfg(game, path)`.")
    write_output(path, nfg.nfg_text(source), check_output(path, ["nfg"]))
