"""The graph6 and sparse6 strings of nauty, in files and on the command line."""

import re

from ...errors import InputError
from ..listing.graph6 import from_graph6, line_length
from .assembly import Draft, Options, as_pairs, check_size

_CODE = re.compile(r"(?:>>(?:graph|sparse)6<<)?(:?)(~~[?-~]{6}|~[?-}][?-~]{2}|[?-}])([?-~]*)")


def is_code(text: str) -> bool:
    """Whether the text is one whole graph6 or sparse6 string."""
    code = _CODE.fullmatch(text)
    if code is None:
        return False
    return bool(code[1]) or len(code[2] + code[3] + "\n") == line_length(_nodes(code[2]))


def read_code(text: str, name: str, options: Options) -> Draft:
    lines = text.split()
    if len(lines) > 1 and all(map(is_code, lines)):
        raise InputError(f"{name}: holds {len(lines):,} graphs. Give one of its lines.")
    code = _CODE.fullmatch(text.strip())
    if code is None or not is_code(code[0]):
        raise InputError(f"{name}: is not a whole graph6 or sparse6 string.")
    nodes = _nodes(code[2])
    check_size(name, nodes)
    if code[1]:
        import networkx as nx

        pairs = list(nx.from_sparse6_bytes(f":{code[2]}{code[3]}".encode()).edges())
    else:
        try:
            pairs = from_graph6(code[2] + code[3])[1]
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return Draft(range(nodes), as_pairs(pairs), lambda _: name, directed=False)


def _nodes(size: str) -> int:
    digits = size[len(size) // 4 :]
    return sum((ord(digit) - 63) << 6 * k for k, digit in enumerate(reversed(digits)))
