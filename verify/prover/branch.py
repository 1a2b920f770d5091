"""The part of a problem that one model relies on: the only part worth further lemmas."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ...symbolic.normal_form.logic import negation
from ...symbolic.normal_form.terms import Atom, Poly, rank_of, remembered
from ..kernel.rules.signs import clearing

Cause = Atom | Poly
_VECTORS = ("profile", "vector", "integer-vector")


class Move(NamedTuple):
    """A proposal to state a lemma, because of some things in a branch."""

    lemma: Callable[..., Atom]
    args: tuple[Any, ...]
    causes: tuple[Cause, ...]
    cost: int
    quiet: bool = False
    """Whether the lemma's own comparisons of sums are no reason for further moves."""


@dataclass
class Branch:
    true: frozenset[Atom]
    depth: dict[Cause, int] = field(default_factory=dict)
    """For each thing below, how far from the claim it first came up."""
    facts: list[Atom] = field(default_factory=list)
    """Comparisons, quantified formulas and `connected`, negated where they fail."""
    quiet: set[Atom] = field(default_factory=set)
    factors: list[Atom] = field(default_factory=list)
    players: list[Poly] = field(default_factory=list)
    vectors: list[Atom] = field(default_factory=list)
    meetings: dict[tuple[Poly, ...], Atom] = field(default_factory=dict)
    """The groups of players that one fact names, with that fact."""
    _truths: dict[Atom, bool] = field(default_factory=dict)

    def holds(self, formula: Atom) -> bool:
        if formula.op == "not":
            return not self.holds(formula.args[0])
        if formula.op == "and" and formula not in self._truths:
            self._truths[formula] = all(map(self.holds, formula.args))
        return self._truths[formula] if formula.op == "and" else formula in self.true

    def take(self, formula: Atom, depth: int, quiet: bool = False) -> None:
        """Adds the reasons why a formula holds."""
        if formula in self.depth:
            if not quiet:
                self.quiet.discard(formula)
            return
        self.depth[formula] = depth
        core = formula.args[0] if formula.op == "not" else formula
        if formula.op == "and":
            for part in formula.args:
                self.take(part, depth, quiet)
        elif core.op == "and":
            reasons = [negation(part) for part in core.args if not self.holds(part)]
            for reason in sorted(reasons, key=lambda reason: reason not in self.depth)[:1]:
                self.take(reason, depth, quiet)
        else:
            self.facts.append(formula)
            self.quiet.update([formula] if quiet else [])
            self.meetings.setdefault(tuple(dict.fromkeys(_contents(core)[1])), formula)
            self._note(core, depth)

    def _note(self, leaf: Atom, depth: int) -> None:
        for found, known in zip(
            _contents(leaf), (self.factors, self.players, self.vectors), strict=True
        ):
            for thing in found:
                if thing not in self.depth:
                    self.depth[thing] = depth
                    known.append(thing)
                    if isinstance(thing, Atom) and thing.op == "holds":
                        inner = thing.args[0]
                        self.take(inner if self.holds(inner) else negation(inner), depth)

    def within(self, depth: int) -> Branch:
        """The part that is at most so far from the claim."""
        names = ("facts", "factors", "players", "vectors")
        near = {name: [x for x in getattr(self, name) if self.depth[x] <= depth] for name in names}
        meetings = {group: f for group, f in self.meetings.items() if self.depth[f] <= depth}
        return replace(self, meetings=meetings, **near)

    def of_kind(self, *ops: str) -> list[Atom]:
        return [factor for factor in self.factors if factor.op in ops]

    def universals(self) -> list[Atom]:
        """Those that have not given way to a form without a divisor."""
        forms = {fact: clearing(fact)[1] for fact in self.facts if fact.op == "all"}
        return [fact for fact, form in forms.items() if form is fact or form not in self.depth]

    def bounds(self, *, quiet_too: bool = False) -> Iterator[tuple[Atom, Poly]]:
        """Each comparison that may lead to moves, with a polynomial that it makes nonnegative."""
        for fact in self.facts:
            if fact in self.quiet and not quiet_too:
                continue
            if fact.op in ("positive", "zero"):
                yield fact, fact.args[0]
            if fact.op == "zero" or negation(fact).op == "positive":
                yield fact, _negated((fact if fact.op == "zero" else fact.args[0]).args[0])


_negated = remembered(Poly.__neg__)


@remembered
def _contents(leaf: Atom) -> tuple[Any, Any, Any]:
    """A leaf's factors, and the players and the vectors that it names."""
    parts = [part for part in sorted(leaf.inside, key=rank_of) if part.free <= leaf.free]
    players = [part.value for part in parts if part.kind == "player"]
    for part in sorted(leaf.inside, key=rank_of):
        if part.op in ("at", "plays", "adj") and part.args[0].kind != "action":
            players += [index for index in part.args[1:] if index.free <= leaf.free]
    vectors = [p for p in parts if p.kind in _VECTORS or (p.op == "array" and len(p.bound) == 1)]
    return leaf.args[0].atoms if leaf.op in ("positive", "zero") else (), players, vectors
