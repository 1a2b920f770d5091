"""Whether independent chains look as if they share one stationary law.

Each check can show that they do not. None can show that they do: all chains may miss a basin.
"""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from ..gibbs.law import Floats

MAX_R_HAT = 1.05
MIN_EFFECTIVE = 100
MIN_SWEEPS = 10
_ROUNDING = 1e-11
"""Values of a quantity that differ by less than this, at its own scale, are the same."""
_MOSTLY = 0.9


@dataclass(frozen=True)
class Diagnosis:
    r_hat: float
    """The largest split R-hat of the series: the whole spread over that within half a chain."""
    effective_samples: float
    """The least of the series."""
    basins: tuple[tuple[int, ...], ...]
    """The chains, in groups that never met."""
    sweeps: float
    """How often a player revised, on average, in what was measured of one chain."""
    contradicted: bool = False
    """Whether what is known of the law for certain rules out that the chains follow it."""

    @property
    def stuck(self) -> bool:
        return len(self.basins) > 1

    @property
    def converged(self) -> bool:
        settled = self.r_hat <= MAX_R_HAT and self.effective_samples >= MIN_EFFECTIVE
        return settled and self.sweeps >= MIN_SWEEPS and not (self.stuck or self.contradicted)


def diagnose(series: Floats, shares: Floats, sweeps: float) -> Diagnosis:
    """`series` is (quantity, chain, time), and `shares` of time are (chain, player, action)."""
    chains, length = series.shape[1:]
    if length < 8:
        return Diagnosis(math.inf, 0.0, (tuple(range(chains)),), sweeps)
    halves = np.concatenate([series[..., : length // 2], series[..., -(length // 2) :]], axis=1)
    r_hats, sizes = zip(*map(_r_hat_and_size, halves), strict=True)
    basin = list(range(chains))
    for first, second in itertools.combinations(range(chains), 2):
        if not _apart(series[:, first], series[:, second], shares[first], shares[second], sweeps):
            basin = [basin[first] if each == basin[second] else each for each in basin]
    basins = {name: tuple(c for c in range(chains) if basin[c] == name) for name in basin}
    return Diagnosis(max(r_hats), min(sizes), tuple(basins.values()), sweeps)


def _r_hat_and_size(chains: Floats) -> tuple[float, float]:
    """As in Gelman et al., Bayesian Data Analysis, 3rd edition, sections 11.4 and 11.5."""
    length = chains.shape[1]
    if (spread := np.ptp(chains)) <= _ROUNDING * np.abs(chains).max():
        return 1.0, chains.size
    chains = (chains - chains.min()) / spread
    within = chains.var(axis=1, ddof=1).mean()
    pooled = within * (length - 1) / length + chains.mean(axis=1).var(ddof=1)
    spectra = np.abs(np.fft.rfft(chains - chains.mean(axis=1, keepdims=True), 2 * length)) ** 2
    covariances = np.fft.irfft(spectra.mean(axis=0))[: length // 2 * 2] / length
    pairs = (1 - (within - covariances) / pooled).reshape(-1, 2).sum(axis=1)
    time = 2 * pairs[np.logical_and.accumulate(pairs > 0)].sum() - 1
    r_hat = math.sqrt(pooled / within) if within > 1e-20 else math.inf
    return r_hat, float(chains.size / max(time, 1))


def _apart(first: Floats, second: Floats, ones: Floats, others: Floats, sweeps: float) -> bool:
    """Whether a quantity keeps to two ranges without closing in, or a player to two actions."""
    if sweeps < MIN_SWEEPS:
        return False
    gaps = np.maximum(
        first.min(axis=1) - second.max(axis=1), second.min(axis=1) - first.max(axis=1)
    )
    third = first.shape[1] // 3
    drifts = [np.abs((s[:, :third] - s[:, -third:]).mean(axis=1)) for s in (first, second)]
    if (gaps > 2 * np.maximum(*drifts) + _ROUNDING * np.abs(first).max(axis=1)).any():
        return True
    # In a short run some one of many players keeps to an action by luck.
    long_enough = sweeps >= 20 + 10 * math.log(len(ones))
    opposed = (np.maximum(ones, others) > _MOSTLY) & (np.minimum(ones, others) < 1 - _MOSTLY)
    return long_enough and bool(opposed.any())
