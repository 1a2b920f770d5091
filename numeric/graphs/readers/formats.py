"""GML, GraphML and sparse6 through NetworkX, and MatrixMarket through SciPy.

The code around each call keeps weights exact, and stops where the library would lose an edge.
"""

import io
import re
from typing import Any

import numpy as np

from ....errors import InputError
from ..listing import graph6
from ..network import counted
from .assembly import Draft, Options, as_pairs, check_size
from .labels import best_labels
from .objects import from_entries, from_networkx

_WEIGHT_NAMES = ("weight", "value")
_GML_DECIMAL = re.compile(
    r'"[^"]*"|#.*|(?<![\w.+-])([-+]?(?:\d*\.\d*|\d+(?=[eE]))(?:[eE][-+]?\d+)?)'
)
_NAMESPACE = "{http://graphml.graphdrawing.org/xmlns}"


def read_gml(text: str, name: str, options: Options) -> Draft:
    import networkx as nx

    # NetworkX rounds decimals, reads 1e-3 as 1, and refuses repeated edges outside a multigraph.
    text = _GML_DECIMAL.sub(lambda token: f'"{token[1]}"' if token[1] else token[0], text)
    text = re.sub(r"(\bgraph\s*\[)", r"\1 multigraph 1 ", text, count=1)
    try:
        graph = nx.parse_gml(text, label="id")
    except (nx.NetworkXError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{name}: is not valid GML: {str(error)[:200]}.") from None
    except RecursionError:
        raise InputError(f"{name}: is not valid GML: its brackets nest too deeply.") from None
    return _named(graph, name, options)


def read_graphml(text: str, name: str, options: Options) -> Draft:
    from xml.etree import ElementTree

    import networkx as nx
    from networkx.readwrite.graphml import GraphMLReader

    if "<!ENTITY" in text:
        raise InputError(f"{name}: declares XML entities, which are not read. Remove its DOCTYPE.")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise InputError(f"{name}: is not valid XML: {error}.") from None
    if not root.tag.startswith(_NAMESPACE):
        for element in root.iter():
            element.tag = _NAMESPACE + element.tag.rpartition("}")[2]
    graphs = list(root.iter(f"{_NAMESPACE}graph"))
    if len(graphs) != 1 or root.tag != f"{_NAMESPACE}graphml":
        raise InputError(f"{name}: must be GraphML with one graph, and none nested in it.")
    _check_ends(graphs[0], name)
    for key in root.iter(f"{_NAMESPACE}key"):
        key.set("attr.type", "string")
        key.set("attr.name", key.get("attr.name") or key.get("id", ""))
    try:
        reader: Any = GraphMLReader(force_multigraph=True)
        keys, defaults = reader.find_graphml_keys(root)
        graph = reader.make_graph(graphs[0], keys, defaults)
    except (nx.NetworkXError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{name}: is not GraphML that can be read: {error}") from None
    shared = {keys[key]["name"]: defaults[key] for key in defaults if keys[key]["for"] == "edge"}
    if shared:
        for _, _, data in graph.edges(data=True):
            data.update(shared | data)
    return _named(graph, name, options)


def _check_ends(graph: Any, name: str) -> None:
    """NetworkX would invent an undeclared node, and merge edges that share an id or a key."""
    ids = [node.get("id") for node in graph.findall(f"{_NAMESPACE}node")]
    declared = set(ids) - {None}
    if len(declared) < len(ids):
        raise InputError(f"{name}: each node needs an id of its own.")
    for number, edge in enumerate(graph.findall(f"{_NAMESPACE}edge")):
        edge.set("id", str(number))
        for end in (edge.get("source"), edge.get("target")):
            if end not in declared:
                raise InputError(f"{name}: an edge ends at `{end}`, which is not among its nodes.")


def _named(graph: Any, name: str, options: Options) -> Draft:
    draft = from_networkx(graph, name, options, _WEIGHT_NAMES)
    names = [data.get("label", data.get("name")) for _, data in graph.nodes(data=True)]
    draft.labels = best_labels(draft.labels, names, draft.notes)
    return draft


def read_graph6(text: str, name: str, options: Options) -> Draft:
    lines = text.split()
    if len(lines) > 1 and all(map(graph6.parse, lines)):
        raise InputError(f"{name}: holds {len(lines):,} graphs. Give one of its lines.")
    if (code := graph6.parse(text.strip())) is None:
        raise InputError(f"{name}: is not a whole graph6 or sparse6 string.")
    check_size(name, code.nodes)
    if code.sparse:
        import networkx as nx

        pairs = list(nx.from_sparse6_bytes(f":{code.size}{code.pairs}".encode()).edges())
    else:
        try:
            pairs = graph6.from_graph6(text)[1]
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return Draft(range(code.nodes), as_pairs(pairs), lambda _: name, directed=False)


def read_matrix_market(text: str, name: str, options: Options) -> Draft:
    from scipy.io import mminfo, mmread

    banner, _, body = text.lstrip().partition("\n")
    # Read as `integer`, a decimal would be cut short without a word.
    banner = re.sub("(?i)^%+MatrixMarket", "%%MatrixMarket", banner).replace("integer", "real")
    data = f"{banner}\n{body.rstrip()}\n".encode()
    try:
        rows, columns, entries, layout, field, _ = mminfo(io.BytesIO(data))
        check_size(name, rows, entries)
        if rows != columns or field == "complex":
            raise ValueError(f"it is {field} and {rows} by {columns}, not real and square")
        if entries > 2 * len(data):
            raise ValueError(f"it promises {entries:,} entries, and is too short for them")
        _check_entries(text, 1 if layout == "array" else 2 if field == "pattern" else 3)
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
    return from_entries(range(1, rows + 1), i, j, values, name)


def _check_entries(text: str, width: int) -> None:
    """SciPy reads as much of a line as it needs, so that 0,5 would be 0."""
    value, ends = r"[-+]?+\d*+\.?+\d*+(?:[eE][-+]?+\d{1,3}+)?+", r"\d++[ \t]++\d++"
    entry = {1: value, 2: ends, 3: rf"{ends}[ \t]++{value}"}[width]
    good = re.match(rf"\s*+(?:%.*+\s*+)*+.*+\s*+(?:{entry}[ \t]*+(?:\n\s*+|\Z))*+", text)
    if good and good.end() < len(text):
        line = text.count("\n", 0, good.end()) + 1
        raise ValueError(f"line {line} is not {counted(width, 'plain number')}")
