"""What the names of an edge list's columns say that they hold."""

import re
from collections.abc import Sequence

_SOURCE = "source|src|from|tail|origin|sender|start|ego|parent"
_TARGET = "target|tgt|trg|dst|dest|destination|to|head|receiver|recipient|end|alter|child"
_ROLES = {
    "source": rf"(node|vertex)?({_SOURCE})(node|vertex)?(id|name|label)?",
    "target": rf"(node|vertex)?({_TARGET})(node|vertex)?(id|name|label)?",
    "weight": r"(edge|link|tie)?(weights?|wt|wgt|w)",
    "relation": r"(edge|link|tie|relation(ship)?)?(type|kind|status)|direction|directed|layer(id)?"
    r"|relation(ship)?|rel|interaction|network|wave",
    "id": r"|(edge|row)?(id|index|key)|unnamed0",
    "time": r"t|time(stamp|set)?|date(time)?|year",
    "note": rf"label|colou?r|(note|comment|remark)s?|description|({_SOURCE}|alter|target)\D{{3,}}",
}
_NODE_WORDS = r"node|endnodes|vertex|col|column|id|name|player|agent|user|person|var|v|x"
_NUMBERED = re.compile(r"(\D{2,}|[vx])[01] \1[12]|(\D{2,})(a \2b|i \2j|x \2y)|u v|i j|x y")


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
        min(found, key=lambda k: [end, usual, plain(cells[k])].index(plain(cells[k])))
        for end, usual in (("source", "from"), ("target", "to"))
        if (found := [k for k, other in enumerate(roles) if other == end])
    ]
    return (ends[0], ends[1]) if len(ends) == 2 else None


def twins(cells: Sequence[str]) -> list[tuple[int, int]]:
    """The positions of names that go in pairs, as `node1` and `node2` or `u` and `v` do."""
    names = list(enumerate(map(plain, cells[:30])))
    return [
        (i, j) for i, x in names for j, y in names if x != y and _NUMBERED.fullmatch(f"{x} {y}")
    ]


def series(cells: Sequence[str]) -> dict[str, list[int]]:
    """The positions of names that count, such as `friend1` and `friend2`, by their stem."""
    found: dict[str, list[int]] = {}
    for k, cell in enumerate(cells):
        if counted := re.fullmatch(r"(.*\D)\d+", plain(cell)):
            found.setdefault(counted[1], []).append(k)
    nodes = re.compile(_NODE_WORDS).fullmatch
    return {stem: places for stem, places in found.items() if len(places) > 1 + bool(nodes(stem))}
