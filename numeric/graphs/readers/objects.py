"""Graphs that are already in memory: NetworkX graphs and adjacency matrices."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ....errors import InputError, suggestion
from ..network import counted
from .assembly import Draft, Options, as_pairs, check_size
from .weights import exact_weights

if TYPE_CHECKING:
    import networkx as nx


def from_networkx(
    graph: nx.Graph[Any], name: str, options: Options, weight_names: Sequence[str] = ("weight",)
) -> Draft:
    """The weight is the attribute that the options name, or the first of `weight_names` there."""
    labels = list(graph)
    player = {label: k for k, label in enumerate(labels)}
    edges = list(graph.edges(data=True))
    pairs = as_pairs([player[end] for edge in edges for end in edge[:2]])

    def place(k: int) -> str:
        return f"{name}, edge ({edges[k][0]}, {edges[k][1]})"

    draft = Draft(labels, pairs, place, directed=graph.is_directed())
    keys = {str(key): key for _, _, data in edges for key in data}
    chosen = options.weight
    if chosen is None:
        found = (key for wanted in weight_names for key in keys if key.casefold() == wanted)
        chosen = "weight" if "weight" in keys else next(found, None)
    elif chosen not in keys:
        raise InputError(f"{name}: no edge has a `{chosen}`. {suggestion(chosen, keys)}")
    if chosen is not None:
        key = keys.pop(chosen)
        values = np.fromiter((data.get(key, 1) for _, _, data in edges), object, len(edges))
        draft.weights = exact_weights(values, place)
        if chosen != "weight":
            draft.notes.append(f"weights are from `{chosen}`")
        if bare := sum(key not in data for _, _, data in edges):
            draft.notes.append(f"weight 1 for {counted(bare, 'edge')} with none")
    if unused := sorted(keys.keys() - {"id"}):
        draft.notes.append(f"edge attributes not used: {', '.join(unused)}")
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
