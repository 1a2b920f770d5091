"""The part of a problem that one model relies on: the only part worth further lemmas."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ...symbolic.normal_form.iteration import Iteration
from ...symbolic.normal_form.logic import negation
from ...symbolic.normal_form.terms import VECTORS, Atom, Poly, outer_parts, rank_of, remembered
from ..kernel.rules.signs import clearing

Cause = Atom | Poly
_THINGS = ("factors", "players", "vectors", "matrices", "indices")
_UNKNOWN_VALUES = ("apply", "word", "iterate", "settling")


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
    matrices: list[Atom] = field(default_factory=list)
    """Graphs too."""
    indices: list[Poly] = field(default_factory=list)
    """Members of the other finite sets: resources, say, and actions where they are not listed."""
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
        for found, name in zip(_contents(leaf), _THINGS, strict=True):
            for thing in found:
                if thing not in self.depth:
                    self.depth[thing] = depth
                    getattr(self, name).append(thing)
                    if isinstance(thing, Atom) and thing.op == "holds":
                        inner = thing.args[0]
                        self.take(inner if self.holds(inner) else negation(inner), depth)

    def within(self, depth: int) -> Branch:
        """The part that is at most so far from the claim."""
        names = ("facts", *_THINGS)
        near = {name: [x for x in getattr(self, name) if self.depth[x] <= depth] for name in names}
        meetings = {group: f for group, f in self.meetings.items() if self.depth[f] <= depth}
        return replace(self, meetings=meetings, **near)

    def of_kind(self, *ops: str) -> list[Atom]:
        return [factor for factor in self.factors if factor.op in ops]

    def words(self, *names: str) -> list[Atom]:
        """The values of some primitives, such as `dist`."""
        return [factor for factor in self.factors if factor.word in names]

    def literals(self) -> list[Atom]:
        """The comparisons that the claim itself gives, or that come with its witnesses."""
        own = (fact for fact in self.facts if self.depth[fact] == 0)
        return [f for f in own if (f.args[0] if f.op == "not" else f).op in ("positive", "zero")]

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


def vectors_in(formula: Atom) -> list[Atom]:
    return _contents(formula)[2]


@remembered
def _contents(leaf: Atom) -> tuple[Any, ...]:
    """A leaf's factors, and the players, vectors, matrices and indices that it names."""
    parts = outer_parts(leaf)
    factors = [*(leaf.args[0].atoms if leaf.op in ("positive", "zero") else ())]
    factors += [part for part in parts if factors and part.op in _UNKNOWN_VALUES]
    players = [part.value for part in parts if part.kind == "player"]
    vectors = [p for p in parts if p.kind in VECTORS or (p.op == "array" and p.arity == 1)]
    for part in sorted(leaf.inside, key=rank_of):
        if part.op in ("at", "plays", "adj") and part.args[0].kind != "action":
            players += [index for index in part.args[1:] if index.free <= leaf.free]
        if part.op == "iterate" and part.bound[0].arity == 1:
            state = Iteration.of(part).after(part.args[2])
            vectors += [state] if state.free <= leaf.free else []
    matrices = [part for part in parts if part.arity == 2]
    indices = [part.value for part in parts if part.size and part.kind != "player"]
    return factors, players, vectors, matrices, indices
