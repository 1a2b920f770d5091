"""An expression of the claim language in a paper's notation.

It is set from the syntax that the user typed, so definitions keep their names. Each part comes
with how tightly it binds, and gets brackets wherever its place asks for more.
"""

import ast
import re
from collections.abc import Collection, Sequence
from enum import IntEnum
from typing import NamedTuple

from ...errors import InputError
from ...symbolic.language import build, syntax
from ...symbolic.language.claims import ClaimFile
from ...symbolic.language.names import REDUCERS
from ...symbolic.language.prelude import WORDS
from ...symbolic.language.primitives import PRIMITIVES
from .notation import (
    BREAK,
    COMMA,
    GAP,
    THIN,
    Math,
    fenced,
    fraction,
    grid,
    joined,
    name,
    row,
    scripts,
    sign,
    symbol,
    under,
    words,
)

Binding = IntEnum(
    "Binding", "QUANTIFIER IMPLIES OR AND RELATION CASES SUM OPERATOR PRODUCT SCRIPT ATOM"
)

_RELATIONS = {
    **{ast.Eq: "=", ast.NotEq: "≠", ast.Lt: "<", ast.LtE: "≤", ast.Gt: ">", ast.GtE: "≥"},
    **{ast.In: "∈", ast.NotIn: "∉"},
}
_INCLUSIONS = {"<": "⊊", "≤": "⊆", ">": "⊋", "≥": "⊇"}
_SET_SIGNS = {ast.BitOr: "∪", ast.BitAnd: "∩", ast.Sub: "∖"}
_SORTS = {
    **dict.fromkeys(["all", "any", "implies"], "condition"),
    **dict.fromkeys(["players", "nbrs"], "set"),
    "graph_like": "graph",
}
_ELEMENTS = {"subsets": "set", "graphs": "graph", "profiles": "vector"}
_TRANSPOSE = symbol("⊤")


class Part(NamedTuple):
    math: Math
    binding: Binding = Binding.ATOM


def typeset(
    text: str, file: ClaimFile | None, parameters: Collection[str] = (), *, side: bool = False
) -> Math | None:
    """The text as mathematics, or None if it is not an expression.

    As a `side` of an equation, a condition gets brackets.
    """
    try:
        source = syntax.parse(text)
        return _Typesetter(source, file, parameters).set(source.tree, Binding.CASES if side else 0)
    except InputError, RecursionError:
        return None


class _Typesetter:
    def __init__(
        self, source: syntax.Source, file: ClaimFile | None, parameters: Collection[str]
    ) -> None:
        self.source = source
        self.variables = file.variables if file else {}
        self.definitions = file.definitions if file else {}
        names = (node for node in ast.walk(source.tree) if isinstance(node, ast.Name))
        bound = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        self.own = {*self.variables, *self.definitions, *parameters, *bound}
        loops = (node for node in ast.walk(source.tree) if isinstance(node, ast.comprehension))
        self.elements = {
            ast.unparse(loop.target): sort
            for loop in loops
            if (sort := _ELEMENTS.get(ast.unparse(loop.iter).partition("(")[0]))
        }

    def set(self, node: ast.expr, at_least: int = 0) -> Math:
        math, binding = self.part(node)
        return math if binding >= at_least else fenced(math)

    def listed(self, nodes: Sequence[ast.expr]) -> Math:
        return joined(map(self.set, nodes), row(COMMA, BREAK))

    def part(self, node: ast.expr) -> Part:
        match node:
            case ast.Constant(bool() as truth):
                return Part(words(str(truth).lower()))
            case ast.Constant(int() | float()):
                return _number(self.source.segment(node))
            case ast.Constant(str() as text):
                return Part(words(text, typed=True))
            case ast.Name(word):
                return (word not in self.own and self.built_in(word, [])) or Part(name(word))
            case ast.UnaryOp(ast.Not(), operand):
                return Part(row(symbol("¬"), self.set(operand, Binding.ATOM)), Binding.PRODUCT)
            case ast.UnaryOp(ast.USub() | ast.UAdd() as op, operand):
                mark = symbol("−" if isinstance(op, ast.USub) else "+")
                return Part(row(mark, self.set(operand, Binding.OPERATOR)), Binding.SUM)
            case ast.BinOp(left, op, right):
                return self.binary(left, op, right)
            case ast.BoolOp(op, operands):
                mark, binding = ("∧", Binding.AND) if type(op) is ast.And else ("∨", Binding.OR)
                parts = (self.set(operand, Binding.RELATION) for operand in operands)
                return Part(joined(parts, row(THIN, sign(mark), THIN)), binding)
            case ast.Compare(left, ops, rights) if all(type(op) in _RELATIONS for op in ops):
                return self.comparison(left, ops, rights)
            case ast.IfExp(test, ast.Constant(1), ast.Constant(0)):
                return Part(row(symbol("𝟏"), fenced(self.set(test), "[", "]")))
            case ast.IfExp():
                return Part(self.cases(node), Binding.CASES)
            case ast.Subscript(whole, index):
                indices = index.elts if isinstance(index, ast.Tuple) else [index]
                entry = scripts(self.set(whole, Binding.ATOM), below=self.indices(indices))
                return Part(entry, Binding.SCRIPT)
            case ast.List([ast.List(), *_] as rows):
                cells = [[self.set(cell) for cell in getattr(r, "elts", [r])] for r in rows]
                return Part(fenced(grid(cells)))
            case ast.List(items) | ast.Tuple(items):
                return Part(fenced(self.listed(items)))
            case ast.Set(items) | ast.Dict([], [] as items):
                return Part(fenced(self.listed(items), "{", "}") if items else symbol("∅"))
            case ast.SetComp(body, clauses):
                lines = [self.set(body), *self.clauses(clauses)]
                if lines[0] == lines[1] or lines[1].source.startswith(lines[0].source + " "):
                    lines = lines[1:]
                tests = (
                    [THIN, symbol(":"), GAP, joined(lines[1:], row(COMMA, THIN))]
                    if lines[1:]
                    else []
                )
                return Part(fenced(row(lines[0], *tests), "{", "}"))
            case ast.ListComp(ast.ListComp(body, columns), rows):
                return self.part(ast.ListComp(body, [*rows, *columns]))
            case ast.ListComp(body, clauses):
                entries = scripts(fenced(self.set(body)), below=joined(self.clauses(clauses)))
                return Part(entries, Binding.SCRIPT)
            case ast.Call(ast.Name(word), arguments, []):
                special = None if word in self.own else self.built_in(word, arguments)
                if special is None and not arguments:
                    return Part(name(word))
                return special or Part(row(name(word), fenced(self.listed(arguments))))
        raise InputError("this is not part of the claim language.")

    def indices(self, nodes: Sequence[ast.expr]) -> Math:
        letters = all(isinstance(node, ast.Name) and len(node.id) == 1 for node in nodes)
        return row(*map(self.set, nodes)) if letters else joined(map(self.set, nodes))

    def binary(self, left: ast.expr, op: ast.operator, right: ast.expr) -> Part:
        if type(op) in _SET_SIGNS and (type(op) is not ast.Sub or self.are_sets(left, right)):
            sides = (self.set(side, Binding.OPERATOR) for side in (left, right))
            return Part(joined(sides, sign(_SET_SIGNS[type(op)])), Binding.SUM)
        match op:
            case ast.Add() | ast.Sub():
                mark = sign("+" if isinstance(op, ast.Add) else "−")
                terms = self.set(left, Binding.SUM), mark, self.set(right, Binding.OPERATOR)
                return Part(row(*terms), Binding.SUM)
            case ast.Div() if isinstance(left, ast.UnaryOp) and isinstance(left.op, ast.USub):
                quotient = fraction(self.set(left.operand), self.set(right))
                return Part(row(symbol("−"), quotient), Binding.SUM)
            case ast.Div():
                return Part(fraction(self.set(left), self.set(right)), Binding.PRODUCT)
            case ast.FloorDiv():
                return Part(fenced(fraction(self.set(left), self.set(right)), "⌊", "⌋"))
            case ast.Mod():
                operands = (self.set(side, Binding.SCRIPT) for side in (left, right))
                return Part(joined(operands, row(GAP, words("mod"), GAP)), Binding.RELATION)
            case ast.Pow():
                if isinstance(left, ast.Subscript) and isinstance(left.slice, ast.Name):
                    base, index = self.set(left.value, Binding.ATOM), self.set(left.slice)
                    return Part(scripts(base, below=index, above=self.set(right)), Binding.SCRIPT)
                power = scripts(self.set(left, Binding.ATOM), above=self.set(right))
                return Part(power, Binding.SCRIPT)
            case ast.Mult():
                return self.product(self.factor(left), right)
            case ast.MatMult():
                if self.sort(left) in ("matrix", "row"):
                    return self.product(self.factor(left), right)
                if self.sort(left) == "vector":
                    return self.product(self.transposed(left), right)
                return self.product(self.factor(left), right, dotted=True)
        raise InputError("this is not part of the claim language.")

    def factor(self, node: ast.expr) -> Part:
        """The left operand of a product, which may carry the product's sign."""
        if isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.Name | ast.Constant):
            return self.part(node)
        return Part(self.set(node, Binding.PRODUCT), Binding.PRODUCT)

    def product(self, left: Part, right: ast.expr, *, dotted: bool = False) -> Part:
        math, binding = self.part(right)
        if binding < Binding.OPERATOR:
            math, binding = fenced(math), Binding.ATOM
        # Side by side, 2 and 1/3 would read as 7/3.
        numeric = re.match(r"[{ ]*(\d|\\frac)", math.latex)
        between = sign("⋅") if dotted or numeric else row(BREAK, THIN)
        return Part(row(left.math, between, math), min(left.binding, binding, Binding.PRODUCT))

    def transposed(self, node: ast.expr) -> Part:
        match node:
            case ast.BinOp(left, ast.Mult(), ast.Name() as right) if self.sort(right) == "vector":
                scalar = self.factor(left)
                return Part(row(scalar.math, THIN, self.transposed(right).math), scalar.binding)
        return Part(scripts(self.set(node, Binding.ATOM), above=_TRANSPOSE), Binding.PRODUCT)

    def sort(self, node: ast.expr, depth: int = 0) -> str | None:
        """Its sort, or `row`, where that is plain. It only picks the notation."""
        match node:
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return "condition"
            case ast.Set() | ast.SetComp() | ast.Dict() | ast.BinOp(op=ast.BitOr() | ast.BitAnd()):
                return "set"
            case ast.ListComp(ast.ListComp()) | ast.List([ast.List(), *_]):
                return "matrix"
            case ast.Call(ast.Name("iterate" | "fixpoint" as word), [_, start, *_]) if (
                word not in self.own
            ):
                return self.sort(start, depth)
            case ast.Name(word) | ast.Call(ast.Name(word)):
                if word in self.definitions and depth < 3:
                    return self.sort(syntax.parse(self.definitions[word].body).tree, depth + 1)
                if word in self.variables:
                    sort = build.sort_of(self.variables[word].domain)
                    return None if sort == "number" else sort
                if word in self.own:
                    return self.elements.get(word)
                return _sort_of_word(word)
            case ast.BinOp(left, ast.MatMult(), right):
                first, second = self.sort(left, depth), self.sort(right, depth)
                if first == "matrix":
                    return second
                return "row" if first and second == "matrix" else None
            case ast.BinOp(left, _, right):
                return self.sort(left, depth) or self.sort(right, depth)
            case ast.UnaryOp(_, inner) | ast.IfExp(_, inner):
                return self.sort(inner, depth)
        return "vector" if isinstance(node, ast.List | ast.ListComp) else None

    def are_sets(self, *nodes: ast.expr) -> bool:
        return any(self.sort(node) in ("set", "graph", "digraph") for node in nodes)

    def comparison(self, left: ast.expr, ops: list[ast.cmpop], rights: list[ast.expr]) -> Part:
        if len(ops) == 1 and "condition" in (self.sort(left), self.sort(rights[0])):
            mark = sign("⇔" if isinstance(ops[0], ast.Eq) else "⇎")
            sides = (self.set(side, Binding.RELATION) for side in (left, rights[0]))
            if isinstance(ops[0], ast.Eq | ast.NotEq):
                return Part(joined(sides, row(THIN, mark, THIN)), Binding.IMPLIES)
        parts, last = [self.set(left, Binding.SUM)], Binding.SUM if ops[1:] else Binding.CASES
        for op, right in zip(ops, rights, strict=True):
            member = isinstance(op, ast.In | ast.NotIn)
            side = self.collection(right) if member else self.set(right, last)
            mark = _RELATIONS[type(op)]
            parts += [
                sign(_INCLUSIONS.get(mark, mark) if self.are_sets(left, *rights) else mark),
                side,
            ]
        return Part(row(*parts), Binding.RELATION)

    def collection(self, node: ast.expr) -> Math:
        if isinstance(node, ast.List | ast.Tuple):
            return fenced(self.listed(node.elts), "{", "}")
        return self.set(node, Binding.SUM)

    def cases(self, node: ast.expr) -> Math:
        rows = []
        while isinstance(node, ast.IfExp):
            rows.append([self.set(node.body), row(words("if"), GAP, self.set(node.test))])
            node = node.orelse
        return fenced(grid([*rows, [self.set(node), words("otherwise")]], align="l"), "{", "")

    def clauses(self, clauses: Sequence[ast.comprehension]) -> list[Math]:
        lines = []
        for clause in clauses:
            line = self.set(clause.target)
            if getattr(clause.iter, "id", "") != "players":
                line = row(line, sign("∈"), self.collection(clause.iter))
            lines += [line, *map(self.set, clause.ifs)]
        return lines

    def reduction(self, word: str, body: ast.expr, clauses: Sequence[ast.comprehension]) -> Part:
        lines = self.clauses(clauses)
        if word in ("all", "any"):
            mark = symbol("∀" if word == "all" else "∃")
            head = row(mark, THIN, joined(lines, row(COMMA, THIN)), symbol(":"), BREAK, GAP)
            return Part(row(head, self.set(body)), Binding.QUANTIFIER)
        if word in ("mean", "var"):
            head = under("mean" if word == "mean" else "Var", lines)
            return Part(row(head, fenced(self.set(body), "[", "]")), Binding.PRODUCT)
        head = under({"sum": "∑", "prod": "∏"}.get(word, word), lines)
        return Part(row(head, self.set(body, Binding.OPERATOR)), Binding.OPERATOR)

    def built_in(self, word: str, arguments: list[ast.expr]) -> Part | None:
        """The built-ins that papers write in a notation of their own."""
        match word, arguments:
            case _, [ast.GeneratorExp(body, clauses) | ast.ListComp(body, clauses)] if (
                word in REDUCERS
            ):
                return self.reduction(word, body, clauses)
            case "inf", []:
                return Part(symbol("∞"))
            case "len", [values]:
                return Part(fenced(self.collection(values), "|", "|"))
            case "iterate", [function, start, times]:
                return Part(
                    row(
                        scripts(self.set(function), above=fenced(self.set(times))),
                        fenced(self.set(start)),
                    )
                )
            case "implies", [p, q]:
                sides = (self.set(side, Binding.OR) for side in (p, q))
                return Part(joined(sides, row(THIN, sign("⇒"), THIN)), Binding.IMPLIES)
            case "switch", [ast.Name() as profile, ast.Name() as i, x]:
                others = scripts(self.set(profile), below=row(symbol("−"), self.set(i)))
                return Part(fenced(joined([self.set(x), others])))
            case "limit", [body, x, point]:
                head = under("lim", [row(self.set(x), sign("→"), self.set(point))])
                return Part(row(head, self.set(body, Binding.OPERATOR)), Binding.OPERATOR)
            case "diff", [body, *by] if by:
                partial = symbol("∂")
                top = scripts(partial, above=Math(str(len(by)))) if by[1:] else partial
                head = fraction(top, joined((row(partial, self.set(x)) for x in by), THIN))
                return Part(row(head, THIN, self.set(body, Binding.SCRIPT)), Binding.OPERATOR)
        return self.filled(word, arguments)

    def filled(self, word: str, arguments: list[ast.expr]) -> Part | None:
        """The notation in the word's record or definition, with these arguments."""
        record = WORDS[word][0] if word in WORDS else PRIMITIVES.get(word)
        if not record or not record.notation or len(record.signature.kinds) != len(arguments):
            return None
        template = record.notation
        parts = {
            f"{mark}{k}": self.set(argument, Binding.ATOM if mark == "@" else 0)
            for k, argument in enumerate(arguments, 1)
            for mark in "#@"
            if f"{mark}{k}" in template
        }
        source = re.sub(r"[#@]\d", lambda slot: f"{{{parts[slot[0]].unbroken}}}", template)
        return Part(Math(source, any(part.tall for part in parts.values())), _binding(template))


def _binding(template: str) -> Binding:
    outline = template
    while (shorter := re.sub(r"\([^()]*\)|\{[^{}]*\}", "□", outline)) != outline:
        outline = shorter
    if re.search(" [-+] ", outline):
        return Binding.SUM
    if r"\," in outline:
        return Binding.PRODUCT
    return Binding.SCRIPT if re.search(r"([_^]|sqrt)□$", outline) else Binding.ATOM


def _sort_of_word(word: str) -> str | None:
    if word in WORDS:
        source = syntax.parse(WORDS[word][0].means)
        return _Typesetter(source, None, WORDS[word][0].signature.parameters).sort(source.tree)
    record = PRIMITIVES.get(word)
    if word in _SORTS or record is None or not record.named:
        return _SORTS.get(word)
    sort = record.signature.kinds[0] if record.sort == "same" else record.sort
    return None if sort == "number" else sort


def _number(typed: str) -> Part:
    parts = re.fullmatch(r"([\d.]+)(?:[eE]\+?(-?)0*(\d+))?", typed.replace("_", ""))
    if parts is None:
        raise InputError("this is not a decimal number.")
    if parts[3] is None:
        return Part(Math(parts[1]))
    exponent = row(symbol("−"), Math(parts[3])) if parts[2] else Math(parts[3])
    power = scripts(Math("10"), above=exponent)
    return Part(
        power if parts[1] == "1" else row(Math(parts[1]), sign("×"), power), Binding.PRODUCT
    )
