"""The cells of files that hold payoffs or actions."""

from collections.abc import Hashable, Sequence

from ...errors import InputError
from ...files import StrPath, read_text
from ..graphs.read import MAX_BYTES
from ..graphs.readers.cells import Table
from .table_layouts import Grid


def read_grids(path: StrPath) -> list[Grid]:
    table = Table(read_text(path, max_bytes=MAX_BYTES), str(path), titles=False)
    return [Grid(str(path), [(row.line, row.cells) for row in table.rows()])]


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
