"""The cells of files that hold payoffs or actions."""

from collections.abc import Hashable, Sequence

from ...errors import InputError
from ...files import StrPath
from ..graphs.readers.cells import Table
from ..graphs.readers.containers import read_sheets
from .table_layouts import Grid


def read_grids(path: StrPath) -> list[Grid]:
    sheets = read_sheets(path)
    names = (f"{path}, sheet `{title}`" if len(sheets) > 1 else str(path) for title in sheets)
    tables = (
        Table(text, name, titles=False) for text, name in zip(sheets.values(), names, strict=True)
    )
    return [
        Grid(table.name, [*table.rows()], decimal_commas=table.separator == ";") for table in tables
    ]


def read_actions(path: StrPath, players: Sequence[Hashable]) -> dict[Hashable, list[str]]:
    """Each row has a player and some of its actions. The first may be a header."""
    labels, found = {str(player): player for player in players}, {}
    grid = read_grids(path)[0]
    for number, (line, (name, *cells)) in enumerate(grid.trimmed()):
        if name in labels:
            found.setdefault(labels[name], []).extend(filter(None, cells))
        elif number:
            grid.refuse(line, f"`{name}` is no player of this game.")
    if not found:
        raise InputError(f"{path}: has no rows of the form PLAYER,ACTION,ACTION.")
    return found
