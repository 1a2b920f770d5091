"""The graph6 and sparse6 strings of nauty: a size, then bits in groups of six, each plus 63."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from ...errors import InputError
from .assembly import Draft, Options, as_pairs, check_size

_CODE = re.compile(r"(?:>>(?:graph|sparse)6<<)?(:?)(~~[?-~]{6}|~[?-}][?-~]{2}|[?-}])([?-~]*)")


def encode(nodes: int, edges: Iterable[Sequence[int]]) -> str:
    """The graph6 string of an undirected graph with at most 258,047 nodes."""
    size = [nodes] if nodes < 63 else [63, nodes >> 12, nodes >> 6 & 63, nodes & 63]
    groups = [0] * _length(nodes)
    for edge in edges:
        i, j = sorted(map(int, edge))
        group, bit = divmod(j * (j - 1) // 2 + i, 6)
        groups[group] |= 32 >> bit
    return bytes(63 + group for group in size + groups).decode()


def is_code(text: str) -> bool:
    """Whether the text is one whole graph6 or sparse6 string."""
    match = _CODE.fullmatch(text)
    return match is not None and bool(match[1] or len(match[3]) == _length(_nodes(match[2])))


def read_code(text: str, name: str, options: Options) -> Draft:
    import networkx as nx

    codes = text.split()
    if len(codes) > 1 and all(map(is_code, codes)):
        raise InputError(f"{name}: holds {len(codes):,} graphs. Give one of its lines.")
    match = _CODE.fullmatch(text.strip())
    if match is None or not is_code(match[0]):
        raise InputError(f"{name}: is not a whole graph6 or sparse6 string.")
    nodes = _nodes(match[2])
    check_size(name, nodes)
    if match[1]:
        pairs = as_pairs(list(nx.from_sparse6_bytes(match[0].encode()).edges()))
    else:
        groups = np.frombuffer(match[3].encode(), np.uint8) - 63
        bits = np.unpackbits(groups[:, None], axis=1)[:, 2:].ravel()
        pairs = nth_pairs(np.flatnonzero(bits))
        if pairs.max(initial=-1) >= nodes:
            raise InputError(f"{name}: is not graph6, as it has bits past its last pair.")
    return Draft(range(nodes), pairs, lambda _: name, directed=False)


def nth_pairs(ranks: np.ndarray) -> np.ndarray:
    """The pairs at these places in graph6's order: (0, 1), (0, 2), (1, 2), (0, 3) and so on."""
    j = ((1 + np.sqrt(1 + 8.0 * ranks)) / 2).astype(np.int64)
    return np.column_stack([ranks - j * (j - 1) // 2, j])


def _nodes(size: str) -> int:
    digits = size[{1: 0, 4: 1, 8: 2}[len(size)] :]
    return sum((ord(digit) - 63) << 6 * k for k, digit in enumerate(reversed(digits)))


def _length(nodes: int) -> int:
    return (nodes * (nodes - 1) // 2 + 5) // 6
