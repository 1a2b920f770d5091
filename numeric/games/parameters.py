"""Users' values for a payoff's parameters, as exact functions of player numbers and actions."""

import itertools
import math
import os
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ...errors import InputError
from ...symbolic.language.numbers import rational
from ...symbolic.language.tree import Variable
from .assembly import exact
from .building.scalars import Undefined, simplest

VECTORS = ("vector", "integer-vector", "profile")


class Binder:
    """Binds parameters for one set of players and actions."""

    def __init__(self, players: Sequence[Hashable], actions: Sequence[Any]) -> None:
        self.players, self.actions = players, actions

    def axis(self, domain: str) -> Sequence[Hashable] | None:
        return {"player": self.players, "action": self.actions}.get(domain)

    def bind(self, name: str, variable: Variable, value: Any) -> Callable[..., Any]:
        domain = variable.domain
        if domain == "function":
            return self._function(name, variable.parameters, value, "real")
        if domain in VECTORS:
            entries = {"vector": "real", "integer-vector": "integer", "profile": "action"}
            return self._function(name, ("player",), value, entries[domain])
        if domain == "player":
            found = (k for k, label in enumerate(self.players) if value in (label, str(label)))
            if (number := next(found, None)) is None:
                raise InputError(f"`{name}` must be a player, and `{value}` is none.")
        else:
            number = self._number(f"`{name}`", value, domain)
        return lambda: number

    def _number(self, what: str, value: Any, domain: str) -> Any:
        try:
            number = simplest(rational(value) if isinstance(value, str) else exact(value, "It"))
        except InputError as error:
            raise type(error)(f"{what}: {error}") from None
        if domain == "integer" and not isinstance(number, int):
            raise InputError(f"{what} must be an integer, not {number}.")
        if domain == "action" and number not in self.actions:
            raise InputError(f"{what} must be one of the actions, not {number}.")
        return number

    def _function(
        self, name: str, domains: Sequence[str], value: Any, result: str
    ) -> Callable[..., Any]:
        axes = [self.axis(domain) for domain in domains]
        if isinstance(value, os.PathLike):
            from .parameter_files import read_values

            source, table = f" in {os.fspath(value)}", read_values(value, name, axes)
        elif callable(value):
            return self._calling(name, domains, value, result)
        elif hasattr(value, "items") or (np.iterable(value) and not isinstance(value, str)):
            source, table = "", dict(_entries(name, axes, value))
        elif isinstance(value, str) and os.path.isfile(value):
            raise InputError(
                f"To read `{name}` from a file, write {name}=@{value} (or give a Path)."
            )
        else:
            everywhere = self._number(f"`{name}`", value, result)
            return lambda *_: everywhere
        numbers = {
            key: self._number(f"`{_call(name, key)}`", x, result) for key, x in table.items()
        }
        if len(axes) == 1 and axes[0] is not None and len(numbers) < len(axes[0]):
            missed = next(label for label in axes[0] if (label,) not in numbers)
            raise InputError(f"`{name}` has no value for the {domains[0]} `{missed}`{source}.")

        def look_up(*arguments: Any) -> Any:
            key = self._labelled(domains, arguments)
            found = numbers.get(key)
            return (
                Undefined(f"`{_call(name, key)}` has no value{source}") if found is None else found
            )

        return look_up

    def _calling(
        self, name: str, domains: Sequence[str], function: Callable[..., Any], result: str
    ) -> Callable[..., Any]:
        known: dict[tuple[Any, ...], Any] = {}

        def call(*arguments: Any) -> Any:
            if arguments not in known:
                key = self._labelled(domains, arguments)
                try:
                    known[arguments] = self._number("its value", function(*key), result)
                except Exception as error:
                    # It may be asked about a point that no profile reaches.
                    known[arguments] = Undefined(f"`{_call(name, key)}` fails with {error!r}")
            return known[arguments]

        return call

    def _labelled(self, domains: Sequence[str], arguments: Sequence[Any]) -> tuple[Any, ...]:
        """Arguments as the user knows them: players by label, and a vector as one tuple."""
        flat, count = iter(arguments), len(self.players)

        def one(domain: str) -> Any:
            if domain in VECTORS:
                return tuple(itertools.islice(flat, count))
            value = next(flat)
            is_player = domain == "player" and isinstance(value, int) and 0 <= value < count
            return self.players[value] if is_player else value

        return tuple(map(one, domains))

    def points(self, domains: Sequence[str]) -> Iterator[tuple[Any, ...]] | None:
        """All the arguments of a function, if they are few."""
        axes = [range(len(self.players)) if d == "player" else self.axis(d) for d in domains]
        finite = [axis for axis in axes if axis is not None]
        few = len(finite) == len(axes) and math.prod(map(len, finite)) <= 10_000
        return itertools.product(*finite) if few else None


def _call(name: str, key: Sequence[Any]) -> str:
    return f"{name}({', '.join(map(str, key))})"


def _entries(
    name: str, axes: Sequence[Sequence[Hashable] | None], value: Any
) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """The values in a mapping, an array or a nest of them, under their labels."""
    if not axes:
        yield (), value
        return
    if hasattr(value, "iterrows"):
        value = dict(value.iterrows())  # A data frame's own items are its columns.
    if hasattr(value, "items"):
        known = [None if axis is None else set(axis) for axis in axes]
        for label, inner in value.items():
            whole = len(axes) > 1 and isinstance(label, tuple) and label not in (known[0] or ())
            key = tuple(map(_key, label if whole else (label,), known, itertools.repeat(name)))
            if whole and len(label) > len(axes):
                raise InputError(f"`{name}` takes {len(axes)} arguments, not {label}.")
            yield from (((*key, *k), x) for k, x in _entries(name, axes[len(key) :], inner))
        return
    ordered = np.iterable(value) and not isinstance(value, str | set | frozenset)
    items = list(np.asarray(value) if isinstance(value, np.ndarray) else value) if ordered else None
    if items is None or (axes[0] is not None and len(items) != len(axes[0])):
        found = repr(value) if items is None else f"{len(items):,}"
        wanted = "a list of" if axes[0] is None else f"{len(axes[0]):,}"
        raise InputError(
            f"`{name}` needs {wanted} values here, one for each argument, not {found}."
        )
    labels = list(axes[0] or ())
    if labels != list(range(len(labels))) and set(labels) == set(range(len(labels))):
        raise InputError(
            f"`{name}` is a list, but its labels come in the order {labels[:5]}, so an entry's "
            "place could mean either. Give a dict from the labels."
        )
    for label, inner in zip(axes[0] or range(len(items)), items, strict=True):
        yield from (((label, *k), x) for k, x in _entries(name, axes[1:], inner))


def _key(label: Any, known: set[Hashable] | None, name: str) -> Any:
    if isinstance(label, float | np.floating) and label not in (known or ()):
        label = exact(label, f"An argument of `{name}`")
    if known is not None and label not in known:
        raise InputError(f"`{name}` has a value for {label!r}, which is no player or action here.")
    return simplest(label) if isinstance(label, Fraction) else label
