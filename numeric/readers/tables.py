"""Text tables: is this a list of edges, or an adjacency matrix?"""

import re

import numpy as np

from ...errors import InputError
from .assembly import Draft, Options
from .cells import SAMPLE_ROWS, Table
from .columns import named_ends, plain
from .edge_lists import edge_list
from .labels import players_of
from .matrices import adjacency_matrix
from .weights import is_number

_ATTRIBUTES = re.compile(r" \{(|'.*)\}[ \t]*$", re.MULTILINE)


def read_table(text: str, name: str, options: Options) -> Draft:
    table = _table(text, name, options)
    return (adjacency_matrix if _is_matrix(table) else edge_list)(table, options)


def read_edges(text: str, name: str, options: Options) -> Draft:
    return edge_list(_table(text, name, options), options)


def read_matrix(text: str, name: str, options: Options) -> Draft:
    return adjacency_matrix(_table(text, name, options), options)


def read_adjacency_list(text: str, name: str, options: Options) -> Draft:
    """Each row is a node, then its neighbours."""
    table = Table(re.sub(r"(?m)^([^\s:#]+):(?=\s|$)", r"\1 ", text), name, titles=False)
    rows = list(table.rows())[bool(options.header) :]
    names = [cell for row in rows for cell in row.cells if cell]
    lengths = np.array([sum(map(bool, row.cells)) for row in rows], int)
    labels, players = players_of(np.array(names, object), table.notes)
    firsts = np.cumsum(lengths) - lengths
    pairs = np.column_stack([np.repeat(players[firsts], lengths - 1), np.delete(players, firsts)])
    lines = np.repeat([row.line for row in rows], lengths - 1)
    return Draft(labels, pairs, lambda k: f"{name}, line {lines[k]}", notes=table.notes)


def _table(text: str, name: str, options: Options) -> Table:
    """NetworkX ends each edge with a dictionary, which becomes a column of weights here."""
    wanted = re.compile(rf"'{re.escape(options.weight or 'weight')}': (?:np\.\w+\()?([^,)]*)")
    unused: set[str] = set()

    def column(attributes: re.Match[str]) -> str:
        weight = wanted.search(attributes[1])
        unused.update(re.findall(r"'(\w+)':", wanted.sub("", attributes[1])))
        return f" {weight[1] if weight else 1}"

    found = "{" in text and wanted.search(text)
    if "{" in text:
        text = _ATTRIBUTES.sub(column, text)
    table = Table(text, name, titles=options.header is not False)
    if found:
        table.comments.append(f"source target {plain(options.weight or 'weight')}")
    if unused:
        table.notes.append(f"edge attributes not used: {', '.join(sorted(unused))}")
    return table


def _is_matrix(table: Table) -> bool:
    rows = [row.cells for row in table.sample]
    first, width = rows[0], max(map(len, rows))
    numbers = sum(is_number(cell) or not cell for row in rows[1:] for cell in row[1:])
    if named_ends(first) or len(rows) < 2 or 2 * numbers < sum(len(row) - 1 for row in rows[1:]):
        return False
    if len(rows) == SAMPLE_ROWS:
        return width >= SAMPLE_ROWS - 1
    for side in (0, -1):
        names = {row[side] for row in rows[1:]}
        heads = set(first) - {""}
        # Rows that bear the columns' names. Numbers can do so by chance, unless the corner is not one.
        if len(rows) > 2 and 2 * len(names & heads) > max(len(names), len(rows) - 1):
            if not all(map(is_number, heads)) and sum(map(is_number, first)) in (0, len(first) - 1):
                return width > 2
            if "" in (first[0], first[-1]) or len(first) == width - 1 == len(rows) - 1:
                return True
    if width > 3 and abs(len(rows) - width) < 2:
        # Two columns of names, then numbers, are edges that happen to fill a square.
        return sum(not is_number(cell) for cell in rows[-1] if cell) < 2
    return width > 4 or _is_small_matrix(table)


def _is_small_matrix(table: Table) -> bool:
    """Two or three rows of numbers with zeros on the diagonal may be either."""
    rows = [row.cells for row in table.sample]
    if not any(map(is_number, rows[0])) or (rows[0] == ["0", "1", "2"] and len(rows) == 4):
        rows = rows[1:]
    if not any(is_number(row[0]) for row in rows):
        rows = [row[1:] for row in rows]
    if len(rows) < 2 or any(len(row) != len(rows) or not all(map(is_number, row)) for row in rows):
        return False
    if any(re.search("[1-9]", row[k].partition("e")[0]) for k, row in enumerate(rows)):
        return False
    symmetric = rows == [list(column) for column in zip(*rows, strict=True)]
    if {cell for row in rows for cell in row} <= {"0", "1"} or (symmetric and len(rows) == 3):
        return True
    if any("." in cell for row in rows for cell in row[:2]):
        return True
    if len(rows) == 2 and not symmetric:
        return False
    raise InputError(
        f"{table.name}: may be an adjacency matrix or a list of edges. "
        'Give --format matrix or --format edges (format="matrix" or "edges").'
    )
