"""The entry point. Only the chosen command's module is imported, so each pays for what it uses.

A command's module has `configure(parser)` and `run(arguments) -> exit status`.
"""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence
lazy import traceback
lazy from importlib.metadata import version

from ...errors import InputError, InternalError, suggestion
from ...terminal import show_error
lazy from .delivery import check_destinations

COMMANDS = {
    "init": "write a commented claim file to start from",
    "check": "prove or refute the claims in claim files",
    "audit": "check the bundled papers",
    "replay": "re-check the witnesses and proofs in a JSON report",
    "derive": "derive a payoff's potential and its moments, for all graphs",
    "potential": "find a game's potential, or the cycle that rules one out",
    "nash": "find a game's equilibria, and how good they are",
    "stationary": "compute the long-run law of log-linear learning",
    "simulate": "run log-linear learning",
    "mixing": "compute how long learning takes, and the stochastically stable states",
    "design": "find the network on which learning succeeds most often",
    "compare": "compare two networks for every rationality",
    "rewards": "compare private utilities for a world utility",
    "anarchy": "bound how bad a utility rule's equilibria can be, and find the best rule",
    "learn": "run Boltzmann learners on a world utility",
    "bar": "run the bar experiment",
}


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gameproof",
        description="Prove or refute claims about games on networks and about reward design.",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            command.add_argument("--json", action="store_true", help="print one JSON object")
            module = importlib.import_module(f".{name}", __package__)
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def _dispatch(argv: Sequence[str]) -> int:
    chosen = argv[0] if argv and not argv[0].startswith("-") else None
    if chosen is not None and chosen not in COMMANDS:
        raise InputError(f"`{chosen}` is not a command. {suggestion(chosen, COMMANDS)}")
    parser = _parser(chosen)
    arguments = parser.parse_args(argv)
    if arguments.version:
        print("gameproof", version("gameproof"))
        return 0
    if chosen is None:
        parser.print_help(sys.stderr)
        return 2
    check_destinations(arguments)
    return arguments.run(arguments)


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    as_json = "--json" in argv
    try:
        status = _dispatch(argv)
        sys.stdout.flush()
        return status
    except InputError as error:
        show_error(f"error: {error}", as_json=as_json)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except InternalError as error:
        show_error(f"internal error, not a verdict: {error}", as_json=as_json)
        return 4
    except Exception:
        show_error(f"internal error, not a verdict:\n{traceback.format_exc()}", as_json=as_json)
        return 4
