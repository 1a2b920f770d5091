"""One hunt: it surveys networks of every form, presses on where it came nearest, and shrinks."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ....numeric.claims.margins.classes import UnreadError
from ....numeric.claims.margins.reader import Reader
from ....symbolic.exact.values import Assignment
from ....symbolic.language.constraints import sort_conditions
from ....symbolic.language.tree import Statement
from ..best_replies import without_quantified_replies
from ..problem import conjuncts
from . import graph_moves, shrinking, witnesses
from .annealing import Terrain, Walk
from .candidates import GRAPHS, Candidates, Form
from .findings import Hunted
from .legs import MOST_CLASSES, Leg, legs
from .moves import Space

# A unit of work is about a nanosecond.
_SURVEY_WORK = 0.9e9
_PURSUIT_WORK = 0.12e9
_SHRINKING_WORK = 1.2e9
_FEWEST_STEPS, _LEAST_LIMIT = 3, 1.5e7
"""A leg whose readings cost more than this share of its work, and this much, is given up."""
_GLANCED_LEGS = 5
_MOST_PURSUITS = 12
_TIGHT = 0.03
_PATIENCE = 3
"""So many pursuits in a row may bring no progress."""
_PROGRESS = 0.9
_CLEAR_FAILURE = -1e-6
_LARGEST_TREE = 20_000
_MOST_FALSE_ALARMS = 6
_COSTLY_REPLAY = 50
"""A false alarm counts once more for each so many players."""
_DOMAINS = {
    *GRAPHS,
    "real",
    "integer",
    "vector",
    "integer-vector",
    "profile",
    "action",
    "player",
    "set",
}


def can_hunt(statement: Statement) -> bool:
    """Functions, matrices and further sizes are left to the rest of the search."""
    small = sum(node.size for node in (statement.says, *statement.given)) <= _LARGEST_TREE
    domains = set(_domains(statement).values())
    return small and not statement.sizes and bool(domains) and domains <= _DOMAINS


def _domains(statement: Statement) -> dict[str, str]:
    real = {} if isinstance(statement.actions, tuple) else {"action": "real", "profile": "vector"}
    return {name: real.get(x.domain, x.domain) for name, x in statement.variables.items()}


def terrain_of(statement: Statement, deadline: float, seed: int) -> Terrain:
    says, *given = (
        without_quantified_replies(condition, statement.actions)
        for condition in (statement.says, *sort_conditions(statement), *statement.given)
    )
    while says.op == "implies":
        says, given = says.args[1], [*given, says.args[0]]
    given = [part for each in given for part in conjuncts(each)]
    reader = Reader(given, says, _domains(statement), statement.actions)
    space = Space.of(given, reader.domains, statement)
    return Terrain(reader, space, np.random.default_rng(seed), deadline)


class Hunt:
    """For a counterexample with `least` to `most` players."""

    def __init__(
        self, statement: Statement, least: int, most: float, deadline: float, seed: int
    ) -> None:
        self.statement, self.least, self.seed = statement, least, seed
        self.most = int(min(most, witnesses.most_players(statement)))
        self.terrain = terrain_of(statement, deadline, seed)
        self.found, self.false_alarms = Hunted(), 0
        self._open_ended = most > self.most
        self._misled = False
        """Whether floats have shown a failure where there is none."""
        self._smallest: Candidates | None = None
        self._walks: list[Walk] = []

    def run(self, effort: float) -> Iterator[Hunted]:
        """Each item supersedes the one before."""
        self._survey(effort * _SURVEY_WORK)
        self._pursue(effort * _PURSUIT_WORK)
        if self._smallest is None:
            self._sum_up()
        else:
            yield self.found
            yield from self._shrink(effort * _SHRINKING_WORK)
        yield self.found

    def glance(self) -> Assignment | None:
        """The first legs of the survey, which find most of what is ever found."""
        self._survey(_SURVEY_WORK, _GLANCED_LEGS)
        return self.found.counterexample

    @property
    def _is_over(self) -> bool:
        return self.false_alarms >= _MOST_FALSE_ALARMS or self.most < self.least

    def _legs(self, turn: int) -> list[Leg]:
        return legs(self.terrain.space, self.least, self.most, self.seed + turn)

    def _survey(self, work: float, count: int | None = None) -> None:
        """Each leg starts from random candidates, and from the ends of the last of its form."""
        route = self._legs(0)
        for leg in route[:count]:
            earlier = [walk.found for walk in self._walks if walk.found.form is leg.form]
            if self._smallest is None:
                self._take(leg, work * leg.share / sum(x.share for x in route), *earlier[-1:])

    def _pursue(self, work: float) -> None:
        """Give the walks that came nearest one more class, for as long as that helps.

        A claim that is nearly tight earns fresh walks too, since its near misses trap the old ones.
        """
        idle, waiting, route = 0, list(self._walks), self._legs(0)
        equitable = [leg for leg in route if leg.form is Form.EQUITABLE][1:]
        fresh = itertools.cycle(equitable[:2] + equitable + equitable[:1] or route[1:] or route)
        for turn in range(_MOST_PURSUITS):
            if self._smallest is not None or not waiting:
                return
            thrift = 1.25 if turn % 2 else 0.5
            best = min(waiting, key=lambda walk: walk.distance(thrift))
            if best.distance(0.75) < _TIGHT and turn % 6:
                self._take(next(fresh), work)
            elif idle < _PATIENCE:
                waiting.remove(best)
                classes = min(best.classes + 1, self.most, MOST_CLASSES)
                walk = self._take(Leg(best.form, classes), work, best.found)
                if walk and walk.distance(thrift) < _PROGRESS * best.distance(thrift):
                    waiting, idle = [*waiting, walk], 0
                else:
                    idle += 1

    def _take(self, leg: Leg, work: float, *starts: Candidates, afresh: bool = True) -> Walk | None:
        """None if the claim cannot be read on such networks."""
        terrain, end = self.terrain, self.terrain.work + work
        if self._is_over:
            return None
        terrain.reader.limit = max(work / _FEWEST_STEPS, _LEAST_LIMIT)
        with suppress(UnreadError, np.linalg.LinAlgError):
            walk = Walk(terrain, leg.form, leg.classes, self.most, work)
            while afresh and not walk.failing and terrain.work < end - 0.87 * work:
                walk.offer(walk.fresh())
            for start in starts:
                grown = graph_moves.grown(start.repeated(len(walk.found)), leg.classes, terrain.rng)
                walk.adopt(grown, 0.5 if afresh else 1.0)
            walk.go(end - terrain.work)
            if walk.failing:
                terrain.reader.limit = _SURVEY_WORK
                self._keep(shrinking.descent(terrain, walk.failing, len(walk.found), 3 * work))
                return None
            self._walks.append(walk)
            return walk
        return None

    def _keep(self, trail: list[Candidates]) -> None:
        """Take the smallest of these failing candidates that the exact evaluator confirms."""
        for place in dict.fromkeys([len(trail) - 1, len(trail) // 2, 0]):
            simple = shrinking.with_simple_numbers(self.terrain, trail[place])
            if not (whole := shrinking.spelt_out(self.terrain, simple)):
                continue
            point, outcome, reason = witnesses.replayed(whole, self.statement, self.terrain.reader)
            if outcome == "fails":
                self.found = Hunted(counterexample=point)
                self._smallest, self.most = whole, whole.classes - 1
                return
            self.false_alarms += 1 + whole.classes // _COSTLY_REPLAY
            if outcome == "undecided":
                self._suspect(simple, reason)
            else:
                self._misled, self.found = True, replace(self.found, suspect=None)
            if self._is_over:
                return

    def _suspect(self, found: Candidates, reason: str) -> None:
        reading = self.terrain.read(found)
        if reading.fails[0] and reading.margin[0] < _CLEAR_FAILURE and not self._misled:
            self.found = self.found.joined(Hunted(suspect=(int(found.players[0]), reason)))

    def _shrink(self, work: float) -> Iterator[Hunted]:
        """Hunt again below the best size, and from the best counterexample less a player."""
        end, polished = self.terrain.work + work, None
        for turn in itertools.count():
            best, route = self._smallest, self._legs(turn // 12)
            if best is None or self._is_over or self.terrain.work > end or turn > 36 or not route:
                break
            if polished is not best and best.classes <= MOST_CLASSES:
                polished = best
                self._take(
                    Leg(Form.PLAIN, self.most), work / 8, best.without_each_class(), afresh=False
                )
            else:
                self._take(route[turn % len(route)], work / 12)
            if self._smallest is not best:
                yield self.found

    def _sum_up(self) -> None:
        """How near the walks came, and what they met on the way."""
        self.terrain.reader.limit = _PURSUIT_WORK
        for walk in self._walks:
            with suppress(UnreadError, np.linalg.LinAlgError):
                self.found = self.found.joined(walk.nearness())
                if walk.beyond and walk.found.form is Form.TWINS and self._open_ended:
                    self._suspect(walk.beyond, "that is too many players to replay")
        if lost := [walk.undefined for walk in self._walks if walk.undefined]:
            first = min(lost, key=lambda found: found.players[0])
            trail = [first]
            with suppress(UnreadError, np.linalg.LinAlgError):
                trail = shrinking.descent(self.terrain, first, 32, _PURSUIT_WORK, undefined=True)
            least = trail[-1].realised()
            point, outcome, _ = witnesses.replayed(least, self.statement, self.terrain.reader)
            self.found = replace(self.found, undefined=point if outcome == "undefined" else None)
