"""What follows from a payoff alone, for all graphs: its potential, and that potential's moments."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import sympy

from ..errors import InputError, TooLargeError, suggestion
from ..files import StrPath
from ..symbolic.derive.expressions import Converter, latex, one_line
from ..symbolic.language.claim_file import load
from ..symbolic.language.claims import ClaimFile
from ..symbolic.normal_form import moments
from ..symbolic.normal_form.failures import OutOfTimeError, UnsupportedError, until
from ..symbolic.normal_form.functions import log
from ..symbolic.normal_form.sums import count, total
from ..symbolic.normal_form.terms import Poly, add
from ..symbolic.normal_form.text import Writer
from .prover.payoffs import (
    Symbols,
    cross_derivative_of,
    exact_potential,
    four_cycle_of,
    read_payoff,
)

MAX_ORDER = 6
_SECONDS = 120


class Line(NamedTuple):
    """One derived formula."""

    key: str
    title: str
    left: str
    """What it is a formula for, in LaTeX."""
    expression: Any
    text: str
    latex: str
    claim_text: str


@dataclass(frozen=True, repr=False)
class Derivation:
    """Sympy expressions that hold for every graph and every N, wherever the payoff is defined.

    |E| counts edges and |T| triangles, d[i] is a degree, and A[i, j] the adjacency. Moments are
    over a uniformly random profile. A formula that the game does not have is None.
    """

    order: int
    """The highest moment that is shown."""
    assumptions: tuple[str, ...]
    """The file's assumptions, if the potential is exact only under them."""
    _symbols: Symbols = field(compare=False)
    _payoff: Poly
    _cross_derivative: Poly | None
    _four_cycle: Poly | None
    _potential: Poly | None

    @property
    def payoff(self) -> Any:
        return self._sympy(self._payoff)

    @property
    def cross_derivative(self) -> Any:
        """d²(U_i - U_j)/da_i da_j for i != j, with actions relaxed to reals, if U is smooth."""
        return self._sympy(self._cross_derivative)

    @property
    def four_cycle(self) -> Any:
        """The same with differences, from the first action to a_i and to a_j. On finite actions an
        exact potential exists exactly where this is 0."""
        return self._sympy(self._four_cycle)

    @property
    def potential(self) -> Any:
        """The exact potential that is 0 where everyone plays the first action, or 0."""
        return self._sympy(self._potential)

    @property
    def total(self) -> Any:
        """The sum of the potential over all profiles."""
        with _limited():
            return self._sympy(total([self._symbols.a], self._averaged(1)))

    def moment(self, order: int) -> Any:
        with _limited():
            return self._sympy(moments.moment(self._averaged(order), self._symbols.a, order))

    def cumulant(self, order: int) -> Any:
        """The first three are the mean, the variance and the third central moment."""
        with _limited():
            return self._sympy(self._cumulant(order))

    def log_z(self, order: int) -> Any:
        """The Taylor polynomial in beta of the logarithm of the partition function."""
        beta = self._sympy(self._symbols.beta.value)
        self._averaged(order)
        with _limited():
            terms = [self._sympy(self._coefficient(k)) * beta**k for k in range(order, 0, -1)]
        return sympy.Add(self._sympy(log(count(self._symbols.a))), *terms)

    def _coefficient(self, order: int) -> Poly:
        return self._cumulant(order) * Fraction(1, math.factorial(order))

    def _cumulant(self, order: int) -> Poly:
        return moments.cumulant(self._averaged(order), self._symbols.a, order)

    def _averaged(self, order: int) -> Poly:
        _check_order(order)
        if self._potential is None or self._symbols.a.kind != "profile":
            raise InputError("Moments need an exact potential and a finite list of actions.")
        return self._potential

    def _sympy(self, poly: Poly | None) -> Any:
        names = self._symbols
        return None if poly is None else Converter(names.taken, names.graphs).expression(poly)

    def lines(self) -> list[Line]:
        """Everything that was derived, in the order in which it is shown."""
        found, beta = [], self._sympy(self._symbols.beta.value)
        with _limited():
            for key, title, left, poly in self._formulas():
                if poly is not None:
                    value = self.log_z(self.order) if key == "log_z" else self._sympy(poly)
                    texts = (
                        one_line(value, beta),
                        latex(value, beta),
                        Writer(self._symbols.taken).poly(poly),
                    )
                    found.append(Line(key, title, left, value, *texts))
        return found

    def _formulas(self) -> Iterator[tuple[str, str, str, Poly | None]]:
        yield "payoff", "payoff", "U_i", self._payoff
        yield (
            "cross_derivative",
            "cross-derivative condition, i ≠ j",
            _CROSS,
            self._cross_derivative,
        )
        yield "four_cycle", "four-cycle condition, i ≠ j", _FOUR_CYCLE, self._four_cycle
        origin = (*self._symbols.a.data.domain.actions, 0)[0]
        yield "potential", f"exact potential, 0 where all play {origin}", r"\Phi", self._potential
        potential, profile = self._potential, self._symbols.a
        if potential is None or profile.kind != "profile":
            return
        whole, orders = total([profile], potential), range(1, self.order + 1)
        if any(part.op == "sum" and part.bound[0].kind == "profile" for part in whole.inside):
            return  # The potential is no polynomial in the actions.
        yield "total", "sum over all profiles", r"\sum_a \Phi", whole
        for k in orders:
            left = r"\mathbb{E}[\Phi" + f"^{k}" * (k > 1) + "]"
            yield f"moment_{k}", f"moment {k}", left, moments.moment(potential, profile, k)
        for k in orders[1:]:
            title = f"cumulant {k}" + " (variance)" * (k == 2)
            yield f"cumulant_{k}", title, rf"\kappa_{k}", self._cumulant(k)
        beta = self._symbols.beta.value
        series = add(self._coefficient(k) * beta**k for k in orders)
        yield "log_z", f"log Z to order {self.order}", r"\log Z", log(count(profile)) + series

    @property
    def remark(self) -> str:
        if self._potential is not None:
            return f"The potential needs: {'; '.join(self.assumptions)}." * bool(self.assumptions)
        return "No exact potential was found. One exists exactly where the last condition is 0."

    def __str__(self) -> str:
        rows = [f"{line.title}:\n    {line.text}" for line in self.lines()]
        return "\n".join([*rows, self.remark]).strip()

    def __repr__(self) -> str:
        return f"<Derivation: potential {self.potential}>"

    def latex(self) -> str:
        rows = (
            line.left + (r" &\approx " if line.key == "log_z" else " &= ") + line.latex
            for line in self.lines()
        )
        return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"

    def _repr_latex_(self) -> str:
        return f"$${self.latex()}$$"


_CROSS = r"\frac{\partial^2 (U_i - U_j)}{\partial a_i \partial a_j}"
_FOUR_CYCLE = r"\Delta_i \Delta_j (U_i - U_j)"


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
    formula = file.formula(payoff)
    with _limited():
        names, value = read_payoff(formula, formula.actions)
        potential, assumptions = exact_potential(file, value, names)
        four_cycle = four_cycle_of(value, names) if formula.actions else None
        cross = cross_derivative_of(formula)
    return Derivation(order, assumptions, names, value, cross, four_cycle, potential)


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
    except UnsupportedError as error:
        raise InputError(f"This cannot be derived for all graphs: {error}.") from None
