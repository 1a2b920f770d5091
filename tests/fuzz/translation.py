"""A claim's text as Python code, with the few forms rewritten whose meaning differs."""

import ast
import copy
import functools
import itertools
import re


class Argument(ast.NodeTransformer):
    def __init__(self, tree):
        self.tree = tree

    def visit_Name(self, node):
        return copy.deepcopy(self.tree) if node.id == "e" else node


class ToPython(ast.NodeTransformer):
    def __init__(self, exact, macros):
        self.exact, self.macros = exact, macros

    def visit_Call(self, node):
        # An argument is put in as written, so a `diff` in the definition moves it too.
        if getattr(node.func, "id", None) in self.macros:
            body = ast.parse(self.macros[node.func.id], mode="eval").body
            return self.visit(Argument(node.args[0]).visit(body))
        match node:
            case ast.Call(
                args=[
                    ast.GeneratorExp(
                        body, [ast.comprehension(name, ast.Name("reals" | "integers" as kind))]
                    )
                ]
            ):
                links = [x for x in ast.walk(body) if isinstance(x, ast.Compare)]
                gaps = (
                    f"lambda {name.id}: ({ast.unparse(x.left)}) - ({ast.unparse(x.comparators[0])})"
                    for x in links
                )
                points = ast.parse(f"turning_{kind}({', '.join(gaps)})", mode="eval").body
                node.args[0].generators[0].iter = points
        return self.generic_visit(node)

    def generic_visit(self, node):
        node = super().generic_visit(node)
        text = self.rewritten(node)
        return ast.parse(text, mode="eval").body if text else node

    def rewritten(self, node):
        def show(part):
            return f"({ast.unparse(part)})"

        match node:
            case ast.ListComp():
                return f"Vector{show(node)}"
            case ast.BinOp(op=ast.Div() | ast.Pow() | ast.Mod()):
                name = {ast.Div: "divide", ast.Pow: "power", ast.Mod: "remainder"}[type(node.op)]
                return f"{name}({show(node.left)}, {show(node.right)})"
            case ast.Compare() if not self.exact and type(node.ops[0]) in RELATIONS:
                sides = itertools.pairwise(map(show, [node.left, *node.comparators]))
                names = [RELATIONS[type(op)] for op in node.ops]
                links = zip(names, sides, strict=True)
                return " and ".join(f"compare('{name}', {x}, {y})" for name, (x, y) in links)
            case ast.Call(func=ast.Name("implies"), args=[premise, conclusion]):
                return f"not {show(premise)} or {show(conclusion)}"
            case ast.Set() | ast.SetComp():
                return f"frozenset{show(node)}"
            case ast.Call(func=ast.Name("limit"), args=[body, ast.Name("beta"), _]):
                return f"(lambda beta: {show(body)})(NEAR_INFINITY)"
            case ast.Call(func=ast.Name("limit"), args=[body, ast.Name(name), point]):
                return f"limit_at(globals(), '{name}', lambda: {show(body)}, {show(point)})"
            case ast.Call(func=ast.Name("diff"), args=[body, ast.Name(name)]):
                return f"derivative(globals(), '{name}', lambda: {show(body)})"
            case ast.Call(func=ast.Name("diff"), args=[body, *entries]):
                text = show(body)
                for entry in entries:
                    v, k = ast.unparse(entry.value), show(entry.slice)
                    moved = f"switch({v}, {k}, {v}[{k}] + step)"
                    text = f"slope(lambda step: (lambda {v}: {text})({moved}))"
                return text
        return None


RELATIONS = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}


@functools.lru_cache(maxsize=64)
def compiled(text, exact, macros=()):
    text = re.sub(r"\d+\.\d+", r"Fraction('\g<0>')", text)
    tree = ToPython(exact, dict(macros)).visit(ast.parse(f"({text})", mode="eval"))
    return compile(ast.fix_missing_locations(tree), "<claim>", "eval")
