"""One question at several values of its parameters."""

import itertools
import math
import numbers
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, ClassVar
lazy import inspect

import numpy as np

from ...arguments import exact
from ...display import Column, Fact, Part, Shown, Table
from ...errors import InputError, TooLargeError
from ...symbolic.language.claim_file import load
from ...symbolic.language.claims import ClaimFile
from .building.scalars import simplest
lazy from ...charts import Chart, Curve

MAX_POINTS = 10_000
SIZES = ("players", "agents", "nodes")
"""The names for the number of players."""
_SHOWN_COLUMNS = 5
_WIDEST_CELL = 24
_GAME_OPTIONS = ("players", "agents", "actions", "tolerance")
_GAME_DEFINITIONS = ("U", "W", "phi", "uses")


@dataclass(frozen=True, eq=False, repr=False)
class Sweep[R: Shown](Shown):
    """Iterating gives each point with its result."""

    csv_columns: ClassVar[tuple[str, ...]] = ("sweep_point",)

    points: tuple[dict[str, Any], ...]
    results: tuple[R, ...]

    def __iter__(self) -> Iterator[tuple[dict[str, Any], R]]:
        return zip(self.points, self.results, strict=True)

    def _rows(self) -> Iterator[tuple[dict[str, Any], dict[str, str]]]:
        """A row of single values for each point, and the headings of those that people read."""
        for number, (point, result) in enumerate(self, 1):
            parts = result.describe()
            facts = [p for p in parts if isinstance(p, Fact) and p.key and _is_single(p)]
            row = {"sweep_point": number, **point}
            row |= {fact.key: fact.value for fact in facts if fact.key not in row}
            shown = {fact.key: fact.label or fact.key.replace("_", " ") for fact in facts}
            inner = (p.rows for p in parts if isinstance(p, Table) and p.key == "results")
            for own in [own for rows in inner for own in (rows() if callable(rows) else rows)] or [
                {}
            ]:
                own = {k: v for k, v in own.items() if _is_single(Fact(k, v)) and k not in point}
                yield row | own, {key: key.replace("_", " ") for key in own} | shown

    def records(self) -> list[dict[str, Any]]:
        return [row for row, _ in self._rows()]

    def _columns(self) -> tuple[list[dict[str, Any]], dict[str, str]]:
        """The rows, and the headings of the values that vary, or else of the first few."""
        rows, headings = zip(*self._rows(), strict=True)
        known = {key: label for each in headings for key, label in each.items()}
        axes = {*self.points[0], *(SIZES if set(SIZES) & self.points[0].keys() else ())}
        values = {key: [row.get(key) for row in rows] for key in known if key not in axes}
        short = [
            key
            for key, own in values.items()
            if all(len(value) <= _WIDEST_CELL for value in own if isinstance(value, str))
        ]
        varied = [key for key in short if _varies(rows, key)]
        # The first number is the main answer, so it is shown even where it stays the same.
        main = [key for key in short if key != "beta" and any(map(_is_drawn, values[key]))][:1]
        kept = [key for key in short if key in varied + main] if varied else short
        return list(rows), {key: known[key] for key in kept[:_SHOWN_COLUMNS]}

    def describe(self) -> Sequence[Part]:
        rows, headings = self._columns()
        columns = [Column(name, name) for name in self.points[0]]
        columns += [Column(label, partial(_cell, key)) for key, label in headings.items()]
        return [
            Fact("sweep", list(self.points[0])),
            Table("", rows, columns),
            Table("points", lambda: ({"parameters": at, **found.to_dict()} for at, found in self)),
        ]

    def picture(self) -> Chart:
        """The first number of the results, against the first parameter."""
        (rows, headings), (name, *others) = self._columns(), self.points[0]
        others += [key for key in headings if key in ("beta", "utility")]
        drawn = (
            key
            for key in sorted(headings, key=lambda key: not _varies(rows, key))
            if key not in others and any(_is_drawn(r.get(key)) for r in rows)
        )
        key = next(drawn, None)
        if key is None or not all(_is_drawn(row[name]) for row in rows):
            raise InputError("A sweep's picture needs numbers for its parameter and its results.")
        lines: dict[str, list[tuple[float, float]]] = {}
        for row in rows:
            label = ", ".join(f"{other} = {row[other]}" for other in others) or headings[key]
            height = float(row[key]) if _is_drawn(row.get(key)) else math.nan
            lines.setdefault(label, []).append((float(row[name]), height))
        curves = (Curve(label, *zip(*sorted(line), strict=True)) for label, line in lines.items())
        return Chart(f"{headings[key]} by {name}", name, headings[key], tuple(curves))


def _varies(rows: Sequence[dict[str, Any]], key: str) -> bool:
    return len({repr(row.get(key)) for row in rows}) > 1


def _cell(key: str, row: Mapping[str, Any]) -> Any:
    """With few digits, so that a row fits on a line."""
    value = row.get(key)
    if key.endswith("_interval") and value:
        return " to ".join("none" if end is None else f"{float(end):.6g}" for end in value)
    return f"{value:.6g}" if isinstance(value, float) else value


def _is_single(fact: Fact) -> bool:
    return isinstance(fact.value, str | numbers.Real | None) or fact.key.endswith("_interval")


def _is_drawn(value: Any) -> bool:
    return (
        isinstance(value, int | float | Fraction)
        and not isinstance(value, bool)
        and abs(value) < 1e300
    )


def stepped(name: str, text: str) -> list[str] | None:
    """The values of FROM:TO:STEP, or None for any other text."""
    if text.count(":") != 2 or "@" in text or "," in text:
        return None
    start, stop, step = (exact(name, part) for part in text.split(":"))
    if not step or (stop - start) / step < 0:
        raise InputError(f"{name}={text}: the step must lead from {start} to {stop}.")
    if (stop - start) / step >= MAX_POINTS:
        raise TooLargeError(f"A sweep has at most {MAX_POINTS:,} points.")
    return [str(start + k * step) for k in range(1 + (stop - start) // step)]


def names_read(*sources: Any) -> set[str]:
    """What the formulas and claim files among these read. A game may have a `delta` of its own."""
    names: set[str] = set()
    for source in sources:
        if isinstance(source, str | os.PathLike) and os.fspath(source).endswith(".toml"):
            source = load(source)
        if isinstance(source, ClaimFile):
            for name in source.definitions.keys() & _GAME_DEFINITIONS:
                with suppress(InputError):  # It may be something else, such as a matrix.
                    names |= source.formula(name).body.free
        elif isinstance(source, str) and set("[(") & set(source):
            names.update(re.findall(r"\w+", source))
    return names - {"players", "actions"}


def swept[R: Shown](compute: Callable[[dict[str, Any]], R], over: Mapping[str, Any]) -> Sweep[R]:
    """The results at every combination of the values, with the last parameter varying fastest."""
    lists = isinstance(over, Mapping) and all(
        np.iterable(v) and not isinstance(v, str) for v in over.values()
    )
    axes = [list(itertools.islice(own, MAX_POINTS + 1)) for own in over.values()] if lists else []
    if not axes or not all(axes):
        raise InputError('A sweep needs a list of values for each name, as in {"theta": [1, 2]}.')
    if math.prod(map(len, axes)) > MAX_POINTS:
        raise TooLargeError(f"A sweep has at most {MAX_POINTS:,} points.")
    points, results = [dict(zip(over, at, strict=True)) for at in itertools.product(*axes)], []
    for point in points:
        try:
            results.append(compute(point))
        except InputError as error:
            place = ", ".join(f"{name} = {value}" for name, value in point.items())
            raise type(error)(f"At {place}: {error}") from None
    return Sweep(
        tuple({k: _shown(v) for k, v in point.items()} for point in points), tuple(results)
    )


def _shown(value: Any) -> Any:
    try:
        return simplest(exact("", value)) if isinstance(value, str) else value
    except InputError:
        return value


def sweep[R: Shown](
    function: Callable[..., R], /, *arguments: Any, over: Mapping[str, Any], **options: Any
) -> Sweep[R]:
    """Call one of gameproof's functions at every combination of some values.

    A name in `over` is a parameter of the game, or else a keyword of the function, such as `beta`.

    >>> from gameproof import nash
    >>> [row["count"] for row in sweep(nash, "cycle:6", over={"theta": [1, 3]}).records()]
    [2, 20]
    """
    given = options.get("parameters") or {}
    unset = names_read(*arguments, *options.values()) - {*given}
    keywords = {*inspect.signature(function).parameters, *_GAME_OPTIONS} - unset

    def compute(point: dict[str, Any]) -> R:
        for name in point:
            if name in (options if name in keywords else given):
                raise InputError(f"`{name}` cannot both be swept and be set.")
        own = {name: value for name, value in point.items() if name in keywords}
        if rest := {name: value for name, value in point.items() if name not in keywords}:
            own["parameters"] = {**given, **rest}
        return function(*arguments, **options | own)

    return swept(compute, over)
