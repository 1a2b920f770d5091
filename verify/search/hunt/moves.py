"""Random candidates, and random changes to any of their variables."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from ....numeric.claims.margins.classes import Array
from ....numeric.claims.margins.reader import interval
from ....numeric.claims.margins.thresholds import CLEARANCE
from ....numeric.claims.structure import distinct
from ....symbolic.language.tree import Node, Statement
from . import graph_moves
from .candidates import GRAPHS, Candidates, Form
from .graph_moves import Move, log_uniform

_ONE_FOR_EACH = ("vector", "integer-vector", "profile", "set")
_WHOLE = ("integer", "integer-vector")
_LEAST, _MOST = 1e-5, 1e6
"""Reals beyond these sizes would fail by rounding more often than in truth."""
_MOVES_AT_ONCE = 4
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}


@dataclass(frozen=True)
class Space:
    """What the variables of a claim range over."""

    domains: dict[str, str]
    """Actions and profiles count as reals and vectors unless the actions are finitely many."""
    actions: tuple[float, ...]
    bounds: dict[str, tuple[float, float]]
    constants: tuple[float, ...]
    """The numbers in the claim, near which its thresholds may lie."""

    @classmethod
    def of(cls, given: list[Node], domains: dict[str, str], statement: Statement) -> Space:
        actions, bounds = statement.actions, {}
        for name, domain in domains.items():
            played = domain != CLEARANCE and statement.variables[name].domain in (
                "action",
                "profile",
            )
            low, high = interval(actions if played else None)
            for op, limit in (pair for each in given for pair in _limits(each, name)):
                inside = (abs(limit) * 1e-3 or 1e-4) * (op in ("lt", "gt"))
                if op in ("gt", "ge"):
                    low = max(low, np.ceil(limit + inside) if domain in _WHOLE else limit + inside)
                else:
                    high = min(
                        high, np.floor(limit - inside) if domain in _WHOLE else limit - inside
                    )
            bounds[name] = max(low, -_MOST), min(high, _MOST)
        numbers = (n.value for n in distinct(statement.says, *given) if n.op == "number")
        constants = sorted({float(x) for x in numbers if _LEAST < abs(x) < _MOST})
        listed = tuple(map(float, actions)) if isinstance(actions, tuple) else ()
        return cls(domains, listed, bounds, tuple(constants))

    def started(self, form: Form, classes: int, most: Array, rng: Generator) -> Candidates:
        """Random candidates, which seldom have more players than `most`."""
        shape = (len(most), classes)
        sizes = np.ones(shape, int)
        if form is not Form.PLAIN:
            large = rng.random(shape) < np.maximum(rng.random((len(most), 1)), 1.5 / classes)
            weights = large * log_uniform(rng, 0.05, 1.0, shape)
            spare = (most - classes) * log_uniform(rng, 0.3, 1.0, len(most))
            sizes += (weights * (spare / (weights.sum(1) + 1e-9))[:, None]).astype(int).clip(0)
        found = Candidates(form, self.domains, sizes, {})
        for name, domain in self.domains.items():
            found.values[name] = self._random(name, shape, rng)
            if domain in GRAPHS and (first := found.named(domain)[0]) != name:
                found.values[name][::2] = found.values[first][::2]
        if form is Form.EQUITABLE:
            graph_moves.start_equitable(found, rng)
        found.mend()
        return found

    def _random(self, name: str, shape: tuple[int, int], rng: Generator) -> Array:
        domain, (count, classes) = self.domains[name], shape
        own = shape if domain in _ONE_FOR_EACH else (count, 1)
        if domain in GRAPHS:
            return graph_moves.random_links(count, classes, domain, rng)
        if domain == CLEARANCE:
            return log_uniform(rng, 1e-3, 1.0, count) * (rng.random(count) < 0.6)
        if domain == "player":
            return rng.integers(0, classes, count)
        if domain in ("set", "profile", "action"):
            choices = np.array((0.0, 1.0) if domain == "set" else self.actions)
            bias = log_uniform(rng, 0.3, 3.0, (count, 1))
            found = choices[(rng.random(own) ** bias * len(choices)).astype(int)]
        else:
            scale = np.exp(rng.normal(size=(count, 1)) * 2.5) * (10 if domain in _WHOLE else 1)
            low, high = self.bounds[name]
            signed = rng.random((count, 1)) < 0.3
            families = [
                low + (high - low) * rng.random(own) if high - low < _MOST else rng.random(own),
                scale * np.where(signed, rng.normal(size=own), rng.random(own)),
                rng.integers(0, 2, own) - signed * rng.integers(0, 2, own),
                rng.choice([1.0, *self.constants], own) * rng.choice([1, 1, 0.9, 1.1], own),
            ]
            found = self._allowed(
                name, np.choose(rng.choice([0, 1, 1, 2, 3], (count, 1)), families)
            )
        return found if domain in _ONE_FOR_EACH else found[:, 0]

    def _allowed(self, name: str, values: Array) -> Array:
        if self.domains[name] in _WHOLE:
            values = np.rint(values)
        values = np.where(abs(values) < _LEAST, 0, values)
        return values.clip(*self.bounds[name])

    def _vary(self, name: str, found: Candidates, rng: Generator) -> None:
        """Change a number, or one entry of a vector, or all of its entries."""
        old, domain, count = found.values[name], self.domains[name], len(found)
        new = self._random(name, found.sizes.shape, rng)
        column = (count, 1)[: old.ndim]
        if domain == "set" or (domain in ("profile", "action") and len(self.actions) == 2):
            new = (1.0 if domain == "set" else sum(self.actions)) - old
        elif domain not in ("player", "profile", "action", CLEARANCE):
            step = rng.normal(size=old.shape) * log_uniform(rng, 0.003, 2.0, column)
            reach = abs(old).max(1, keepdims=True) if old.ndim > 1 else abs(old)
            shift = step * reach + (np.sign(step) if domain in _WHOLE else step * (reach == 0))
            low, high = self.bounds[name]
            ends = np.where(
                step > 0, high if high < _MOST else reach, max(low, 0) if low <= -_MOST else low
            )
            families = [new, old * np.exp(step), old + shift, ends]
            new = self._allowed(name, np.choose(rng.choice([0, 1, 1, 2, 2, 3], column), families))
        if old.ndim > 1:
            one = np.arange(found.classes) == rng.integers(0, found.classes, column)
            many = rng.random(column) < (0.3 if domain == "vector" else 0.05)
            new = np.where(one | many, new, old)
        old[:] = new

    def moves(self, found: Candidates) -> list[Move]:
        moves = graph_moves.network_moves(found)
        others = [name for name, domain in self.domains.items() if domain not in GRAPHS]
        times = max(1, len(moves) // (2 * len(others) + 1)) if others else 0
        return moves + [partial(self._vary, name) for name in others] * times


def _limits(condition: Node, name: str) -> Iterator[tuple[str, float]]:
    """The comparisons with a number that a variable, or each of its entries, must meet."""
    op, args = condition.op, condition.args
    if op == "and" or (op == "all" and len(args) == 2 and args[1].args[0].op == "players"):
        for part in args if op == "and" else args[:1]:
            yield from _limits(part, name)
    elif op in _MIRRORED:
        for how, side, limit in ((op, *args), (_MIRRORED[op], *args[::-1])):
            if side.op == "at" and side.args[1].op == "var" and "#" in side.args[1].value:
                side = side.args[0]
            if (side.op, side.value, limit.op) == ("var", name, "number"):
                yield how, float(max(-_MOST, min(limit.value, _MOST)))


def moved(found: Candidates, moves: list[Move], rng: Generator) -> Candidates:
    """Each candidate after one move, and some after several."""
    new = found.repeated(len(found))
    turn = rng.integers(0, _MOVES_AT_ONCE, len(found))
    for number, choice in enumerate(rng.integers(0, len(moves), _MOVES_AT_ONCE)):
        rows = np.flatnonzero((turn == number) | (rng.random(len(found)) < 0.15))
        if len(rows):
            moves[choice](part := new.rows(rows), rng)
            np.maximum(part.sizes, 1, out=part.sizes)
            new.put(rows, part)
    new.mend()
    return new
