"""Graphs by name, such as `cycle:10`, `grid:4x4` or `regular:100,3,seed=7`."""

import inspect
import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import networkx as nx

from ...errors import InputError
from . import random_graphs
from .random_graphs import Built, need, ring
from .readers.assembly import Draft, Options, as_pairs, check_size
lazy from .readers.objects import from_networkx

_CLASSICS = {
    "petersen": "petersen_graph",
    "karate": "karate_club_graph",
    "florentine": "florentine_families_graph",
}


def _empty(nodes: int) -> Built:
    return nodes, as_pairs([])


def _path(nodes: int) -> Built:
    return _grid(nodes)


def _cycle(nodes: int) -> Built:
    need(nodes >= 3, "at least 3 nodes")
    return ring(nodes, 2)


def _star(nodes: int) -> Built:
    return _complete_bipartite(1, nodes - 1)


def _wheel(nodes: int) -> Built:
    need(nodes >= 4, "at least 4 nodes")
    return nodes, np.vstack([_star(nodes)[1], _cycle(nodes - 1)[1] + 1])


def _complete(nodes: int) -> Built:
    check_size("complete", nodes, math.comb(nodes, 2))
    return nodes, np.column_stack(np.triu_indices(nodes, 1))


def _complete_bipartite(left: int, right: int) -> Built:
    check_size("complete-bipartite", left + right, left * right)
    i, j = np.indices((left, right)).reshape(2, -1)
    return left + right, np.column_stack([i, left + j])


def _binary_tree(nodes: int) -> Built:
    children = np.arange(1, nodes)
    return nodes, np.column_stack([(children - 1) // 2, children])


def _lattice(sides: tuple[int, ...], *, wrapped: bool) -> Built:
    nodes = math.prod(sides)
    check_size("lattice", nodes, sum(nodes - nodes // side * (not wrapped) for side in sides))
    players = np.arange(nodes)
    parts: list[NDArray[Any]] = [as_pairs([])]
    for axis, side in enumerate(sides):
        lines = players.reshape(math.prod(sides[:axis]), side, -1)
        pairs = np.stack([lines, np.roll(lines, -1, axis=1)], axis=-1)
        parts.append((pairs if wrapped and side > 2 else pairs[:, :-1]).reshape(-1, 2))
    return nodes, np.vstack(parts)


def _grid(*sides: int) -> Built:
    need(min(sides) > 0, "sides of at least 1")
    return _lattice(sides, wrapped=False)


def _torus(*sides: int) -> Built:
    need(min(sides) > 0, "sides of at least 1")
    return _lattice(sides, wrapped=True)


def _hypercube(dimension: int) -> Built:
    check_size("hypercube", 2 ** min(dimension, 64))
    return _lattice((2,) * dimension, wrapped=False)


# Each family, with an example of its arguments.
FAMILIES: dict[str, tuple[Callable[..., Built], str]] = {
    "empty": (_empty, "10"),
    "path": (_path, "10"),
    "cycle": (_cycle, "10"),
    "star": (_star, "10"),
    "wheel": (_wheel, "10"),
    "complete": (_complete, "10"),
    "complete-bipartite": (_complete_bipartite, "3x4"),
    "binary-tree": (_binary_tree, "15"),
    "grid": (_grid, "4x4"),
    "torus": (_torus, "4x4"),
    "hypercube": (_hypercube, "4"),
    "ring": (ring, "10,4"),
    "tree": (random_graphs.tree, "10"),
    "random": (random_graphs.uniform, "20,100"),
    "gnp": (random_graphs.independent, "20,0.3"),
    "regular": (random_graphs.regular, "20,3"),
    "small-world": (random_graphs.small_world, "20,4,0.1"),
    "scale-free": (random_graphs.scale_free, "20,2"),
}
_ALIASES = {
    "line": "path",
    "bipartite": "complete-bipartite",
    "random-tree": "tree",
    "gnm": "random",
    "erdos-renyi": "gnp",
    "random-regular": "regular",
    "watts-strogatz": "small-world",
    "barabasi-albert": "scale-free",
}
NAMES = (*FAMILIES, *_CLASSICS)


def family_of(text: str) -> str | None:
    name = text.partition(":")[0].strip().casefold().replace("_", "-")
    name = _ALIASES.get(name, name)
    return name if name in NAMES else None


def read_family(text: str) -> Draft:
    name, arguments = family_of(text), text.partition(":")[2]
    if name in _CLASSICS:
        if arguments:
            raise InputError(f"{text}: `{name}` takes no size.")
        if name == "petersen":  # The commonest example need not wait for NetworkX to load.
            ends = [(k, (k + 1) % 5, k, k + 5, k + 5, (k + 2) % 5 + 5) for k in range(5)]
            return Draft(range(10), np.reshape(ends, (-1, 2)), lambda _: text, directed=False)
        graph = getattr(nx, _CLASSICS[name])()
        for _, _, data in graph.edges(data=True):
            data.clear()
        return from_networkx(graph, text, Options(), directed=False)
    assert name is not None
    build, example = FAMILIES[name]
    parameters = dict(inspect.signature(build).parameters)
    seeded = parameters.pop("rng", None) is not None
    words = re.split(r"\s*[,x×:]\s*", arguments.strip().casefold())
    seed = 0
    if seeded and (given := re.fullmatch(r"seed=(\d{1,30})", words[-1])):
        seed, words = int(given[1]), words[:-1]
    kinds = [parameter.annotation for parameter in parameters.values()]
    if "sides" in parameters:
        kinds *= min(max(len(words), 2), 24)
    try:
        values = [kind(word) for kind, word in zip(kinds, words, strict=True)]
    except ValueError:
        values = []
    if not values or values[0] < 1 or not all(value >= 0 for value in values):
        usage = f"{name}:{example}{',seed=1' * seeded}"
        raise InputError(f"{text}: give its {' and '.join(parameters)}, as in `{usage}`.")
    try:
        check_size(name, values[0])
        nodes, pairs = build(*values, **({"rng": np.random.default_rng(seed)} if seeded else {}))
    except InputError as error:
        raise type(error)(f"{text}: {str(error).split(': ', 1)[-1]}") from None
    notes = [f"random, with seed {seed}"] if seeded else []
    return Draft(range(nodes), pairs, lambda _: text, directed=False, notes=notes)
