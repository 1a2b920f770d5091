"""The options that say which world is meant, and how its learners run."""

import argparse
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...numeric.games.parameter_sweep import stepped
from ...numeric.rewards.worlds.bar import bar
from ...numeric.rewards.worlds.from_formulas import from_formula
from ...numeric.rewards.worlds.from_tables import from_table
from ...numeric.rewards.worlds.world import World
from ...outputs import PICTURES
from ...symbolic.language.numbers import rational
from .delivery import destination
from .game_options import add_actions_option, add_sweep_option, read_actions

_LEARNING = {
    "tuning_runs": "runs for each temperature tried, on seeds apart (default: 20)",
    "warmup": "weeks of uniform play (default: 100)",
    "weeks": "weeks of learning after that (default: 500)",
    "scored": "how many of the last weeks are scored (default: 100)",
    "workers": "how many cores to use (default: all); the results do not depend on it",
}
_UTILITIES = (
    "team, wl0, wl1, wla, aristocrat, coma, selfish, shapley, any clamp as wl:1/7, "
    "or a definition NAME(i, a) in the world's file"
)


def add_agent_options(parser: argparse.ArgumentParser, utilities: str = _UTILITIES) -> None:
    parser.add_argument("--agents", "--players", metavar="N", help="the number of agents")
    parser.add_argument("--utility", action="append", metavar="U[,U...]", help=utilities)


def add_common_options(parser: argparse.ArgumentParser) -> None:
    add_agent_options(parser)
    parser.add_argument("--capacity", metavar="C", help="the bar's c in x exp(-x/c)")
    parser.add_argument("--seed", type=int, default=0, metavar="K", help="default: 0")


def add_set_option(parser: argparse.ArgumentParser, examples: str) -> None:
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help=f"a variable: {examples}"
    )
    add_sweep_option(parser)
    parser.set_defaults(game=None)


def add_world_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "world",
        nargs="?",
        metavar="WORLD",
        help="a claim file that defines W(a) or phi(x), a formula in a, a .json table, or `bar`",
    )
    parser.add_argument("--game", metavar="WORLD", help="the same")
    add_common_options(parser)
    add_set_option(parser, "c=3, c=N/20, cost=@costs.csv or G=cycle:8")
    add_actions_option(parser)
    parser.add_argument("--resources", metavar="D", help="for `phi`: resources are 0 to D - 1")
    parser.add_argument("--nights", metavar="L", help="for the bar (default: 1)")
    parser.add_argument("--absent", metavar="K", help="for a table: the action that is absence")


def read_world(arguments: argparse.Namespace, agents: int | None = None) -> World:
    """The world of one point's options, perhaps with another number of agents."""
    source, variables = arguments.world or arguments.game, arguments.parameters
    if not source or (arguments.world and arguments.game):
        raise InputError("Give one world: a claim file, a formula, a .json table or `bar`.")
    names = ("agents", "nights", "capacity", "resources", "absent")
    options = present({name: getattr(arguments, name) for name in names}) | present(
        {"agents": agents}
    )

    options |= present({"actions": read_actions(arguments)})

    def only(*allowed: str) -> dict[str, Any]:
        for name in [*options, *["set"] * bool(variables)]:
            if name not in allowed:
                raise InputError(f"--{name} does not apply to the world `{source}`.")
        return options

    if source == "bar":
        return bar(**only("agents", "nights", "capacity"))
    if source.lower().endswith(".json"):
        if "agents" in options:
            raise InputError(f"{source}: a table has its own number of agents, one for each axis.")
        return from_table(source, **only("absent"))
    is_file = source.lower().endswith(".toml")
    if not is_file and not set("[(") & set(source):
        raise InputError(
            f"`{source}` is not a world. Give a .claims.toml file, a formula in `a`, a .json table "
            "or `bar`. A Python function goes through the library: see `rewards.from_function`."
        )
    only("agents", "actions", "resources", "set")
    return from_formula(Path(source) if is_file else source, parameters=variables, **options)


def add_learning_options(parser: argparse.ArgumentParser, runs: int) -> None:
    parser.add_argument(
        "--temperature", metavar="T[,T...]", help="default: tuned for each utility; 0 is greedy"
    )
    parser.add_argument("--runs", default=runs, metavar="R", help=f"default: {runs}")
    for name, text in _LEARNING.items():
        parser.add_argument(f"--{name.replace('_', '-')}", metavar="N", help=text)
    parser.add_argument(
        "--ageing", metavar="A", help="a reward's weight after a week (default: 0.95)"
    )
    parser.add_argument(
        "--temperature-plot",
        type=destination(PICTURES),
        metavar="FILE",
        help="plot score by temperature",
    )


def read_learning(arguments: argparse.Namespace) -> dict[str, Any]:
    """The settings of `learn`."""
    names = (*_LEARNING, "runs", "ageing", "seed")
    settings = present({name: getattr(arguments, name) for name in names})
    return {**settings, "temperature": numbers("--temperature", arguments.temperature)}


def read_utilities(arguments: argparse.Namespace) -> list[str] | None:
    """The names between commas. A comma within a formula's brackets divides none."""
    names: list[str] = []
    given = [arguments.utility] if isinstance(arguments.utility, str) else arguments.utility
    for piece in ",".join(given).split(",") if given else ():
        is_open = names and names[-1].count("(") > names[-1].count(")")
        names.append(f"{names.pop()},{piece}" if is_open else piece)
    return list(dict.fromkeys(map(str.strip, names))) or None


def numbers(option: str, text: str | None) -> list[Any] | None:
    """A list with commas, or FROM:TO:STEP: each an int if it is whole, and else a Fraction."""
    if text is None:
        return None
    parts = stepped(option, text) or text.split(",")
    try:
        read = list(map(rational, parts))
    except InputError as error:
        raise InputError(f"{option}: {error}") from None
    return [int(number) if number.denominator == 1 else number for number in read]


def present(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
