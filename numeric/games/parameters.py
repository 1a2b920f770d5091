"""Users' values for a payoff's parameters, as exact functions of player numbers and actions."""

import itertools
import os
import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from ...arguments import exact
from ...errors import InputError
from ...symbolic.language.claims import ClaimFile
from ...symbolic.language.numbers import rational
from ...symbolic.language.tree import Variable
from .actions import require_plain_order
from .building.scalars import Undefined, simplest
lazy from ...symbolic.exact import failures
lazy from ...symbolic.exact.evaluator import evaluate
lazy from .parameter_files import read_values

VECTORS = ("vector", "integer-vector", "profile")


def sort_of(name: str, value: Any, formula: str) -> str:
    """The sort of a parameter of a typed formula, from how the formula uses it."""
    word = rf"(?<![\w.]){re.escape(name)}"
    if use := re.search(rf"{word}\s*([(\[])", formula):
        arguments = _arguments(formula[use.end() :])
        if use[1] == "[":
            return "vector" if len(arguments) == 1 else "matrix"
        return f"function({', '.join(map(_argument_sort, arguments))})"
    if isinstance(value, set | frozenset) or re.search(rf"\bin\s+{word}\b", formula):
        return "set"
    if isinstance(value, dict | os.PathLike):
        return "vector"
    if isinstance(value, str) or not np.iterable(value):
        return "real"
    return "matrix" if np.asarray(value, object).ndim > 1 else "vector"


def _arguments(text: str) -> list[str]:
    """The arguments up to the bracket that closes a call."""
    arguments, depth = [""], 0
    for letter in text:
        depth += (letter in "([{") - (letter in ")]}")
        if depth < 0:
            break
        if letter == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += letter
    return [argument.strip() for argument in arguments]


def _argument_sort(argument: str) -> str:
    if re.fullmatch(r"a\[[^\[\]]+\]", argument):
        return "action"
    return "profile" if argument == "a" else "player" if argument.isalnum() else "real"


class Binder:
    """Binds parameters for one set of players and actions."""

    def __init__(
        self,
        players: Sequence[Hashable],
        actions: Sequence[Any] | None,
        file: ClaimFile | None = None,
        indices: Mapping[str, range] = {},
    ) -> None:
        """Without `actions`, any number is one. With a file, a value may be such as 0.45*N."""
        self.players, self.actions, self.file = players, actions, file
        self.indices = indices
        self.floats: dict[str, list[Any]] = {}
        """The floats that each parameter was given."""
        self.meant: dict[Any, Fraction] = {}
        """The numbers to read in place of some floats."""

    def axis(self, domain: str) -> Sequence[Hashable] | None:
        return {"player": self.players, "action": self.actions, **self.indices}.get(domain)

    def bind(self, name: str, variable: Variable, value: Any) -> Callable[..., Any]:
        domain = variable.domain
        if variable.parameters:
            return self._function(name, variable.parameters, value, "real")
        if domain == "matrix":
            return self._function(name, ("player", "player"), value, "real")
        if domain == "set":
            listed = re.findall(r"[^\s,{}][^,{}]*", value) if isinstance(value, str) else value
            if not np.iterable(listed):
                raise InputError(f"`{name}` is a set of players, such as [0, 2], not {value!r}.")
            return frozenset(self._player(name, label) for label in listed).__contains__
        if domain in VECTORS:
            entries = {"vector": "real", "integer-vector": "integer", "profile": "action"}
            return self._function(name, ("player",), value, entries[domain])
        if domain == "player":
            number = self._player(name, value)
        elif domain == "real" and isinstance(value, str) and self.file:
            number = self._computed(self.file, name, value)
        else:
            number = self._number(name, (), value, domain)
        if domain in self.indices and number not in self.indices[domain]:
            raise InputError(f"`{name}` must be from 0 to {self.indices[domain][-1]}, not {value}.")
        return lambda: number

    @cached_property
    def _places(self) -> dict[Any, int]:
        return {key: k for k, label in enumerate(self.players) for key in (str(label), label)}

    def _player(self, name: str, value: Any) -> int:
        key = value.strip() if isinstance(value, str) else value
        if not isinstance(key, Hashable) or key not in self._places:
            raise InputError(f"`{name}` must be a player, and `{value}` is none.")
        return self._places[key]

    def _computed(self, file: ClaimFile, name: str, text: str) -> Any:
        with suppress(InputError):
            return simplest(rational(text))
        reason = "Write it as 3, 0.25, 13/4 or 0.45*N."
        try:
            node = file.expression(text)
            if node.sort == "number" and not node.free:
                return simplest(evaluate(node, {"N": len(self.players)}, None))
        except (failures.Undefined, failures.Undecided) as failure:
            reason = f"It has {failure}."
        except InputError:
            if re.fullmatch(r"[^,()]+(,[^,()]+)+", text):
                reason = f"Write decimals with a point. For several values, --sweep {name}={text}."
        raise InputError(f"`{name}`: `{text}` is not a number. {reason}")

    def _number(self, name: str, key: Sequence[Any], value: Any, domain: str) -> Any:
        if type(value) is int and domain != "action":
            return value
        what = f"`{_call(name, key) if key else name}`"
        number = simplest(exact(what, value))
        if isinstance(value, float | np.floating):
            self.floats.setdefault(name, []).append(value)
            number = simplest(self.meant.get(value, number))
        if domain == "integer" and not isinstance(number, int):
            raise InputError(f"{what} must be an integer, not {number}.")
        if domain == "action" and self.actions is not None and number not in self.actions:
            raise InputError(f"{what} must be one of the actions, not {number}.")
        return number

    def _function(
        self, name: str, domains: Sequence[str], value: Any, result: str
    ) -> Callable[..., Any]:
        axes = [self.axis(domain) for domain in domains]
        if isinstance(value, os.PathLike):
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
            everywhere = self._number(name, (), value, result)
            return lambda *_: everywhere
        numbers = {key: self._number(name, key, x, result) for key, x in table.items()}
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
                    known[arguments] = self._number(name, key, function(*key), result)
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
    require_plain_order(f"`{name}`", axes[0] or ())
    for label, inner in zip(axes[0] or range(len(items)), items, strict=True):
        yield from (((label, *k), x) for k, x in _entries(name, axes[1:], inner))


def _key(label: Any, known: set[Hashable] | None, name: str) -> Any:
    if isinstance(label, float | np.floating) and label not in (known or ()):
        label = exact(f"An argument of `{name}`", label)
    if known is not None and label not in known:
        raise InputError(f"`{name}` has a value for {label!r}, which is no player or action here.")
    return simplest(label) if isinstance(label, Fraction) else label
