"""Graphs that are already in memory: NetworkX graphs and adjacency matrices."""

from collections.abc import Hashable, Sequence
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import networkx as nx

from ....errors import InputError
from .assembly import Draft, Options, as_pairs, check_size
from .ties import Attribute, read_ties
from .weights import exact_weights


def from_networkx(
    graph: nx.Graph[Any], name: str, options: Options, directed: bool | None, *, asks: bool = False
) -> Draft:
    """Where a file was read into the graph, `asks` refuses what its attributes leave open."""
    labels = list(graph)
    player = {label: k for k, label in enumerate(labels)}
    edges = list(graph.edges(data=True))
    pairs = as_pairs([player[end] for edge in edges for end in edge[:2]])

    def place(k: int) -> str:
        return f"{name}, edge ({edges[k][0]}, {edges[k][1]})"

    def attribute(key: Any) -> Attribute:
        cells = (data.get(key, "") for _, _, data in edges)
        return Attribute(
            str(key),
            np.fromiter(
                (x if isinstance(x, Number) else str(x) for x in cells), object, len(edges)
            ),
        )

    draft = Draft(labels, pairs, place, directed=directed, asks=asks)
    keys = dict.fromkeys(key for _, _, data in edges for key in data)
    read_ties(draft, list(map(attribute, keys)), name, options)
    return draft


def from_matrix(matrix: Any, name: str) -> Draft:
    """An array, nested lists, a SciPy sparse matrix or a data frame."""
    sparse = hasattr(matrix, "tocoo")
    try:
        grid: Any = matrix if sparse else np.asarray(matrix)
    except ValueError:
        raise InputError(f"{name}: its rows have different lengths.") from None
    if grid.ndim != 2 or grid.shape[0] != grid.shape[1]:
        raise InputError(
            f"{name}: an adjacency matrix is square, and this has shape {grid.shape}. "
            "For a list of edges, give `networkx.Graph(edges)`."
        )
    check_size(name, grid.shape[0])
    labels: Sequence[Hashable] = range(grid.shape[0])
    if hasattr(matrix, "columns"):
        labels = list(matrix.columns)
        if list(matrix.index) not in (labels, list(range(len(labels)))):
            raise InputError(f"{name}: its rows and columns must have the same names, in order.")
    if sparse:
        grid = grid.tocoo(copy=True)
        grid.sum_duplicates()
        return from_entries(labels, grid.row, grid.col, grid.data, name)
    rows, columns = np.nonzero(grid != 0)
    return from_entries(labels, rows, columns, grid[rows, columns], name)


def from_entries(
    labels: Sequence[Hashable],
    rows: NDArray[Any],
    columns: NDArray[Any],
    values: NDArray[Any],
    name: str,
) -> Draft:
    def place(k: int) -> str:
        return f"{name}, row `{labels[rows[k]]}`, column `{labels[columns[k]]}`"

    pairs = as_pairs(np.column_stack([rows, columns]))
    return Draft(labels, pairs, place, exact_weights(values, place), matrix=True)
