"""The heads of built-in words, such as `deg(G: graph, i: player)`, and what their kinds accept."""

from dataclasses import dataclass
from typing import Literal

type Sort = Literal[
    "number", "condition", "vector", "matrix", "set", "graph", "digraph", "range", "clause"
]

NUMERIC: tuple[Sort, ...] = ("number", "vector", "matrix")

SORTS_OF_KIND: dict[str, tuple[Sort, ...]] = {
    # A `player`, `whole` or `profile` argument that is none makes the word undefined.
    **dict.fromkeys(["number", "player", "whole"], ("number",)),
    **dict.fromkeys(["vector", "profile"], ("vector",)),
    "condition": ("condition",),
    "matrix": ("matrix",),
    "set": ("set",),
    "graph": ("graph", "digraph"),
    "undirected": ("graph",),
    "directed": ("digraph",),
}
ARITY_OF_KIND = {"distribution": 1, "mixed": 2}
"""The kinds whose argument is a function."""


@dataclass(frozen=True)
class Signature:
    name: str
    parameters: tuple[str, ...]
    kinds: tuple[str, ...]
    called: bool
    """False for a constant, such as `ones`, which is used without brackets."""

    @classmethod
    def read(cls, head: str) -> Signature:
        name, bracket, rest = head.partition("(")
        pairs = [part.split(": ") for part in rest.removesuffix(")").split(", ") if part]
        return cls(name, tuple(p for p, _ in pairs), tuple(k for _, k in pairs), bool(bracket))

    def __str__(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})" if self.called else self.name
