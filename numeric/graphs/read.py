"""The one way in for a graph: a file, a family's name, a graph6 string or an object."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import InputError, suggestion
from . import families
from .listing import graph6
from .network import Network
from .readers.assembly import REPEATS, Draft, Options, assemble
from .readers.weights import Weights
lazy from .readers import formats, markup, objects, pajek, tables, ucinet
lazy from .readers.cells import Table
lazy from .readers.columns import named_ends
lazy from .readers.containers import read_data
lazy from .readers.node_tables import add_nodes

FORMATS = (
    *("edges", "matrix", "two-mode", "adjlist", "gml", "graphml", "gexf", "json"),
    *("pajek", "dl", "mtx", "graph6"),
)

# A format is known by how its text opens, after any comments, and only then by the file's name.
_OPENINGS = {
    "mtx": r"%+MatrixMarket",
    "gexf": r"(<[?!][^>]*+>\s*+)*+<gexf",
    "graphml": r"<(\?xml|graphml|!--|!DOCTYPE)",
    "json": r"""\{\s*"|\[\s*[{"]""",
    "pajek": r"(.*+\n){0,20}?[ \t]*\*(vertices[ \t]+\d|network\b)",
    "dl": r"dl\b[\s,:]*+(n[rcm]?\s*=|n\s+\d+\s+[a-z]{4}|format|labels)",
    "gml": r"((creator|version)\b.*+\s++)*+graph\s*+\[",
    "graph6": r">>(graph|sparse)6<<",
    "adjlist": r"# GMT \w{3} \w{3} ",  # The time at which NetworkX wrote it.
    "Graphviz": r"(strict\s+)?(di)?graph\b[^\n,;{]*+\s*+\{",
    "GDF": r"nodedef>",
    "NetDraw's VNA": r"\*(node|tie) data",
    "DIMACS": r"(c\b.*+\s++)*+p (edge|col|sp|max) \d",
    "LEDA": r"LEDA\.GRAPH",
    "a Gambit game": r"[NE]FG \d",
}
_SUFFIXES = {".g6": "graph6", ".s6": "graph6"} | {f".{name}": name for name in FORMATS[3:]}
_PACKED = (".gz", ".bz2", ".xz", ".zst", ".zip")
_EXPORT = "Export it as GraphML or as a list of edges."
_UNREAD = {
    "Unpack it first.": ".tar .tgz .7z .rar",
    "Save it as CSV.": ".numbers .parquet .feather .dta .sav .rds .rda .rdata .mat .h5 .pdf .docx",
    _EXPORT: ".dot .gv .gdf .sif .tgf .vna .lgl .metis .dimacs .col .gephi .d6 .pkl .pickle .gt "
    ".gpickle .xgmml .cys .cx .tlp .##h .##d .yaml .yml",
    "Load it with NumPy or SciPy, and give the array.": ".npy .npz",
    "It holds a game, and a graph is wanted here.": ".nfg .toml",
}


def as_network(graph: Any) -> Network:
    """A NetworkX graph, an adjacency matrix (dense or sparse), a path or a family's name."""
    return graph if isinstance(graph, Network) else read_graph(graph)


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
    ends: str | Sequence[str | int] | None = None,
    relation: str | None = None,
    node_table: Any = None,
) -> Network:
    """Read a graph from a file, a name, a graph6 string, a NetworkX graph or an adjacency matrix.

    What has two readings raises `InputError` until one of these options settles it.

    format: edges, matrix, two-mode, adjlist, gml, graphml, gexf, json, pajek, dl, mtx or graph6.
    directed: whether pairs are arcs. By default, what the source says.
    header: whether a table's first row names its columns.
    weight: the column, by name or by number from 1, or the edge attribute that holds weights.
    ignore_weights: take every weight but 0 as 1.
    drop_loops: leave out edges from a node to itself.
    repeats: "merge" counts a repeated edge once, and "sum" adds up its weights.
    ends: the two columns that hold the ends, by name or by number from 1. With more than two, each
        node of the first column names those in the others.
    relation: which relation or sheet to read, where there are several, or "all" to merge them.
    node_table: a file or a data frame with a row for each node, and perhaps its attributes.

    >>> print(read_graph("grid:4x4"))
    16 nodes, 24 edges, undirected, unweighted
    """
    for option, value, choices in (("format", format, FORMATS), ("repeats", repeats, REPEATS)):
        if value is not None and value not in choices:
            raise InputError(f"{option}={value!r} is not known. {suggestion(str(value), choices)}")
    weight = None if weight is None else str(weight)
    relation = None if relation is None else str(relation)
    columns = ends.split(",") if isinstance(ends, str) else ends or ()
    named = tuple(str(column).strip() for column in columns)
    options = Options(
        directed, header, weight, ignore_weights, drop_loops, repeats, named, relation
    )
    if isinstance(source, str | os.PathLike):
        name, draft = str(source), _from_name(source, format, options)
    else:
        name, draft = "the graph", _from_object(source, format, options)
    if named and "ends" not in draft.answered:
        raise InputError(f"{name}: is no list of edges, so it has no columns for `ends` to choose.")
    if relation not in (None, "all") and "relation" not in draft.answered:
        raise InputError(f"{name}: has no relation `{relation}`.")
    if node_table is not None:
        framed = hasattr(node_table, "to_csv")
        text = node_table.to_csv() if framed else read_data(node_table)[0]
        add_nodes(draft, Table(text, "the node table" if framed else str(node_table)))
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
    suffixes = [suffix for suffix in Path(name.lower()).suffixes if suffix not in _PACKED]
    suffix = "".join(suffixes[-1:])
    for advice, unread in _UNREAD.items():
        if format is None and suffix in unread.split():
            raise InputError(f"{name}: a {suffix} file is not read as a graph. {advice}")
    text, sheet = read_data(name, options.relation)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}, line {line}: holds a NUL character. Save it as UTF-8 text.")
    if not text or text.isspace():
        raise InputError(f"{name}: is empty.")
    if sheet and sheet.casefold() == (options.relation or "").casefold():
        draft = _from_text(text, name, format, replace(options, relation=None))
        return replace(draft, answered={*draft.answered, "relation"})
    return _from_text(text, name, format or (None if sheet else _format_of(text, suffix)), options)


def _format_of(text: str, suffix: str) -> str | None:
    for format, opening in _OPENINGS.items():
        if re.match(rf"\s*+([#%].*+\s*+){{0,200}}?{opening}", text[:100_000], re.IGNORECASE):
            return format
    if all(map(graph6.parse, text.strip().split("\n", 3)[:3])):
        return "graph6"
    return _SUFFIXES.get(suffix)


def _from_text(text: str, name: str, format: str | None, options: Options) -> Draft:
    if format is None or format in FORMATS[:3]:
        return tables.read_table(text, name, options, format)
    if format not in FORMATS:
        raise InputError(f"{name}: is in the format of {format}, which is not read. {_EXPORT}")
    readers = {
        "adjlist": tables.read_adjacency_list,
        "gml": markup.read_gml,
        "graphml": markup.read_graphml,
        "gexf": markup.read_gexf,
        "json": markup.read_node_link,
        "pajek": pajek.read_pajek,
        "dl": ucinet.read_dl,
        "mtx": formats.read_matrix_market,
        "graph6": formats.read_graph6,
    }
    return readers[format](text, name, options)


def _from_object(source: Any, format: str | None, options: Options) -> Draft:
    if hasattr(source, "to_csv") and hasattr(source, "columns"):
        edges = options.ends or format == "edges" or named_ends([*map(str, source.columns)])
        if edges or format == "two-mode":
            text, options = source.to_csv(index=not edges), replace(options, header=True)
            return _from_text(text, "the data frame", format or "edges", options)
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
            attributes=dict(source.attributes),
        )
    if hasattr(source, "is_multigraph"):
        parallel = source.is_multigraph() and any(
            len(edges) > 1 for _, row in source.adjacency() for edges in row.values()
        )
        if parallel and options.repeats is options.relation is None:
            raise InputError(
                "the graph: has parallel edges. Say what they mean, with "
                '`read_graph(graph, repeats="merge")` or `repeats="sum"`.'
            )
        return objects.from_networkx(source, "the graph", options, source.is_directed())
    if not hasattr(source, "shape") and not isinstance(source, list | tuple):
        raise InputError(
            "A graph is a NetworkX graph, an adjacency matrix, a path or a name such as "
            f"`cycle:10`, not a `{type(source).__name__}`."
        )
    return objects.from_matrix(source, "the matrix")
