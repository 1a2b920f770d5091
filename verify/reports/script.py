"""A counterexample as a Python script that checks it again, exactly, without gameproof.

The script holds the claim's own definitions and only those parts of the vocabulary that they use.
It needs the standard library alone while all numbers are rational, and SymPy beyond that.
"""

import ast
import textwrap
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from pathlib import Path

from ...errors import InputError
from ...symbolic.exact.values import Algebraic, Assignment, FunctionTable, Graph, Value
from ...symbolic.language import build, syntax
from ...symbolic.language.claims import Claim
from ...terminal import printable
from ..verdicts import ResultData
from .script_translation import Translator, claim_nodes, number
from .text import one_line

_BEYOND_FRACTIONS = {"exp", "log", "sqrt", "mu", "diff", "limit", "reals", "integers"}
_OPENING = '''"""A counterexample, checked in exact arithmetic. Exit status 0 confirms it.

It needs {needs}. Change the values in `claim_holds` to try other cases.
"""'''
_ENDING = """if __name__ == "__main__":
    sys.stdout.reconfigure(errors="backslashreplace")
    sys.set_int_max_str_digits(0)
    try:
        if claim_holds():
            sys.exit("Not a counterexample: the claim holds here.")
    except ArithmeticError as problem:
        sys.exit(f"Not a confirmed counterexample: {problem}.")
    print("The claim is false here, so it is refuted.")"""
_MEMBERSHIP = {
    "player": "player({})",
    "integer": "whole({})",
    "action": "require(is_profile([{}]), 'this is not an action')",
    "profile": "require(len({0}) == N and is_profile({0}), 'this is not a profile')",
}


def witness_script(result: ResultData) -> str:
    """The text of a script that confirms a refutation."""
    claim, witness = result.claim, result.witness
    if witness is None or not isinstance(claim, Claim):
        raise InputError(f"`{result.id}` is {result.verdict}, and has no witness to export.")
    symbolic = _needs_sympy(claim, witness)
    parts = _parts("script_rational") | (_parts("script_symbolic") if symbolic else {})
    translator = Translator(claim, {*parts, "N", "actions", "claim_holds"}, symbolic=symbolic)
    body = textwrap.indent(_body(claim, witness, translator), "    ")
    actions = f"[{', '.join(map(number, claim.file.actions))}]" if claim.file.actions else "None"
    own = f"N = {_value(witness['N'])}\nactions = {actions}\n\n\ndef claim_holds():\n{body}"
    used = _used(parts, f"{own}\n{_ENDING}")
    imports = sorted(filter(_is_import, used), key=lambda part: (part.startswith("from"), part))
    vocabulary = [part for part in used if not _is_import(part)]
    opening = _OPENING.format(needs="Python and SymPy" if symbolic else "only Python")
    top = "\n\n".join([opening, "\n".join(imports), own])
    return "\n\n\n".join([top, "# The words of the claim language.", *vocabulary, _ENDING]) + "\n"


def _body(claim: Claim, witness: Assignment, translator: Translator) -> str:
    """The witness, the definitions, the assumptions, and last the claim."""
    variables = {name: v for name, v in claim.statement.variables.items() if name in witness}
    names = {name: translator.name(name) for name in variables}
    values = [f"{names[name]} = {_value(witness[name])}" for name in variables]
    checks = [
        _MEMBERSHIP[variable.domain].format(names[name])
        for name, variable in variables.items()
        if variable.domain in _MEMBERSHIP
    ]
    checks += [
        f"assume({translator.expression(text)}, {printable(one_line(text))!r})"
        for text in claim.given
    ]
    source = syntax.parse(claim.says)
    ending = [f"print({printable(one_line(f'Claim {claim.id}: {claim.says}'))!r})"]
    match source.tree:
        case ast.Compare(left, [op, *_], [right, *_]) if not isinstance(op, ast.In | ast.NotIn):
            for side in (left, right):  # Any further side may be undefined.
                text = printable(source.segment(side))
                if not isinstance(side, ast.Constant):
                    ending.append(f"show({text!r}, {translator.part(source, side)})")
    ending.append(f"return {translator.expression(claim.says)}")
    if translator.varied:
        values.insert(0, f"global {', '.join(sorted(translator.varied))}")
    blocks = [
        "\n".join(values),
        *translator.definitions.values(),
        *map("\n".join, [checks, ending]),
    ]
    return "\n\n".join(filter(None, blocks))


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
    return any(
        isinstance(x, Algebraic) for value in witness.values() for x in _numbers(value)
    ) or any(
        node.op in _BEYOND_FRACTIONS
        or (node.op == "profiles" and claim.file.actions is None)
        or (node.op == "pow" and build.whole(node.args[1]).op == "whole")
        for node in claim_nodes(claim)
    )


@cache
def _parts(module: str) -> dict[str, str]:
    """The source of each name that a module defines or imports from outside gameproof."""
    text = Path(__file__).with_name(f"{module}.py").read_text("utf-8")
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
