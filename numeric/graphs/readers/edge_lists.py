"""Tables with one edge a row, or with a respondent and those whom they name."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....errors import InputError
from ..network import counted
from .advice import option
from .assembly import Draft, Options, check_size
from .cells import Table
from .columns import plain, series
from .ends import NOBODY, Ends, find_ends
from .headers import check_first_edge, take_header
from .labels import clean, players_of
from .ties import Attribute, read_ties
from .weights import is_number

_DIRECTION = re.compile(
    r"\b(un|non-?|not )?directed\b(?! by)(\W+(?:false|no|0)\b)?|^% *(a?sym|bip)\b", re.IGNORECASE
)
_MISSING = re.compile(r"(?i)nan|n/?a|null|none|-?inf|#[\w/]+[!?]|#n/a")
_ARROW = re.compile(r"<?[-–—=]+>?|[→↔]")
_CODE_FOR_NOBODY = re.compile(r"0|-\d+|99+")


def edge_list(table: Table, options: Options) -> Draft:
    top = table.sample[0]
    heads, nodes = take_header(table, options)
    columns = table.columns(len(heads))
    _check_words(table, heads, options)
    ends = find_ends(table.name, heads, columns, options)
    if len(ends) > 2:
        return _nominations(table, heads, columns, ends, options)
    pair = [columns[k] for k in ends]
    if pair[0].dtype != pair[1].dtype or any(line.startswith("% bip") for line in table.comments):
        pair = [column.astype(str).astype(object) for column in pair]
    if any(line.startswith("% bip") for line in table.comments):
        table.notes.append("the two sides are numbered apart, and are named L1, R1 and so on")
        pair = ["L" + pair[0], "R" + pair[1]]
    labels, players = players_of(np.column_stack(pair).ravel(), table.notes)
    draft = Draft(labels, players.reshape(-1, 2), table.place, notes=table.notes, answered={"ends"})
    _check_names(draft, [heads[k] for k in ends], options)
    if options.header is None and top.line == table.sample[0].line:
        check_first_edge(table, labels, draft.pairs)
    if stated := next(filter(None, map(_DIRECTION.search, table.comments)), None):
        draft.directed = stated[3] == "asym" if stated[3] else not (stated[1] or stated[2])
        draft.notes += ["a comment says that it is directed"] if draft.directed else []
    _state_size(draft, table, nodes)
    others = (k for k in range(len(heads)) if k not in ends)
    attributes = [Attribute(heads[k], columns[k], k + 1, k > max(ends)) for k in others]
    read_ties(draft, attributes, table.name, options)
    return draft


def _check_words(table: Table, heads: list[str], options: Options) -> None:
    """Between spaces and with no header, a third word may be the rest of a name."""
    words = [cell for cell in table.sample[0].cells[:3] if not is_number(cell)]
    if table.separator is None and heads[0] == "column 1" and words[2:] and not options.ends:
        raise table.error(
            table.sample[0].line,
            "has more than two words. Put quotes around names with spaces. If each word is a "
            "column, name the two that hold the ends, with --ends COLUMN,COLUMN.",
        )


def _nominations(
    table: Table, heads: list[str], columns: Sequence[NDArray[Any]], ends: Ends, options: Options
) -> Draft:
    grid = np.array([[clean(str(cell)) for cell in columns[k].tolist()] for k in ends], object).T
    named = ~np.isin(grid, list(NOBODY))
    if not named[:, 0].all():
        raise InputError(f"{table.place(int(named[:, 0].argmin()))}: the respondent is missing.")
    strangers = set(grid[named]) - set(grid[:, 0])
    for code in sorted(filter(_CODE_FOR_NOBODY.fullmatch, strangers)):
        where = table.place(int((grid == code).any(axis=1).argmax()))
        raise InputError(f"{where}: `{code}` may mean nobody. Empty such cells, or give it a row.")
    players = np.zeros(grid.shape, np.int64)
    labels, players.T[named.T] = players_of(grid.T[named.T], table.notes)
    rows, places = np.nonzero(named[:, 1:])
    pairs = np.column_stack([players[rows, 0], players[rows, places + 1]])
    notes = [*table.notes, f"each `{heads[ends[0]]}` names those in {len(ends) - 1} columns"]
    if unused := [head for k, head in enumerate(heads) if head and k not in ends]:
        notes.append(f"not used: {', '.join(unused)}")
    chosen = plain(options.relation or "") in series(heads)
    draft = Draft(labels, pairs, lambda k: table.place(int(rows[k])), None, True, notes=notes)
    _check_names(draft, heads[:2], options)
    return replace(draft, answered={"ends", "relation"} if chosen else {"ends"})


def _check_names(draft: Draft, heads: list[str], options: Options) -> None:
    """Refuse what is plainly no node: a blank, a missing value, a comment or a second header."""
    if not isinstance(draft.labels[0], str):
        return
    player = {str(name): k for k, name in enumerate(draft.labels)}

    def refuse(name: str, problem: str) -> InputError:
        row = (draft.pairs == player[name]).any(axis=1).argmax()
        return InputError(f"{draft.place(int(row))}: {problem}")

    if "" in player:
        advice = "Delete such rows, and list nodes without edges in a file for --node-table."
        raise refuse("", f"an edge needs two names, and one is missing. {advice}")
    if (again := (draft.pairs == [player.get(head, -1) for head in heads]).all(axis=1)).any():
        raise InputError(f"{draft.place(int(again.argmax()))}: repeats the header. Delete it.")
    words = [name for name in player if not name[0].isdigit()]
    if 2 * len(words) < len(player):
        for name in filter(_MISSING.fullmatch, words):
            raise refuse(name, f"`{name}` stands where a node's number should be.")
        draft.notes += [f"`{name}` is a node, though most names are numbers" for name in words[:3]]
    for name in (x for x in player if x in NOBODY or re.search("[,;>→↔]|^[-–—=#%]", x)):
        ever = [player[name] in side for side in draft.pairs.T]
        if _ARROW.fullmatch(name):
            raise refuse(name, f"`{name}` is no node's name. Leave only the two names.")
        if name in NOBODY and not ever[0]:
            raise refuse(name, f"`{name}` may stand for a missing name. Delete or rename it.")
        if name[0] in "#%" and name[1:] in player and not ever[1]:
            raise refuse(name, f"`{name}` may be a name or start a comment, as `# ` does.")
        parts = re.split(" *[,;] *", name)
        if parts[1:] and not ever[0] and not options.ends and player.keys() & set(parts):
            raise refuse(
                name,
                f"`{name}` lists several nodes, it seems. Give each edge its own row or, if it is "
                f"one name, confirm the columns with {option('ends', ','.join(heads))}.",
            )
    for name in [x for x in words if x in NOBODY or x[0] in "#%"][:1]:
        draft.notes.append(f"`{name}` is a node, not a comment or a missing value")


def _state_size(draft: Draft, table: Table, nodes: int | None) -> None:
    """Hold the graph to the size that its top states. Nodes without edges show only there."""
    comments, labels = "\n".join(table.comments), draft.labels
    stated = dict(re.findall(r"\b(nodes|edges): *(\d{1,18})\b(?![.,]\d)", comments.casefold()))
    if konect := re.search(r"(?m)^% *a?sym.*\n% *(\d{1,18}) +(\d{1,18}) +\2$", comments):
        stated = {"edges": konect[1], "nodes": konect[2]}
    nodes, edges = nodes or int(stated.get("nodes", len(labels))), stated.get("edges")
    if edges and len(draft.pairs) not in (int(edges), 2 * int(edges)):
        said = counted(int(edges), "edge")
        draft.notes.append(f"its top says {said}, but {len(draft.pairs):,} follow")
    check_size(table.name, nodes)
    numbered = isinstance(labels[0], int)
    low, high = (int(str(label)) if numbered else 0 for label in (labels[0], labels[-1]))
    if nodes == len(labels):
        if numbered and 0 < (gaps := high - low + 1 - nodes) < nodes:
            draft.notes.append(f"no node for {counted(gaps, 'number')} that no edge names")
    elif numbered and low >= 0 and high < nodes + (first := int(low != 0)):
        bare = counted(nodes - len(labels), "node")
        draft.notes.append(f"{bare} without edges, as its top says that there are {nodes:,}")
        draft.labels, draft.pairs = (
            range(first, first + nodes),
            np.array(labels)[draft.pairs] - first,
        )
    else:
        draft.notes.append(f"its top says {counted(nodes, 'node')}, but edges name {len(labels):,}")
