"""The ways to lay out payoffs in rows and columns.

A bimatrix has both payoffs in each cell, or in two cells side by side. A list has a row for each
profile: every player's action, and every player's payoff. A matrix holds one player's payoffs.
"""

import itertools
import math
import numbers
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...symbolic.language.numbers import rational

type Cells = list[tuple[int, list[Any]]]
"""Rows, each with its number."""

_NUMBER = re.compile(r"[-+]?((\d+([.,]\d*)?|\.\d+)([eE][-+]?\d{1,3})?|\d+/0*[1-9]\d*)")
_PAYOFF_WORD = re.compile(r"pay-?offs?|utility|rewards?|profits?|^(?:u|pi)(?![a-z])", re.IGNORECASE)
_FILLERS = re.compile(r"actions?|strateg(y|ies)|player|^[as](?![a-z])|\b(of|to|for)\b|['’]s|[\W_]")
_COST_WORD = re.compile(r"(?<![a-z])(costs?|loss(es)?)(?![a-z])", re.IGNORECASE)
_MINUS = str.maketrans("−–", "--")
_LAYOUTS = (
    'Write both payoffs in each cell, as "3, 0". Or write a row for each profile, with each '
    "player's action and then each payoff. Or give one matrix for each player, as two sheets or "
    "with --payoffs A.csv B.csv. If this is a graph, add --game FILE or --set theta=NUMBER."
)


@dataclass(frozen=True)
class PayoffTable:
    arrays: list[NDArray[Any]]
    players: Sequence[Hashable] | None = None
    actions: Sequence[Sequence[Hashable]] | None = None
    welfare: NDArray[Any] | None = None


@dataclass(frozen=True)
class Matrix:
    name: str
    values: NDArray[Any]
    labels: Sequence[list[Any] | None]
    players: tuple[Any, ...] = (None, None)


@dataclass(frozen=True)
class Grid:
    name: str
    rows: Cells
    unit: str = "line"
    decimal_commas: bool = False
    """Whether `3,5` may be one number, as it may between semicolons."""

    def refuse(self, line: int, problem: str) -> NoReturn:
        raise InputError(f"{self.name}, {self.unit} {line}: {problem}")

    def trimmed(self) -> Cells:
        """Without blank rows and columns, and with all rows equally long."""
        rows = [(line, cells) for line, cells in self.rows if any(map(_filled, cells))]
        if not rows:
            raise InputError(f"{self.name}: holds no payoffs.")
        width = max(len(cells) for _, cells in rows)
        rows = [(line, [*cells, *[""] * (width - len(cells))]) for line, cells in rows]
        body = rows[1:] if len(rows) > 2 else rows
        used = [k for k in range(width) if any(_filled(cells[k]) for _, cells in body)]
        return [(line, [cells[k] for k in used]) for line, cells in rows]

    @cached_property
    def _has_decimal_commas(self) -> bool:
        cells = (cell for _, cells in self.rows for cell in cells if isinstance(cell, str))
        parts = (part for cell in cells if "," in cell for part in re.split(r"[;|]|,?\s+", cell))
        return any("," in part and _is_number(part) for part in parts)

    def number(self, line: int, cell: Any) -> Any:
        if not _is_number(cell):
            self.refuse(
                line,
                f"`{str(cell)[:40]}` is not a payoff." if _filled(cell) else "a payoff is missing.",
            )
        if not isinstance(cell, str):
            return cell
        if re.fullmatch(r"[-+−–]?[1-9]\d{0,2},\d{3}", cell):
            self.refuse(line, f"the comma in `{cell}` may mark decimals or thousands. Use a point.")
        if re.fullmatch(r"[-+−–]?[1-9]\d{0,2}\.\d{3}", cell) and self._has_decimal_commas:
            self.refuse(line, f"the point in `{cell}` may mark thousands, as commas mark decimals.")
        text = cell.translate(_MINUS).replace(",", ".")
        # So many digits were printed from a float, and carry its rounding.
        printed = len(text) > 16 and "/" not in text and repr(float(text)) == text
        return float(text) if printed else rational(text)

    def labels(self, line: int, cells: Sequence[Any]) -> list[Any]:
        if not all(map(_filled, cells)) or len(set(cells)) < len(cells):
            self.refuse(line, f"the actions {list(cells)[:8]} each need a name of their own.")
        return _typed(cells)


def _filled(cell: Any) -> bool:
    return cell.strip() != "" if isinstance(cell, str) else cell is not None


def _is_number(cell: Any) -> bool:
    if isinstance(cell, str):
        return len(cell) < 1000 and bool(_NUMBER.fullmatch(cell.translate(_MINUS)))
    return isinstance(cell, numbers.Rational) or (
        isinstance(cell, numbers.Real) and math.isfinite(cell)
    )


def _typed(labels: Sequence[Any]) -> list[Any]:
    """Whole numbers as numbers, if all are."""
    whole = all(isinstance(x, str) and re.fullmatch(r"0|-?[1-9][0-9]{0,17}", x) for x in labels)
    return list(map(int, labels) if whole else labels)


def _pair(cell: Any) -> list[Any] | None:
    if isinstance(cell, tuple | list | np.ndarray):
        return list(cell) if len(cell) == 2 else None
    for separator in (r"[;|]", r",\s", r"\s+", r",(?!0\d)") if isinstance(cell, str) else ():
        parts = [part.strip() for part in re.split(separator, cell.strip("()[]{} "))]
        if len(parts) == 2 and all(map(_is_number, parts)):
            return parts
    return None


def _without_titles(rows: Cells) -> Cells:
    """A title, a footnote, or a player's name over its actions, has one cell of words."""

    def is_title(row: tuple[int, list[Any]]) -> bool:
        filled = list(filter(_filled, row[1]))
        return len(filled) == 1 and not _is_number(filled[0]) and not _pair(filled[0])

    if len(rows[0][1]) <= 2:
        return rows
    rows = list(itertools.dropwhile(is_title, rows))
    # Without a blank line above it, the last row may be an action whose payoffs were left out.
    notes = list(itertools.takewhile(is_title, reversed(rows)))
    body = rows[: len(rows) - len(notes)]
    return body if notes and notes[-1][0] > body[-1][0] + 1 else rows


def table_in(grid: Grid) -> PayoffTable:
    """All players' payoffs."""
    rows = _without_titles(grid.trimmed())
    if rows and (found := _list(grid, rows) or _bimatrix(grid, rows) or _side_by_side(grid, rows)):
        return found
    raise InputError(f"{grid.name}: this is no table of all players' payoffs. {_LAYOUTS}")


def matrix_in(grid: Grid) -> Matrix:
    """One player's payoffs."""
    rows = _without_titles(grid.trimmed()) or grid.trimmed()
    first, last = rows[0][1], rows[-1][1]
    top = int(
        not all(map(_is_number, first[1:]))
        or (_is_number(last[0]) and not _is_number(first[0]))
        or not _filled(first[0])
    )
    left = int(
        not _is_number(last[0])
        or (
            bool(top)
            and (
                not _filled(first[0])
                or not _filled(first[-1])
                or _is_number(first[-1])
                or bool(_players(first[0]))
            )
        )
    )
    values = [[grid.number(line, cell) for cell in cells[left:]] for line, cells in rows[top:]]
    if not values or not values[0]:
        raise InputError(f"{grid.name}: holds no payoffs.")
    labels, players = _margins(grid, rows, top, left)
    return Matrix(grid.name, np.array(values, object), labels, players or (None, None))


def _players(corner: Any) -> tuple[str, ...] | None:
    names = tuple(name.strip() for name in re.split(r"[\\/]", str(corner)))
    return names if len(set(names) - {""}) == len(names) == 2 else None


def _margins(grid: Grid, rows: Cells, top: int, left: int) -> tuple[list[Any], Any]:
    """The labels beside and above a block of payoffs, and the players that the corner names."""
    line, header = rows[0]
    if (
        top
        and left
        and _filled(header[left - 1])
        and not _filled(header[-1])
        and not _players(header[left - 1])
    ):
        header = ["", *header[:-1]]  # The corner was left out.
    down = grid.labels(rows[top][0], [cells[left - 1] for _, cells in rows[top:]]) if left else None
    across = grid.labels(line, header[left:]) if top else None
    return [down, across], _players(header[left - 1]) if top and left else None


def _bimatrix(grid: Grid, rows: Cells) -> PayoffTable | None:
    paired = [[_pair(cell) for cell in cells] for _, cells in rows]
    if not any(map(any, paired)):
        return None
    texts = [str(cell) for _, cells in rows for cell in cells if _pair(cell)]
    if grid.decimal_commas and all(re.fullmatch(r"-?\d+,\d+", text) for text in texts):
        problem = f"`{texts[0]}` may be a decimal or a pair of payoffs"
        grid.refuse(rows[-1][0], f"{problem}. Write a pair as (3, 5), and a decimal as 3.5.")
    top = int(not any(paired[0]))
    left = min(k for cells in paired for k, pair in enumerate(cells) if pair)
    if sum(_filled(cell) for _, cells in rows for cell in cells[: max(left - 1, 0)]) > 1:
        grid.refuse(rows[top][0], "only one column, of actions, may come before the payoffs.")
    values = []
    for (line, cells), pairs in zip(rows[top:], paired[top:], strict=True):
        for cell, pair in zip(cells[left:], pairs[left:], strict=True):
            if not pair:
                grid.refuse(line, f'`{str(cell)[:40]}` is not a pair of payoffs, such as "3, 0".')
            values += (grid.number(line, part) for part in pair)
    return _of_pairs(values, len(rows) - top, *_margins(grid, rows, top, left))


def _of_pairs(values: list[Any], height: int, labels: list[Any], players: Any) -> PayoffTable:
    arrays = list(np.moveaxis(np.array(values, object).reshape(height, -1, 2), -1, 0))
    actions = [own or range(size) for own, size in zip(labels, arrays[0].shape, strict=True)]
    return PayoffTable(arrays, players, actions)


def _side_by_side(grid: Grid, rows: Cells) -> PayoffTable | None:
    """Each action above stands for two columns. A second row may name their players."""
    (line, (corner, *heads)), *body = rows
    across = heads[::2] if heads[::2] == heads[1::2] else list(filter(_filled, heads))
    if not body or not across or len(heads) != 2 * len(across):
        return None
    players, (below, (_, *names)) = _players(corner), body[0]
    if body[1:] and all(_filled(name) and not _is_number(name) for name in names):
        if players is None or set(names) != set(players) or names != names[:2] * len(across):
            grid.refuse(
                below,
                "to say whose each payoff is, put the players in the corner as ROWS\\COLUMNS, and "
                "repeat those two names, in one order, under each action.",
            )
        body.pop(0)
    values = [grid.number(line, cell) for line, cells in body for cell in cells[1:]]
    down = grid.labels(body[0][0], [cells[0] for _, cells in body])
    table = _of_pairs(values, len(body), [down, grid.labels(line, across)], players)
    if players and names[:2] == [*reversed(players)]:
        table.arrays.reverse()
    return table


def _list(grid: Grid, rows: Cells) -> PayoffTable | None:
    named = not _is_number(rows[0][1][-1]) and _filled(rows[0][1][-1])
    header = list(map(str, rows[0][1])) if named else [""] * len(rows[0][1])
    body, columns = rows[named:], list(range(len(header)))
    if named and (not header[0] or header[0].startswith("Unnamed: ")):
        columns.pop(0)  # A data frame's row numbers.
    world = [k for k in columns if header[k].casefold() in ("welfare", "w")][-1:]
    columns = [k for k in columns if k not in world or len(columns) % 2 == 0]
    count, world = len(columns) // 2, [k for k in world if k not in columns]
    paid = [k for k in columns if _PAYOFF_WORD.search(header[k])]
    cores = _cores(header)
    owners = [k for k in columns if k not in paid and cores[k] in {cores[own] for own in paid}]
    if len(owners) == len(paid) > 1 and all(cores[k] for k in paid):
        # The header says whose each payoff is, so any other column is a remark.
        world = [
            k
            for k in range(len(header))
            if header[k].casefold() in ("welfare", "w") and k not in owners
        ][-1:]
        columns, count = sorted(owners + paid), len(paid)
    sure = len(paid) == count
    paid = paid if sure else columns[count:]
    acting = [k for k in columns if k not in paid]
    if (
        not body
        or count < 2
        or len(acting) != count
        or not (sure or all(_is_number(body[0][1][k]) for k in paid))
    ):
        return None
    if not all(isinstance(cells[k], Hashable) for _, cells in body for k in acting):
        return None
    actions = [list(dict.fromkeys(cells[k] for _, cells in body)) for k in acting]
    sizes = list(map(len, actions))
    if not sure and (min(sizes) < 2 or max(sizes) == len(body) or math.prod(sizes) > 2 * len(body)):
        return None
    lines: dict[tuple[Any, ...], tuple[int, list[Any]]] = {}
    for line, cells in body:
        profile = tuple(cells[k] for k in acting)
        if not all(map(_filled, profile)):
            grid.refuse(line, "an action is missing.")
        if profile in lines:
            grid.refuse(line, f"{profile} has payoffs on {grid.unit} {lines[profile][0]} already.")
        lines[profile] = line, cells
    for missed in (profile for profile in itertools.product(*actions) if profile not in lines):
        raise InputError(f"{grid.name}: there is no row for the profile {missed}.")
    for name in (header[k] for k in paid if not _PAYOFF_WORD.search(header[k])):
        if _COST_WORD.search(name):
            grid.refuse(
                rows[0][0],
                f"players seek the highest payoff, and `{name}` sounds like a cost. Head the "
                "column `payoff`, and write costs as negative numbers.",
            )
    listed = [lines[profile] for profile in itertools.product(*actions)]
    arrays = [
        np.array([grid.number(line, cells[k]) for line, cells in listed], object).reshape(sizes)
        for k in [*_in_players_order(grid, rows[0][0], header, acting, paid), *world]
    ]
    names = [header[k] for k in acting]
    players = names if len(set(names) - {""}) == count else None
    return PayoffTable(arrays[:count], players, list(map(_typed, actions)), *arrays[count:])


def _cores(header: list[str]) -> list[str]:
    """Each heading without words such as "payoff of", which leaves a player's name."""
    plain = (name.casefold().replace("_", " ") for name in header)
    return [_FILLERS.sub("", _PAYOFF_WORD.sub("", name)) for name in plain]


def _words(heading: str) -> set[str]:
    spaced = re.sub(r"['’]s\b|(?<=[a-z])(?=[A-Z])", " ", heading)
    return set(re.findall(r"[^\W\d_]+|\d+", spaced.casefold()))


def _in_players_order(
    grid: Grid, line: int, header: list[str], acting: list[int], paid: list[int]
) -> list[int]:
    """Payoff columns that name their players may come in any order."""
    cores, words = _cores(header), list(map(_words, header))
    owners = {cores[k]: k for k in paid}
    if len(owners) == len(paid) and owners.keys() == {cores[k] for k in acting}:
        return [owners[cores[k]] for k in acting]
    # A heading such as "Bob gets" has a word that tells one player from the others.
    marks = [words[k].difference(*(words[j] for j in acting if j != k)) for k in acting]
    named = [[k for k in paid if own & words[k]] for own in marks]
    if sorted(named) == [[k] for k in paid]:
        return [k for (k,) in named]
    for columns, by_place in zip(named, paid, strict=True):
        if columns and by_place not in columns:
            grid.refuse(line, "it is not clear whose each payoff is. Head each `payoff NAME`.")
    return paid
