"""From syntax to the sort-checked tree: names are resolved and definitions expanded."""

import ast
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...errors import InputError, TooLargeError
from . import binders, build, syntax, vocabulary
from .limits import EXPLODES, MAX_DEPTH, MAX_OPERATIONS
from .names import BUILT_IN, RANGES, Definition, Names, within
from .numbers import rational
from .tree import Node, Variable
from .vocabulary import CONSTANTS, FUNCTIONS, NUMERIC, RANGE_FUNCTIONS, check_arity, require

_SIGNS = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//"},
    **{ast.Mod: "%", ast.Pow: "**", ast.MatMult: "@"},
}
_RELATIONS = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}


@dataclass(frozen=True)
class FunctionVariable:
    name: str
    variable: Variable


Meaning = Node | Definition | FunctionVariable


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


@dataclass(frozen=True)
class Scope:
    """The place at which a part of an expression is read."""

    names: Names
    notes: Notes
    source: syntax.Source
    local: Mapping[str, Meaning] = field(default_factory=dict)

    def binding(self, meanings: Mapping[str, Meaning]) -> Scope:
        return replace(self, local={**self.local, **meanings})

    def fresh(self, name: str, domain: str) -> Node:
        return build.variable(f"{name}#{next(self.notes.serials)}", domain)

    def meaning(self, name: str) -> Meaning | None:
        """What the file or a binder makes of a name; None if it is left to the vocabulary."""
        if name in self.local:
            return self.local[name]
        if variable := self.names.variables.get(name):
            self.notes.mentioned.add(name)
            if variable.domain == "function":
                return FunctionVariable(name, variable)
            return build.variable(name, variable.domain)
        if name not in self.names.definitions and name not in BUILT_IN:
            raise InputError(self.names.unknown(name, self.local))
        return self.names.definitions.get(name)

    def built_in(self, expression: ast.expr) -> str | None:
        """The built-in that the expression names, unless the file hides it."""
        if isinstance(expression, ast.Name) and self.meaning(expression.id) is None:
            return expression.id
        return None

    def read(self, expression: ast.expr) -> Node:
        self.notes.steps += 1
        self.notes.depth += 1
        try:
            if self.notes.depth > MAX_DEPTH:
                raise TooLargeError(syntax.TOO_DEEP)
            node = self._read(expression)
            if node.depth > MAX_DEPTH:
                raise TooLargeError(syntax.TOO_DEEP)
            if max(node.size, self.notes.steps) > MAX_OPERATIONS:
                raise TooLargeError(EXPLODES)
        except InputError as error:
            if "\n" in str(error):  # It shows its place already.
                raise
            too_large = isinstance(error, TooLargeError)
            raise self.source.error(expression, str(error), too_large=too_large) from None
        finally:
            self.notes.depth -= 1
        if isinstance(expression, ast.Name) and expression.id in self.local and node.text:
            return node  # An argument keeps the words of its caller.
        return replace(node, text=self.source.segment(expression))

    def read_as(self, expression: ast.expr, sorts: Sequence[str], where: str) -> Node:
        node = self.read(expression)
        try:
            return require(node, sorts, where)
        except InputError as error:
            raise self.source.error(expression, str(error)) from None

    def argument(self, expression: ast.expr) -> Meaning:
        """A value or, as a definition's argument may be one, a function."""
        meaning = self.meaning(expression.id) if isinstance(expression, ast.Name) else None
        callable_definition = isinstance(meaning, Definition) and meaning.called
        if meaning and (callable_definition or isinstance(meaning, FunctionVariable)):
            return meaning
        return self.read(expression)

    def expand(self, definition: Definition, arguments: Sequence[Meaning]) -> Node:
        check_arity(definition.name, definition.parameters, len(arguments))
        local = dict(zip(definition.parameters, arguments, strict=True))
        inside = Scope(self.names, self.notes, syntax.parse(definition.body), local)
        if self.notes.depth > 12:  # A longer trail of places helps nobody.
            body = inside.read(inside.source.tree)
        else:
            with within(f"in the definition `{definition.head}`"):
                body = inside.read(inside.source.tree)
        return build.needing((value for value in arguments if isinstance(value, Node)), body)

    def _read(self, expression: ast.expr) -> Node:
        match expression:
            case ast.Constant(bool() as truth):
                return Node("truth", "condition", value=truth)
            case ast.Constant(int() | float()):
                return build.number(rational(self.source.digits(expression)))
            case ast.Name(name):
                return self._name(name)
            case ast.UnaryOp(ast.Not(), operand):
                return build.condition("not", self.read_as(operand, ["condition"], "`not`"))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                node = self.read_as(operand, NUMERIC, "a sign")
                return build.arithmetic("neg", node.sort, node) if type(sign) is ast.USub else node
            case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
                return vocabulary.binary(_SIGNS[type(sign)], self.read(left), self.read(right))
            case ast.BoolOp(connective, parts):
                op = "and" if isinstance(connective, ast.And) else "or"
                return build.condition(
                    op, *(self.read_as(p, ["condition"], f"`{op}`") for p in parts)
                )
            case ast.Compare():
                return self._chain(expression)
            case ast.IfExp(test, then, otherwise):
                chosen, first = self.read_as(test, ["condition"], "`if`"), self.read(then)
                second = self.read_as(otherwise, [first.sort], f"`else` after a {first.sort}")
                return Node("if", first.sort, (chosen, first, second))
            case ast.Subscript(whole, index):
                return self._entry(whole, index.elts if isinstance(index, ast.Tuple) else [index])
            case ast.ListComp() | ast.List():
                return binders.vector(self, expression)
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(name, arguments)
            case ast.Call(_, _, []) if not isinstance(expression.func, ast.Attribute):
                raise InputError("only a name can be called. Write a product as `2 * (x + y)`.")
            case ast.GeneratorExp():
                raise InputError("a generator belongs in `sum`, `all` or the like.")
            case ast.Attribute(attr="T"):
                raise InputError(
                    "write `transpose(M)`. A vector needs no transposing: `a @ M @ a`."
                )
            case ast.Tuple():
                raise InputError("a comma cannot stand here. Join conditions with `and`.")
        raise InputError("this is not part of the claim language.")

    def _name(self, name: str) -> Node:
        meaning = self.meaning(name)
        if isinstance(meaning, Node):
            return meaning
        if isinstance(meaning, Definition):
            if meaning.called:
                raise InputError(f"`{name}` needs its brackets. Write `{meaning.head}`.")
            return self.expand(meaning, [])
        if meaning is None and name in CONSTANTS:
            return CONSTANTS[name]
        if meaning is None and name in RANGES:
            raise InputError(f"`{name}` is a range. Use it after `in`: `... for x in {name}`.")
        if meaning is None and name == "inf":
            raise InputError("`inf` is no number. It stands only in `limit(e, x, inf)`.")
        declare = "" if meaning else ", or declare a variable of that name under [variables]"
        raise InputError(f"`{name}` is a function. Call it, as in `{name}(...)`{declare}.")

    def _chain(self, chain: ast.Compare) -> Node:
        if isinstance(chain.ops[0], ast.In | ast.NotIn) and len(chain.ops) == 1:
            member = binders.membership(self, chain.left, chain.comparators[0])
            return member if isinstance(chain.ops[0], ast.In) else build.condition("not", member)
        if any(type(relation) not in _RELATIONS for relation in chain.ops):
            raise InputError("compare with `==`, `!=`, `<`, `<=`, `>` or `>=`.")
        sides = itertools.pairwise([self.read(side) for side in (chain.left, *chain.comparators)])
        links = [
            vocabulary.comparison(_RELATIONS[type(relation)], *pair)
            for relation, pair in zip(chain.ops, sides, strict=True)
        ]
        return build.condition("and", *links)

    def _entry(self, whole: ast.expr, indices: Sequence[ast.expr]) -> Node:
        if isinstance(whole, ast.Name) and isinstance(self.meaning(whole.id), FunctionVariable):
            raise InputError(f"`{whole.id}` is a function. Write `{whole.id}(...)`.")
        node = self.read_as(whole, ["vector", "matrix"], "an index")
        if len(indices) != (1 if node.sort == "vector" else 2):
            raise InputError("a vector takes one index, `a[i]`, and a matrix two, `M[i, j]`.")
        players = [build.player(self.read_as(index, ["number"], "an index")) for index in indices]
        return Node("at" if node.sort == "vector" else "entry", "number", (node, *players))

    def _call(self, name: str, arguments: Sequence[ast.expr]) -> Node:
        meaning = self.meaning(name)
        if isinstance(meaning, Definition) and (meaning.called or not arguments):
            return self.expand(meaning, [self.argument(argument) for argument in arguments])
        if isinstance(meaning, FunctionVariable):
            return self._apply(meaning, arguments)
        if meaning is None and name in FUNCTIONS:
            return FUNCTIONS[name].call(name, [self.read(argument) for argument in arguments])
        if meaning is None and name in binders.FORMS:
            return binders.FORMS[name](self, arguments)
        if meaning is None and name == "graph6":
            return self._graph6(arguments)
        if meaning is None and name in (*RANGE_FUNCTIONS, "range"):
            raise InputError(f"`{name}` gives a range. Use it after `in`, in a generator.")
        hidden = " It hides the built-in of that name." if meaning and name in BUILT_IN else ""
        raise InputError(
            f"`{name}` is not a function.{hidden} Write `{name}` alone, `{name}[i]` for an entry, "
            f"or `{name} * (...)` for a product."
        )

    def _apply(self, function: FunctionVariable, arguments: Sequence[ast.expr]) -> Node:
        check_arity(function.name, function.variable.parameters, len(arguments))
        values = []
        for domain, argument in zip(function.variable.parameters, arguments, strict=True):
            value = self.read_as(argument, [build.SORT_OF_DOMAIN[domain]], f"`{function.name}`")
            narrow = {"player": build.player, "integer": build.whole}.get(domain)
            values.append(narrow(value) if narrow else value)
        return Node("apply", "number", tuple(values), function.name)

    def _graph6(self, arguments: Sequence[ast.expr]) -> Node:
        match arguments:
            case [ast.Constant(str() as text)]:
                nodes, graph = vocabulary.graph6(text)
                self.notes.sizes.add(nodes)
                return graph
        raise InputError('`graph6` takes one quoted string, as in graph6("Ch").')
