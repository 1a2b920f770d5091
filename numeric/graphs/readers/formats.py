"""graph6 and sparse6 strings, and MatrixMarket through SciPy."""

import io
import re
from dataclasses import replace
from typing import Any

import numpy as np
lazy import networkx as nx
lazy from scipy.io import mminfo, mmread

from ....errors import InputError
from ..listing import graph6
from ..network import counted
from .assembly import Draft, Options, as_pairs, check_size
from .labels import two_sides
from .objects import from_entries


def read_graph6(text: str, name: str, options: Options) -> Draft:
    lines = text.split()
    if len(lines) > 1 and all(map(graph6.parse, lines)):
        raise InputError(f"{name}: holds {len(lines):,} graphs. Give one of its lines.")
    if (code := graph6.parse(text.strip())) is None:
        raise InputError(f"{name}: is not a whole graph6 or sparse6 string.")
    check_size(name, code.nodes)
    if code.sparse:
        pairs = list(nx.from_sparse6_bytes(f":{code.size}{code.pairs}".encode()).edges())
    else:
        try:
            pairs = graph6.from_graph6(text)[1]
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return Draft(range(code.nodes), as_pairs(pairs), lambda _: name, directed=False)


def read_matrix_market(text: str, name: str, options: Options) -> Draft:
    banner, _, body = text.lstrip().partition("\n")
    banner = re.sub("^%+matrixmarket", "%%MatrixMarket", banner.lower())
    data = f"{banner}\n{body.rstrip()}\n".encode()
    try:
        rows, columns, entries, layout, field, symmetry = mminfo(io.BytesIO(data))
        check_size(name, max(rows, columns), entries)
        if (rows != columns and layout == "array") or field == "complex" or not rows * columns:
            raise ValueError(f"it is {field} and {rows} by {columns}, not real and square")
        if entries > 2 * len(data):
            raise ValueError(f"it promises {entries:,} entries, and is too short for them")
        _check_entries(text, 1 if layout == "array" else 2 if field == "pattern" else 3, field)
        matrix: Any = mmread(io.BytesIO(data), spmatrix=False)
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(f"{name}: is not an adjacency matrix in MatrixMarket: {error}") from None
    if isinstance(matrix, np.ndarray):
        i, j = np.nonzero(matrix)
        values = matrix[i, j]
    else:
        i, j, values = matrix.row, matrix.col, matrix.data
    # A symmetric file that has both triangles says each entry twice, and does not mean a sum.
    doubled = symmetry != "general" and len(set((i < j)[:entries][(i != j)[:entries]])) > 1
    if rows == columns:
        draft = from_entries(range(1, rows + 1), i, j, values, name)
    else:
        labels = two_sides(range(1, rows + 1), range(1, columns + 1), notes := [])
        draft = replace(
            from_entries(labels, i, j + rows, values, name), directed=False, notes=notes
        )
    return replace(draft, adds_repeats=field != "pattern" and not doubled)


def _check_entries(text: str, width: int, field: str) -> None:
    """SciPy reads only what it needs of a line, so 0,5 would be 0, and an integer 1.5 be 1."""
    value, ends = r"[-+]?+\d*+\.?+\d*+(?:[eE][-+]?+\d{1,3}+)?+", r"\d++[ \t]++\d++"
    value = r"[-+]?+\d++" if "integer" in field else value
    entry = {1: value, 2: ends, 3: rf"{ends}[ \t]++{value}"}[width]
    good = re.match(rf"\s*+(?:%.*+\s*+)*+.*+\s*+(?:{entry}[ \t]*+(?:\n\s*+|\Z))*+", text)
    if good and good.end() < len(text):
        line = text.count("\n", 0, good.end()) + 1
        kind = "integer" if "integer" in field else "plain number"
        raise ValueError(f"line {line} is not {counted(width, kind)}")
