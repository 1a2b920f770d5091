"""The steps that the normal form takes: how `mu` and a limit are read, and what sides reduce to."""

from collections.abc import Iterator, Sequence

from ...symbolic.language.tree import Node
from ..findings import Math, Step
from ..kernel.task import Task
from .folding import FoldingWriter
from .phrases import Phrasebook
from .sentences import Words, step

_MAX_EXPANDED = 160
_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")


def preamble(
    task: Task, book: Phrasebook | None, writer: FoldingWriter, later: Sequence[Step]
) -> Iterator[Step]:
    if any(node.op == "mu" for node in task.translation.needs):
        yield step("gibbs", _gibbs(book))


def _gibbs(book: Phrasebook | None) -> Words:
    return "The game has an exact potential, so `mu` is the Gibbs law."


def identities(task: Task, tree: Node, writer: FoldingWriter) -> Iterator[Words]:
    if tree.op == "and":
        for part in tree.args:
            yield from identities(task, part, writer)
    elif tree.op == "eq" and tree.args[0].sort == "number":
        left, right = (writer.simplified(task.translation.value(side)) for side in tree.args)
        if left == right:
            yield ["Both sides reduce to ", Math(writer.poly(left)), "."]
