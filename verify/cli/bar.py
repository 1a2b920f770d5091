"""`gameproof bar`: the bar experiment, by nights attended and by temperature."""

import argparse

from ...terminal import progress, show, show_json
from . import world_options as options

RUNS = 200


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--nights", metavar="L[,L...]", help="nights attended (default: 1 to 6)")
    options.add_common_options(parser)
    options.add_learning_options(parser, RUNS)
    parser.add_argument("--plot", metavar="FILE", help="plot score by nights, as in Figure 1a")
    parser.add_argument("--csv", metavar="FILE", help="write the results as CSV")


def run(arguments: argparse.Namespace) -> int:
    settings, nights = (
        options.read_learning(arguments),
        options.numbers("--nights", arguments.nights),
    )
    from ...numeric.rewards.bar_problem import TEMPERATURES, bar_experiment
    from ...numeric.rewards.display import write_csv

    settings |= options.present({"agents": arguments.agents, "capacity": arguments.capacity})
    settings["utilities"] = options.read_utilities(arguments)
    with progress("Learning") as advance:
        experiment = bar_experiment(
            **options.present({"nights": nights}), **settings, progress=advance
        )
    fewest, sweep = min(experiment.by_nights), None
    if arguments.temperature is None and (nights is None or arguments.temperature_plot):
        settings["temperature"] = TEMPERATURES
        with progress("Temperatures") as advance:
            sweep = bar_experiment(fewest, **settings, progress=advance)
    if arguments.csv:
        write_csv(arguments.csv, experiment.records())
    if arguments.plot:
        experiment.chart().save(arguments.plot)
    if arguments.temperature_plot:
        (sweep or experiment).by_nights[fewest].temperature_chart().save(arguments.temperature_plot)
    if arguments.json:
        results = {"results": experiment.records(), "temperatures": sweep and sweep.records()}
        show_json({**options.present(results), "assumptions": experiment.assumptions})
    else:
        show(str(experiment))
        if sweep:
            show("\n" + sweep.by_nights[fewest].temperature_page().text())
    return 0
