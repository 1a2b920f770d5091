"""From an expression of the claim language to Python that calls the parts of a witness script.

The output is built from known forms only. No text of a claim file reaches it but identifiers, and
those are renamed wherever they could mean something else.
"""

import ast
import builtins
import keyword
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction

from ...errors import InputError, TooLargeError
from ...symbolic.language import syntax
from ...symbolic.language.claims import Claim
from ...symbolic.language.graph6 import read_graph6
from ...symbolic.language.names import REDUCERS, Definition, is_built_in
from ...symbolic.language.numbers import rational
from ...symbolic.language.tree import Node

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.MatMult: "@"}
_RELATIONS = {
    **{ast.Eq: ("==", "eq"), ast.NotEq: ("!=", "ne"), ast.Lt: ("<", "lt")},
    **{ast.LtE: ("<=", "le"), ast.Gt: (">", "gt"), ast.GtE: (">=", "ge")},
}
_PARTS = {"range": "count_up", "max": "largest", "min": "least"}


def claim_nodes(claim: Claim) -> Iterator[Node]:
    return (node for top in (claim.statement.says, *claim.statement.given) for node in top.walk())


def number(value: int | Fraction) -> str:
    top, bottom = value.numerator, value.denominator
    # Python's parser refuses very long decimal literals.
    write = hex if max(abs(top), bottom).bit_length() > 10_000 else str
    return write(top) if bottom == 1 else f"Q({write(top)}, {write(bottom)})"


class Translator:
    """Collects the definitions that its translations have used."""

    def __init__(self, claim: Claim, reserved: Collection[str], *, symbolic: bool) -> None:
        self.file, self.symbolic = claim.file, symbolic
        self.term_sorts: dict[str, set[str]] = {}
        """The sorts that the term of a sum has, by its text. An empty sum has that sort too."""
        for node in claim_nodes(claim):
            if node.op == "sum":
                self.term_sorts.setdefault(node.args[0].text, set()).add(node.sort)
        self.reserved = {*reserved, *dir(builtins), *keyword.kwlist, "__debug__"}
        self.definitions: dict[str, str] = {}
        self.varied: set[str] = set()
        """The file's variables that a derivative or a limit moves."""

    def name(self, word: str) -> str:
        """A user's name, clear of ours. Distinct names stay distinct."""
        if not word.isidentifier():
            raise InputError(f"`{word}` is not a name.")
        clash = word in self.reserved or word.startswith(("_", "my_"))
        return f"my_{word}" if clash else word

    def expression(self, text: str, parameters: Collection[str] = ()) -> str:
        source = syntax.parse(text)
        return self.part(source, source.tree, parameters)

    def part(self, source: syntax.Source, node: ast.expr, local: Collection[str] = ()) -> str:
        # Every operand is bracketed on the way, and Python's printer drops what is not needed.
        try:
            return ast.unparse(ast.parse(_Reading(self, source, frozenset(local)).code(node)))
        except SyntaxError, RecursionError, MemoryError:
            raise TooLargeError(f"{self.file.name}: nests too deeply for a script.") from None

    def define(self, definition: Definition) -> str:
        name = self.name(definition.name)
        if name not in self.definitions:
            try:
                body = self.expression(definition.body, definition.parameters)
            except TooLargeError:
                raise
            except InputError:  # It is passed along but never called, so it was never checked.
                body = "None"
            parameters = ", ".join(map(self.name, definition.parameters))
            self.definitions[name] = f"def {name}({parameters}):\n    return {body}"
        return name


class _Reading:
    def __init__(
        self, translator: Translator, source: syntax.Source, local: frozenset[str]
    ) -> None:
        self.translator, self.source, self.local = translator, source, local
        self.file = translator.file

    def is_built_in(self, word: str) -> bool:
        own = (self.local, self.file.variables, self.file.definitions)
        return not any(word in names for names in own)

    def codes(self, nodes: Sequence[ast.expr]) -> str:
        return ", ".join(map(self.code, nodes))

    def code(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(bool() as truth):
                return str(truth)
            case ast.Constant(int() | float()):
                return number(rational(self.source.segment(node)))
            case ast.Name(word):
                return self.named(word)
            case ast.UnaryOp(ast.Not() | ast.USub() | ast.UAdd() as op, operand):
                mark = {ast.Not: "not ", ast.USub: "-", ast.UAdd: ""}[type(op)]
                return f"({mark}{self.code(operand)})"
            case ast.BinOp(left, op, right):
                return self.binary(self.code(left), op, self.code(right))
            case ast.BoolOp(op, operands):
                word = " and " if isinstance(op, ast.And) else " or "
                return f"({word.join(map(self.code, operands))})"
            case ast.Compare(left, [ast.In() | ast.NotIn() as op], [values]):
                test = f"member({self.code(left)}, {self.values(values)})"
                return test if isinstance(op, ast.In) else f"(not {test})"
            case ast.Compare(left, ops, rights) if all(type(op) in _RELATIONS for op in ops):
                return self.comparison([self.code(side) for side in (left, *rights)], ops)
            case ast.IfExp(test, then, otherwise):
                return f"({self.code(then)} if {self.code(test)} else {self.code(otherwise)})"
            case ast.Subscript(whole, index):
                indices = index.elts if isinstance(index, ast.Tuple) else [index]
                return f"({self.code(whole)})[{self.codes(indices)}]"
            case ast.List(items):
                return f"Array([{self.codes(items)}])"
            case ast.ListComp():
                return f"Array({self.generator(node)})"
            case ast.Call(ast.Name(word), arguments, []):
                if self.is_built_in(word):
                    return self.built_in(word, arguments)
                head = self.named(word).removesuffix("()")
                return f"{head}({self.codes(arguments)})"
        raise InputError("this is not part of the claim language.")

    def named(self, word: str) -> str:
        if word in self.local or word in self.file.variables:
            return self.translator.name(word)
        if definition := self.file.definitions.get(word):
            return self.translator.define(definition) + ("" if definition.called else "()")
        if word not in ("N", "ones", "zeros", "eye", "inf"):
            raise InputError(f"`{word}` is not a value.")
        return word

    def binary(self, left: str, op: ast.operator, right: str) -> str:
        match op:
            case ast.Div() if left.isdigit() and right.isdigit() and int(right):
                return f"Q({left}, {right})"
            case ast.Div():
                return f"({left} / exact({right}))"
            case ast.Pow():
                return f"({left} ** {right})" if right.isdigit() else f"power({left}, {right})"
            case ast.Mod():
                return f"mod({left}, {right})"
            case ast.FloorDiv():
                return f"quotient({left}, {right})"
        if type(op) not in _SIGNS:
            raise InputError("this is not part of the claim language.")
        return f"({left} {_SIGNS[type(op)]} {right})"

    def comparison(self, sides: list[str], ops: list[ast.cmpop]) -> str:
        relations = [_RELATIONS[type(op)] for op in ops]
        if not self.translator.symbolic:
            links = (
                f" {sign} {side}" for (sign, _), side in zip(relations, sides[1:], strict=True)
            )
            return f"({sides[0]}{''.join(links)})"
        pairs = zip(sides, relations, sides[1:], strict=False)
        return f"({' and '.join(f'compare({x}, {word!r}, {y})' for x, (_, word), y in pairs)})"

    def values(self, node: ast.expr) -> str:
        """What a generator runs over."""
        real = self.file.actions is None
        match node:
            case ast.List(items) | ast.Tuple(items):
                return f"[{self.codes(items)}]"
            case ast.Name("players"):
                return "players"
            case ast.Name("actions"):
                return "reals()" if real else "actions"
            case ast.Name("profiles"):
                return "real_profiles()" if real else "profiles()"
            case ast.Name("reals" | "integers" as word):
                return f"{word}()"
        return self.code(node)

    def generator(self, node: ast.GeneratorExp | ast.ListComp) -> str:
        inside, loops, seen, reused = self, [], set(), False
        for clause in node.generators:
            values = inside.values(clause.iter)
            words = _words(clause.target)
            reused |= bool(loops and set(words) & (seen | set(_words(clause.iter))))
            seen.update(_words(clause))
            inside = _Reading(self.translator, self.source, inside.local | set(words))
            loop = f"for {', '.join(map(self.translator.name, words))} in {values}"
            loops.append(" if ".join([loop, *map(inside.code, clause.ifs)]))
        if not reused:
            return f"({inside.code(node.elt)} {' '.join(loops)})"
        # Python has one scope for all of a generator's names, and the language one for each `for`.
        code = f"({inside.code(node.elt)} {loops.pop()})"
        for loop in reversed(loops):
            code = f"itertools.chain.from_iterable({code} {loop})"
        return code

    def built_in(self, word: str, arguments: list[ast.expr]) -> str:
        match word, arguments:
            case _, [ast.GeneratorExp() | ast.ListComp() as generator] if word in REDUCERS:
                inner = self.generator(generator)
                sorts = self.translator.term_sorts.get(self.source.segment(generator.elt))
                if word == "sum" and sorts in ({"vector"}, {"matrix"}):
                    inner += ", zeros" if sorts == {"vector"} else ", 0 * eye"
            case _, [ast.List(items) | ast.Tuple(items)] if word in REDUCERS:
                if word in ("all", "any"):
                    return self.code(ast.BoolOp(ast.And() if word == "all" else ast.Or(), items))
                inner = f"[{self.codes(items)}]"
            case _, [array] if word in REDUCERS:
                inner = f"terms({self.code(array)})"
            case (("max" | "min"), _):
                inner = f"[{self.codes(arguments)}]"
            case "implies", [p, q]:
                return f"(not {self.code(p)} or {self.code(q)})"
            case "graph6", [ast.Constant(str() as text)]:
                return f"graph({list(read_graph6(text)[1].value)})"
            case "diff", [*inner_arguments, target] if inner_arguments:
                return self.derivative(inner_arguments, target)
            case "limit", [body, ast.Name(variable), point]:
                return f"limit({self.opened(variable, self.code(body))}, {self.code(point)})"
            case _ if is_built_in(word) and word not in ("diff", "limit", "graph6"):
                inner = self.codes(arguments)
            case _:
                raise InputError(f"`{word}` is not a function.")
        if word in ("nash", "mu") and "U" in self.file.definitions:
            inner = f"{self.translator.define(self.file.definitions['U'])}, {inner}"
        if word == "abs" and self.translator.symbolic:
            word = "magnitude"
        return f"{_PARTS.get(word, word)}({inner})"

    def derivative(self, inner: list[ast.expr], target: ast.expr) -> str:
        body = self.built_in("diff", inner) if inner[1:] else self.code(inner[0])
        match target:
            case ast.Name(word):
                return f"diff({self.opened(word, body)}, {self.named(word)})"
            case ast.Subscript(ast.Name(word), index):
                return f"diff({self.opened(word, body)}, {self.named(word)}, {self.code(index)})"
        raise InputError("`diff` needs a variable.")

    def opened(self, word: str, body: str) -> str:
        """The body as a function of one of its names."""
        name = self.translator.name(word)
        if word in self.local:
            return f"lambda {name}: {body}"
        self.translator.varied.add(name)
        return f"varying({name!r}, lambda: {body})"


def _words(node: ast.AST) -> list[str]:
    return [name.id for name in ast.walk(node) if isinstance(name, ast.Name)]
