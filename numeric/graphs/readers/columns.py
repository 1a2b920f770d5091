"""What the names of an edge list's columns say that they hold."""

import re
from collections.abc import Sequence

_ROLES = {
    "source": r"(node|vertex)?(source|src|from|tail|origin|sender|start|ego|parent)(node|vertex)?"
    r"(id|name|label)?",
    "target": r"(node|vertex)?(target|tgt|trg|dst|dest|destination|to|head|receiver|recipient|end"
    r"|alter|child)(node|vertex)?(id|name|label)?",
    "weight": r"(edge|link|tie)?(weights?|wt|wgt|w)",
    "type": r"type|direction|directed",
    "id": r"|(edge|row)?(id|index|key)|unnamed0|label|time(stamp|set)?|date|year",
}
# Pairs of names that a header may have, but nodes too: node1 and node2, u and v.
_NUMBERED = re.compile(
    r"(node|endnodes|vertex|col|column|id|name|player|agent|user|person|var|v|x)[01a] \1[12b]"
    r"|u v|i j|x y"
)


def plain(name: str) -> str:
    """A column's name without case, punctuation or a unit in brackets."""
    return re.sub(r"[(\[（].*|[\W_]", "", name.casefold())


def role(name: str) -> str | None:
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, plain(name))), None)


def named_ends(cells: Sequence[str]) -> tuple[int, int] | None:
    """The positions of the source and the target, if the row names both."""
    # `source` beside `source_name`, or `from` beside `start`: the plainer name is the end.
    roles = [role(cell) for cell in cells[:100]]
    ends = [
        min(found, key=lambda k: plain(cells[k]) not in ("source", "target", "from", "to"))
        for end in ("source", "target")
        if (found := [k for k, other in enumerate(roles) if other == end])
    ]
    return (ends[0], ends[1]) if len(ends) == 2 else None


def numbered_ends(cells: Sequence[str]) -> tuple[int, int] | None:
    """The positions of two neighbouring names such as `node1` and `node2`."""
    for k in range(len(cells) - 1):
        for i, j in ((k, k + 1), (k + 1, k)):
            if _NUMBERED.fullmatch(f"{plain(cells[i])} {plain(cells[j])}"):
                return i, j
    return None
