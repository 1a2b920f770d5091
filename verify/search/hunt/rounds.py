"""The hunt as the search calls it: one round here, and with more effort, others in parallel.

Each looks for a counterexample with `least` to `most` players, and yields what it knows so far.
"""

import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from math import ceil, inf

from ....numeric.graphs.listing.runner import Spread, run_shards
from ....symbolic.language.tree import Statement
from ..options import SearchOptions
from .findings import Hunted
from .plan import Hunt, can_hunt

_LATER_EFFORT = 3
"""Later rounds are longer, for the counterexamples that a short walk cannot reach."""
_MOST_ROUNDS = 100_000


def first_round(
    statement: Statement, least: int, most: float, options: SearchOptions, deadline: float
) -> Iterator[Hunted]:
    if can_hunt(statement):
        yield from Hunt(statement, least, most, deadline, seed=0).run(min(options.effort, 1))


def later_rounds(
    statement: Statement, least: int, most: float, options: SearchOptions, deadline: float
) -> Iterator[Hunted]:
    """One for each further unit of effort. They are read in order, so any cores give the same."""
    seeds = range(1, ceil(min(options.effort, _MOST_ROUNDS)))
    if not seeds or not can_hunt(statement):
        return
    spread = Spread(workers=options.workers, scheduler=options.scheduler)
    work = partial(_round, statement, least, most)
    with closing(run_shards(work, seeds, search="hunt", spread=spread)) as rounds:
        for found in rounds:
            yield found
            if found.counterexample:
                return
            if time.monotonic() > deadline:
                raise TimeoutError


def _round(statement: Statement, least: int, most: float, seed: int) -> Hunted:
    *_, last = Hunt(statement, least, most, inf, seed).run(_LATER_EFFORT)
    return last
