"""The built-in names and operators that take plain values: their sorts, and their trees."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...errors import InputError
from . import build
from .tree import Node, Sort

NUMERIC = ("number", "vector", "matrix")

_ONES = build.everyone(build.number(1))
_ZEROS = build.everyone(build.number(0))
CONSTANTS = {"N": build.N, "ones": _ONES, "zeros": _ZEROS, "eye": Node("diag", "matrix", (_ONES,))}

_ACCEPTS: dict[str, tuple[Sort, ...]] = {
    "G": ("graph", "digraph"),
    **dict.fromkeys("ijx", ("number",)),
    **dict.fromkeys("uv", ("vector",)),
    **dict.fromkeys("pq", ("condition",)),
    "M": ("matrix",),
}


def require(node: Node, sorts: Sequence[str], where: str) -> Node:
    """The node, if it has one of the sorts."""
    if node.sort in sorts:
        return node
    hints = {
        ("condition", "number"): "Count it as `(1 if ... else 0)`.",
        ("number", "condition"): "Compare it with something, as in `x > 0`.",
        ("vector", "number"): "Take one entry, as in `a[i]`, or a product, as in `a @ ones`.",
        ("number", "vector"): "`everyone(x)` is the vector with x in each entry.",
        ("number", "matrix"): "`x * eye` is the matrix with x on its diagonal.",
        ("graph", "matrix"): "`A(G)` is its adjacency matrix.",
        ("graph", "number"): "`size(G)` is its number of edges, and `A(G)` its matrix.",
    }
    hint = hints.get((node.sort, sorts[0]), "")
    wanted = " or a ".join(sorts)
    raise InputError(
        f"{where} needs a {wanted}, but `{node.text}` is a {node.sort}. {hint}".strip()
    )


@dataclass(frozen=True)
class Function:
    parameters: str
    """One letter each, which gives its sort. `i` and `j` must be players."""
    make: Callable[..., Node]

    def call(self, name: str, arguments: Sequence[Node]) -> Node:
        check_arity(name, tuple(self.parameters), len(arguments))
        usage = f"`{name}({', '.join(self.parameters)})`"
        checked = []
        for letter, argument in zip(self.parameters, arguments, strict=True):
            require(argument, _ACCEPTS[letter], f"`{letter}` in {usage}")
            checked.append(build.player(argument) if letter in "ij" else argument)
        return self.make(*checked)


def check_arity(name: str, parameters: Sequence[str], given: int) -> None:
    if given != len(parameters):
        count = f"{len(parameters)} argument{'' if len(parameters) == 1 else 's'}"
        usage = f"{name}({', '.join(parameters)})"
        raise InputError(f"`{name}` takes {count}, not {given}. Write `{usage}`.")


def _plain(op: str, sort: Sort) -> Callable[..., Node]:
    return lambda *args: Node(op, sort, args)


def _undirected(op: str, sort: Sort) -> Callable[[Node], Node]:
    def make(graph: Node) -> Node:
        if graph.sort == "digraph":
            raise InputError(
                f"`{op}` has several meanings in a digraph. Spell yours out with `adj`."
            )
        return Node(op, sort, (graph,))

    return make


def _laplacian(graph: Node) -> Node:
    adjacency = Node("A", "matrix", (graph,))
    degrees = Node("matmul", "vector", (adjacency, _ONES))
    return Node("sub", "matrix", (Node("diag", "matrix", (degrees,)), adjacency))


FUNCTIONS = {
    **{op: Function("x", _plain(op, "number")) for op in ("abs", "sqrt", "exp", "log")},
    **{op: Function("Gij", _plain(op, "number")) for op in ("adj", "weight")},
    **{op: Function("G", _plain(op, "condition")) for op in ("connected", "regular", "bipartite")},
    "implies": Function("pq", _plain("implies", "condition")),
    "deg": Function("Gi", _plain("deg", "number")),
    "size": Function("G", _plain("size", "number")),
    "triangles": Function("G", _undirected("triangles", "number")),
    "tree": Function("G", _undirected("tree", "condition")),
    "add_edge": Function("Gij", lambda graph, i, j: Node("add_edge", graph.sort, (graph, i, j))),
    "switch": Function("vix", build.switch),
    "everyone": Function("x", build.everyone),
    "unit": Function("i", lambda i: build.switch(_ZEROS, i, build.number(1))),
    "A": Function("G", _plain("A", "matrix")),
    "L": Function("G", _laplacian),
    "diag": Function("v", _plain("diag", "matrix")),
    "outer": Function("uv", _plain("outer", "matrix")),
    "trace": Function("M", _plain("trace", "number")),
    "transpose": Function("M", _plain("transpose", "matrix")),
}
RANGE_FUNCTIONS = {
    "edges": Function("G", _plain("edges", "range")),
    "nbrs": Function("Gi", _plain("nbrs", "range")),
}


def binary(sign: str, left: Node, right: Node) -> Node:
    where = f"`{sign}`"
    if sign == "@":
        sorts = [require(side, ("vector", "matrix"), where).sort for side in (left, right)]
        return Node("matmul", ("number", "vector", "matrix")[sorts.count("matrix")], (left, right))
    require(left, NUMERIC, where)
    if sign in ("+", "-"):
        require(right, (left.sort,), f"{where} after a {left.sort}")
        return build.arithmetic("add" if sign == "+" else "sub", left.sort, left, right)
    if sign == "*":
        require(right, NUMERIC, where)
        if "number" not in (left.sort, right.sort):
            raise InputError("`*` needs a number on one side. Write `@` for a matrix product.")
        scalar, other = (left, right) if left.sort == "number" else (right, left)
        return build.arithmetic("mul", other.sort, scalar, other)
    require(right, ("number",), f"the right side of {where}")
    if sign == "/":
        return build.arithmetic("div", left.sort, left, right)
    if sign == "**" and left.sort == "matrix":
        if right.op == "number" and right.value < 0:
            raise InputError("the language has no matrix inverse. Multiply both sides instead.")
        return Node("matrix_power", "matrix", (left, build.whole(right)))
    require(left, ("number",), where)
    if sign == "//":
        return binary("/", binary("-", left, binary("%", left, right)), right)
    return build.arithmetic("pow" if sign == "**" else "mod", "number", left, right)


def comparison(op: str, left: Node, right: Node) -> Node:
    if op in ("eq", "ne"):
        require(right, (left.sort,), f"a comparison with a {left.sort}")
    else:
        for side in (left, right):
            require(side, ("number",), "an inequality")
    return build.condition(op, left, right)


def graph6(text: str) -> tuple[int, Node]:
    """The number of nodes, and the graph."""
    # Python's users double a backslash, and others do not. Only one reading has the right length.
    for typed in (text, text.replace("\\\\", "\\")):
        codes = [ord(letter) - 63 for letter in typed.removeprefix(">>graph6<<")]
        if not codes or not all(0 <= code < 64 for code in codes):
            break
        digits = "".join(f"{code:06b}" for code in codes)
        start, end = (6, 24) if codes[0] == 63 else (0, 6)
        nodes = int(digits[start:end] or "0", 2)
        if nodes and len(digits) - end == -(-(nodes * (nodes - 1) // 2) // 6) * 6:
            pairs = ((i, j) for j in range(nodes) for i in range(j))
            edges = sorted(p for p, digit in zip(pairs, digits[end:], strict=False) if digit == "1")
            return nodes, Node("graph6", "graph", value=tuple(edges))
    raise InputError('this is not a graph in graph6. The path on four nodes is graph6("Ch").')
