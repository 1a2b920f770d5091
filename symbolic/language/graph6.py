"""A graph that is written out in graph6."""

from ...errors import InputError
from .tree import Node


def read_graph6(text: str) -> tuple[int, Node]:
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
