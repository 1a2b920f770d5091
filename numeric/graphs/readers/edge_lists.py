"""Tables with one edge a row: two names, then perhaps a weight and other columns."""

import re
from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....errors import InputError, suggestion
from ..network import counted
from .assembly import Draft, Options, check_size
from .cells import Row, Table
from .columns import named_ends, numbered_ends, plain, role
from .headers import check_first_edge, has_blank_corner, has_header, has_index, stated_size
from .labels import clean, players_of
from .weights import Weights, exact_weights, is_number

_DIRECTION = re.compile(
    r"\b(un|non-?|not )?directed\b(?! by)(\W+(?:false|no|0)\b)?|^% *(a?sym|bip)\b", re.IGNORECASE
)
_KONECT = re.compile(r"% *(a?sym|bip)\b")
_MISSING = re.compile(r"(?i)nan|n/?a|null|none|-?inf|#[\w/]+[!?]|#n/a")
_EXPORTED_BLANKS = ("NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None")
_ARROW = re.compile(r"<?[-–—=]+>?|[→↔]")
_DIRECTED = {"directed": True, "true": True, "undirected": False, "false": False, "mutual": False}


def edge_list(table: Table, options: Options) -> Draft:
    top = table.sample[0]
    heads, nodes = _header(table, options)
    if not table.sample:
        raise InputError(f"{table.name}: has a header, but lists no edges.")
    start = table.sample[0].line
    common = Counter(len(row.cells) for row in table.sample).most_common(1)[0][0]
    if len(heads) == common - 1 > 1:
        heads = _with_row_numbers(table, top, heads)
    if not heads and common > 2 and options.header is options.weight is None:
        _check_first_column(table)
    heads = heads if len(heads) > 1 else [f"column {k + 1}" for k in range(max(common, 2))]
    width = len(heads)
    ends = _ends(table, heads)
    columns = table.plain_numbers(start, width, ends) or list(table.grid(start, width).T)

    def place(k: int) -> str:
        return f"{table.name}, line {table.line_of(start, k)}"

    names = np.column_stack([columns[k] for k in ends]).ravel()
    if any(line.startswith("% bip") for line in table.comments):
        table.notes.append("the two sides are numbered apart, and are named L1, R1 and so on")
        names = np.tile(np.array(["L", "R"], object), len(names) // 2) + names.astype(str)
    labels, players = players_of(names, table.notes)
    draft = Draft(labels, players.reshape(-1, 2), place, notes=table.notes)
    _check_names(draft, [heads[k] for k in ends])
    if options.header is None and top.line == start:
        check_first_edge(table, labels, draft.pairs)
    others = {k: column for k, column in enumerate(columns) if k not in ends}
    if (weight := _weight_column(table, heads, others, options)) is not None:
        draft.weights = exact_weights(others.pop(weight), place)
    _state_direction(draft, table, heads, others)
    if unused := [heads[k] for k in others if heads[k]]:
        if "column 3" in unused and isinstance(labels[0], str) and not is_number(others[2][0]):
            _check_third_column(table, draft, others[2])
        draft.notes.append(f"not used: {', '.join(unused)}")
    _state_size(draft, table, nodes)
    return draft


def _header(table: Table, options: Options) -> tuple[list[str], int | None]:
    """Take the header off the sample. It names the columns, or gives the number of nodes."""
    first = table.sample[0]
    nodes = stated_size(table) if options.header is None else None
    if not (nodes or (has_header(table) if options.header is None else options.header)):
        # A comment just above may name the columns.
        words = re.split(r"[\s,;]+", table.comments[-1].strip("#% ")) if table.comments else []
        return words if named_ends(words) and len(words) == len(first.cells) else [], None
    del table.sample[0]
    if not named_ends(first.cells):
        table.notes.append(f"line {first.line} is a header")
    if table.separator is None and table.sample and len(first.cells) > len(table.sample[-1].cells):
        first = first._replace(cells=[])  # Names with spaces cannot be matched to columns.
    if len(first.cells) == 2 and all(map(str.isdecimal, first.cells)) and first.cells[0] != "0":
        return [], int(first.cells[0][:18]) or None
    return first.cells, None


def _with_row_numbers(table: Table, header: Row, heads: list[str]) -> list[str]:
    """R numbers its rows, in quotes, and leaves that column out of the header."""
    if re.search(r'"\n"\d+"\W', table.text[:10_000]) or has_blank_corner(
        table, header, table.sample
    ):
        return ["", *heads]
    first = table.sample[0]
    if first.cells[0] in ("0", "1") and table.separator != ",":
        raise table.error(
            first.line,
            f"has {len(heads) + 1} cells, and the header names {len(heads)}. Name the other "
            "column: `id` in front if it numbers the rows, or `weight` at the end.",
        )
    return heads


def _check_first_column(table: Table) -> None:
    """Rows that count 0, 1, 2 have an index, unless they walk along a path or round a star."""
    rows = [row.cells for row in table.sample if len(row.cells) > 2]
    walk = all(row[1] == following[0] for row, following in pairwise(rows))
    star = len({row[1] for row in rows}) == 1
    ends = all(row[2].isdecimal() for row in rows)
    if len(rows) > 3 and has_index(table.sample) and ends and not (walk or star):
        raise InputError(
            f"{table.name}: its first column counts 0, 1, 2, so it may number the rows. If so, add "
            "a header such as `id,source,target`. If it holds nodes, give --no-header."
        )


def _ends(table: Table, heads: list[str]) -> tuple[int, int]:
    if ends := named_ends(heads) or (role(heads[0]) and numbered_ends(heads)):
        return ends
    free = [k for k, head in enumerate(heads) if role(head) not in ("id", "weight", "type")]
    if len(free) > 1:
        return free[0], free[1]
    for head in heads[:2]:
        if plain(head) in ("label", "weight"):
            raise InputError(
                f"{table.name}: its column `{head}` cannot hold the end of an edge. Give a table "
                "of edges, with two columns of nodes such as `source` and `target`."
            )
    return 0, 1


def _check_third_column(table: Table, draft: Draft, words: NDArray[Any]) -> None:
    """Without a header, a third column of words may be the rest of a name, or an edge's end."""
    if table.separator is None or not set(draft.labels).isdisjoint(map(clean, words[:1000])):
        raise table.error(
            table.sample[0].line,
            "has more than two words. Put quotes around names with spaces, or name the columns "
            "in a header such as `source target kind` or `id source target`.",
        )


def _check_names(draft: Draft, heads: list[str]) -> None:
    """Refuse what is plainly no node: a blank, a missing value, a comment or a second header."""
    if not isinstance(draft.labels[0], str):
        return
    player = {str(name): k for k, name in enumerate(draft.labels)}

    def refuse(rows: NDArray[np.bool_], problem: str) -> InputError:
        return InputError(f"{draft.place(int(rows.argmax()))}: {problem}")

    def having(name: str) -> Any:
        return (draft.pairs == player[name]).any(axis=1)

    if "" in player:
        raise refuse(
            having(""),
            "an edge needs two names, and one is missing. For nodes without edges, list each "
            'node and its neighbours, with --format adjlist (format="adjlist").',
        )
    if set(heads) <= player.keys():
        again = (draft.pairs == [player[head] for head in heads]).all(axis=1)
        if again.any():
            raise refuse(again, "repeats the header. Delete it.")
    words = [name for name in player if not name[0].isdigit()]
    if 2 * len(words) < len(player):
        for name in filter(_MISSING.fullmatch, words):
            raise refuse(having(name), f"`{name}` stands where a node's number should be.")
        draft.notes += [f"`{name}` is a node, though most names are numbers" for name in words[:3]]
    for name in filter(player.__contains__, _EXPORTED_BLANKS):
        if player[name] not in draft.pairs[:, 0]:
            problem = (
                f"`{name}` may stand for a missing name. Delete such rows, or rename the node."
            )
            raise refuse(having(name), problem)
        draft.notes.append(f"`{name}` is a node, not a missing value")
    for name in words:
        if _ARROW.fullmatch(name):
            raise refuse(having(name), f"`{name}` is no node's name. Leave only the two names.")
        if ("," in name or ";" in name) and set(re.split(" *[,;] *", name)) <= player.keys():
            raise refuse(having(name), f"`{name}` lists several nodes. Give each edge its own row.")
    marked = [name for name in words if name[0] in "#%"]
    targets = set(draft.pairs[:, 1].tolist()) if marked else set()
    for name in marked:
        if name[1:] in player and player[name] not in targets:
            problem = f"`{name}` may be a name or start a comment. A comment starts with `# `."
            raise refuse(having(name), problem)
    draft.notes += [f"`{name}` is a node, not a comment" for name in marked[:1]]


def _weight_column(
    table: Table, heads: list[str], others: dict[int, NDArray[Any]], options: Options
) -> int | None:
    if options.weight is not None:
        for k in others:
            if plain(options.weight) in (plain(heads[k]), str(k + 1)):
                return k
        hint = suggestion(options.weight, (heads[k] for k in others))
        raise InputError(f"{table.name}: no column of weights is named `{options.weight}`. {hint}")
    named = [k for k in others if role(heads[k]) == "weight"]
    numeric = named or [
        k
        for k, column in others.items()
        if role(heads[k]) is None and any(is_number(cell.strip()) for cell in column[:1000])
    ]
    if any(map(_KONECT.match, table.comments)):
        return numeric[0] if numeric else None
    if len(numeric) > 1 and not options.ignore_weights:
        raise InputError(
            f"{table.name}: any of {', '.join(f'`{heads[k]}`' for k in numeric)} may hold weights. "
            f"Choose one, as with --weight {numeric[0] + 1} (weight={numeric[0] + 1}), "
            "or give --ignore-weights. If this is an adjacency matrix, it is not square."
        )
    if len(numeric) != 1:
        return None
    if options.ignore_weights:
        column = others[numeric[0]]
        column[column == ""] = "1"
    elif not named and heads[numeric[0]] != "column 3":
        table.notes.append(f"weights are from `{heads[numeric[0]]}`")
    return numeric[0]


def _state_direction(
    draft: Draft, table: Table, heads: list[str], others: dict[int, NDArray[Any]]
) -> None:
    """Take the direction from a column such as Gephi's `Type`, or from a comment."""
    for k, column in others.items():
        if role(heads[k]) != "type":
            continue
        kinds = {cell: cell.strip(" .").casefold() for cell in set(column)}
        if plain(heads[k]) != "directed" and not {"directed", "undirected"} & set(kinds.values()):
            continue
        for cell, kind in kinds.items():
            if kind not in _DIRECTED:
                where = draft.place(int((column == cell).argmax()))
                raise InputError(f"{where}: `{cell}` is neither Directed nor Undirected.")
        arcs = np.array([_DIRECTED[kinds[cell]] for cell in others.pop(k)])
        draft.directed = bool(arcs.any())
        if draft.directed and not arcs.all():
            _add_reverses(draft, np.flatnonzero(~arcs))
        return
    if stated := next(filter(None, map(_DIRECTION.search, table.comments)), None):
        draft.directed = stated[3] == "asym" if stated[3] else not (stated[1] or stated[2])
        if draft.directed:
            draft.notes.append("a comment says that it is directed")


def _add_reverses(draft: Draft, edges: NDArray[np.intp]) -> None:
    draft.notes.append("it has edges beside arcs, and each edge is read as two arcs")
    origin, place = np.r_[np.arange(len(draft.pairs)), edges], draft.place
    draft.pairs = np.vstack([draft.pairs, draft.pairs[edges, ::-1]])
    draft.place = lambda k: place(int(origin[k]))
    if draft.weights is not None:
        draft.weights = Weights(draft.weights.numerators[origin], draft.weights.denominator)


def _state_size(draft: Draft, table: Table, nodes: int | None) -> None:
    """Hold the graph to the size that its top states. Nodes without edges show only there."""
    comments = "\n".join(table.comments)
    if stated := re.search(r"(?i)\bnodes: *(\d{1,18})\b(?![.,]\d)", comments):
        nodes = nodes or int(stated[1])
    stated = re.search(r"(?i)\bedges: *(\d{1,18})\b(?![.,]\d)", comments)
    edges = int(stated[1]) if stated else None
    if stated := re.search(r"(?m)^% *a?sym.*\n% *(\d{1,18}) +(\d{1,18}) +\2$", comments):
        edges, nodes = int(stated[1]), int(stated[2])
    if edges is not None and len(draft.pairs) not in (edges, 2 * edges):
        draft.notes.append(
            f"its top says {counted(edges, 'edge')}, but {len(draft.pairs):,} follow"
        )
    labels = draft.labels
    if nodes is None or nodes == len(labels):
        if isinstance(labels[0], int) and isinstance(labels[-1], int):
            gaps = labels[-1] - labels[0] + 1 - len(labels)
            if 0 < gaps < len(labels):
                draft.notes.append(f"no node for {counted(gaps, 'number')} that no edge names")
        return
    check_size(table.name, nodes)
    numbers = np.array(labels)
    lowest = int(numbers.dtype.kind == "i" and numbers[0] != 0)
    if numbers.dtype.kind == "i" and numbers[0] >= 0 and numbers[-1] < nodes + lowest:
        bare = counted(nodes - len(labels), "node")
        draft.notes.append(f"{bare} without edges, as its top says that there are {nodes:,}")
        draft.labels, draft.pairs = range(lowest, lowest + nodes), numbers[draft.pairs] - lowest
    else:
        draft.notes.append(f"its top says {counted(nodes, 'node')}, but edges name {len(labels):,}")
