"""Which columns of a table hold the ends of its edges.

Names decide where they can. Otherwise the first two columns do, but only while no other pair
could: the ends of edges share their values, and differ within a row.
"""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from ....errors import InputError, suggestion
from .advice import option
from .assembly import Options
from .columns import named_ends, plain, role, series, twins
from .labels import as_integers, clean
from .weights import is_number

type Ends = tuple[int, ...]
"""Two columns or, in a list of nominations, the respondent's and then each nominee's."""

NOBODY = frozenset(["", "-", ".", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"])
_ROWS = 50_000
_NOMINEE = re.compile(r"friend|nom|choice|alter|pick|contact|neighbo|advi[sc]")


@dataclass(frozen=True)
class _Column:
    head: str
    whole: NDArray[Any]

    @cached_property
    def cells(self) -> list[str]:
        spread = self.whole[:: 1 + len(self.whole) // _ROWS].tolist()
        return [clean(str(cell)).removesuffix(".0") for cell in spread]

    @cached_property
    def values(self) -> set[str]:
        return set(self.cells) - NOBODY

    @cached_property
    def kind(self) -> str:
        cells = [cell for x in self.whole[:200].tolist() if (cell := str(x).strip()) not in NOBODY]
        if 2 * sum(map(is_number, cells)) <= len(cells):
            return "text" if cells else "empty"
        return (
            "whole"
            if as_integers([x.lstrip("0") or "0" for x in cells if is_number(x)])
            else "real"
        )

    @property
    def is_key(self) -> bool:
        return len(self.values) == len(self.cells)

    @property
    def holds_marks(self) -> bool:
        return len(self.cells) > 2 and set() < set(filter(is_number, self.values)) <= {"0", "1"}

    def fit(self, other: _Column) -> float:
        """The share of values that two columns have in common, or 0 if many rows would be loops."""
        loops = sum(x == y != "" for x, y in zip(self.cells, other.cells, strict=True))
        shared = len(self.values & other.values) / max(len(self.values | other.values), 1)
        return shared / (1 + loops) if 4 * loops <= len(self.cells) else 0


def find_ends(
    name: str, heads: Sequence[str], cells: Sequence[NDArray[Any]], options: Options
) -> Ends:
    """`heads` are `column 1` and so on where the table has no header."""
    if options.ends:
        return _stated(name, heads, options.ends)
    columns = list(map(_Column, heads, cells, strict=True))
    headed = heads[0] != "column 1"
    named = named_ends(heads)
    if not named and headed and (ends := _nominations(name, columns, options)):
        return ends
    free = [k for k, head in enumerate(heads[:30]) if role(head) in (None, "source", "target")]
    pairs = [named] if named else twins(heads) if headed else []
    if len(pairs) > 1:
        pairs = [(i, j) for i, j in pairs if columns[i].fit(columns[j])] or pairs
    if len(pairs) > 1:
        raise _doubt(name, columns, pairs)
    if pairs:
        ends, plainest = pairs[0], plain(heads[pairs[0][0]]) == "source"
        # `from` and `to` may be years, beside two columns of names.
        numbers = not plainest and columns[ends[0]].kind != "text"
        others = [k for k in free if numbers and k not in ends and columns[k].kind == "text"]
        rivals = [
            (i, j) for i, j in itertools.combinations(others, 2) if columns[i].fit(columns[j])
        ]
    else:
        ends, rivals = _by_position(name, columns, free, options)
    if not named and len(columns) > 2 and all(columns[k].holds_marks for k in ends):
        raise InputError(
            f"{name}: columns of 0 and 1 cannot hold the ends of edges. If each column is a node, "
            f"leave only the names and the entries, and give {option('format', 'two-mode')}."
        )
    if rivals:
        raise _doubt(name, columns, [*rivals[:2], ends])
    return ends


def _stated(name: str, heads: Sequence[str], wanted: Sequence[str]) -> Ends:
    def position(text: str) -> int:
        if text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(heads):
            return int(text) - 1
        found = [k for k, head in enumerate(heads) if head == text]
        found = found or [k for k, head in enumerate(heads) if plain(head) == plain(text)]
        if len(found) != 1:
            problem = "several columns are" if found else f"none of its {len(heads)} columns is"
            raise InputError(f"{name}: {problem} `{text}`. {suggestion(text, heads)}")
        return found[0]

    ends = tuple(map(position, wanted))
    if len(set(ends)) < max(len(ends), 2):
        raise InputError(f"{name}: the ends are two different columns, as in --ends 1,2.")
    return ends


def _doubt(name: str, columns: Sequence[_Column], choices: Sequence[Ends]) -> InputError:
    def advice(ends: Ends) -> str:
        heads = [columns[k].head for k in ends]
        meaning = (
            f"each `{heads[0]}` names the others" if heads[2:] else f"`{'` and `'.join(heads)}`"
        )
        return f"{option('ends', ','.join(str(k + 1) for k in ends))} for {meaning}"

    return InputError(
        f"{name}: it is not clear which columns hold the ends of an edge. Give "
        f"{', or '.join(map(advice, choices))}. Add --weight COLUMN if another holds weights."
    )


def _nominations(name: str, columns: Sequence[_Column], options: Options) -> Ends | None:
    """A column in which each respondent stands once, before a series such as `friend1, friend2`."""
    found: dict[str, Ends] = {}
    for stem, places in series([column.head for column in columns]).items():
        named = set().union(*(columns[k].values for k in places))
        keys = [k for k, x in enumerate(columns) if k not in places and x.head and x.is_key]
        keys.sort(key=lambda k: -len(columns[k].values & named))
        if keys and len(columns[keys[0]].values & named) > 1:
            found[stem] = (keys[0], *places)
    if len(found) > 1 and plain(options.relation or "") not in found:
        choices = ", or ".join(option("relation", stem) for stem in found)
        raise InputError(f"{name}: it lists nominations of {len(found)} kinds. Give {choices}.")
    for stem, ends in found.items():
        if len(found) > 1 and stem != plain(options.relation or ""):
            continue
        first, *rest = (columns[k] for k in ends)
        gaps = any(cell in NOBODY for column in rest for cell in column.cells)
        own = any(x == y for column in rest for x, y in zip(first.cells, column.cells, strict=True))
        # Under `id, friend1, friend2`, the `id` could also number the edges.
        certain = len(found) > 1 or gaps or len(rest) > 2 or first.kind == "text"
        if not certain and (own or not _NOMINEE.search(stem)):
            raise _doubt(name, columns, [ends[1:], ends] if own else [ends, ends[1:]])
        return ends
    return None


def _by_position(
    name: str, columns: Sequence[_Column], free: list[int], options: Options
) -> tuple[Ends, list[Ends]]:
    """The first two columns that can hold nodes, and the pairs that could as well."""
    headed = columns[0].head != "column 1"
    free = [k for k in free if columns[k].kind in ("text", "whole") or (k < 2 and not headed)]
    if len(free) == 1 and role(columns[0].head) == "id" and columns[0].fit(columns[free[0]]):
        free = [0, *free]
    keyed = headed and (plain(columns[0].head) == "name" or len(free) < 2)
    if len(columns) == 2 and (not keyed or columns[0].fit(columns[1])):
        return (0, 1), []
    first, second = [columns[k] for k in free[:2]] if free[1:] else columns[:2]
    fit = first.fit(second)
    if len(free) < 2 or (headed and not fit and first.is_key and len(first.cells) > 2):
        pairs = itertools.combinations((columns[k] for k in free), 2)
        if not any(one.fit(other) for one, other in pairs):
            raise InputError(
                f"{name}: it seems to list nodes and not edges, since no two columns name the "
                "same nodes. Give a file of edges as the graph, and this one with --node-table. "
                "If it does list edges, name their two columns with --ends."
            )
    rivals: list[Ends] = []
    for i, j in list(itertools.combinations(free, 2))[1:]:
        one, other = columns[i], columns[j]
        if one.kind == other.kind == "text":
            rival = one.fit(other) > 0 or first.kind != second.kind
        else:
            # Small whole weights are also the numbers of nodes, so such a pair must fit far better.
            near = free.index(j) == free.index(i) + 1 and one.kind == other.kind
            rival = near and one.fit(other) > 3 * fit
        if not headed and (i, j) == (1, 2) and _counts_rows(first, second):
            rival = options.header is options.weight is None and one.kind == other.kind
        rivals += [(i, j)] if rival else []
    return (free[0], free[1]), sorted(rivals, key=lambda x: -columns[x[0]].fit(columns[x[1]]))


def _counts_rows(first: _Column, second: _Column) -> bool:
    """Rows that count 0, 1, 2 have an index, unless they walk along a path or round a star."""
    counting = as_integers(first.cells) in [[*range(k, k + len(first.cells))] for k in (0, 1)]
    walk, star = first.cells[1:] == second.cells[:-1], len(second.values) == 1
    return len(first.cells) > 3 and counting and not (walk or star)
