"""The parts of a goal as they were typed, and the goal at which the prover stopped."""

from collections.abc import Iterable, Iterator, Sequence

from ...symbolic.language.tree import Node
from ...symbolic.normal_form.logic import (
    conjunction,
    for_all,
    implication,
)
from ...symbolic.normal_form.terms import Atom, rank_of
from ..kernel.cases import Case, Part, parts_of
from ..kernel.checked import CheckedPart
from ..kernel.task import Goal, Task
from .page import Page, typed
lazy from ...symbolic.language.claims import ClaimFile


def open_goal(
    task: Task,
    goal: Goal,
    case: Case,
    part: Part,
    conditions: Sequence[Atom],
    file: ClaimFile | None,
) -> str:
    """What is left to show in a case, as a condition that could be a line of a `proof`."""
    tree = tree_of(task, part) if goal is task.holds else None
    if tree and not conditions:
        return typed(tree).text
    page, supposed = Page(task, file), conjunction(*conditions, *part.supposed)
    left = implication(supposed, part.conclusion)
    named = sorted((variable for variable in left.free if variable.data.witness_of), key=rank_of)
    writer = page.writer(goal.assumptions)
    if named or not (conditions or part.supposed):
        return writer.formula(for_all(named, left))
    inner = page.writer((*goal.assumptions, supposed))
    conclusion = typed(tree).text if tree else inner.formula(inner.simplified(part.conclusion))
    return f"implies({writer.formula(supposed)}, {conclusion})"


def typed_conjuncts(tree: Node) -> Iterator[Node]:
    if tree.op == "and" and all(side.text for side in tree.args):
        for side in tree.args:
            yield from typed_conjuncts(side)
    else:
        yield tree


def tree_of(task: Task, part: Part) -> Node | None:
    """The piece of the claim that is a part of its goal."""
    says = task.statement.says
    pieces = (tree for tree in (*typed_conjuncts(says), says) if tree.text)
    return next((x for x in pieces if [*parts_of(task.translation.formula(x))] == [part]), None)


def grouped(parts: Sequence[CheckedPart], goals: Iterable[Atom]) -> list[list[CheckedPart]] | None:
    """The parts of each of some goals, if that accounts for all."""
    groups, left = [], [*parts]
    for own in ([*parts_of(goal)] for goal in goals):
        groups.append([part for part in left if part.part in own])
        left = [part for part in left if part.part not in own]
    return None if left else groups
