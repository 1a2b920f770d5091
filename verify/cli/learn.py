"""`gameproof learn`: Boltzmann learners on a world."""

import argparse

from ...terminal import progress, show, show_json
from . import world_options as options

RUNS = 20


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_world_options(parser)
    options.add_learning_options(parser, RUNS)
    parser.add_argument("--optimum", type=float, metavar="G", help="default: computed")
    parser.add_argument("--plot", metavar="FILE", help="plot the learning curves")
    parser.add_argument("--csv", metavar="FILE", help="write the learning curves as CSV")


def run(arguments: argparse.Namespace) -> int:
    settings, world = options.read_learning(arguments), options.read_world(arguments)
    from ...numeric.rewards.display import write_csv
    from ...numeric.rewards.learn import learn

    utilities = options.read_utilities(arguments)
    with progress("Learning") as advance:
        learning = learn(world, utilities, optimum=arguments.optimum, progress=advance, **settings)
    if arguments.csv:
        write_csv(arguments.csv, learning.records())
    if arguments.plot:
        learning.chart().save(arguments.plot)
    if arguments.temperature_plot:
        learning.temperature_chart().save(arguments.temperature_plot)
    if arguments.json:
        own = {
            "results": learning.summary(),
            "settings": learning.settings,
            "notes": learning.notes,
        }
        show_json({**options.world_facts(world), **own})
    else:
        show(str(learning))
    return 0
