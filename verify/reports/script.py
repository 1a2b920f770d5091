"""A counterexample as a Python script that checks it again, exactly, without gameproof.

The script holds the claim's own definitions and only those parts of the vocabulary that they use.
It needs the standard library alone while all numbers are rational, and SymPy beyond that.
"""

import ast
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from importlib import resources

from ...errors import InputError
from ...symbolic.language import build, syntax
from ...symbolic.language.claims import Claim
from ..exact.values import Algebraic, Assignment, FunctionTable, Graph, Value
from ..results import Result
from .script_translation import Translator, number

_BEYOND_FRACTIONS = {"exp", "log", "sqrt", "mu", "diff", "limit", "reals", "integers"}
_OWN_NAMES = {"N", "actions", "assumptions", "sides", "claim", "main"}
_OPENING = '''"""A counterexample, checked in exact arithmetic. Exit status 0 confirms it.

It needs {needs}. Change the values under "The counterexample" to try other cases.
"""'''
_MAIN = """def main():
    for text, assumption in assumptions:
        if not assumption():
            return f"Not a counterexample: the assumption {text} is not met."
        print("Assumption met:", text)
    for text, side in sides:
        print(text, "=", show(side()))
    if claim():
        return "Not a counterexample: the claim holds here."
    print("The claim is false here, so it is refuted.")


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(main())
    except ArithmeticError as problem:
        sys.exit(f"Not confirmed: {problem}.")"""


def witness_script(result: Result) -> str:
    """The text of a script that confirms a refutation."""
    claim, witness = result.claim, result.witness
    if witness is None or not isinstance(claim, Claim):
        raise InputError(f"`{result.id}` is {result.verdict}, and has no witness to export.")
    symbolic = _needs_sympy(claim, witness)
    parts = _parts("script_rational") | (_parts("script_symbolic") if symbolic else {})
    translator = Translator(claim.file, {*parts, *_OWN_NAMES}, symbolic=symbolic)
    check = _check(claim, translator)
    values = [
        f"{translator.name(name)} = {_value(witness[name])}"
        for name in claim.statement.variables
        if name in witness
    ]
    actions = ", ".join(map(number, claim.file.actions or ()))
    size = f"N = {_value(witness['N'])}\nactions = [{actions}]"
    own = [
        "\n".join(["# The counterexample", *values]),
        *translator.definitions.values(),
        *check,
        _MAIN,
    ]
    used = _used(parts, "\n".join([size, *own]))
    imports = sorted((part for part in used if _is_import(part)), key=lambda p: (p[0] == "f", p))
    vocabulary = [part for part in used if not _is_import(part)]
    needs = "Python and SymPy" if symbolic else "only Python"
    top = "\n\n".join([_OPENING.format(needs=needs), "\n".join(imports), size])
    return "\n\n\n".join([top, *vocabulary, *own]) + "\n"


def _check(claim: Claim, translator: Translator) -> list[str]:
    def entry(text: str, code: str) -> str:
        return f"    ({' '.join(text.split())!r}, lambda: {code}),\n"

    assumptions = "".join(entry(text, translator.expression(text)) for text in claim.given)
    source, sides = syntax.parse(claim.says), ""
    if isinstance(top := source.tree, ast.Compare) and not isinstance(
        top.ops[0], ast.In | ast.NotIn
    ):
        for side in (top.left, top.comparators[0]):  # Any further side may be undefined.
            if not isinstance(side, ast.Constant):
                sides += entry(source.segment(side), translator.part(source, side))
    says = " ".join(claim.says.split())
    body = f"    print('Claim', {claim.id!r} + ':', {says!r})\n"
    body += f"    return {translator.expression(claim.says)}"
    lists = (("assumptions", assumptions), ("sides", sides))
    tables = "\n".join(f"{name} = [\n{rows}]" if rows else f"{name} = []" for name, rows in lists)
    return [f"def claim():\n{body}", tables]


def _value(value: Value) -> str:
    match value:
        case Graph():
            edges = [(int(i), int(j)) for i, j in sorted(value.edges)]
            return f"graph({edges}{', directed=True' if value.directed else ''})"
        case FunctionTable():
            rows = "".join(
                f"    (({', '.join(map(_value, arguments))},), {_value(image)}),\n"
                for arguments, image in value.table
            )
            return f"function([\n{rows}], otherwise={_value(value.default)})"
        case Algebraic():
            coefficients = ", ".join(map(number, value.poly))
            return f"root([{coefficients}], {number(value.low)}, {number(value.high)})"
        case tuple():
            return f"Array([{', '.join(map(_value, value))}])"
    return number(Fraction(value))


def _numbers(value: Value) -> Iterator[Value]:
    if isinstance(value, FunctionTable):
        yield from _numbers((value.table, value.default))  # pyright: ignore[reportArgumentType]
    elif isinstance(value, tuple):
        for entry in value:
            yield from _numbers(entry)
    else:
        yield value


def _needs_sympy(claim: Claim, witness: Assignment) -> bool:
    nodes = (node for top in (claim.statement.says, *claim.statement.given) for node in top.walk())
    return any(
        isinstance(x, Algebraic) for value in witness.values() for x in _numbers(value)
    ) or any(
        node.op in _BEYOND_FRACTIONS
        or (node.op == "profiles" and claim.file.actions is None)
        or (node.op == "pow" and build.whole(node.args[1]).op == "whole")
        for node in nodes
    )


@cache
def _parts(module: str) -> dict[str, str]:
    """The source of each name that a module defines or imports from outside gameproof."""
    text = resources.files(__package__).joinpath(f"{module}.py").read_text("utf-8")
    parts = {"sys": "import sys"}
    for statement in ast.parse(text).body:
        match statement:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                pass
            case ast.Import([alias]) | ast.ImportFrom(_, [alias], 0):
                name = alias.asname or alias.name
            case _:
                continue
        parts[name] = ast.get_source_segment(text, statement) or ""
    return parts


def _used(parts: dict[str, str], code: str) -> list[str]:
    """The parts that the code needs, in their order."""
    needed: set[str] = set()
    pending = [code]
    while pending:
        tree = ast.parse(pending.pop())
        words = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        for word in words & parts.keys() - needed:
            needed.add(word)
            pending.append(parts[word])
    return [source for name, source in parts.items() if name in needed]


def _is_import(part: str) -> bool:
    return part.startswith(("import ", "from "))
