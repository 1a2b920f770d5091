"""`gameproof learn`: Boltzmann learners on a world."""

import argparse

from ...errors import InputError
from ...numeric.rewards.learners.curves import Learning
from ...numeric.rewards.learners.learn import learn
from ...terminal import progress
from . import world_options as options
from .delivery import add_outputs, deliver
from .game_options import over_sweep

RUNS = 20


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_world_options(parser)
    options.add_learning_options(parser, RUNS)
    parser.add_argument("--optimum", metavar="G", help="default: computed")
    add_outputs(parser, Learning)


def run(arguments: argparse.Namespace) -> int:
    if arguments.sweep and arguments.temperature_plot:
        raise InputError("--temperature-plot is of one world. Leave out --sweep, or use --plot.")
    deliver(arguments, over_sweep(arguments, _learning))
    return 0


def _learning(arguments: argparse.Namespace) -> Learning:
    settings, world = options.read_learning(arguments), options.read_world(arguments)
    utilities = options.read_utilities(arguments)
    with progress("Learning") as advance:
        learning = learn(world, utilities, optimum=arguments.optimum, progress=advance, **settings)
    if arguments.temperature_plot:
        learning.temperature_chart().save(arguments.temperature_plot)
    return learning
