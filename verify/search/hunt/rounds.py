"""The hunt as the search calls it: one round here, and with more effort, others in parallel."""

import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from math import ceil, inf

from ....numeric.graphs.listing.runner import Spread, run_shards
from ....symbolic.language.tree import Statement
from ..options import SearchOptions
from .findings import Hunted
from .plan import MOST_PLAYERS, Hunt, can_hunt

_LATER_EFFORT = 3
"""Later rounds are longer, for the counterexamples that a short walk cannot reach."""
_MOST_ROUNDS = 100_000


def hunt(
    statement: Statement, least: int, most: float, options: SearchOptions, deadline: float
) -> Iterator[Hunted]:
    """For a counterexample with `least` to `most` players. Each item supersedes the one before."""
    most = int(min(most, MOST_PLAYERS))
    if least > most or not can_hunt(statement):
        return
    found = Hunted()
    first = Hunt(statement, least, most, deadline, seed=0)
    for found in first.run(min(options.effort, 1)):
        yield found
    if found.counterexample or not first.terrain.work:
        return
    seeds = range(1, ceil(min(options.effort, _MOST_ROUNDS)))
    spread = Spread(workers=options.workers, scheduler=options.scheduler)
    work = partial(_round, statement, least, most)
    with closing(run_shards(work, seeds, search="hunt", spread=spread)) as rounds:
        for more in rounds if seeds else ():
            yield (found := found.joined(more))
            if found.counterexample:
                return
            if time.monotonic() > deadline:
                raise TimeoutError


def _round(statement: Statement, least: int, most: int, seed: int) -> Hunted:
    *_, last = Hunt(statement, least, most, inf, seed).run(_LATER_EFFORT)
    return last
