"""Proposes corrections to a false statement. The judge checks each before it is shown."""

import ast
import itertools
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

from ...symbolic.exact.evaluator import evaluate, outcome
from ...symbolic.exact.values import Assignment, Graph
from ...symbolic.language import build
from ...symbolic.language.syntax import parse
from ...symbolic.language.tree import Node, Statement
from ...symbolic.normal_form.failures import OutOfTimeError, UnsupportedError, until
from ..findings import Correction
from .right_sides import operand, right_sides
from .thresholds import parameter_conditions

_WEAKER = {"lt": ("le", "<="), "gt": ("ge", ">=")}


def corrections(
    statement: Statement, counterexample: Assignment, deadline: float, taken: Collection[str] = ()
) -> Iterator[Correction]:
    """The changes that keep most of the claim come first. `taken` are the file's own names."""
    for proposals in (
        right_sides(statement, counterexample, taken),
        parameter_conditions(statement, counterexample),
        _degenerate_cases(statement, counterexample),
        _weak_inequality(statement, counterexample),
    ):
        while True:
            proposal = None
            with suppress(OutOfTimeError, UnsupportedError, RecursionError), until(deadline):
                proposal = next(proposals, None)
            if proposal is None:
                break
            yield proposal


def _weak_inequality(statement: Statement, point: Assignment) -> Iterator[Correction]:
    """Allows a tie, if that is how the counterexample fails."""
    says = statement.says
    if says.op in _WEAKER and says.text and isinstance(parse(says.text).tree, ast.Compare):
        op, sign = _WEAKER[says.op]
        left, right = says.args
        weaker = replace(statement, says=replace(says, op=op))
        if left.text and right.text and outcome(weaker, point) == "holds":
            yield Correction(says=f"{operand(left.text)} {sign} {operand(right.text)}")


def _degenerate_cases(statement: Statement, point: Assignment) -> Iterator[Correction]:
    """Assumes what papers often leave unsaid: different players, at least two, one component."""
    variables = statement.variables
    players = [name for name in variables if variables[name].domain == "player"]
    conditions = [
        f"{i} != {j}" for i, j in itertools.combinations(players, 2) if point[i] == point[j]
    ]
    parts = (statement.says, *statement.given)
    fixed_size = any(part.op == "eq" and build.N in part.args for part in parts)
    if point["N"] == 1 and not fixed_size and _reads_players(parts):
        conditions.append("N >= 2")
    for name, value in point.items():
        if isinstance(value, Graph):
            whole = build.condition("connected", build.variable(name, variables[name].domain))
            conditions += [f"connected({name})"] * (not evaluate(whole, point, statement.actions))
    yield from (Correction(given=(condition,)) for condition in conditions)


def _reads_players(parts: tuple[Node, ...]) -> bool:
    nodes = (node for part in parts for node in part.walk())
    return any(node.op in ("N", "players") or "graph" in node.sort for node in nodes)
