"""Linear equations with algebraic coefficients, such as an eigenvector's, by Gauss and Jordan.

Z3 can solve them too, but may then run far past its time limit.
"""

from math import prod
from typing import Any

from ....symbolic.exact.algebraic import as_value
from ....symbolic.exact.failures import Undecided
from ....symbolic.exact.reals import reciprocal, sign
from ....symbolic.exact.values import Assignment, Value
from ..algebra.grounder import Grounder
from ..algebra.letters import flattened
from ..algebra.terms import Formula, Scalar, Truth, UnsupportedError, monomials, text


def by_elimination(grounder: Grounder, met: Truth, centre: Assignment) -> dict[str, Value]:
    """A solution of the equations in `met`. An entry that they leave loose is the centre's."""
    unknowns = grounder.unknowns
    if not isinstance(met, Formula) or any(isinstance(x, str) for x in unknowns.values()):
        raise UnsupportedError
    letters = [text(letter) for letter in flattened(tuple(unknowns.values()))]
    point: list[Any] = [*flattened(tuple(centre[name] for name in unknowns)), 1]
    equations = (part.gap for part in (met.parts if met.op == "and" else [met]) if part.op == "eq")
    try:
        pivots = _reduced([_row(gap, letters, grounder.letters.constants) for gap in equations])
        for column, row in pivots.items():
            point[column] = -sum(c * point[k] for k, c in enumerate(row) if k not in pivots)
        solution = dict(zip(letters, map(as_value, point), strict=False))
    except Undecided:
        raise UnsupportedError from None

    def filled(x: Any) -> Any:
        return tuple(map(filled, x)) if isinstance(x, tuple) else solution[text(x)]

    return {name: filled(unknown) for name, unknown in unknowns.items()}


def _row(gap: Scalar, letters: list[str], constants: dict[str, Any]) -> list[Any]:
    """The coefficient of each letter, and then the constant term."""
    row: list[Any] = [0] * (len(letters) + 1)
    for atoms, coefficient in monomials(gap):
        unknown = [atom.text for atom in atoms if atom.text not in constants]
        if len(unknown) > 1 or not {*unknown} <= {*letters}:
            raise UnsupportedError
        factor = prod(constants[atom.text] for atom in atoms if atom.text in constants)
        row[letters.index(unknown[0]) if unknown else -1] += factor * coefficient
    return row


def _reduced(rows: list[list[Any]]) -> dict[int, list[Any]]:
    """Each row of the reduced echelon form, under the column of its leading 1."""
    pivots: dict[int, list[Any]] = {}

    def cleared(row: list[Any], column: int, pivot: list[Any]) -> list[Any]:
        return [x - row[column] * y for x, y in zip(row, pivot, strict=True)]

    for equation in rows:
        row = equation
        for column, pivot in pivots.items():
            row = cleared(row, column, pivot)
        if (leading := next((k for k, x in enumerate(row[:-1]) if sign(x)), None)) is not None:
            scale = reciprocal(row[leading])
            row = [scale * x for x in row]
            pivots = {k: cleared(other, leading, row) for k, other in pivots.items()}
            pivots[leading] = row
    return pivots
