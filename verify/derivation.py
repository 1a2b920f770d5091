"""What follows from a payoff alone, for all graphs: its potential, and that potential's moments."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import sympy
import z3

from ..errors import InputError, TooLargeError, suggestion
from ..files import StrPath
from ..symbolic.algebra import moments
from ..symbolic.algebra.calculus import derivative
from ..symbolic.algebra.expressions import Converter, latex, one_line
from ..symbolic.algebra.functions import at, log
from ..symbolic.algebra.logic import conjunction, negation, nonzero, zero
from ..symbolic.algebra.potential import candidate_potential, defect, everyone, switched
from ..symbolic.algebra.sums import count, total
from ..symbolic.algebra.terms import (
    PLAYER,
    REAL,
    ZERO,
    Atom,
    Domain,
    OutOfTimeError,
    Poly,
    UnsupportedError,
    add,
    constant,
    fresh,
    substitute,
    symbol,
    until,
)
from ..symbolic.algebra.text import Writer
from ..symbolic.algebra.translation import Translation, require_smooth
from ..symbolic.language.claim_file import load
from ..symbolic.language.claims import ClaimFile
from ..symbolic.language.tree import Formula
from .prover.goals import fixed_by
from .prover.refutation import MAX_WORK, Refuted, refute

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


@dataclass(frozen=True)
class _Symbols:
    """The player, a second player, the profile and the rationality, named apart from the file."""

    i: Atom
    j: Atom
    a: Atom
    beta: Atom
    taken: frozenset[str]
    graphs: int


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
    _symbols: _Symbols = field(compare=False)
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
        terms = [self.cumulant(k) * beta**k / math.factorial(k) for k in range(order, 0, -1)]
        self._averaged(order)
        return sympy.Add(self._sympy(log(count(self._symbols.a))), *terms)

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
        series = add(self._cumulant(k) * beta**k * Fraction(1, math.factorial(k)) for k in orders)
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
        names, value = _read(formula, formula.actions)
        potential, assumptions = _potential(file, value, names)
        four_cycle = _four_cycle(value, names) if formula.actions else None
        cross = _cross_derivative(formula)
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


def _read(formula: Formula, actions: tuple[Fraction, ...] | None) -> tuple[_Symbols, Poly]:
    translation = Translation(actions)
    player, profile = map(translation.symbol, formula.parameters[-2:])
    value = translation.value(formula.body)
    taken = {*formula.variables, *(parameter.value for parameter in formula.parameters[:-2])}

    def named(text: str, domain: Domain) -> Atom:
        while text in taken:
            text += "_"
        taken.add(text)
        return symbol(text, domain)

    i, j = named("i", PLAYER), named("j", PLAYER)
    a, beta = named("a", profile.data.domain), named("beta", REAL)
    graphs = sum("graph" in variable.kind for variable in value.free)
    return _Symbols(i, j, a, beta, frozenset(taken), graphs), substitute(
        value, {player: i.value, profile: a}
    )


def _gap(payoff: Poly, names: _Symbols) -> Poly:
    return payoff - substitute(payoff, {names.i: names.j.value})


def _for_two_players(poly: Poly, names: _Symbols) -> Poly:
    return substitute(poly, fixed_by(nonzero(names.i.value - names.j.value)))


def _four_cycle(payoff: Poly, names: _Symbols) -> Poly:
    gap, first = _gap(payoff, names), constant(names.a.data.domain.actions[0])
    for player in (names.i, names.j):
        gap -= substitute(gap, {names.a: switched(names.a, player.value, first)})
    return _for_two_players(gap, names)


def _cross_derivative(formula: Formula) -> Poly | None:
    try:
        require_smooth(formula.parameters[-1], formula.body)
        names, payoff = _read(formula, None)
        gap = _gap(payoff, names)
        for player in (names.i.value, names.j.value):
            [step] = fresh([REAL], gap)
            moved = switched(names.a, player, at(names.a, player) + step.value)
            gap = substitute(derivative(substitute(gap, {names.a: moved}), step), {step: ZERO})
    except UnsupportedError:
        return None
    return _for_two_players(gap, names)


def _potential(
    file: ClaimFile, payoff: Poly, names: _Symbols
) -> tuple[Poly | None, tuple[str, ...]]:
    """The potential, once it is shown to be exact, and the assumptions that this took."""
    try:
        found = candidate_potential(payoff, names.i, names.a)
    except UnsupportedError:
        return None, ()
    actions = [constant(action) for action in names.a.data.domain.actions]
    found -= substitute(found, {names.a: everyone(actions[0] if actions else ZERO)})
    targets = actions or [fresh([REAL], payoff)[0].value]
    defects = (defect(payoff, found, names.i, names.a, action) for action in targets)
    denial = negation(conjunction(*map(zero, defects)))
    translation = Translation(file.actions)
    # An assumption on the file's own player or profile is none on the game.
    shared = {text: translation.formula(file.expression(text)) for text in file.given}
    shared = {
        text: fact for text, fact in shared.items() if fact.free <= payoff.free - {names.i, names.a}
    }
    for given in ({}, shared)[: 1 + bool(shared)]:
        if isinstance(refute([denial, *given.values()], z3.Context(), MAX_WORK // 5), Refuted):
            return found, tuple(given)
    return None, ()
