"""What follows from a payoff alone, for all graphs: its potential, and that potential's moments."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ...display import Column, Fact, Part, Shown, Table
from ...errors import InputError, TooLargeError, suggestion
from ...files import StrPath
from ...symbolic.language.claim_file import load
from ...symbolic.language.claims import ClaimFile
from ...symbolic.normal_form.failures import OutOfTimeError, until
from .averages import Averages
from .potentials import Potentials
from .sheet import Line, Sheet

MAX_ORDER = 6
_SECONDS = 120


class Derivation(Shown):
    """Sympy expressions that hold for every graph and every N, wherever the payoff is defined.

    |E| counts edges and |T| triangles, d[i] is a degree, and A[i, j] the adjacency. Moments are
    over a uniformly random profile. A formula that the game does not have, or that is withheld,
    is None.
    """

    csv_columns = ("formula", "text", "latex", "claims")

    def __init__(self, sheet: Sheet, order: int) -> None:
        potentials = Potentials(sheet)
        with _limited():
            assumptions = potentials.derive()
        self._sheet, self._is_pairwise = sheet, potentials.game is not None
        self._averages = Averages(sheet, potentials.game)
        self.order = order
        """The highest moment that is shown."""
        self.assumptions = assumptions
        """The file's assumptions, if the potential is exact only under them."""

    def _formula(self, key: str) -> Any:
        line = self._sheet.lines.get(key)
        return line and line.expression

    @property
    def payoff(self) -> Any:
        return self._formula("payoff")

    @property
    def cross_derivative(self) -> Any:
        """d²(U_i - U_j)/da_i da_j for i != j, with actions relaxed to reals, if U is smooth."""
        return self._formula("cross_derivative")

    @property
    def four_cycle(self) -> Any:
        """The same with differences, from the first action to a_i and to a_j. On finite actions an
        exact potential exists exactly where this is 0."""
        return self._formula("four_cycle")

    @property
    def potential(self) -> Any:
        """The exact potential that is 0 where everyone plays the first action, or 0."""
        return self._formula("potential")

    @property
    def total(self) -> Any:
        """The sum of the potential over all profiles."""
        with self._averaging(1):
            return _expression(self._averages.total())

    def moment(self, order: int) -> Any:
        with self._averaging(order):
            return _expression(self._averages.moment(order))

    def cumulant(self, order: int) -> Any:
        """The first three are the mean, the variance and the third central moment."""
        with self._averaging(order):
            return _expression(self._averages.cumulant(order))

    def log_z(self, order: int) -> Any:
        """The Taylor polynomial in beta of the logarithm of the partition function."""
        with self._averaging(order):
            return _expression(self._averages.log_z(order))

    @contextmanager
    def _averaging(self, order: int) -> Iterator[None]:
        _check_order(order)
        with _limited():
            if not self._averages.exist:
                raise InputError(
                    "Moments need a finite list of actions, and an exact potential that is "
                    "pairwise or a polynomial in them."
                )
            yield

    def lines(self) -> list[Line]:
        """Every formula up to the order, with the steps, in the order of their derivation."""
        with _limited():
            if self._averages.exist:
                self._averages.total()
                self._averages.log_z(self.order)

        def is_shown(key: str) -> bool:
            orders = [int(part) for part in key.split("_") if part.isdigit()][:1]
            if key.startswith("log_z"):
                return orders == [self.order]
            return orders <= [self.order]

        return [line for key, line in self._sheet.lines.items() if is_shown(key)]

    @property
    def remarks(self) -> list[str]:
        lines, remarks = [line for line in self.lines() if line.agreement], []
        if "potential" not in self._sheet.lines:
            remarks.append(
                "No exact potential was found. One exists exactly where the last condition is 0."
            )
        if self.assumptions:
            remarks.append(f"The potential needs: {'; '.join(self.assumptions)}.")
        if lines:
            by = "sympy, from the edge's game" if self._is_pairwise else "the normal form"
            if self._is_pairwise and not all(line.by_sympy for line in lines):
                by += ", and by the normal form"
            remarks.append(f"Derived by {by}, and read back by the exact evaluator.")
            unproved = [line.title for line in lines if not line.is_proved]
            but = f" but: {'; '.join(unproved)}" if unproved else ""
            exactly = sum(bool(line.agreement and line.agreement.in_arrays) for line in lines)
            remarks[-1] += (
                f" The normal form proves each formula{but}. The numeric engine confirms "
                f"{exactly} of the {len(lines)} exactly, and contradicts none."
            )
        return remarks

    def describe(self) -> Sequence[Part]:
        lines = self.lines()
        parts: list[Part] = [Fact("potential", None)]
        for line in lines:
            text = f"withheld: {line.withheld}" if line.withheld else line.text
            parts.append(
                Table("", [{"text": text}], [Column("", "text")], caption=f"{line.title}:")
            )
            if not line.is_step and not line.withheld:
                parts.append(Fact(_json_key(line), _entry(line)))
        steps = [{"step": x.title, **_entry(x)} for x in lines if x.is_step and not x.withheld]
        withheld = {_json_key(line): line.withheld for line in lines if line.withheld}
        facts = Fact("assumptions", self.assumptions), Fact("withheld", withheld)
        return [*parts, Table("steps", steps), *facts, *self.remarks]

    def records(self) -> list[dict[str, Any]]:
        """A row for each formula."""
        rows = ((x.title, x.text, x.latex, x.claim_text) for x in self.lines() if not x.withheld)
        return [dict(zip(self.csv_columns, row, strict=True)) for row in rows]

    def latex(self) -> str:
        rows = (
            line.left + (r" &\approx " if line.key.startswith("log_z") else " &= ") + line.latex
            for line in self.lines()
            if not line.withheld
        )
        return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"

    def _repr_html_(self) -> Any:
        return None  # So that a notebook takes the LaTeX.

    def _repr_latex_(self) -> str:
        return f"$${self.latex()}$$"


def _json_key(line: Line) -> str:
    return "log_z" if line.key.startswith("log_z") else line.key


def _entry(line: Line) -> dict[str, Any]:
    return {
        **{"sympy": str(line.expression), "latex": line.latex, "claims": line.claim_text},
        "proved": line.is_proved,
    }


def _expression(line: Line) -> Any:
    if line.withheld:
        raise InputError(f"The formula for {line.title} is withheld: {line.withheld}.")
    return line.expression


def derive(file: ClaimFile | StrPath, *, payoff: str = "U", order: int = 3) -> Derivation:
    """Derives a payoff's potential, and that potential's moments, for all graphs.

    `payoff` names a definition of the claim file whose last two parameters are the player and the
    profile. `order` is the highest moment that is shown; others can be asked of the result.
    """
    file = file if isinstance(file, ClaimFile) else load(file)
    _check_order(order)
    others = [name for name, d in file.definitions.items() if len(d.parameters) >= 2]
    if payoff not in file.definitions and others:
        raise InputError(
            f"{file.name}: no definition is named `{payoff}`. Name the payoff with `--payoff`, or "
            f"`payoff=` in Python. {suggestion(payoff, others)}"
        )
    return Derivation(Sheet(file, file.formula(payoff)), order)


def _check_order(order: int) -> None:
    if not isinstance(order, int) or order < 1:
        raise InputError(f"The order of a moment is a whole number from 1, not {order!r}.")
    if order > MAX_ORDER:
        raise TooLargeError(f"Moments are derived up to order {MAX_ORDER}, not {order}.")


@contextmanager
def _limited() -> Iterator[None]:
    try:
        with until(time.monotonic() + _SECONDS):
            yield
    except OutOfTimeError:
        raise TooLargeError(
            f"This takes over {_SECONDS} s to derive. Ask for a lower order."
        ) from None
