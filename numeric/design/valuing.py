"""How good one graph is, in floats: by an exact method where that is quick, else by sampling."""

import math
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ...errors import TooLargeError
from ..games.factors import FactorSum, Indices, magnitude, profile_count
from ..gibbs.elimination import Elimination
from ..gibbs.exact import exact_law
from ..gibbs.law import Floats, Law
from ..gibbs.rationality import beta_min
from .objectives import Objective, Success, log_score
from .spectra import Spectra


@dataclass(frozen=True)
class Value:
    cost: float
    """Minus the log of the success probability, or β_min, which is infinite if there is none."""
    interval: tuple[float, float] | None = None
    """Set only if the cost is a sampled estimate."""


def affordable_law(potential: FactorSum, *, often: bool = False) -> Law | None:
    """The exact law if it takes under about a second or, if needed `often`, a hundredth."""
    profiles, entries = (1 << 20, 1 << 20) if often else (1 << 32, 1 << 26)
    with suppress(TooLargeError):
        if profile_count(potential.sizes, cap=profiles) <= profiles:
            return exact_law(potential)
        return Elimination(potential, max_entries=entries)


def law_cost(law: Law, objective: Objective) -> float:
    if isinstance(objective, Success):
        return law.log_mass(objective.beta)
    least = beta_min(law, objective.delta)
    return math.inf if least is None else least


def spectrum_value(spectra: Spectra, objective: Objective) -> Value:
    if isinstance(objective, Success):
        return Value(log_score(spectra, 0, objective.beta))
    root = objective.beta_min(spectra, 0)
    return Value(math.inf if root is None else float(root[1]))


def value(potential: FactorSum, objective: Objective, seed: int) -> Value:
    with suppress(TooLargeError):
        if law := affordable_law(potential):
            return Value(law_cost(law, objective))
    raise NotImplementedError


def deciding_beta(potential: FactorSum, objective: Objective, cost: float) -> Fraction:
    """A β at which a graph that beats this one has the higher success probability."""
    if isinstance(objective, Success):
        return objective.beta
    if cost < math.inf:
        return Fraction(cost)
    # Only fewer maximisers can help, and they alone matter at a large β.
    largest = max(magnitude(batch.tables) for batch in potential.factors)
    return Fraction(100 * potential.denominator, largest or 1)


def outlook(potential: FactorSum, beta: Fraction, seed: int) -> tuple[Indices, Floats]:
    """A maximiser and the marginals at β, or estimates of them."""
    law = affordable_law(potential)
    assert law
    return law.optimum.profile, law.marginals(beta)
