"""The names of an edge list's columns: whether its first row is a header or an edge."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import dropwhile, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....errors import InputError
from .assembly import Options
from .cells import Row, Table
from .columns import named_ends, role, series, twins
from .labels import as_integers, clean
from .weights import is_number

CHOOSE_HEADER = "Choose --header or --no-header (header=True or False)."
_COLUMN_NUMBERS = f"may be an edge, or the numbers of a data frame's columns. {CHOOSE_HEADER}"
_TYPED_ROWS = 10


def counts_from_zero(cells: list[str]) -> bool:
    return cells == [str(k) for k in range(len(cells))]


def has_index(rows: list[Row]) -> bool:
    return bool(rows) and counts_from_zero([row.cells[0] for row in rows])


def has_blank_corner(table: Table, header: Row, rows: list[Row]) -> bool:
    """Between spaces, the unnamed cell above an index shows only as an indent."""
    indented = next(islice(table.lines(), header.line - 1, None)).startswith(" ")
    return indented and has_index(rows) and len(header.cells) == len(rows[0].cells) - 1


def frame_columns(table: Table) -> int:
    """The number of columns, if they are headed 0, 1, ... after a data frame's index. Or else 0."""
    first, *rest = table.sample
    names = list(dropwhile(lambda cell: role(cell) == "id", first.cells))
    indexed = len(names) < len(first.cells) or has_blank_corner(table, first, rest)
    return len(names) if indexed and counts_from_zero(names) else 0


def take_header(table: Table, options: Options) -> tuple[list[str], int | None]:
    """Take the header off the sample. It names the columns, or gives the number of nodes."""
    first, header = table.sample[0], options.header
    if header is None and any(not end.isdecimal() and end in first.cells for end in options.ends):
        header = True
    nodes = _stated_size(table) if header is None else None
    heads = re.split(r"[\s,;]+", table.comments[-1].strip("#% ")) if table.comments else []
    if any(re.match(r"% *(a?sym|bip)\b", comment) for comment in table.comments):
        heads = ["source", "target", "weight", "time"][: len(first.cells)]  # As KONECT has them.
    if nodes or (_has_header(table) if header is None else header):
        heads = table.sample.pop(0).cells
        table.notes += [] if named_ends(heads) else [f"line {first.line} is a header"]
        if len(heads) == 2 and all(map(str.isdecimal, heads)) and heads[0] != "0":
            heads, nodes = [], int(heads[0][:18])
    elif not named_ends(heads) or len(heads) != len(first.cells):
        heads = []  # A comment just above may name the columns, and this one does not.
    if not table.sample:
        raise InputError(f"{table.name}: has a header, but lists no edges.")
    width = Counter(len(row.cells) for row in table.sample).most_common(1)[0][0]
    if table.separator is None and len(heads) > max(len(row.cells) for row in table.sample):
        heads = []  # Names with spaces cannot be matched to columns.
    if len(heads) == width - 1 > 1:
        # R numbers its rows, in quotes, and leaves that column out of the header.
        if re.search(r'"\n"\d+"\W', table.text[:10_000]) or has_blank_corner(
            table, first, table.sample
        ):
            return ["", *heads], nodes
        if table.sample[0].cells[0] in ("0", "1") and table.separator != ",":
            raise table.error(
                table.sample[0].line,
                f"has {width} cells, and the header names {len(heads)}. Name the other "
                "column: `id` in front if it numbers the rows, or `weight` at the end.",
            )
    return heads if heads[1:] else [f"column {k + 1}" for k in range(max(width, 2))], nodes


def _has_header(table: Table) -> bool:
    first, *rest = table.sample
    cells = first.cells
    if named_ends(cells):
        return True
    if frame_columns(table) > 1:
        return True
    if not cells[0]:  # pandas and R leave their index without a name.
        return len(cells) > 2 and (has_index(rest) or not any(map(is_number, cells)))
    if not rest:
        return bool(twins(cells)) and len(cells[1]) > 2
    below = rest[-1].cells
    if all(map(is_number, cells[:2])):
        # pandas numbers the columns that have no names.
        if not counts_from_zero(cells):
            return False
        if not any(is_number(cell) for row in rest for cell in row.cells[:2]):
            return True
        if len(cells) > 2 and len(rest) > 2 and all("." in row.cells[-1] for row in rest):
            raise table.error(first.line, _COLUMN_NUMBERS)
        return False
    if any(map(is_number, cells)):
        return False
    if any(role(cell) == "weight" and len(cell) > 1 for cell in cells):
        return True
    if _occurs_again(table, cells[:2], rest[0].line):
        return False
    if any(map(is_number, below)) or (
        cells[2:] and (any(map(role, cells)) or twins(cells) or series(cells))
    ):
        return True
    shapes = {_shape(cell) for row in rest for cell in row.cells[:2]}
    alike = all(_shape(cell) in shapes for cell in cells[:2])
    if alike != bool(twins(cells[:2])):
        return not alike
    raise table.error(
        first.line,
        f"`{cells[0]}` and `{''.join(cells[1:2])}` occur nowhere else, so this row may be a header "
        f"or an edge. {CHOOSE_HEADER}",
    )


def check_first_edge(table: Table, labels: Sequence[Hashable], pairs: NDArray[Any]) -> None:
    """`0,1` opens many a list of edges, but it is also pandas' header for unnamed columns."""
    first = table.sample[0]
    if not (table.separator and counts_from_zero(first.cells) and len(pairs) > 2):
        return
    if table.comments or list(labels[:2]) != [0, 1]:
        return
    zeros, ones = (np.count_nonzero(pairs == player) for player in (0, 1))
    # In a tree, or in a few typed rows, a node with one edge is no surprise.
    stray = zeros == 1 and len(pairs) >= max(len(labels), _TYPED_ROWS)
    if stray or (zeros == ones == 1 and list(labels[2:3]) != [2]):
        raise table.error(first.line, f"names node 0, as no other line does. It {_COLUMN_NUMBERS}")
    table.notes.append(
        f"line {first.line} is an edge; if pandas wrote it as a header, give --header"
    )


def _stated_size(table: Table) -> int | None:
    """The number of nodes, if the first row is `NODES EDGES` and the rest bear it out."""
    first, *rest = table.sample
    numbers = as_integers(first.cells) or []
    if not rest or len(numbers) != 2:
        return None
    nodes, edges = numbers
    if edges < 2 or table.text.count("\n") < edges:
        return None
    if sum(1 for _ in islice(table.rows(rest[0].line), edges + 1)) != edges:
        return None
    names = (cell for row in table.rows(rest[0].line) for cell in row.cells[:2])
    if not _all_below(rest, nodes) and len(set(names)) != nodes:
        return None
    if edges > nodes or len(rest[0].cells) > 2:
        return nodes
    raise table.error(
        first.line,
        f"may be an edge, or a header that says there are {nodes} nodes and {edges} edges. "
        + CHOOSE_HEADER,
    )


def _all_below(rows: list[Row], nodes: int) -> bool:
    return all(cell.isdecimal() and float(cell) <= nodes for row in rows for cell in row.cells[:2])


def _occurs_again(table: Table, names: list[str], start: int) -> bool:
    wanted = set(map(clean, names))
    rows = table.rows(start)
    if any(wanted.intersection(map(clean, row.cells[:2])) for row in islice(rows, 1000)):
        return True
    mentioned = any(table.text.count(name) > 1 for name in names)
    return mentioned and any(wanted.intersection(map(clean, row.cells[:2])) for row in rows)


def _shape(name: str) -> str:
    """What `n1` shares with `n27`, and `a` with `b`."""
    return "" if len(name) == 1 else re.sub(r"\d+", "0", name)
