"""The graph6 format, to and from arrays.

After the number of nodes come the pairs (0,1), (0,2), (1,2), (0,3), ..., a bit each and six bits
to a character, offset by 63.
"""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ....errors import InputError

_OFFSET = 63
_LONG = 63
"""The digit that announces a number of nodes too large for one character."""
_CODE = re.compile(r"(?:>>(?:graph|sparse)6<<)?(:?)(~~[?-~]{6}|~[?-}][?-~]{2}|[?-}])([?-~]*)")


def _digits(bits: NDArray[np.uint8]) -> bytes:
    return ((np.packbits(bits.reshape(-1, 6), axis=1) >> 2) + _OFFSET).tobytes()


def _size_prefix(nodes: int) -> bytes:
    marks, width = (0, 1) if nodes < _LONG else (1, 3) if nodes < _LONG << 12 else (2, 6)
    digits = [_LONG] * marks + [nodes >> 6 * place & 63 for place in reversed(range(width))]
    return bytes(digit + _OFFSET for digit in digits)


def _width(nodes: int) -> int:
    return -(-(nodes * (nodes - 1) // 2) // 6)


def to_graph6(nodes: int, edges: ArrayLike) -> str:
    """The graph6 text of a simple graph, given as pairs in any order."""
    low, high = np.sort(np.asarray(edges, dtype=np.int64).reshape(-1, 2), axis=1).T
    bits = np.zeros(6 * _width(nodes), np.uint8)
    bits[high * (high - 1) // 2 + low] = 1
    return (_size_prefix(nodes) + _digits(bits)).decode()


def matrix_graph6(adjacency: NDArray[np.uint8]) -> str:
    return to_graph6(len(adjacency), np.argwhere(adjacency))


class Code(NamedTuple):
    sparse: bool
    nodes: int
    size: str
    """The characters that give the number of nodes."""
    pairs: str


def parse(text: str) -> Code | None:
    """The parts of one whole graph6 or sparse6 string, or None if the text is not one."""
    if not (match := _CODE.fullmatch(text)):
        return None
    colon, size, pairs = match.groups()
    digits = reversed(size[len(size) // 4 :].encode())
    nodes = sum((digit - _OFFSET) << 6 * place for place, digit in enumerate(digits))
    return Code(bool(colon), nodes, size, pairs) if colon or len(pairs) == _width(nodes) else None


def from_graph6(text: str) -> tuple[int, NDArray[np.int64]]:
    """The number of nodes, and the edges as sorted rows i < j."""
    code = parse(text.strip())
    if code is None or code.sparse:
        raise InputError(f"`{text[:40]}` is not graph6.")
    nodes, digits = code.nodes, np.frombuffer(code.pairs.encode(), np.uint8) - np.uint8(_OFFSET)
    places = np.flatnonzero(np.unpackbits(digits[:, None].view(np.uint8), axis=1)[:, 2:])
    column_starts = np.arange(nodes + 1).cumsum()
    high = np.searchsorted(column_starts, places, side="right")
    if high.size and high[-1] >= nodes:
        raise InputError(f"`{text[:40]}` is not graph6: it has a bit past the last pair of nodes.")
    edges = np.column_stack([places - column_starts[high - 1], high])
    return nodes, edges[np.argsort(edges[:, 0], kind="stable")]


def line_length(nodes: int) -> int:
    """The bytes in one line of graph6, with its newline."""
    return len(_size_prefix(nodes)) + _width(nodes) + 1


def columns_of_lines(lines: bytes, nodes: int) -> NDArray[np.uint16]:
    """Lines of graph6 on up to 16 nodes, as in `unlabelled.Columns`."""
    characters = np.frombuffer(lines, np.uint8).reshape(-1, line_length(nodes)).T[1:-1]
    # A column starts at its lowest node, so the bits of each character are read backwards.
    backwards = np.array([int(f"{(byte - _OFFSET) % 64:06b}"[::-1], 2) for byte in range(127)])
    digits = backwards.astype(np.uint32).take(characters)
    columns = np.zeros((nodes, digits.shape[1]), np.uint16)
    for node in range(1, nodes):
        start = node * (node - 1) // 2
        first, last = start // 6, (start + node - 1) // 6
        window = sum(digits[place] << 6 * (place - first) for place in range(first, last + 1))
        columns[node] = (window >> start % 6) & ((1 << node) - 1)
    return np.ascontiguousarray(columns.T)
