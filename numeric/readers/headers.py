"""Whether the first row of an edge list is a header or an edge."""

import re
from itertools import islice

from .cells import Row, Table
from .columns import named_ends, numbered_ends, role
from .labels import as_integers, clean
from .weights import is_number

CHOOSE_HEADER = "Choose --header or --no-header (header=True or False)."


def has_header(table: Table) -> bool:
    first, *rest = table.sample
    cells = first.cells
    if named_ends(cells):
        return True
    if not cells[0]:  # pandas and R leave their index without a name.
        names = cells[1:]
        counting = names == [str(k) for k in range(len(names))]
        return len(names) > 1 and (counting or not any(map(is_number, names)))
    if not rest:
        return numbered_ends(cells) is not None and len(cells[0]) > 2
    below = rest[-1].cells
    if all(map(is_number, cells[:2])):
        # pandas numbers the columns that have no names.
        if cells != [str(k) for k in range(len(cells))]:
            return False
        if not any(is_number(cell) for row in rest for cell in row.cells[:2]):
            return True
        if len(cells) > 2 and len(rest) > 2 and all("." in row.cells[-1] for row in rest):
            problem = "may be an edge, or the numbers of a data frame's columns."
            raise table.error(first.line, f"{problem} {CHOOSE_HEADER}")
        return False
    if any(map(is_number, cells)):
        return False
    if any(role(cell) == "weight" and len(cell) > 1 for cell in cells):
        return True
    if _occurs_again(table, cells[:2], rest[0].line):
        return False
    if any(map(is_number, below)):
        return True
    shapes = {_shape(cell) for row in rest for cell in row.cells[:2]}
    alike = all(_shape(cell) in shapes for cell in cells[:2])
    if alike != (numbered_ends(cells) is not None):
        return not alike
    raise table.error(
        first.line,
        f"`{cells[0]}` and `{''.join(cells[1:2])}` occur nowhere else, so this row may be a header "
        f"or an edge. {CHOOSE_HEADER}",
    )


def stated_size(table: Table) -> int | None:
    """The number of nodes, if the first row is `NODES EDGES` and the rest bear it out."""
    first, *rest = table.sample
    numbers = as_integers(first.cells) or []
    if not rest or len(numbers) != 2:
        return None
    nodes, edges = numbers
    if edges < 2 or not _all_below(rest, nodes) or table.text.count("\n") < edges:
        return None
    if sum(1 for _ in islice(table.rows(rest[0].line), edges + 1)) != edges:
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
