"""The options that say which world is meant, and how its learners run."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...charts import image_format
from ...errors import InputError
from ...symbolic.language.numbers import rational

if TYPE_CHECKING:
    from ...numeric.rewards.worlds import World

_LEARNING = {
    "tuning_runs": "runs for each temperature tried, on seeds apart (default: 20)",
    "warmup": "weeks of uniform play (default: 100)",
    "weeks": "weeks of learning after that (default: 500)",
    "scored": "how many of the last weeks are scored (default: 100)",
    "workers": "how many cores to use (default: all); the results do not depend on it",
}


def add_common_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--agents", type=int, metavar="N", help="the number of agents")
    parser.add_argument("--capacity", metavar="C", help="the bar's c in x exp(-x/c)")
    parser.add_argument(
        "--utility",
        action="append",
        metavar="U[,U...]",
        help="team, wl0, wl1, wla, aristocrat, coma, selfish, shapley, any clamp as wl:1/7, "
        "or a definition NAME(i, a) in the world's file",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="K", help="default: 0")


def add_world_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "world",
        metavar="WORLD",
        help="a claim file that defines W(a) or phi(x), a .json table, or `bar`",
    )
    add_common_options(parser)
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a variable of the file: c=3, c=N/20, cost=@costs.csv or G=cycle:8",
    )
    parser.add_argument(
        "--resources", type=int, metavar="D", help="for `phi`: resources are 0 to D - 1"
    )
    parser.add_argument("--nights", type=int, metavar="L", help="for the bar (default: 1)")


def read_world(arguments: argparse.Namespace, agents: int | None = None) -> World:
    """The world, with the number of agents that the options give unless `agents` overrides it."""
    from ...numeric.rewards import bar_problem
    from ...numeric.rewards import sources as worlds

    source, agents = arguments.world, arguments.agents if agents is None else agents
    if source == "bar":
        _refuse(arguments, "set", "resources")
        given = {"nights": arguments.nights, "agents": agents, "capacity": arguments.capacity}
        return bar_problem.bar(**present(given))
    _refuse(arguments, "nights", "capacity")
    if source.lower().endswith(".json"):
        _refuse(arguments, "set", "resources")
        if agents is not None:
            raise InputError(f"{source}: a table has its own number of agents, one for each axis.")
        return worlds.from_table(source)
    if not source.lower().endswith(".toml"):
        raise InputError(
            f"`{source}` is not a world. Give a .claims.toml file, a .json table or `bar`. "
            "A Python function goes through the library: see `rewards.from_function`."
        )
    from .game_options import read_payoff

    _, parameters = read_payoff(argparse.Namespace(game=None, set=arguments.set))
    return worlds.from_formula(
        worlds.load(source), agents=agents, parameters=parameters, resources=arguments.resources
    )


def _refuse(arguments: argparse.Namespace, *options: str) -> None:
    for option in options:
        if getattr(arguments, option) not in (None, []):
            raise InputError(f"--{option} does not apply to the world `{arguments.world}`.")


def add_learning_options(parser: argparse.ArgumentParser, runs: int) -> None:
    parser.add_argument(
        "--temperature", metavar="T[,T...]", help="default: tuned for each utility; 0 is greedy"
    )
    parser.add_argument("--runs", type=int, default=runs, metavar="R", help=f"default: {runs}")
    for name, text in _LEARNING.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=int, metavar="N", help=text)
    parser.add_argument(
        "--ageing", type=float, metavar="A", help="a reward's weight after a week (default: 0.95)"
    )
    parser.add_argument("--temperature-plot", metavar="FILE", help="plot score by temperature")


def read_learning(arguments: argparse.Namespace) -> dict[str, Any]:
    """The settings of `learn`."""
    check_outputs(arguments.csv, arguments.plot, arguments.temperature_plot)
    names = (*_LEARNING, "runs", "ageing", "seed")
    settings = present({name: getattr(arguments, name) for name in names})
    return {**settings, "temperature": numbers("--temperature", arguments.temperature)}


def check_outputs(table: str | None, *plots: str | None) -> None:
    """Refuse now, and not after the work, a name that cannot be written."""
    for path in filter(None, plots):
        image_format(path)
    for path in map(Path, filter(None, (table, *plots))):
        if os.path.isdir(path) or not os.path.isdir(path.parent):
            raise InputError(f"{path}: cannot be written: name a file in a folder that exists.")


def read_utilities(arguments: argparse.Namespace) -> list[str] | None:
    typed = arguments.utility
    return typed and list(dict.fromkeys(name.strip() for name in ",".join(typed).split(",")))


def numbers(option: str, text: str | None) -> list[Any] | None:
    """A list typed with commas: each an int if it is whole, and else a Fraction."""
    try:
        read = None if text is None else [rational(part) for part in text.split(",")]
    except InputError as error:
        raise InputError(f"{option}: {error}") from None
    return read and [int(number) if number.denominator == 1 else number for number in read]


def present(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def world_facts(world: World) -> dict[str, Any]:
    facts = {"world": world.name, "agents": world.agents, "actions": world.choices}
    return {**facts, "assumptions": world.assumptions}
