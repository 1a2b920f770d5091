"""A line of a report with its formulas set as mathematics."""

from collections.abc import Iterator
from itertools import groupby

from . import notation
from .layout import Aside, Formula, Line, Link, Sign, Typed
from .notation import Math
from .typesetting import typeset

type Piece = str | Math | Typed | Aside | Link


def set_line(line: Line) -> Iterator[Piece]:
    """What is no expression, such as a graph's edges, stays text."""
    pieces: list[Piece | Sign] = []
    for place, piece in enumerate(line):
        if isinstance(piece, Formula):
            side = any(isinstance(near, Sign) for near in line[max(place - 1, 0) : place + 2])
            pieces.append(
                typeset(piece.text, piece.file, piece.parameters, side=side) or piece.text
            )
        else:
            pieces.append(piece)
    settled: list[Piece] = []
    for place, piece in enumerate(pieces):
        if not isinstance(piece, Sign):
            settled.append(piece)
        elif isinstance(pieces[place - 1], Math) and isinstance(pieces[place + 1], Math):
            settled.append(notation.sign(piece.text))
        else:
            settled.append(f" {piece.text} ")
    for is_math, group in groupby(settled, lambda piece: isinstance(piece, Math)):
        run = list(group)
        yield from [notation.row(*(x for x in run if isinstance(x, Math)))] if is_math else run
