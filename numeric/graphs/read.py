"""The one way in for a graph: a file, a family's name, a graph6 string or an object."""

import os
import re
from pathlib import Path
from typing import Any

from ...errors import InputError, suggestion
from ...files import read_text
from . import families
from .listing import graph6
from .network import Network
from .readers import formats, objects, pajek, tables
from .readers.assembly import REPEATS, Draft, Options, assemble
from .readers.weights import Weights

MAX_BYTES = 500_000_000

_READERS = {
    "table": tables.read_table,
    "edges": tables.read_edges,
    "matrix": tables.read_matrix,
    "adjlist": tables.read_adjacency_list,
    "gml": formats.read_gml,
    "graphml": formats.read_graphml,
    "pajek": pajek.read_pajek,
    "mtx": formats.read_matrix_market,
    "graph6": formats.read_graph6,
}
FORMATS = tuple(name for name in _READERS if name != "table")

# A format is known by how its text opens, after any comments, and only then by the file's name.
_OPENINGS = {
    "mtx": r"%+MatrixMarket",
    "graphml": r"<(\?xml|graphml|!--|!DOCTYPE)",
    "pajek": r"\*(vertices|network)\b",
    "gml": r"((creator|version)\b.*\s+)*graph\s*\[",
    "graph6": r">>(graph|sparse)6<<",
    "adjlist": r"# GMT \w{3} \w{3} ",  # The time at which NetworkX wrote it.
}
_SUFFIXES = {".g6": "graph6", ".s6": "graph6", ".adjlist": "adjlist"} | {
    f".{name}": name for name in ("gml", "graphml", "graph6")
}
_UNREAD = {
    "Unpack it first.": ".gz .bz2 .xz .zip .zst .graphmlz",
    "Save the sheet as CSV.": ".xlsx .xls .ods .numbers",
    "Export it as GraphML or as a list of edges.": ".gexf .dot .gv .json .gdf .dl .sif .tgf .vna "
    ".lgl .metis .dimacs .col .gephi .d6 .pkl .pickle .mat .parquet",
    "Load it with NumPy or SciPy, and give the array.": ".npy .npz",
    "It holds a game, and a graph is wanted here.": ".nfg .toml",
}


def read_graph(
    source: Any,
    *,
    format: str | None = None,
    directed: bool | None = None,
    header: bool | None = None,
    weight: str | None = None,
    ignore_weights: bool = False,
    drop_loops: bool = False,
    repeats: str | None = None,
) -> Network:
    """Read a graph from a file, a name, a graph6 string, a NetworkX graph or an adjacency matrix.

    What has two readings raises `InputError` until one of these options settles it.

    format: one of edges, matrix, adjlist, gml, graphml, pajek, mtx and graph6.
    directed: whether pairs are arcs. By default, what the source says.
    header: whether a table's first row names its columns.
    weight: the column, by name or by number from 1, or the edge attribute that holds weights.
    ignore_weights: take every weight but 0 as 1.
    drop_loops: leave out edges from a node to itself.
    repeats: "merge" counts a repeated edge once, and "sum" adds up its weights.

    >>> print(read_graph("grid:4x4"))
    16 nodes, 24 edges, undirected, unweighted
    """
    for option, value, choices in (("format", format, FORMATS), ("repeats", repeats, REPEATS)):
        if value is not None and value not in choices:
            raise InputError(f"{option}={value!r} is not known. {suggestion(str(value), choices)}")
    weight = None if weight is None else str(weight)
    options = Options(directed, header, weight, ignore_weights, drop_loops, repeats)
    if isinstance(source, str | os.PathLike):
        name, draft = str(source), _from_name(source, format, options)
    else:
        name, draft = "the graph", _from_object(source, options)
    if not len(draft.labels):
        raise InputError(f"{name}: has no nodes.")
    return assemble(draft, options)


def _from_name(source: str | os.PathLike[str], format: str | None, options: Options) -> Draft:
    name = os.fspath(source)
    if isinstance(source, str) and (os.path.isdir(name) or not os.path.exists(name)):
        if families.family_of(name):
            return families.read_family(name)
        code = name.removeprefix("graph6:")
        if code != name or format == "graph6" or graph6.parse(code):
            draft = formats.read_graph6(code, name[:60], options)
            draft.notes.append("read as a graph6 string")
            return draft
        if re.fullmatch(r"[\w-]+(:[^\\/]*)?", name) and not os.path.isdir(name):
            hint = suggestion(name.partition(":")[0], families.NAMES)
            raise InputError(f"{name}: no file and no family of graphs has this name. {hint}")
    suffix = Path(name).suffix.lower()
    for advice, suffixes in _UNREAD.items():
        if format is None and suffix in suffixes.split():
            raise InputError(f"{name}: a {suffix} file is not read as a graph. {advice}")
    text = read_text(name, max_bytes=MAX_BYTES)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}, line {line}: holds a NUL character. Save it as UTF-8 text.")
    if not text or text.isspace():
        raise InputError(f"{name}: is empty.")
    return _READERS[format or _format_of(text, suffix)](text, name, options)


def _format_of(text: str, suffix: str) -> str:
    for format, opening in _OPENINGS.items():
        if re.match(rf"\s*+([#%].*+\s*+)*?{opening}", text[:100_000], re.IGNORECASE):
            return format
    if all(map(graph6.parse, text.strip().split("\n", 3)[:3])):
        return "graph6"
    return _SUFFIXES.get(suffix, "table")


def _from_object(source: Any, options: Options) -> Draft:
    if isinstance(source, Network):
        tops = source.numerators
        weights = None if tops is None else Weights(tops, source.denominator)
        notes = list(source.notes)
        return Draft(
            source.labels,
            source.edges,
            lambda _: "the graph",
            weights,
            source.directed,
            notes=notes,
        )
    if hasattr(source, "is_multigraph"):
        parallel = source.is_multigraph() and any(
            len(edges) > 1 for _, row in source.adjacency() for edges in row.values()
        )
        if parallel and options.repeats is None:
            raise InputError(
                "the graph: has parallel edges. Say what they mean, with "
                '`read_graph(graph, repeats="merge")` or `repeats="sum"`.'
            )
        return objects.from_networkx(source, "the graph", options)
    if not hasattr(source, "shape") and not isinstance(source, list | tuple):
        raise InputError(
            "A graph is a NetworkX graph, an adjacency matrix, a path or a name such as "
            f"`cycle:10`, not a `{type(source).__name__}`."
        )
    return objects.from_matrix(source, "the matrix")
