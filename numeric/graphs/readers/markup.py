"""GML, GraphML, GEXF and node-link JSON, through NetworkX.

Each is read as a directed multigraph, so that no edge is lost or turned round. The code around the
calls keeps weights exact, and stops where the library would invent a node.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
lazy import json
lazy from xml.etree import ElementTree

lazy import networkx as nx
lazy from networkx.readwrite.gexf import GEXFReader
lazy from networkx.readwrite.graphml import GraphMLReader

from ....errors import InputError
from .assembly import Draft, Options
from .labels import best_labels
from .objects import from_networkx

_GML_TOKEN = re.compile(r'"[^"]*"|#.*|([A-Za-z_][\w.-]*+)(\s++)([^\s"\[\]]*+)')
_GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"
_GEXF = "{http://www.gexf.net/1.2draft}"
_DIRECTED = "Directed"
"""An attribute for what the source says of direction, under a name that NetworkX leaves alone."""


@contextmanager
def _reading(name: str, format: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except RecursionError:
        raise InputError(f"{name}: is not valid {format}: its brackets nest too deeply.") from None
    except (nx.NetworkXError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{name}: is not valid {format}: {str(error)[:200]}.") from None


def _named(graph: Any, name: str, options: Options, directed: bool | None) -> Draft:
    draft = from_networkx(graph, name, options, directed, asks=True)
    names = [data.get("label", data.get("name")) for _, data in graph.nodes(data=True)]
    draft.labels = best_labels(draft.labels, names, draft.notes)
    return draft


def read_gml(text: str, name: str, options: Options) -> Draft:
    def plain(token: re.Match[str]) -> str:
        # NetworkX rounds decimals, reads 1e-3 as 1, and knows neither `Inf` nor `true`.
        if not token[1]:
            return token[0].replace("\n", " ")
        key = {"directed": _DIRECTED, "key": "Key"}.get(token[1], re.sub(r"^_|\W", "x", token[1]))
        bare = not token[3] or re.fullmatch(r"-?\d{1,18}", token[3])
        return f"{key}{token[2]}{token[3] if bare else f'"{token[3]}"'}"

    text = _GML_TOKEN.sub(plain, text)
    text = re.sub(r"(?m)^(.*?\bgraph\s*\[)", r"\1 multigraph 1 directed 1 ", text, count=1)
    with _reading(name, "GML"):
        graph = nx.parse_gml(text, label="id")
    return _named(graph, name, options, graph.graph.get(_DIRECTED) in (1, "true"))


def _xml(text: str, name: str, format: str, namespace: str) -> tuple[Any, Any]:
    """The root and the one graph, with the namespace that NetworkX expects."""
    if "<!ENTITY" in text:
        raise InputError(f"{name}: declares XML entities, which are not read. Remove its DOCTYPE.")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise InputError(f"{name}: is not valid XML: {error}.") from None
    for element in root.iter():
        element.tag = namespace + element.tag.rpartition("}")[2]
    graphs = list(root.iter(f"{namespace}graph"))
    if len(graphs) != 1 or root.tag != namespace + format.lower():
        raise InputError(f"{name}: must be {format} with one graph, and none nested in it.")
    edges = list(root.iter(f"{namespace}edge"))
    _check_ends(name, list(root.iter(f"{namespace}node")), edges)
    for number, edge in enumerate(edges):
        edge.set("id", str(number))  # Edges that share an id would be merged.
    return root, graphs[0]


def _check_ends(name: str, nodes: Sequence[Any], edges: Sequence[Any]) -> None:
    declared = {node.get("id") for node in nodes} - {None}
    if len(declared) < len(nodes):
        raise InputError(f"{name}: each node needs an id of its own.")
    for end in (edge.get(side) for edge in edges for side in ("source", "target")):
        if end not in declared:
            raise InputError(f"{name}: an edge ends at `{end}`, which is not among its nodes.")


def _add_data(graph: Any, stated: dict[str, dict[str, str]]) -> None:
    """Give each edge what its element says, by the edge's id."""
    for _, _, key, data in graph.edges(keys=True, data=True):
        data.update(stated[str(key)])


def read_graphml(text: str, name: str, options: Options) -> Draft:
    root, top = _xml(text, name, "GraphML", _GRAPHML)
    directed = top.get("edgedefault") == "directed"
    top.set("edgedefault", "directed")
    for key in root.iter(f"{_GRAPHML}key"):
        key.set("attr.type", "string")
        key.set("attr.name", key.get("attr.name") or key.get("id", ""))
    edges = top.iter(f"{_GRAPHML}edge")
    stated = {x.get("id"): {_DIRECTED: x.attrib.pop("directed", "")} for x in edges}
    with _reading(name, "GraphML"):
        reader: Any = GraphMLReader(force_multigraph=True)
        keys, defaults = reader.find_graphml_keys(root)
        for key in {data.get("key") for data in top.iter(f"{_GRAPHML}data")} - keys.keys():
            keys[key] = {"name": key, "type": str, "for": "all"}  # Gephi leaves some undeclared.
        graph = reader.make_graph(top, keys, defaults)
        _add_data(graph, stated)
    wanted = (key for key in defaults if keys[key]["for"] in ("edge", "all", None))
    shared = {keys[key]["name"]: defaults[key] for key in wanted}
    for _, _, data in graph.edges(data=True):
        data.update(shared | data)
    return _named(graph, name, options, directed)


def read_gexf(text: str, name: str, options: Options) -> Draft:
    root, top = _xml(text, name, "GEXF", _GEXF)
    directed = top.get("defaultedgetype") == "directed"
    top.set("defaultedgetype", "directed")
    for element in root.iter():
        for key in ("start", "end", "mode", "timeformat"):
            element.attrib.pop(key, None)
        element[:] = [x for x in element if not x.tag.endswith(("}spells", "}slices"))]
        if element.tag.endswith("}attribute"):
            element.set("type", "string")
    stated = {}
    for edge in top.iter(f"{_GEXF}edge"):
        if len({value.get("for") for value in edge.iter(f"{_GEXF}attvalue")}) < sum(map(len, edge)):
            raise InputError(f"{name}: its edges change over time. Export one moment of it.")
        own = {key: edge.attrib.pop(key) for key in ("weight", "kind") if key in edge.attrib}
        stated[edge.get("id")] = own | {_DIRECTED: edge.attrib.pop("type", "")}
    with _reading(name, "GEXF"):
        reader: Any = GEXFReader(version="1.2draft")
        reader.simple_graph = False
        graph = reader.make_graph(top)
        for _, _, data in graph.edges(data=True):
            data.update(graph.graph.get("edge_default", {}) | data | stated[data["id"]])
    return _named(graph, name, options, directed)


def read_node_link(text: str, name: str, options: Options) -> Draft:
    with _reading(name, "node-link JSON"):
        data = json.loads(text, parse_float=str)
        edges = data.get("edges", data.get("links")) if isinstance(data, dict) else None
        if not isinstance(edges, list) or not isinstance(nodes := data.get("nodes"), list):
            raise InputError(
                f"{name}: only node-link JSON is read, with a list of `nodes` and one of `edges` "
                "or `links`. Export the graph so, or as GraphML."
            )
        ends = [edge.get(side) for edge in edges for side in ("source", "target")]
        for number, item in (*enumerate(nodes), *enumerate(edges)):
            item.update({key: repr(x) for key, x in item.items() if isinstance(x, list | dict)})
            item.pop("key", None)
            item.setdefault("id", number)
        ids = {node["id"] for node in nodes}
        if all(isinstance(end, int) for end in ends) and not any(isinstance(x, int) for x in ids):
            for number, node in enumerate(nodes):  # D3 once named the ends by their places.
                node.update(label=node["id"], id=number)
        _check_ends(name, nodes, edges)
        parsed = {"nodes": nodes, "edges": edges}
        graph = nx.node_link_graph(parsed, directed=True, multigraph=True, edges="edges")
    directed = data.get("directed")
    return _named(graph, name, options, directed if isinstance(directed, bool) else None)
