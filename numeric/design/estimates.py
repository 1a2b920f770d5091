"""How good one graph is, in floats: by an exact method where that is quick, else by sampling."""

import math
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ...errors import TooLargeError
from ..games.factors import FactorSum, Indices, magnitude
from ..learning.gibbs.exact import exact_law
from ..learning.gibbs.law import Floats, Law
from ..learning.gibbs.pairwise import centred
from ..learning.gibbs.rationality import beta_min
from .exponential_sums import to_float
from .objectives import Objective, Success, log_score
from .spectra import Spectra
lazy from ..learning.sampling.annealed_importance import Sampling

_ONCE_SECONDS, _OFTEN_SECONDS = 0.5, 0.01
_ROUGH_SWEEPS, _FINE_SWEEPS = 400, 4000
_BETA_NOISE = 0.02
_MOST_SWEPT = 300
"""Graphs with more players than this get no more steps, so that they take no longer."""


@dataclass(frozen=True)
class Value:
    cost: float
    """Minus the log of the success probability, or β_min, which is infinite if there is none."""
    interval: tuple[float, float] | None = None
    """Set only if the cost is a sampled estimate."""
    maximal: bool = True
    """False if it was measured at the best profile found, which may not be a maximiser."""
    noise: float | None = None
    """The rough error of a `guess`, which steers a search and is never reported."""

    def clearly_below(self, other: Value) -> bool:
        return self.cost + 3 * max(self.noise or 0, other.noise or 0) < other.cost

    def at_least(self, bound: float) -> Value:
        """An estimate as it is reported, given a bound that holds for certain."""
        if self.interval is None:
            return self
        # If a better profile was missed, the true maximiser may be likelier by any amount.
        low = max(self.interval[0], bound) if self.maximal else bound
        return Value(max(self.cost, bound), (low, max(self.interval[1], bound)), self.maximal)


def affordable_law(potential: FactorSum, *, often: bool = False) -> Law | None:
    """The exact law if it is predicted to be quick: very quick, if one is needed `often`."""
    with suppress(TooLargeError):
        law = exact_law(potential, seconds=_OFTEN_SECONDS if often else _ONCE_SECONDS)
        return law if law.seconds <= _ONCE_SECONDS else None


def law_cost(law: Law, objective: Objective) -> float:
    if isinstance(objective, Success):
        return law.log_mass(objective.beta)
    least = beta_min(law, objective.delta)
    return math.inf if least is None else least


def spectrum_value(spectra: Spectra, objective: Objective) -> Value:
    if isinstance(objective, Success):
        return Value(log_score(spectra, 0, objective.beta))
    root = objective.beta_min(spectra, 0)
    return Value(math.inf if root is None else to_float(root[1]))


def _exact_value(potential: FactorSum, objective: Objective) -> Value | None:
    with suppress(TooLargeError):
        if law := affordable_law(potential):
            return Value(law_cost(law, objective))


def guess(potential: FactorSum, objective: Objective, seed: int) -> Value:
    if exact := _exact_value(potential, objective):
        return exact
    sampling = _sampling(potential, seed, rough=True)
    if isinstance(objective, Success):
        cost, noise = sampling.guess(float(objective.beta))
        return Value(cost, noise=noise)
    cost = sampling.guess_beta_min(objective.delta)
    return Value(cost, noise=_BETA_NOISE * cost if cost < math.inf else 0.0)


def value(potential: FactorSum, objective: Objective, seed: int, *, rough: bool = False) -> Value:
    if exact := _exact_value(potential, objective):
        return exact
    sampling = _sampling(potential, seed, rough=rough)
    if isinstance(objective, Success):
        found = sampling.log_mass(float(objective.beta))
    else:
        found = sampling.beta_min(objective.delta)
    return Value(found.value, (found.low, found.high), sampling.bounds.proved)


def outlook(potential: FactorSum, beta: Fraction, seed: int) -> tuple[Indices, Floats]:
    """A maximiser and the marginals at β, or estimates of them."""
    with suppress(TooLargeError):
        if law := affordable_law(potential):
            return law.optimum.profile, law.marginals(beta)
    sampling = _sampling(potential, seed, rough=False)
    return sampling.profile, sampling.marginals(float(beta))


def _sampling(potential: FactorSum, seed: int, *, rough: bool) -> Sampling:
    if centred(potential) is None:
        raise TooLargeError("A game that is not pairwise needs a small or tree-like graph here.")
    steps = (_ROUGH_SWEEPS if rough else _FINE_SWEEPS) * min(len(potential.sizes), _MOST_SWEPT)
    return Sampling.of_pairwise(potential, seed=seed, steps=steps)


def deciding_beta(potential: FactorSum, objective: Objective, cost: float) -> Fraction:
    """A β at which a graph that beats this one has the higher success probability."""
    if isinstance(objective, Success):
        return objective.beta
    if cost < math.inf:
        return Fraction(cost)
    # Only fewer maximisers can help, and they alone matter at a large β.
    largest = max(magnitude(batch.tables) for batch in potential.factors)
    return Fraction(100 * potential.denominator, largest or 1)
