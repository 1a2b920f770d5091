"""`gameproof bar`: the bar experiment, by nights attended and by temperature."""

import argparse
from dataclasses import replace

from ...errors import InputError
from ...numeric.rewards.learners.bar_experiment import TEMPERATURES, BarExperiment, bar_experiment
from ...terminal import progress
from . import world_options as options
from .delivery import add_outputs, deliver
from .game_options import add_sweep_option, over_sweep

RUNS = 200


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--nights", metavar="L[,L...]", help="nights attended (default: 1 to 6)")
    options.add_common_options(parser)
    options.add_learning_options(parser, RUNS)
    add_sweep_option(parser)
    parser.set_defaults(game=None, set=[])
    add_outputs(parser, BarExperiment)


def run(arguments: argparse.Namespace) -> int:
    if arguments.sweep and arguments.temperature_plot:
        raise InputError("--temperature-plot is of one run. Leave out --sweep, or use --plot.")
    deliver(arguments, over_sweep(arguments, _experiment))
    return 0


def _experiment(arguments: argparse.Namespace) -> BarExperiment:
    for name in arguments.parameters:
        raise InputError(f"The bar has no setting `{name}`. Sweep an option, such as `ageing`.")
    settings = options.read_learning(arguments)
    settings |= options.present({"agents": arguments.agents, "capacity": arguments.capacity})
    settings["utilities"] = options.read_utilities(arguments)
    nights = options.present({"nights": options.numbers("--nights", arguments.nights)})
    with progress("Learning") as advance:
        experiment = bar_experiment(**nights, **settings, progress=advance)
    fewest = min(experiment.by_nights)
    if arguments.temperature is None and (not nights or arguments.temperature_plot):
        settings["temperature"] = TEMPERATURES
        with progress("Temperatures") as advance:
            by_temperature = bar_experiment(fewest, **settings, progress=advance)
        experiment = replace(experiment, by_temperature=by_temperature)
    if arguments.temperature_plot:
        learning = (experiment.by_temperature or experiment).by_nights[fewest]
        learning.temperature_chart().save(arguments.temperature_plot)
    return experiment
