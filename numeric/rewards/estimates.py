"""Numbers that are either exact, up to floating point, or estimated with a 95% interval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

lazy from scipy.special import stdtrit

from ...charts import Curve
from ...display import Column, Fact, Record
from .worlds.rules import Array

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float] | None = None
    """None when the value is exact."""

    @property
    def exact(self) -> bool:
        return self.interval is None

    @property
    def bounds(self) -> tuple[float, float]:
        return self.interval or (self.value, self.value)

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        spec = (spec or ".4g").replace(".", "z.")  # No sign on a zero.
        if math.isnan(self.value):
            return "undefined"
        low, high = self.bounds
        if low == -math.inf:
            return f"{self.value:{spec}} [no interval]"
        return f"{self.value:{spec}}" + ("" if self.exact else f" [{low:{spec}}, {high:{spec}}]")

    def __str__(self) -> str:
        return format(self)

    def entries(self, key: str) -> dict[str, Any]:
        """The value and its interval as JSON."""
        interval = self.interval and [json_number(end) for end in self.interval]
        return {key: json_number(self.value), f"{key}_interval": interval}


def facts(entries: Record) -> list[Fact]:
    """Entries for JSON alone."""
    return [Fact(key, value) for key, value in entries.items()]


def estimate_column(heading: str, key: str, spec: str) -> Column:
    """The column that shows what `Estimate.entries(key)` wrote into a row."""

    def cell(row: Record) -> str:
        if key not in row:
            return ""
        entries = row[key], *(row[f"{key}_interval"] or ())
        value, *ends = (math.nan if entry is None else float(entry) for entry in entries)
        return format(Estimate(value, (ends[0], ends[1]) if ends else None), spec)

    return Column(heading, cell)


def curve(label: str, points: Sequence[tuple[float, Estimate]]) -> Curve:
    x, estimates = zip(*points, strict=True)
    low, high = zip(*(estimate.bounds for estimate in estimates), strict=True)
    banded = low != high and all(map(math.isfinite, high))
    return Curve(label, x, tuple(map(float, estimates)), (low, high) if banded else None)


def json_number(value: float) -> float | str | None:
    """JSON has no infinity, which becomes "inf", and no NaN, which becomes null."""
    return None if math.isnan(value) else str(value) if math.isinf(value) else value


def margin(samples: Array, confidence: float = CONFIDENCE) -> Array:
    """Half the width of Student's interval for the mean along the first axis."""
    count = len(samples)
    if count < 2:
        return samples[0] * 0 + math.inf
    return stdtrit(count - 1, (1 + confidence) / 2) * samples.std(axis=0, ddof=1) / math.sqrt(count)


def mean_of(samples: Array, confidence: float = CONFIDENCE) -> Estimate:
    mean, half = float(samples.mean()), float(margin(samples, confidence))
    return Estimate(mean, (mean - half, mean + half))


def share_of(samples: Array) -> Estimate:
    """The mean of samples from 0 to 1, with Wilson's interval, which is wide enough for any."""
    mean, spread = float(samples.mean()), 1.96**2 / len(samples)
    centre = (mean + spread / 2) / (1 + spread)
    half = math.sqrt(spread * mean * (1 - mean) + spread**2 / 4) / (1 + spread)
    return Estimate(mean, (max(centre - half, 0.0), min(centre + half, 1.0)))
