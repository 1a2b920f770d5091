"""One hunt: which walks it takes, and what it does with a failure."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ....numeric.claims.margins.classes import UnreadError
from ....numeric.claims.margins.reader import Reader
from ....symbolic.exact.evaluator import Outcome, explained_outcome
from ....symbolic.exact.values import Assignment
from ....symbolic.language.constraints import sort_conditions
from ....symbolic.language.tree import Statement
from ..problem import conjuncts
from . import shrinking, witnesses
from .annealing import TRIBES, Terrain, Walk
from .candidates import GRAPHS, Candidates, Form
from .findings import Hunted
from .moves import Space

WORK = 1.2e9
"""Of a hunt that finds nothing. A unit is about a nanosecond."""
MOST_PLAYERS = 400
_SHRINKING_WORK = 1.2e9
_POLISHED = 32
"""Up to this size, a counterexample is also shrunk player by player."""
_STEP_WORK = 2.5e6
_LARGEST_BATCH = 256
_LARGEST_TREE = 20_000
_MOST_FALSE_ALARMS = 6
_REPLAY_STEPS = 3_000_000
_DOMAINS = (
    *GRAPHS,
    "real",
    "integer",
    "vector",
    "integer-vector",
    "profile",
    "action",
    "player",
    "set",
)


@dataclass(frozen=True)
class Leg:
    form: Form
    classes: int
    share: float
    """Of the work."""


_LEGS = (
    Leg(Form.TWINS, 3, 0.4),
    Leg(Form.EQUITABLE, 3, 0.6),
    Leg(Form.TWINS, 5, 0.8),
    Leg(Form.EQUITABLE, 4, 1),
    Leg(Form.PLAIN, 8, 0.8),
    Leg(Form.TWINS, 8, 1),
    Leg(Form.EQUITABLE, 6, 1),
    Leg(Form.PLAIN, 12, 1.2),
    Leg(Form.TWINS, 14, 1.2),
    Leg(Form.PLAIN, 20, 1.5),
)


def can_hunt(statement: Statement) -> bool:
    """Functions, matrices and further sizes are left to the rest of the search."""
    small = sum(node.size for node in (statement.says, *statement.given)) <= _LARGEST_TREE
    domains = set(_domains(statement).values())
    return small and not statement.sizes and bool(domains) and domains.issubset(_DOMAINS)


def _domains(statement: Statement) -> dict[str, str]:
    real = {} if isinstance(statement.actions, tuple) else {"action": "real", "profile": "vector"}
    return {name: real.get(x.domain, x.domain) for name, x in statement.variables.items()}


class Hunt:
    """For a counterexample with `least` to `most` players."""

    def __init__(
        self, statement: Statement, least: int, most: int, deadline: float, seed: int
    ) -> None:
        says, given = statement.says, [*sort_conditions(statement), *statement.given]
        while says.op == "implies":
            says, given = says.args[1], [*given, says.args[0]]
        given, domains = [part for each in given for part in conjuncts(each)], _domains(statement)
        reader = Reader(given, says, domains, statement.actions)
        space = Space.of(given, domains, statement)
        self.terrain = Terrain(reader, space, np.random.default_rng(seed), deadline)
        self.statement, self.least, self.most = statement, least, most
        self.found, self.false_alarms = Hunted(), 0
        self._smallest: Candidates | None = None
        self._undefined: Candidates | None = None

    def run(self, effort: float) -> Iterator[Hunted]:
        """Each item supersedes the one before."""
        legs = self._legs()
        unit = effort * WORK / sum(leg.share for leg in legs)
        for leg in legs:
            if self._smallest is None:
                self._take(leg, unit * leg.share)
        if self._smallest is not None:
            yield self.found
            yield from self._shrink(effort * _SHRINKING_WORK)
        elif self._undefined is not None:
            with suppress(UnreadError):
                point = self._confirmed(self._undefined.realised(), "undefined")
                self.found = replace(self.found, undefined=point)
        yield self.found

    def _legs(self) -> list[Leg]:
        """Those that suit the claim and the sizes that are still of use."""
        graphs = sum(domain in GRAPHS for domain in self.terrain.space.domains.values())
        legs = [leg for leg in _LEGS if leg.form is not Form.EQUITABLE or graphs == 1]
        fitted = (
            replace(leg, classes=min(max(leg.classes, self.least), self.most, _POLISHED))
            for leg in legs
            if leg.form is Form.PLAIN
        )
        blocks = [leg for leg in legs if leg.form is not Form.PLAIN and leg.classes < self.most]
        return sorted([*blocks, *fitted], key=lambda leg: leg.classes)

    def _batch(self, found: Candidates) -> int:
        """How many such candidates to read at once, so that a walk still takes many steps."""
        one, few = (self.terrain.read(found.repeated(count)).work for count in (1, 3))
        each = max(few - one, 1) / 2
        return TRIBES * int(np.clip(max(_STEP_WORK, one) / each, TRIBES, _LARGEST_BATCH) // TRIBES)

    def _take(self, leg: Leg, work: float, start: Candidates | None = None) -> None:
        terrain, end = self.terrain, self.terrain.work + work

        def fresh(count: int) -> Candidates:
            most = np.geomspace(min(4 * leg.classes, self.most), self.most, count).astype(int)
            return terrain.space.started(
                leg.form, leg.classes, terrain.rng.permutation(most), terrain.rng
            )

        if self.false_alarms >= _MOST_FALSE_ALARMS or self.most < self.least:
            return
        with suppress(UnreadError, np.linalg.LinAlgError):
            count = self._batch(start or fresh(1))
            walk = Walk(terrain, start.repeated(count) if start else fresh(count), self.most)
            while not start and not walk.failing and terrain.work < end - 0.85 * work:
                walk.offer(fresh(count))
            walk.go(end - terrain.work)
            if walk.failing:
                self._keep(shrinking.descent(terrain, walk.failing, count, work))
            elif self._smallest is None:
                self._note(walk)

    def _keep(self, trail: list[Candidates]) -> None:
        """Take the smallest of these failing candidates that proves true."""
        for found in {
            id(each): each for each in (trail[-1], trail[len(trail) // 2], trail[0])
        }.values():
            simple = shrinking.with_simple_numbers(self.terrain, found)
            if not (whole := shrinking.spelt_out(self.terrain, simple)):
                continue
            if witness := self._confirmed(whole, "fails"):
                self.found = replace(self.found, counterexample=witness)
                self._smallest, self.most = whole, whole.classes - 1
                return
            self.false_alarms += 1

    def _confirmed(self, found: Candidates, wanted: Outcome) -> Assignment | None:
        for point in witnesses.assignments(found, self.statement, self.terrain.reader.systems):
            if explained_outcome(self.statement, point, steps=_REPLAY_STEPS)[0] == wanted:
                return point
        return None

    def _shrink(self, work: float) -> Iterator[Hunted]:
        """Hunt again below the best size, and from the best counterexample less a player."""
        end, legs = self.terrain.work + work, len(_LEGS)
        turn, polished = 0, None
        while (
            self._smallest
            and self.most >= self.least
            and self.terrain.work < end
            and turn < 3 * legs
        ):
            best = self._smallest
            if polished is not best and best.classes <= _POLISHED:
                polished = best
                self._take(Leg(Form.PLAIN, self.most, 1), work / 6, best.without_each_class())
            else:
                choices = self._legs()
                self._take(choices[turn % len(choices)], work / legs)
                turn += 1
            if self._smallest is not best:
                yield self.found

    def _note(self, walk: Walk) -> None:
        """How near a walk came to a failure."""
        if (lost := walk.undefined) and (
            not self._undefined or lost.players < self._undefined.players
        ):
            self._undefined = lost
        reading, players = self.terrain.read(walk.found), walk.found.players
        met = (reading.shortfall == 0) & (reading.margin > 0) & (players <= self.most)
        if not met.any():
            return
        tied = reading.margin < 1e-9
        row = np.where(met & ~tied, reading.margin, np.inf).argmin()
        near = (
            [(float(reading.margin[row]), int(players[row]))] if met[row] and not tied[row] else []
        )
        nearest, largest = (near or [None])[0], int(players[met].max())
        more = Hunted(None, None, largest, nearest, bool((met & tied).any()))
        self.found = self.found.joined(more)
