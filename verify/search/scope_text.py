"""A scope in words. It leads with the sizes at which cases met the assumptions."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import comb

from ...numeric.graphs.listing.counts import count
from ...workers import CUT_SHORT
from .coverage import Covered
from .problem import Problem
from .sizes import Size

_ALWAYS_NAMED = 12
"""Beyond this size, a scope counts scattered sizes and does not list them."""


def listing(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def numbers_text(sizes: Iterable[int]) -> str:
    runs = [
        [size for _, size in run]
        for _, run in itertools.groupby(enumerate(sorted({*sizes})), lambda pair: pair[1] - pair[0])
    ]
    named = [run for run in runs if run is runs[0] or run[0] <= _ALWAYS_NAMED]
    rest = [size for run in runs[len(named) :] for size in run]
    if len(rest) <= 4:
        named, rest = runs, []
    parts = [f"{r[0]} to {r[-1]}" if len(r) > 2 else ", ".join(map(str, r)) for r in named]
    more = f" and {len(rest)} more sizes up to {rest[-1]}" if rest else ""
    return f"{', '.join(parts)}{more}"


def sizes_text(problem: Problem, sizes: Iterable[Size], *, with_players: bool = True) -> str:
    sizes = list(sizes)
    columns = {"N": [size.players for size in sizes]} if with_players else {}
    for k, name in enumerate(problem.open_sizes):
        columns[name] = [size.others[k] for size in sizes]
    text = ", ".join(f"{name} = {numbers_text(values)}" for name, values in columns.items())
    if sum(len({*values}) > 1 for values in columns.values()) <= 1:
        return text
    most = max(size.total for size in sizes) - (not with_players)
    if len(sizes) == comb(most, len(columns)):
        return f"{text} (at most {most} in all)"
    return f"{text} ({len(sizes)} combinations)"


@dataclass(frozen=True)
class Wording:
    problem: Problem
    with_players: bool
    """Whether the claim depends on N at all."""

    def sizes(self, levels: Iterable[Covered], before: str = "") -> str:
        sizes = (covered.size for covered in levels)
        text = sizes_text(self.problem, sizes, with_players=self.with_players)
        return text and before + text

    def scope(self, levels: Sequence[Covered]) -> str:
        """Of levels in rising order."""
        tested = [covered for covered in levels if covered.is_tested]
        doubtful = [c for c in levels if c.open and not c.is_tested]
        empty = [c for c in levels if not (c.is_tested or c.open or c.undefined)]
        # Where nothing solved the equations, the few cases that meet them are not typical.
        lucky = [c for c in tested if self.problem.has_equations and not (c.symbolic or c.scanned)]
        parts = self.cases([covered for covered in tested if covered not in lucky])
        if lucky:
            parts.append(
                ": ".join(filter(None, [self.sizes(lucky), "some solutions of the assumptions"]))
            )
        if self.problem.parameters and tested:
            parts.append(self._parameters(tested))
        parts += [self.doubts([c for c in tested if c.open]), self.doubts(doubtful)]
        whole = [covered for covered in empty if covered.is_whole(self.problem)]
        sampled = [covered for covered in empty if not covered.is_whole(self.problem)]
        # The judge reports a claim without any example as one whose assumptions nothing meets.
        if not tested and not doubtful and self.problem.original.says.op != "implies":
            parts = self.cases(empty)
            if self.problem.parameters and empty:
                parts.append(self._parameters(empty))
        else:
            needs = "the assumptions" + " and the premise" * (
                self.problem.original.says.op == "implies"
            )
            for group, verb in ((whole, "no case meets"), (sampled, "no sample met")):
                parts += [f"{verb} {needs}{self.sizes(group, ' at ')}"] if group else []
        return "; ".join(filter(None, [*parts, self.late(levels)])) or "the claim's one case"

    def late(self, levels: Sequence[Covered]) -> str:
        late = [covered for covered in levels if covered.late and not covered.symbolic]
        return f"Z3's {CUT_SHORT}{self.sizes(late, ' at ')}" if late else ""

    def cases(self, levels: Sequence[Covered]) -> list[str]:
        """Sizes at which the graphs are listed are told one by one. All the rest are samples."""
        problem = self.problem
        main = set(problem.graphs or problem.discrete)

        def manner(c: Covered) -> tuple[frozenset[str], frozenset[str]] | None:
            is_sample = c.sampled & main and (c.players > 7 or c.sampled >= main)
            return None if is_sample else (c.sampled, c.unlabelled - c.sampled)

        groups: dict[object, list[Covered]] = {}
        for covered in levels:
            groups.setdefault(manner(covered), []).append(covered)
        samples = groups.pop(None, [])
        parts = [": ".join(filter(None, [self.sizes(g), self._listed(g)])) for g in groups.values()]
        if samples:
            kind = "named and random graphs" if problem.graphs else "a sample of the cases"
            parts.append(f"{self.sizes(samples)}: {kind} only")
        return parts

    def _listed(self, group: Sequence[Covered]) -> str:
        """What sizes that were all covered in the same way had of the discrete variables."""
        first, parts = group[0], []
        for name in self.problem.discrete:
            domain = self.problem.domains[name]
            if name in first.sampled:
                parts.append(f"a sample of {domain}s {name}")
            elif name in self.problem.graphs:
                free = name in first.unlabelled
                counts = [_graph_count(n, domain, free) for n in {c.players for c in group}]
                number = f" ({sum(filter(None, counts)):,})" if all(counts) else ""
                kind = f"{domain} {name} up to relabelling" if free else f"labelled {domain} {name}"
                parts.append(f"every {kind}{number}")
            else:
                parts.append(f"every {domain} {name}")
        return ", ".join(parts)

    def doubts(self, levels: Sequence[Covered]) -> str:
        if not levels:
            return ""
        held, unsettled = sum(c.held for c in levels), sum(c.open for c in levels)
        where = self.sizes(levels, " at ")
        if unsettled > held:
            few = f"only {held:,}" if held else "none"
            return f"{few} of {held + unsettled:,} points{where} could be decided"
        why = " (too close to call in floats)" * any(c.rounded for c in levels)
        return f"{unsettled:,} of {held + unsettled:,} points{where} were left undecided{why}"

    def _parameters(self, levels: Sequence[Covered]) -> str:
        whole = [c for c in levels if c.symbolic and c.counterexample is None]
        rows = [c.rows for c in levels if c.rows and c not in whole]
        ways = [f"covered whole{self.sizes(whole, ' for ')}"] if whole else []
        if rows:
            low, high = min(rows), max(rows)
            number = f"{low} to {high} values" if low < high else f"{low} value{'s' * (low > 1)}"
            counted = f" ({number}{' a size' * bool(self.sizes(levels))})"
            # Sampled functions that differ elsewhere may agree at an irrational argument.
            counted *= not self.problem.applies_irrationally
            ways.append(f"{'otherwise ' * bool(whole)}sampled{counted}")
        if solved := [covered for covered in levels if covered.solved and covered not in whole]:
            ways.append(f"solved for in floats{self.sizes(solved, ' at ')}")
        return f"{listing(self.problem.parameters)} {', '.join(ways) or 'sampled'}"


def _graph_count(players: int, domain: str, up_to_relabelling: bool) -> int | None:
    if not up_to_relabelling:
        return 2 ** (players * (players - 1) // (1 if domain == "digraph" else 2))
    return None if domain == "digraph" else count(players)
