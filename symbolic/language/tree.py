"""The sort-checked tree that every engine reads.

Definitions and derived words are already expanded, and constants folded, so an engine needs only
the operations of `primitives.py`. What their records do not say:

- A bound variable's name is `name#serial`.
- Every index is a player variable or is wrapped in `player`. Likewise `index` wraps an argument
  that must lie in a named range, and `whole` one that must be an integer.
- A generator is (body, clause, ...). A clause is for(range, var, ...) or where(condition), and they
  are read left to right. `edges` binds two variables, in sorted order. In `profiles` the last
  player varies fastest. `subsets` and `graphs` count in binary, the first player or pair lowest.
- A generator over a set runs over `players`, or `nbrs`, with a `where`.
- With continuous actions, `actions` is given as `reals`, and `profiles` is infinite. On an interval
  a `where` follows each, and keeps the variable inside.
- graph(i, j, p) reads p for i != j only. Unless its sort is `digraph`, p is symmetric.
- apply(argument, ...) has the function's name as its `value`. A `distribution`, a `mixed` profile
  and `mu` are read only at true profiles and actions: the parser guards them.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from .actions import Actions, AnyFinite
from .primitives import PRIMITIVES, Primitive
from .signatures import Sort

REDUCTIONS = frozenset(op for op, p in PRIMITIVES.items() if "clause" in p.signature.kinds)


@dataclass(frozen=True)
class Call:
    """A derived word, an operator on sets or arrays, or a file's definition, as it was used."""

    name: str
    arguments: tuple[Node | str, ...]
    """As the user gave them. A function or a definition is given by its name."""
    built_in: bool
    reads: frozenset[str] = frozenset()
    """The file's variables that it reads beside its arguments."""


@dataclass(frozen=True)
class Node:
    """One operation on its arguments. Equal subtrees are often one shared object."""

    op: str
    sort: Sort
    args: tuple[Node, ...] = ()
    value: Any = None
    domain: str = ""
    """For `var`: what it ranges over, as a `Variable.domain`."""
    text: str = field(default="", compare=False, repr=False)
    """What the user typed here, for messages. It may be empty inside expanded shorthand."""
    calls: tuple[Call, ...] = field(default=(), init=False, compare=False, repr=False)
    """The calls that expanded to this node, outermost first. `dataclasses.replace` forgets them, so
    that a changed node never keeps a name that it no longer deserves."""
    free: frozenset[str] = field(init=False, compare=False, repr=False)
    """The names of the variables and functions that the value depends on, the sizes apart."""

    def __post_init__(self) -> None:
        own = frozenset([self.value] if self.op in ("var", "apply") else [])
        free = own.union(*(arg.free for arg in self.args)) - {v.value for v in self.bound}
        object.__setattr__(self, "free", free)

    @property
    def primitive(self) -> Primitive:
        return PRIMITIVES[self.op]

    @property
    def bound(self) -> tuple[Node, ...]:
        """The variables that this node binds."""
        if self.op in REDUCTIONS:
            return tuple(v for part in self.args[1:] if part.op == "for" for v in part.args[1:])
        return tuple([self.args[k] for k in PRIMITIVES[self.op].binds])

    @cached_property
    def size(self) -> int:
        """The number of operations, counting a shared subtree each time it occurs."""
        return 1 + sum(arg.size for arg in self.args)

    @cached_property
    def depth(self) -> int:
        return 1 + max((arg.depth for arg in self.args), default=0)

    @cached_property
    def _hash(self) -> int:
        return hash((self.op, self.sort, self.args, self.value))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        # A cached hash is wrong in another process.
        parts = self.op, self.sort, self.args, self.value, self.domain, self.text
        return Node, parts, {"calls": self.calls}

    def named(self, text: str, *calls: Call) -> Node:
        """The same node with another text, and with further calls around its own."""
        twin = object.__new__(Node)
        twin.__dict__.update(self.__dict__, text=text, calls=(*calls, *self.calls))
        return twin

    def word(self, name: str) -> tuple[Node | str, ...] | None:
        """The arguments, if this node is the expansion of that derived word."""
        return next((c.arguments for c in self.calls if c.built_in and c.name == name), None)

    def walk(self) -> Iterator[Node]:
        """This node and all below it, parents first."""
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.args))

    def substitute(self, name: str, replacement: Node) -> Node:
        """The tree with a free variable replaced."""
        done: dict[int, Node] = {}

        def moved(node: Node) -> Node:
            if name not in node.free:
                return node
            if id(node) not in done:
                is_it = node.op == "var"
                new = replacement if is_it else replace(node, args=tuple(map(moved, node.args)))
                calls = [within(call) for call in node.calls if name not in call.reads]
                done[id(node)] = new.named(new.text, *calls) if calls else new
            return done[id(node)]

        def within(call: Call) -> Call:
            arguments = (each if isinstance(each, str) else moved(each) for each in call.arguments)
            return replace(call, arguments=tuple(arguments))

        return moved(self)


@dataclass(frozen=True)
class Variable:
    """What a free variable ranges over."""

    domain: str
    """real, integer, player, action, vector, integer-vector, profile, matrix, set, graph, digraph,
    function, distribution, mixed, or a sort of the file's `[indices]`."""
    parameters: tuple[str, ...] = ()
    """For a function, a distribution or a mixed profile: the domains of its arguments."""

    def __str__(self) -> str:
        listed = ", ".join(self.parameters)
        return f"function({listed})" if self.domain == "function" else self.domain


@dataclass(frozen=True)
class Statement:
    """All that an engine sees of a claim.

    For every N >= 1, all other `sizes` >= 1 and all values of `variables`: if each of `given`
    holds, read in order, then `says` holds. A graph or a vector that is written out adds `N == n`
    in front of `given`.
    """

    says: Node
    given: tuple[Node, ...]
    variables: Mapping[str, Variable]
    """The free variables only, in the order of their declaration."""
    actions: Actions
    indices: Mapping[str, str] = field(default_factory=dict)
    """Each index sort that the claim uses, with the name of its range: 0 to its size - 1."""

    @property
    def sizes(self) -> tuple[str, ...]:
        """The names under which a witness holds sizes other than N."""
        return ("actions",) * isinstance(self.actions, AnyFinite) + tuple(self.indices.values())


@dataclass(frozen=True)
class Formula:
    """A definition with its parameters left open, such as the payoff `U(G, i, a)`."""

    parameters: tuple[Node, ...]
    body: Node
    variables: Mapping[str, Variable]
    """The file's variables that the body reads, such as `theta`."""
    actions: Actions
    indices: Mapping[str, str] = field(default_factory=dict)
