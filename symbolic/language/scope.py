"""What names mean at one place of an expression, and the expansion of a file's definitions."""

import ast
import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace

from ...errors import InputError, TooLargeError
from . import build, syntax
from .limits import EXPLODES, MAX_DEPTH, MAX_OPERATIONS
from .names import Definition, Names, is_built_in, within
from .signatures import Sort
from .tree import Call, Node, Variable

_SORT_HINTS = {
    ("condition", "number"): "Count it as `(1 if ... else 0)`.",
    ("number", "condition"): "Compare it with something, as in `x > 0`.",
    ("vector", "number"): "Take one entry, as in `a[i]`, or a product, as in `a @ ones`.",
    ("number", "vector"): "`everyone(x)` is the vector with x in each entry.",
    ("number", "matrix"): "`x * eye` is the matrix with x on its diagonal.",
    ("graph", "matrix"): "`A(G)` is its adjacency matrix.",
    ("graph", "number"): "`size(G)` is its number of edges, and `A(G)` its matrix.",
    ("set", "number"): "`len(S)` is its size. To group, use ( and ).",
    ("set", "vector"): "`indicator(S)` is its vector of 0 and 1.",
    ("vector", "set"): "`support(a)` is the set of players whose entry is not 0.",
    ("number", "set"): "`{i}` is the set of one player.",
    ("condition", "set"): "Join conditions with `and` and `or`.",
}


def require(node: Node, sorts: Sequence[str], where: str) -> Node:
    """The node, if it has one of the sorts."""
    if node.sort in sorts:
        return node
    hint, wanted = _SORT_HINTS.get((node.sort, sorts[0]), ""), " or a ".join(sorts)
    raise InputError(
        f"{where} needs a {wanted}, but `{node.text}` is a {node.sort}. {hint}".strip()
    )


def check_arity(name: str, parameters: Sequence[str], given: int) -> None:
    if given != len(parameters):
        count = f"{len(parameters)} argument{'' if len(parameters) == 1 else 's'}"
        usage = f"{name}({', '.join(parameters)})"
        raise InputError(f"`{name}` takes {count}, not {given}. Write `{usage}`.")


def substituted(tree: Node, variable: Node, value: Node) -> Node:
    """Each substitution can double the tree, so the limit is checked after every one."""
    moved = tree.substitute(variable.value, value)
    if moved.size > MAX_OPERATIONS:
        raise TooLargeError(EXPLODES)
    return moved


@dataclass(frozen=True)
class FunctionVariable:
    name: str
    variable: Variable


@dataclass(frozen=True)
class Payoff:
    """The file's `U` with its leading arguments: a function of a player and a profile."""

    definition: Definition
    leading: tuple[Meaning, ...]

    @property
    def name(self) -> str:
        return self.definition.name


type Meaning = Node | Definition | FunctionVariable | Payoff


@dataclass
class Notes:
    """What is learnt while one expression is read."""

    serials: Iterator[int]
    mentioned: set[str] = field(default_factory=set)
    """The file's variables that the expression names, directly or through definitions."""
    sizes: set[int] = field(default_factory=set)
    """The values of N that written-out graphs and vectors call for."""
    steps: int = 0
    depth: int = 0
    placeholders: Iterator[int] = field(default_factory=itertools.count)

    @contextmanager
    def watching(self) -> Iterator[set[str]]:
        """The file's variables that are named inside the block."""
        before, self.mentioned = self.mentioned, set()
        try:
            yield self.mentioned
        finally:
            before |= self.mentioned
            self.mentioned = before


@dataclass(frozen=True)
class Scope:
    """The place at which a part of an expression is read."""

    names: Names
    notes: Notes
    source: syntax.Source
    grammar: Callable[[Scope, ast.expr], Node]
    local: Mapping[str, Meaning] = field(default_factory=dict)
    in_prelude: bool = False
    """In a derived word's definition, no name of the file is seen."""

    def binding(self, meanings: Mapping[str, Meaning]) -> Scope:
        return replace(self, local={**self.local, **meanings})

    def inside(self, body: str, local: Mapping[str, Meaning], *, in_prelude: bool) -> Scope:
        return Scope(self.names, self.notes, syntax.parse(body), self.grammar, local, in_prelude)

    def fresh(self, name: str, domain: str) -> Node:
        variable = build.variable(f"{name}#{next(self.notes.serials)}", domain)
        return variable.named(self.unclaimed(name)) if self.in_prelude else variable

    def placeholder(self, sort: Sort) -> Node:
        """A variable that is replaced before the tree is finished, and so takes no serial."""
        return Node("var", sort, value=f"#{next(self.notes.placeholders)}")

    def unclaimed(self, name: str) -> str:
        """A name for a variable that the user did not type, which is none of theirs."""
        taken = {word for m in self.local.values() for word in re.findall(r"\w+", _spelling(m))}
        options = itertools.chain([name], (f"{name}{k}" for k in itertools.count(1)))
        return next(new for new in options if new not in taken and not self.names.declares(new))

    def meaning(self, name: ast.Name) -> Meaning | None:
        """What the file or a binder makes of a name; None if it is left to the vocabulary."""
        word = name.id
        if word in self.local or self.in_prelude:
            return self.local.get(word)
        if variable := self.names.variables.get(word):
            self.notes.mentioned.add(word)
            if variable.parameters:
                return FunctionVariable(word, variable)
            return build.variable(word, variable.domain)
        if word in self.names.indices.values():
            return Node("indices", "range", value=word)
        if word not in self.names.definitions and not is_built_in(word):
            called = self.source.is_called(name)
            raise self.error(name, self.names.unknown(word, self.local, called=called))
        return self.names.definitions.get(word)

    def built_in(self, expression: ast.expr) -> str | None:
        """The built-in that the expression names, unless the file hides it."""
        if isinstance(expression, ast.Name) and self.meaning(expression) is None:
            return expression.id
        return None

    def error(self, place: ast.expr, problem: str, *, too_large: bool = False) -> InputError:
        if self.in_prelude:  # The place to show is that of the user's call.
            return (TooLargeError if too_large else InputError)(problem)
        return self.source.error(place, problem, too_large=too_large)

    @contextmanager
    def at(self, place: ast.expr) -> Iterator[None]:
        """Give this place to any bad input that has none yet."""
        try:
            yield
        except InputError as error:
            if "\n" in str(error):
                raise
            raise self.error(place, str(error), too_large=type(error) is TooLargeError) from None

    def read(self, expression: ast.expr, *, or_range: bool = False) -> Node:
        self.notes.steps += 1
        self.notes.depth += 1
        try:
            with self.at(expression):
                node = self._read(expression, or_range)
        finally:
            self.notes.depth -= 1
        if isinstance(expression, ast.Name) and expression.id in self.local and node.text:
            return node  # An argument keeps the words of its caller.
        return node.named(self.typed(expression))

    def _read(self, expression: ast.expr, or_range: bool) -> Node:
        if self.notes.depth > MAX_DEPTH:
            raise TooLargeError(syntax.TOO_DEEP)
        node = self.grammar(self, expression)
        if node.depth > MAX_DEPTH:
            raise TooLargeError(syntax.TOO_DEEP)
        if max(node.size, self.notes.steps) > MAX_OPERATIONS:
            raise TooLargeError(EXPLODES)
        return node if or_range or node.sort != "range" else self._as_set(node, expression)

    def _as_set(self, values: Node, expression: ast.expr) -> Node:
        if values.op not in ("players", "nbrs"):
            typed = self.typed(expression)
            raise InputError(f"`{typed}` is a range. Use it after `in`: `... for x in {typed}`.")
        member = self.fresh("k", "player")
        holds = build.TRUE if values.op == "players" else build.linked(*values.args, member)
        return Node("set", "set", (member, holds)).named("", Call(values.op, values.args, True))

    def read_as(self, expression: ast.expr, sorts: Sequence[str], where: str) -> Node:
        node = self.read(expression)
        with self.at(expression):
            return require(node, sorts, where)

    def typed(self, expression: ast.expr) -> str:
        """The expression as typed. In a derived word, the user's arguments are put in."""
        text = self.source.segment(expression)
        if not self.in_prelude:
            return text

        def spelt(word: re.Match[str]) -> str:
            meaning = self.local.get(word[1])
            if isinstance(meaning, Payoff) and word[2]:
                return "".join(
                    [f"{meaning.name}(", *(f"{_spelling(m)}, " for m in meaning.leading)]
                )
            if meaning is None:
                return word[0]
            whole_argument = (
                re.search(r"(\(|, )$", text[: word.start()]) and text[word.end() :][:1] in ",)"
            )
            spelling = _spelling(meaning)
            return (spelling if whole_argument else syntax.bracketed(spelling)) + word[2]

        return re.sub(r"(\w+)(\(?)", spelt, text)

    def argument(self, expression: ast.expr) -> Meaning:
        """A value or, as a definition's argument may be one, a function."""
        meaning = self.meaning(expression) if isinstance(expression, ast.Name) else None
        is_function = (
            meaning.called if isinstance(meaning, Definition) else not isinstance(meaning, Node)
        )
        return meaning if meaning and is_function else self.read(expression)

    def expand(self, definition: Definition, arguments: Sequence[Meaning]) -> Node:
        check_arity(definition.name, definition.parameters, len(arguments))
        local = dict(zip(definition.parameters, arguments, strict=True))
        inside = self.inside(definition.body, local, in_prelude=False)
        # A long trail of places helps nobody.
        trail = within(f"in the definition `{definition.head}`")
        with trail if self.notes.depth <= 12 else nullcontext(), self.notes.watching() as reads:
            body = inside.read(inside.source.tree)
        return remembering(body, definition.name, arguments, reads, built_in=False)


def remembering(
    body: Node, name: str, arguments: Sequence[Meaning], reads: set[str], *, built_in: bool
) -> Node:
    """The expansion of a call: it is undefined wherever an argument is, and keeps its name."""
    given: list[Node | str] = []
    for argument in arguments:
        parts = argument.leading if isinstance(argument, Payoff) else [argument]
        given += [part if isinstance(part, Node) else part.name for part in parts]
    node = build.needing((value for value in arguments if isinstance(value, Node)), body)
    return node.named(body.text, Call(name, tuple(given), built_in, frozenset(reads)))


def _spelling(meaning: Meaning) -> str:
    if not isinstance(meaning, Node):
        return meaning.name
    return meaning.text or (meaning.value.partition("#")[0] if meaning.op == "var" else "...")
