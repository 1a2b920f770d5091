"""An expression's exact values on many rows at once: one for each player, arc or local profile."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np

from ....errors import InputError, TooLargeError
from ....symbolic.language.tree import Node
from ...graphs.network import Network
from ..factors import MAX_ENTRIES, Indices
from ..groups import unfold
from .columns import Column, combinations, combine
from .expression import FOLDS, PLAYER, Expression, constant
from .ratios import Ratios, calculate, total
from .scalars import OPERATIONS, Undefined, strictly
from .terms import sparse
lazy from ..actions import Menus

_NOT_A_PLAYER = Undefined("an index outside the players")


@dataclass(frozen=True)
class Setting:
    """All that a payoff reads, apart from the profile."""

    network: Network
    menus: Menus
    parameters: Mapping[str, Callable[..., Any]]
    """A number is a function of nothing, and a vector a function of the player."""
    plainly: Callable[[Node, Mapping[str, Any], tuple[Any, ...]], Any]
    """The value of what has no array form, given its bound variables and the profile."""

    @cached_property
    def arcs(self) -> tuple[Indices, Indices]:
        """Each arc as the key `tail * N + head`, in order, and its edge."""
        tails, heads = self.network.edges.T
        keys = tails * self.network.nodes + heads
        if self.network.directed:
            return keys, np.arange(len(keys))
        keys = np.concatenate([keys, heads * self.network.nodes + tails])
        if not self.network.weighted:
            return np.sort(keys), np.broadcast_to(0, len(keys))
        order = np.argsort(keys)
        return keys[order], order % len(tails)

    @cached_property
    def nbrs(self) -> tuple[Indices, Indices]:
        """Where each player's list of neighbours starts, and the lists."""
        return self._lists(self.arcs[0])

    @cached_property
    def sources(self) -> tuple[Indices, Indices]:
        tails, heads = np.divmod(self.arcs[0], self.network.nodes)
        return self._lists(np.sort(heads * self.network.nodes + tails))

    def _lists(self, keys: Indices) -> tuple[Indices, Indices]:
        nodes = self.network.nodes
        return np.searchsorted(keys, np.arange(nodes + 1) * nodes), keys % nodes

    @cached_property
    def weights(self) -> Column:
        """The weight of each arc."""
        if self.network.numerators is None:
            return Column.of(1)
        tops, codes = np.unique(self.network.numerators, return_inverse=True)
        return Column(Ratios(tops, self.network.denominator), codes[self.arcs[1]])


def require_rows(count: float) -> None:
    if count > MAX_ENTRIES:
        raise TooLargeError(
            f"This payoff needs about {count:.3g} table entries on this graph, and the limit is "
            f"{MAX_ENTRIES:,}. Use fewer players or actions. Payoffs that are sums over "
            "neighbours, or functions of such sums, stay small."
        )


@dataclass(frozen=True)
class Rows:
    setting: Setting
    count: int
    variables: Mapping[str, Column]
    origins: Indices
    """For each row, the one that it was expanded from."""
    played: Callable[[Indices, Indices], Indices] | None = None
    """From the rows' origins and a player for each, the number of that player's action."""

    @staticmethod
    def of_players(setting: Setting) -> Rows:
        everyone = np.arange(setting.network.nodes)
        return Rows(setting, len(everyone), {PLAYER: _counts(everyone)}, everyone)

    @property
    def owners(self) -> Indices:
        return self.variables[PLAYER].rows(self.count)

    def take(self, rows: Indices, **more: Column) -> Rows:
        variables = {name: column.take(rows) for name, column in self.variables.items()}
        return Rows(self.setting, len(rows), variables | more, self.origins[rows], self.played)

    def restarted(self) -> Rows:
        return replace(self, origins=np.arange(self.count))

    def undefined(self, row: int, value: Undefined) -> InputError:
        labels = self.setting.network.labels
        who = f" of player `{labels[self.owners[row]]}`" if PLAYER in self.variables else ""
        return InputError(f"The payoff{who} is undefined: {value.reason}.")

    def require_defined(self, column: Column) -> None:
        rational = isinstance(column.values, Ratios | range)
        if not rational and any(isinstance(value, Undefined) for value in column.values):
            bad = column.mapped(lambda value: isinstance(value, Undefined), bool)
            if bad.any() and self.count:
                place = np.unravel_index(np.argmax(bad), bad.shape)
                raise self.undefined(int(place[-1]), column.values[column.codes[place]])

    def expand(self, clauses: Sequence[Expression]) -> tuple[Rows, Indices]:
        """The rows inside the clauses, and the row here that each comes from, in order."""
        rows, parents = self, np.arange(self.count)
        for clause in clauses:
            if clause.op == "where":
                test = rows.value(clause.args[0])
                rows.require_defined(test)
                kept = np.flatnonzero(np.broadcast_to(test.mapped(bool, bool), rows.count))
                rows = rows.take(kept)
            else:
                kept, columns = rows._range(clause.args[0])
                rows = rows.take(kept, **dict(zip(clause.value, columns, strict=True)))
            parents = parents[kept]
        return rows, parents

    def _range(self, values: Expression) -> tuple[Indices, list[Column]]:
        setting, arguments = self.setting, [self.value(arg) for arg in values.args]
        for argument in arguments:
            self.require_defined(argument)

        def each(lengths: Any) -> tuple[Indices, Indices]:
            lengths = np.broadcast_to(lengths, self.count)
            require_rows(lengths.sum(dtype=float))
            return unfold(lengths)

        if values.op in ("nbrs", "sources"):
            starts, lists = getattr(setting, values.op)
            players = np.broadcast_to(self.players(arguments[0]), self.count)
            parents, ranks = each(np.diff(starts)[players])
            found = lists[starts[players][parents] + ranks]
            if values.value == "and itself":
                places = np.searchsorted(parents, np.arange(self.count))
                found = np.insert(found, places, players)
                parents = np.insert(parents, places, np.arange(self.count))
            return parents, [_counts(found)]
        if values.op == "only":
            valid = arguments[0].mapped(lambda x: self._player(x) is not _NOT_A_PLAYER, bool)
            parents = np.flatnonzero(np.broadcast_to(valid, self.count))
            return parents, [arguments[0].take(parents)]
        if values.op == "range":
            ranges = combine(range, *arguments)
            parents, ranks = each(ranges.mapped(_length, np.int64))
            nth = combine(lambda r, k: r.start + k * r.step, ranges.take(parents), _counts(ranks))
            return parents, [nth]
        if values.op == "edges":
            parents, ranks = each(setting.network.size)
            return parents, [_counts(ends[ranks]) for ends in setting.network.edges.T]
        listed = setting.menus.actions if values.op == "actions" else range(setting.network.nodes)
        parents, ranks = each(len(listed))
        return parents, [Column(listed, ranks)]

    def _player(self, value: Any) -> Any:
        valid = type(value) is int and 0 <= value < self.setting.network.nodes
        return value if valid else _NOT_A_PLAYER

    def players(self, column: Column) -> Indices:
        """A column of players as an array, with player 0 where it is undefined."""
        if isinstance(column.values, range):
            return column.codes
        return column.mapped(lambda x: 0 if self._player(x) is _NOT_A_PLAYER else x, np.int64)

    def value(self, part: Expression) -> Column:
        op, setting = part.op, self.setting
        if op in FOLDS:
            return self._reduction(part)
        arguments = [self.value(arg) for arg in part.args]
        if op in ("and", "or", "greatest", "least"):
            return reduce(lambda x, y: combine(OPERATIONS[op], x, y), arguments)
        if op in ("eq", "ne") and all(isinstance(a.values, range) for a in arguments):
            same = arguments[0].codes == arguments[1].codes
            return Column([op == "ne", op == "eq"], same.astype(np.int64))
        if op in OPERATIONS:
            return calculate(op, *arguments)
        match op:
            case "number" | "truth":
                return Column.of(part.value)
            case "var":
                return self.variables[part.value]
            case "N" | "size":
                return Column.of(setting.network.nodes if op == "N" else setting.network.size)
            case "player":
                return combine(strictly(self._player), *arguments)
            case "apply":
                return combine(strictly(setting.parameters[part.value]), *arguments)
            case "opaque":
                return combine(strictly(lambda *values: self._opaque(part, values)), *arguments)
        result = self._of_players(op, *map(self.players, arguments))
        for index in arguments:
            if not isinstance(index.values, range):
                result = combine(strictly(lambda _, value: value), index, result)
        return result

    def _of_players(self, op: str, *players: Indices) -> Column:
        setting = self.setting
        if op == "action":
            assert self.played is not None
            menus, played = setting.menus, self.played(self.origins, players[0])
            codes = played if menus.choices is None else menus.choices[players[0], played]
            return Column(menus.actions, codes)
        if op == "deg":
            return _counts(np.diff(setting.nbrs[0])[players[0]])
        keys, wanted = setting.arcs[0], players[0] * setting.network.nodes + players[1]
        if not len(keys):
            return Column.of(0)
        places = np.searchsorted(keys[:-1], wanted)
        there = keys[places] == wanted
        found = setting.weights.take(places) if op == "weight" else Column.of(1)
        if there.all():
            return found
        return calculate("mul", found, Column([0, 1], there.astype(np.int64)))

    def _opaque(self, part: Expression, values: tuple[Any, ...]) -> Any:
        node, rank, names = part.value
        bound = dict(zip(names, values[rank:], strict=False))
        result = self.setting.plainly(node, bound, values[rank + len(names) :])
        if isinstance(result, Undefined) or not rank:
            return result
        if node.sort == "set":
            return values[0] in result
        if node.sort.endswith("graph"):
            return int(values[1] in result.neighbours[values[0]])
        for index in values[:rank]:
            result = result[index]
        return result

    def _reduction(self, part: Expression) -> Column:
        rows, codes = self, None
        if not part.reads_profile and self.count:
            # Rows that agree on what the reduction reads share one evaluation.
            names = sorted(part.free)
            parts, codes = combinations([self.variables[name] for name in names])
            count = len(parts[0]) if parts else 1
            variables = {
                name: Column(self.variables[name].values, used)
                for name, used in zip(names, parts, strict=True)
            }
            rows = Rows(self.setting, count, variables, np.arange(count))
        inside, parents = rows.inside(part)
        operation, empty = FOLDS[part.op]
        result = total(operation, inside.value(part.args[0]), parents, rows.count, empty)
        return result if codes is None else result.take(codes)

    def inside(self, reduction: Expression) -> tuple[Rows, Indices]:
        """The rows on which a reduction's body is read, and where each comes from."""
        body, *clauses = reduction.args
        return self.expand(sparse(body, tuple(clauses), constant(FOLDS[reduction.op][1])))


def _counts(numbers: Indices) -> Column:
    return Column(range(int(numbers.max(initial=0)) + 1), numbers)


def _length(values: range) -> int:
    return len(values[: MAX_ENTRIES + 1])
