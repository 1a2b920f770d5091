"""A table with a row for each node. It brings the nodes without edges, and their attributes."""

import re
from collections.abc import Hashable
from contextlib import suppress
from fractions import Fraction

import numpy as np

from ....errors import InputError
from ..network import counted
from .assembly import Draft, check_size
from .cells import Table
from .columns import plain
from .labels import as_integers, clean
from .weights import TRUTH, exact_weights, is_number

_SUMMARY = re.compile(r"(?i)(grand )?total|sum|mean|average")
_KEYS = r"(node|vertex|player|agent|person)(id|name)?", r"id", r"name|label"
"""In order: beside `player`, an `id` only numbers the rows."""


def add_nodes(draft: Draft, table: Table) -> None:
    """Renumber the draft's nodes as the table lists them."""
    labels = [clean(str(label)) for label in draft.labels]
    first = table.sample[0].cells
    headed = set(first).isdisjoint(labels) and not any(map(is_number, first))
    if headed and len(first) == 1 and not re.fullmatch("|".join(_KEYS) + r"|\w+s", plain(first[0])):
        headed = all(is_number(row.cells[0]) for row in table.sample[1:]) or _unclear(table)
    if headed:
        del table.sample[0]
    if not table.sample:
        raise InputError(f"{table.name}: has a header, but lists no nodes.")
    width = max(len(first), len(table.sample[0].cells))
    if headed and width > len(first) and (width > len(first) + 1 or table.separator == ","):
        width = len(first)  # Only R leaves a column out of the header, and only between spaces.
    heads = [""] * (width - len(first)) + first if headed else [""] * width
    columns = [[clean(str(cell)) for cell in column.tolist()] for column in table.columns(width)]
    key, names = _key(table, heads, columns, labels)
    row_of = {str(name): k for k, name in enumerate(names)}
    check_size(table.name, len(names))
    order = list(range(len(names)))
    if isinstance(names[0], int):
        order.sort(key=lambda k: int(str(names[k])))
    player = np.argsort(order)
    draft.pairs = player[np.array([row_of[label] for label in labels], int)][draft.pairs]
    draft.notes[:] = [note for note in draft.notes if not note.startswith("no node for")]
    if added := len(names) - len(labels):
        draft.notes.append(f"{counted(added, 'node')} from the node table alone")
    draft.labels = [names[k] for k in order]
    for k, (head, cells) in enumerate(zip(heads, columns, strict=True)):
        if head and k != key:
            if heads.count(head) > 1:
                raise InputError(f"{table.name}: two columns are named `{head}`.")
            values = _values(table, cells)
            draft.attributes[head] = tuple(values[row] for row in order)


def _unclear(table: Table) -> bool:
    raise table.error(table.sample[0].line, "may be a header or a node. Head the column `name`.")


def _key(
    table: Table, heads: list[str], columns: list[list[str]], labels: list[str]
) -> tuple[int, list[Hashable]]:
    """The column that names the graph's nodes, and its names."""
    numbered = as_integers(labels) is not None
    spelled = [(numbered and as_integers(cells)) or cells for cells in columns]
    known = [set(map(str, names)) for names in spelled]

    def rank(k: int) -> int:
        return next(
            (n for n, x in enumerate(_KEYS) if re.fullmatch(x, plain(heads[k]))), 4 - bool(heads[k])
        )

    def missing(k: int) -> int:
        return sum(label not in known[k] for label in labels)

    # A column under another name may hold the nodes' numbers by chance.
    keys = [k for k in range(len(heads)) if rank(k) < len(_KEYS) and missing(k) < len(labels)]
    key, *others = sorted(keys or range(len(heads)), key=lambda k: (missing(k), rank(k)))
    tied = [k for k in others if (missing(k), rank(k)) == (0, rank(key))]
    if any(len(known[k]) == len(spelled[k]) and spelled[k] != spelled[key] for k in tied):
        raise InputError(
            f"{table.name}: several columns could name the nodes. Head that one `node`."
        )
    for label in (label for label in labels if label not in known[key]):
        raise InputError(
            f"{table.name}: has no row for the graph's node `{label}` "
            f"({missing(key):,} in all). Add the rows, or correct the spelling."
        )
    seen: set[Hashable] = set()
    for row, name in enumerate(spelled[key]):
        if name == "" or name in seen:
            problem = f"`{name}` has a row already" if name != "" else "the node's name is missing"
            raise InputError(f"{table.place(row)}: {problem}.")
        if _SUMMARY.fullmatch(str(name)) and name not in labels:
            raise InputError(f"{table.place(row)}: `{name}` seems to be no node. Delete the row.")
        seen.add(name)
    return key, list(spelled[key])


def _values(table: Table, cells: list[str]) -> list[Fraction | str]:
    """Numbers are exact, and yes and no are 1 and 0. Anything else stays text."""
    values: list[Fraction | str] = list(cells)
    truths = all(cell.casefold() in TRUTH for cell in cells if cell)
    rows = [k for k, cell in enumerate(cells) if is_number(cell) or (truths and cell)]
    with suppress(InputError):  # Such as `1,234`, which matters only if a payoff reads it.
        tops, bottom = exact_weights(np.array([cells[k] for k in rows], object), table.place)
        for row, top in zip(rows, tops.tolist(), strict=True):
            values[row] = Fraction(top, bottom)
    return values
