"""What was covered at each size, and how that is said."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...numeric.graphs.listing.counts import count
from ...symbolic.exact.values import Assignment
from ..findings import Step
from .problem import Problem

_ALWAYS_NAMED = 12
"""Beyond this size, a scope counts scattered sizes and does not list them."""


@dataclass(frozen=True, kw_only=True)
class Covered:
    """The search at one number of players."""

    players: int
    sampled: frozenset[str] = frozenset()
    """The graphs, profiles, players and actions that were not listed whole."""
    unlabelled: frozenset[str] = frozenset()
    rows: int = 0
    """How many values of the parameters were tried."""
    vacuous: bool = False
    """Whether the assumptions were shown to hold nowhere at this size."""
    held: int = 0
    unsettled: int = 0
    """Points that arrays left in doubt, and that the plain evaluator did not settle."""
    undecided: str | None = None
    """Why the plain evaluator could not settle a point that it tried."""
    suspected: bool = False
    """Whether the claim seems false at such a point."""
    out_of_order: bool = False
    """Whether the search stopped at a counterexample before all with fewer edges were read."""
    rounded: bool = False
    effort: float = 0
    counterexample: Assignment | None = None
    undefined: Assignment | None = None
    example: Assignment | None = None
    symbolic: Step | None = None
    """How every value of the parameters was covered, in every case before any counterexample."""

    @property
    def open(self) -> int:
        """The points that no method decided."""
        return 0 if self.symbolic else self.unsettled

    @property
    def is_unmet(self) -> bool:
        """Whether no point that was tried met the assumptions, though others may."""
        met = self.held or self.unsettled or self.counterexample or self.undefined
        return not (met or self.vacuous or self.symbolic)

    def is_exact(self, problem: Problem) -> bool:
        """Whether everything was covered, with no float deciding any of it."""
        return self.symbolic is not None or (self.is_whole(problem) and not self.rounded)

    def is_whole(self, problem: Problem) -> bool:
        listed = not (self.sampled or self.unsettled or self.out_of_order or problem.parameters)
        return listed or self.vacuous or self.symbolic is not None


def listing(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def sizes_text(sizes: Iterable[int]) -> str:
    runs = [
        [size for _, size in run]
        for _, run in itertools.groupby(enumerate(sorted(sizes)), lambda pair: pair[1] - pair[0])
    ]
    named = [run for run in runs if run is runs[0] or run[0] <= _ALWAYS_NAMED]
    rest = [size for run in runs[len(named) :] for size in run]
    if len(rest) <= 4:
        named, rest = runs, []
    parts = [f"{r[0]} to {r[-1]}" if len(r) > 2 else ", ".join(map(str, r)) for r in named]
    more = f" and {len(rest)} more sizes up to {rest[-1]}" if rest else ""
    return f"N = {', '.join(parts)}{more}"


def _graph_count(name: str, problem: Problem, covered: Covered) -> int | None:
    players, directed = covered.players, problem.domains[name] == "digraph"
    if name not in covered.unlabelled:
        return 2 ** (players * (players - 1) // (1 if directed else 2))
    return None if directed else count(players)


def _cases_text(problem: Problem, group: Sequence[Covered]) -> str:
    """What a run of sizes, all covered in the same way, had of the discrete variables."""
    first, parts = group[0], []
    for name in problem.discrete:
        domain = problem.domains[name]
        if name in first.sampled:
            parts.append(f"a sample of {domain}s {name}")
        elif name in problem.graphs:
            counts = [_graph_count(name, problem, covered) for covered in group]
            number = f" ({sum(filter(None, counts)):,})" if all(counts) else ""
            free = name in first.unlabelled
            kind = f"{domain} {name} up to relabelling" if free else f"labelled {domain} {name}"
            parts.append(f"every {kind}{number}")
        else:
            parts.append(f"every {domain} {name}")
    return ", ".join(parts)


def scope_text(problem: Problem, levels: Iterable[Covered], *, sized: bool) -> str:
    """`sized` is whether the claim depends on N at all."""
    every = sorted(levels, key=lambda covered: covered.players)
    # A size at which most points stayed open is not named among those that were covered.
    ordered, parts = [c for c in every if c.open <= c.held], []
    # Sizes at which the graphs are listed are told one by one. All the rest are samples.
    main = set(problem.graphs or problem.discrete)
    samples = [c for c in ordered if c.sampled & main and (c.players > 7 or c.sampled >= main)]
    listed = [covered for covered in ordered if covered not in samples]
    for _, run in itertools.groupby(listed, lambda c: (c.sampled, c.unlabelled - c.sampled)):
        group = list(run)
        sizes = sizes_text(c.players for c in group) if sized else ""
        parts.append(": ".join(filter(None, [sizes, _cases_text(problem, group)])))
    if samples:
        kind = "named and random graphs" if problem.graphs else "a sample of the cases"
        parts.append(f"{sizes_text(c.players for c in samples)}: {kind} only")
    if problem.parameters and ordered:
        parts.append(_parameters_text(problem, ordered, sized))
    unmet = [c.players for c in ordered if c.is_unmet and (c.sampled or problem.parameters)]
    if unmet and sized and any(c.example for c in every):
        parts.append(f"at {sizes_text(unmet)} no sample met the assumptions")
    for doubtful in ([c for c in ordered if c.open], [c for c in every if c.open > c.held]):
        parts.append(doubts_text(doubtful, sized))
    return "; ".join(filter(None, parts)) or "the claim's one case"


def doubts_text(levels: Sequence[Covered], sized: bool) -> str:
    if not levels:
        return ""
    held, unsettled = sum(c.held for c in levels), sum(c.open for c in levels)
    where = f" at {sizes_text(c.players for c in levels)}" if sized else ""
    if unsettled > held:
        few = f"only {held:,}" if held else "none"
        return f"{few} of {held + unsettled:,} points{where} could be decided"
    why = " (too close to call in floats)" * any(c.rounded for c in levels)
    return f"{unsettled:,} of {held + unsettled:,} points{where} were left undecided{why}"


def _parameters_text(problem: Problem, levels: Sequence[Covered], sized: bool) -> str:
    whole = [c.players for c in levels if c.symbolic and c.counterexample is None]
    rows = [c.rows for c in levels if c.rows and c.players not in whole]
    ways = [f"covered whole{f' for {sizes_text(whole)}' if sized else ''}"] if whole else []
    if rows:
        low, high = min(rows), max(rows)
        number = f"{low} to {high} values" if low < high else f"{low} value{'s' * (low > 1)}"
        ways.append(f"{'otherwise ' * bool(whole)}sampled ({number}{' a size' * sized})")
    return f"{listing(problem.parameters)} {', '.join(ways) or 'sampled'}"
