"""Adjacency matrices as text, with names for the rows, the columns, both or neither."""

import re
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....errors import InputError
from .advice import option
from .assembly import CHOOSE_DIRECTION, Draft, Options
from .cells import Table
from .labels import as_integers, best_labels, clean, two_sides
from .objects import from_entries
from .weights import exact_weights, is_number

TWO_MODE = option("format", "two-mode")


def _top_and_body(table: Table) -> tuple[NDArray[Any], NDArray[Any]]:
    first, *rest = table.sample
    width = max(len(row.cells) for row in table.sample)
    body = table.grid(rest[0].line, width) if rest else np.empty((0, width), object)
    return np.array(first.cells + [""] * (width - len(first.cells)), object), body


def two_mode_table(table: Table, options: Options) -> Draft:
    """Rows and columns are different nodes, such as people and the clubs that they belong to."""
    heads, (top, grid) = table.sample[0].cells, _top_and_body(table)
    if options.header is False or (options.header is None and all(map(is_number, heads))):
        heads, grid = [], np.vstack([top, grid])
    rows: Sequence[Hashable] = range(1, len(grid) + 1)
    names = list(map(clean, grid[:, 0]))
    if (
        not all(map(is_number, names))
        or (heads and len(set(names)) == len(names) > 2)
        or heads[:1] == [""]
    ):
        rows, grid = best_labels(rows, names, table.notes), grid[:, 1:]
    if not grid.size:
        raise InputError(f"{table.name}: has no entries.")
    columns = best_labels(range(1, grid.shape[1] + 1), heads[-grid.shape[1] :], table.notes)
    labels = two_sides(rows, columns, table.notes)
    i, j = np.argwhere([[cell.strip() not in ("", "0") for cell in row] for row in grid]).T

    def place(k: int) -> str:
        return f"{table.name}, row `{rows[i[k]]}`, column `{columns[j[k]]}`"

    weights = exact_weights(np.where(np.isin(grid[i, j], ["x", "X"]), "1", grid[i, j]), place)
    pairs = np.column_stack([i, j + len(rows)])
    return Draft(labels, pairs, place, weights, directed=False, notes=table.notes)


def adjacency_matrix(table: Table, options: Options) -> Draft:
    first, (top, body) = table.sample[0], _top_and_body(table)
    width = len(top)
    header = options.header
    if header is None:
        # A lone name in front of numbers labels the row. A row too many must count the columns.
        words = sum(not is_number(cell) for cell in first.cells if cell not in ("", "-"))
        header = words > 1 or _counts_up(
            [cell for cell in first.cells if is_number(cell)], len(body)
        )
    if header:
        names, grid = _with_header(table, first.cells, body)
    else:
        names, grid = None, np.vstack([top, body])
        if not any(is_number(cell.strip()) or not cell for cell in grid[:, 0]) or (
            width == len(grid) + 1 and _counts_up(list(grid[:, 0]), len(grid))
        ):
            names, grid = list(map(clean, grid[:, 0])), grid[:, 1:]
    # A lower triangle with a blank diagonal has nothing in its last column.
    if grid.shape[1] == len(grid) - 1 > 1 and not grid[0, 0]:
        grid = np.column_stack([grid, np.full(len(grid), "", object)])
    if grid.shape[0] != grid.shape[1]:
        raise InputError(
            f"{table.name}: has {grid.shape[0]} rows of {grid.shape[1]} entries, and an adjacency "
            f"matrix is square. If rows and columns are different nodes, give {TWO_MODE}. For a "
            f"list of edges, give {option('format', 'edges')}."
        )
    labels: Sequence[Hashable] = range(len(grid))
    if names is not None:
        if len(set(names)) < len(names):
            twice = next(name for name in names if names.count(name) > 1)
            raise InputError(f"{table.name}: two rows or columns are named `{twice}`.")
        labels = best_labels(labels, names, table.notes)
    return _entries(table, grid, labels, options)


def _counts_up(cells: list[str], count: int) -> bool:
    """Whether these are numbers that name so many nodes, in order."""
    numbers = as_integers([cell.strip() for cell in cells]) or []
    return len(numbers) == count > 1 and numbers == sorted(set(numbers))


def _with_header(table: Table, heads: list[str], body: NDArray[Any]) -> tuple[list[str], Any]:
    """The nodes' names, and the entries with the columns in the order of the rows."""
    if len(heads) == len(body) == body.shape[1] and heads[0]:
        return heads, body
    width = body.shape[1]
    known = {loose_name(head) for head in heads}
    side = max((0, width - 1), key=lambda k: sum(loose_name(cell) in known for cell in body[:, k]))
    if len(heads) == width - 1 and side == 0 and heads[0]:
        heads = ["", *heads]  # R leaves the corner out.
    names = list(map(clean, body[:, side]))
    columns = [(k, head) for k, head in enumerate(heads) if k != side]
    for key in (str, loose_name):
        found = {key(head): k for k, head in columns}
        if all(key(name) in found for name in names):
            break
    else:
        missing = next(name for name in names if key(name) not in found)
        raise InputError(
            f"{table.name}: the matrix has a row `{missing}`, but no column of that name. "
            f"Correct the names or, if rows and columns are different nodes, give {TWO_MODE}."
        )
    order = [found[key(name)] for name in names]
    if len(set(order)) < len(set(names)):
        raise InputError(f"{table.name}: its rows and columns must name the same nodes.")
    for k in sorted(set(range(width)) - {side, *order}):
        head = heads[k] if k < len(heads) else ""
        if any(is_number(cell.strip()) for cell in body[:, k]):
            raise InputError(f"{table.name}: column {k + 1}, `{head}`, has no row of its own.")
        table.notes.append(f"the column `{head}` is not used")
    return names, body[:, order]


def loose_name(name: str) -> str:
    """A name without its case, and as it was before R made `Ann.Lee` or `X1` of it."""
    return re.sub(r"^[xv](?=\d+$)", "", re.sub(r"[ '/-]", ".", clean(name).casefold()))


def _entries(table: Table, grid: Any, labels: Sequence[Hashable], options: Options) -> Draft:
    for k in range(len(grid)):
        if grid[k, k].strip() in ("", "-", "–", "—", "NA"):
            grid[k, k] = "0"
    rows, columns = np.nonzero(grid != "0")
    blank = np.array([not cell.strip() for cell in grid[rows, columns]], bool)
    # Blanks stand for 0 where they are the only zeros, or fill one side of the diagonal.
    pairs = len(grid) * (len(grid) - 1)
    one_side = len(set((rows < columns)[blank])) == 1 and 2 * blank.sum() == pairs > 2
    if blank.any() and (len(rows) == pairs or one_side):
        table.notes.append("an empty cell is no edge")
        rows, columns = rows[~blank], columns[~blank]
    draft = from_entries(labels, rows, columns, grid[rows, columns], table.name)
    draft.notes = ["read as an adjacency matrix", *table.notes]
    assert draft.weights is not None
    arcs = draft.pairs[(draft.weights.numerators != 0) & (rows != columns)]
    if options.directed is None and len(set(arcs[:, 0] < arcs[:, 1])) == 1:
        raise InputError(
            f"{table.name}: the matrix has entries on one side of its diagonal only, so it is half "
            f"of a symmetric one, or a directed graph. {CHOOSE_DIRECTION}"
        )
    return draft
