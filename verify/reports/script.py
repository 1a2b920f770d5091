"""A counterexample as a Python script that checks it again, exactly, without gameproof.

The script holds the claim's own definitions and only those parts of the vocabulary that they use.
It needs the standard library alone while all numbers are rational, and SymPy beyond that.
"""

import ast
import copy
import textwrap
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from pathlib import Path

from ...errors import InputError
from ...symbolic.exact.values import Algebraic, Assignment, FunctionTable, Graph, Value
from ...symbolic.language import build
from ...symbolic.language.actions import AnyFinite, are_continuous
from ...symbolic.language.claims import Claim
from ...symbolic.language.constraints import sort_conditions
from ...symbolic.language.operators import RELATIONS
from ...symbolic.language.primitives import PRIMITIVES
from ...symbolic.language.tree import Node, Statement
from ...terminal import one_line
from ..verdicts import ResultData
from .script_translation import Translator, number

_OWN_NAMES = ("N", "actions", "claim_holds")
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
    parts = _parts("script_rational")
    translator = Translator(claim, {*parts, *_OWN_NAMES}, symbolic=False)
    body = _body(claim, witness, translator)
    if symbolic := _needs_sympy(claim.statement, witness, translator.operations):
        parts = parts | _parts("script_symbolic")
        body = _body(claim, witness, Translator(claim, {*parts, *_OWN_NAMES}, symbolic=True))
    sizes = f"N = {_value(witness['N'])}\nactions = {_actions(claim.statement, witness)}"
    own = f"{sizes}\n\n\ndef claim_holds():\n{textwrap.indent(body, '    ')}"
    used = _used(parts, f"{own}\n{_ENDING}")
    imports = sorted(filter(_is_import, used), key=lambda part: (part.startswith("from"), part))
    vocabulary = [part for part in used if not _is_import(part)]
    needs = "Python and SymPy" if symbolic else "only Python"
    opening = _OPENING.format(needs="gameproof" if parts["borrowed"] in used else needs)
    top = "\n\n".join([opening, "\n".join(imports), own])
    return "\n\n\n".join([top, "# The words of the claim language.", *vocabulary, _ENDING]) + "\n"


def _actions(statement: Statement, witness: Assignment) -> str:
    if isinstance(statement.actions, AnyFinite):
        return f"range({_value(witness.get('actions', 1))})"
    listed = statement.actions if isinstance(statement.actions, tuple) else None
    return f"[{', '.join(map(number, listed))}]" if listed else "None"


def _body(claim: Claim, witness: Assignment, translator: Translator) -> str:
    """The witness, the definitions, the assumptions, and last the claim."""
    statement, name = claim.statement, translator.name
    values = [f"{name(x)} = range({_value(witness[x])})" for x in statement.indices.values()]
    values += [f"{name(x)} = {_value(witness[x])}" for x in statement.variables]
    tests = _MEMBERSHIP | {sort: f"index({{}}, {name(x)})" for sort, x in statement.indices.items()}
    checks = [
        tests[variable.domain].format(name(x))
        for x, variable in statement.variables.items()
        if variable.domain in tests
    ]
    checks += [
        f"assume({translator.expression(node)}, {one_line(node.text)!r})"
        for node in _assumptions(statement)
    ]
    says = statement.says
    ending = [f"print({one_line(f'Claim {claim.id}: {statement.says.text}')!r})"]
    first = says.args[0] if says.op == "and" else says  # Any further part may be undefined.
    if first.op in RELATIONS and not says.calls and not first.calls:
        sides = (side for side in first.args if side.op != "number" and side.text)
        ending += [f"show({one_line(x.text)!r}, {translator.expression(x)})" for x in sides]
    ending.append(f"return {translator.expression(says)}")
    blocks = ["\n".join(values), *translator.definitions, "\n".join(checks), "\n".join(ending)]
    return "\n\n".join(filter(None, blocks))


def _assumptions(statement: Statement) -> list[Node]:
    return [*sort_conditions(statement), *statement.given]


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
        case frozenset():
            return f"frozenset({sorted(map(int, value))})"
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


def _needs_sympy(statement: Statement, witness: Assignment, operations: set[str]) -> bool:
    infinite = {"integers", *["profiles"] * are_continuous(statement.actions)}
    irrational = {op for op in operations if not PRIMITIVES[op].rational} - {"pow"}
    if irrational or operations & {"diff", *infinite}:
        return True
    nodes = (node for top in (statement.says, *statement.given) for node in top.walk())
    if any(node.op == "pow" and build.whole(node.args[1]).op == "whole" for node in nodes):
        return True
    numbers = _numbers(tuple(witness.values()))  # pyright: ignore[reportArgumentType]
    return any(isinstance(x, Algebraic) for x in numbers)


@cache
def _parts(module: str) -> dict[str, str]:
    """The source of each name that a module defines or imports from outside gameproof."""
    text = Path(__file__).with_name(f"{module}.py").read_text("utf-8")
    parts = {"sys": "import sys"}
    for statement in ast.parse(text).body:
        match statement:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                pass
            case ast.Import(aliases) | ast.ImportFrom(_, aliases, 0):
                for alias in aliases:
                    alone = copy.replace(statement, names=[alias])
                    parts[alias.asname or alias.name] = ast.unparse(alone)
                continue
            case _:
                continue
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        parts[name] = "\n".join(text.split("\n")[first - 1 : statement.end_lineno])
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
