"""The vertices and rays of a polyhedron, by the double description method, in integers."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ....errors import TooLargeError

type Point = tuple[Fraction, ...]
type _Vector = tuple[int, ...]

MAX_COMPARISONS = 30_000_000


@dataclass(frozen=True)
class Polyhedron:
    """The mixtures of the vertices, plus any amounts of the rays. A line is two opposite rays."""

    vertices: tuple[Point, ...]
    rays: tuple[Point, ...] = ()

    def inner_point(self) -> Point:
        """A point on none of its proper faces."""
        mean = (sum(column) / len(self.vertices) for column in zip(*self.vertices, strict=True))
        return tuple(map(sum, zip(mean, *self.rays, strict=True)))  # pyright: ignore


def polyhedron(rows: Iterable[Sequence[int]], dimension: int) -> Polyhedron | None:
    """The points x with row.(x, 1) >= 0 for each row, or None if there are none."""
    lines, rays = _cone([(0,) * dimension + (1,), *map(tuple, rows)])
    vertices = [tuple(Fraction(x, ray[-1]) for x in ray[:-1]) for ray in rays if ray[-1]]
    directions = [*(ray for ray in rays if not ray[-1]), *lines, *map(_opposite, lines)]
    if not vertices:
        return None
    return Polyhedron(tuple(vertices), tuple(tuple(map(Fraction, d[:-1])) for d in directions))


def _opposite(vector: _Vector) -> _Vector:
    return tuple(-x for x in vector)


def _cancel(row: _Vector, above: _Vector, other: _Vector) -> _Vector:
    """The combination, positive in `other`, on which the row vanishes."""
    p, q = math.sumprod(row, above), math.sumprod(row, other)
    vector = [int(p * y - q * x) for x, y in zip(above, other, strict=True)]
    divisor = math.gcd(*vector)
    return tuple(x // divisor for x in vector)


def _cone(rows: list[_Vector]) -> tuple[list[_Vector], list[_Vector]]:
    """Lines and extreme rays. Each ray is kept with the set, in bits, of the rows that it meets."""
    width, work = len(rows[0]), 0
    lines = [tuple(int(i == j) for j in range(width)) for i in range(width)]
    rays: dict[_Vector, int] = {}
    for index, row in enumerate(dict.fromkeys(rows)):
        bit = 1 << index
        if cut := next((line for line in lines if math.sumprod(row, line)), None):
            lines.remove(cut)
            cut = cut if math.sumprod(row, cut) > 0 else _opposite(cut)
            lines = [_cancel(row, cut, line) for line in lines]
            rays = {_cancel(row, cut, ray): met | bit for ray, met in rays.items()}
            rays[cut] = bit - 1
            continue
        heights = {ray: math.sumprod(row, ray) for ray in rays}
        kept = {ray: rays[ray] | (0 if h else bit) for ray, h in heights.items() if h >= 0}
        above = [ray for ray, height in heights.items() if height > 0]
        for below in (ray for ray, height in heights.items() if height < 0):
            work += len(above)
            for ray in above:
                shared = rays[ray] & rays[below]
                if shared.bit_count() >= width - len(lines) - 2:
                    work += len(rays)
                    # Two rays are neighbours if no third meets all the rows that both meet.
                    if sum(shared & met == shared for met in rays.values()) == 2:
                        kept[_cancel(row, ray, below)] = shared | bit
            if work > MAX_COMPARISONS:
                raise TooLargeError("A polyhedron of solutions has too many vertices to list.")
        rays = kept
    return lines, list(rays)
