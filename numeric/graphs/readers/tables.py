"""Text tables: is this a list of edges, or an adjacency matrix?"""

import re

import numpy as np

from ....errors import InputError
from .assembly import Draft, Options
from .cells import SAMPLE_ROWS, Table
from .columns import named_ends, plain, series, twins
from .edge_lists import edge_list
from .headers import frame_columns
from .labels import players_of
from .matrices import TWO_MODE, adjacency_matrix, loose_name, two_mode_table
from .weights import TRUTH, is_number

_ATTRIBUTES = re.compile(r"([ ,;\t])\{(|'.*)\}[ \t]*$", re.MULTILINE)
LAYOUTS = {"edges": edge_list, "matrix": adjacency_matrix, "two-mode": two_mode_table}
_MARK = re.compile(r"[01]([.,]0+)?([eE]\+?0+)?|[xX]?")
_TUPLE = re.compile(r"(?<![^\s])\(-?\d+(, -?\d+)+\)(?![^\s])")
"""How NetworkX writes the nodes of a grid."""
_OPEN_BRACKET = re.compile(r"(\w+ *= *|array)?(\[[^\]]*|\([^)]*)")
_MATRIX_OR_EDGES = (
    "may be an adjacency matrix or a list of edges. "
    'Give --format matrix or --format edges (format="matrix" or "edges").'
)


def read_table(text: str, name: str, options: Options, layout: str | None = None) -> Draft:
    table = _table(text, name, options)
    if layout is None and all(row.cells[0].endswith(":") for row in table.sample):
        return read_adjacency_list(text, name, options)
    try:
        return LAYOUTS[layout or ("edges" if options.ends else _layout(table))](table, options)
    except InputError as error:
        raise type(error)(f"{error}\n{table.preview()}") from None


def read_adjacency_list(text: str, name: str, options: Options) -> Draft:
    """Each row is a node, then its neighbours."""
    text = re.sub(r"\A#.*(?=\n# GMT )", "", text)  # NetworkX opens with its command line.
    text = _TUPLE.sub(r'"\g<0>"', text)
    table = Table(re.sub(r"(?m)^([^\s:#]+):(?=\s|$)", r"\1 ", text), name, titles=False)
    rows = list(table.rows())[bool(options.header) :]
    if not rows:
        raise InputError(f"{name}: has a header, but lists no nodes.")
    for row in (row for row in rows if "".join(row.cells[1:2]).startswith("{")):
        raise table.error(row.line, "is of a multiline adjacency list. Save a list of edges.")
    names = [cell for row in rows for cell in row.cells if cell]
    # NetworkX gives each node a row, and writes no quotes around a name with spaces.
    heads = [row.cells[0] for row in rows]
    if "# GMT " in text[:100] and (len(set(heads)) < len(heads) or set(names) - set(heads)):
        raise InputError(f"{name}: its names seem to hold spaces. Save it as GraphML.")
    if any(map(_OPEN_BRACKET.fullmatch, names)):
        raise InputError(f"{name}: its names hold brackets and spaces. Put quotes around each.")
    lengths = np.array([sum(map(bool, row.cells)) for row in rows], int)
    labels, players = players_of(np.array(names, object), table.notes)
    marked = [name for name in names if name[0] in "#%"]
    table.notes += [f"`{name}` is a node, not a comment" for name in marked[:1]]
    firsts = np.cumsum(lengths) - lengths
    pairs = np.column_stack([np.repeat(players[firsts], lengths - 1), np.delete(players, firsts)])
    lines = np.repeat([row.line for row in rows], lengths - 1)
    return Draft(labels, pairs, lambda k: f"{name}, line {lines[k]}", notes=table.notes)


def _table(text: str, name: str, options: Options) -> Table:
    text = _TUPLE.sub(r'"\g<0>"', text) if "(" in text else text
    table = _with_attributes(text, name, options)
    if margin := _margin(table):
        table = _with_attributes(re.sub(f"(?m)^{re.escape(margin)}", "", text), name, options)
    for row in table.sample:
        for cell in filter(_OPEN_BRACKET.fullmatch, row.cells[:3]):
            raise table.error(
                row.line,
                f"`{cell[:40]}` is part of a name or of a printed array. Put quotes around a whole "
                "name, and save an array as CSV, without brackets.",
            )
    return table


def _margin(table: Table) -> str:
    """The separators of the empty columns to the left of a sheet's table."""
    indents = [next(k for k, cell in enumerate(row.cells) if cell) for row in table.sample]
    # The rows of a triangle of entries start further and further to the right.
    even = len(indents) > 1 and indents[-2] == indents[-1] == min(indents)
    return (table.separator or "") * indents[-1] if even else ""


def _with_attributes(text: str, name: str, options: Options) -> Table:
    """NetworkX ends each edge with a dictionary, which becomes a column of weights here."""
    wanted = re.compile(rf"'{re.escape(options.weight or 'weight')}': (?:np\.\w+\()?([^,)]*)")
    unused: set[str] = set()

    def column(attributes: re.Match[str]) -> str:
        weight = wanted.search(attributes[2])
        unused.update(re.findall(r"'(\w+)':", wanted.sub("", attributes[2])))
        return f"{attributes[1]}{weight[1] if weight else 1}"

    found = "{" in text and wanted.search(text)
    if "{" in text:
        text = _ATTRIBUTES.sub(column, text)
    table = Table(text, name, titles=options.header is not False)
    if found:
        table.comments.append(f"source target {plain(options.weight or 'weight')}")
    if unused:
        table.notes.append(f"edge attributes not used: {', '.join(sorted(unused))}")
    return table


def _layout(table: Table) -> str:
    digits = {word: str(int(truth)) for word, truth in TRUTH.items() if len(word) > 1}
    first, *rest = ([digits.get(x.casefold(), x) for x in row.cells] for row in table.sample)
    width = max(map(len, [first, *rest]))
    if not rest or named_ends(first) or "weight" in map(plain, first):
        return "edges"
    names, entries = [row[0] for row in rest], {cell for row in rest for cell in row[1:]}
    heads = first[-(width - 1) :]
    if width > 2 and not any(map(is_number, heads)) and len(set(names)) == len(names) > 1:
        marks, corner = all(map(_MARK.fullmatch, entries)), len(first) == width and first[0]
        numbered, square = all(map(is_number, names)), len(rest) == width - 1
        crossed = marks or (not numbered and all(is_number(x) or not x for x in entries))
        plain_matrix = numbered and len(rest) == width == len(first)
        if (
            crossed
            and not plain_matrix
            and set(map(loose_name, names)).isdisjoint(map(loose_name, heads))
        ):
            if marks and not corner and not square:
                return "two-mode"
            if not (numbered and twins(first[:2])):
                raise InputError(
                    f"{table.name}: its rows and columns name different things. If both are "
                    f"nodes, give {TWO_MODE}. If it lists nodes and their attributes, give it with "
                    "--node-table, beside a file of edges."
                )
        counted = {k for places in series(first).values() for k in places}
        if (
            corner
            and counted
            and 0 not in counted
            and not _rows_bear_the_columns_names(first, rest, width)
        ):
            return "edges"
    return "matrix" if _is_matrix(table, first, rest, width) else "edges"


def _is_matrix(table: Table, first: list[str], rest: list[list[str]], width: int) -> bool:
    rows = [first, *rest]
    # A data frame numbers its rows and columns alike, be it square or not.
    if (columns := frame_columns(table)) in (2, 3):
        if len(rest) != columns:
            return False
        if any(re.search("[1-9]", "".join(row[k : k + 1])) for k, row in enumerate(rest, 1)):
            raise InputError(f"{table.name}: {_MATRIX_OR_EDGES}")
    entries = [cell for row in rest for cell in row[1:]]
    if 2 * sum(is_number(cell) or not cell for cell in entries) < len(entries):
        return False
    if len(rows) == SAMPLE_ROWS and (width >= SAMPLE_ROWS - 1 or width <= 4):
        return width > 4
    if _rows_bear_the_columns_names(first, rest, width):
        return True
    if width <= 4:
        return _is_small_matrix(table, rows)
    # Two columns of names, then numbers, are edges even if they happen to fill a square.
    words = sum(not is_number(cell) for cell in rest[-1] if len(cell) > 1 or cell.isalpha())
    return words < 2 and (abs(len(rows) - width) <= 2 or 2 * entries.count("0") > len(entries))


def _rows_bear_the_columns_names(first: list[str], rest: list[list[str]], width: int) -> bool:
    heads = {loose_name(cell) for cell in first if cell}
    # Numbers can agree by chance, unless the corner shows that they are names.
    has_corner = not is_number(first[0]) or len(first) < width
    is_edge = len(first) > 2 and is_number(first[-1]) and not is_number(first[1])
    if width < 3 or not has_corner or is_edge:
        return False
    for side in (0, -1):
        shared = len(heads.intersection(loose_name(row[side]) for row in rest))
        if shared > 1 and (shared == len(rest) if width == 3 else 2 * shared > len(rest)):
            return True
    return False


def _is_small_matrix(table: Table, rows: list[list[str]]) -> bool:
    """A few rows of numbers in a square may be either."""
    counting = [[str(start + k) for k in range(len(rows) - 1)] for start in (0, 1)]
    hollow = all(row[k : k + 1] in (["0"], ["0.0"]) for k, row in enumerate(rows[1:]))
    numbered = rows[0] in counting or (hollow and len(rows) == len(rows[0]) + 1)
    if not any(map(is_number, rows[0])) or (numbered and len(rows) > 3):
        rows = rows[1:]
    if not any(is_number(row[0]) for row in rows):
        rows = [row[1:] for row in rows]
    size, cells = len(rows), [cell for row in rows for cell in row]
    if size < 2 or max(map(len, rows)) != size:
        return False
    if size == 4 and set(cells) <= {"0", "1"}:
        return True
    if len(cells) < size**2 or not all(map(is_number, cells)):
        return False
    symmetric = rows == [list(column) for column in zip(*rows, strict=True)]
    if any(re.search("[1-9]", cell.partition("e")[0]) for cell in cells[:: size + 1]):
        return symmetric and size == 4
    fractional = any("." in cell for row in rows for cell in row[:2])
    if set(cells) <= {"0", "1"} or fractional or size == 4 or (symmetric and size == 3):
        return True
    if size == 2 and not symmetric:
        return False
    raise InputError(f"{table.name}: {_MATRIX_OR_EDGES}")
