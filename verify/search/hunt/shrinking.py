"""A failing candidate made smaller: fewer players, then fewer links, then simpler numbers."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ....numeric.claims.margins.classes import Array, TooWideError
from ....numeric.claims.margins.thresholds import CLEARANCE
from .annealing import Terrain
from .candidates import Candidates, Form

_PATIENCE = 12
_DENOMINATORS = (1, 2, 3, 4, 5, 10, 20, 50, 100, 1000, 10**4, 10**6)


def _bulk(found: Candidates) -> Array:
    players = found.players
    return players + found.arcs / (4 * players**2.0)


def descent(
    terrain: Terrain, found: Candidates, count: int, work: float, *, undefined: bool = False
) -> list[Candidates]:
    """Ever smaller candidates, by a walk of `count` that keeps the claim false, or `undefined`."""

    def kept(new: Candidates) -> Array:
        reading = terrain.read(new)
        return reading.undefined if undefined else reading.fails

    trail = [found.rows([_bulk(found).argmin()])]
    end, idle = terrain.work + work, 0
    found = found.rows(np.argsort(_bulk(found))).repeated(count)
    while idle < _PATIENCE and terrain.work < end:
        new = terrain.moved(found)
        better = kept(new) & (new.players <= found.players)
        found.put(rows := np.flatnonzero(better), new.rows(rows))
        best, idle = _bulk(found).argmin(), idle + 1
        if _bulk(found)[best] < _bulk(trail[-1])[0]:
            trail.append(found.rows([best]))
            found.put(np.argsort(_bulk(found))[count // 2 :], trail[-1])
            idle = 0
        elif idle == 2 and found.classes > 1:
            fewer = trail[-1].without_each_class()
            fewer.mend()
            fails = kept(fewer) & (fewer.players < trail[-1].players)
            if fails.any():
                return trail + descent(
                    terrain, fewer.rows(fails), count, end - terrain.work, undefined=undefined
                )
    return trail


def with_simple_numbers(terrain: Terrain, found: Candidates) -> Candidates:
    """Each real in turn gets the least denominator at which the claim still fails."""
    found = found.rows([0])
    for name in found.named(CLEARANCE):
        found.values[name][:] = 0
    for name in found.named("real", "vector", "integer", "integer-vector"):
        if name not in terrain.reader.solved:
            roundings = list(_roundings(found.values[name][0], found.domains[name]))
            trials = found.repeated(len(roundings))
            trials.values[name] = np.array(roundings)
            if (fails := terrain.read(trials).fails).any():
                found = trials.rows([fails.argmax()])
    return found


def _roundings(value: Array, domain: str) -> Iterator[Array]:
    largest = abs(value).max() or 1.0
    for multiple in (1, 2, 3, 5, 10):
        yield np.rint(value / largest * multiple)
    for digits in (1, 2):
        unit = max(1, 10 ** (np.floor(np.log10(largest)) + 1 - digits))
        yield np.rint(value / unit) * unit
    for most in _DENOMINATORS if domain in ("real", "vector") else ():
        if value.ndim:
            yield np.rint(value * most) / most
        else:
            yield np.array(float(Fraction(float(value)).limit_denominator(most)))


def spelt_out(terrain: Terrain, found: Candidates) -> Candidates | None:
    """A failing candidate player by player, unless its classes have misled."""
    whole = found.realised()
    # The same degrees may be realised as several copies of a smaller graph.
    parts = [whole.largest_component(), whole] if found.form is Form.EQUITABLE else [whole]
    try:
        for each in (*(part.alike_together() for part in parts), whole):
            if terrain.read(each, solve=False).fails[0]:
                return each
    except TooWideError:
        return whole
    return None
