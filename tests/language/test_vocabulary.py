"""Every word of the language, read by every engine. An engine may decline, but not differ."""

import contextlib
import io
import time
from collections import Counter

import numpy as np
import z3

import gameproof
from gameproof.numeric.claims import logic, tables
from gameproof.numeric.claims.sweep import answers
from gameproof.symbolic.exact.evaluator import evaluate, outcome
from gameproof.symbolic.exact.failures import Undefined
from gameproof.symbolic.language.claim_file import declared
from gameproof.symbolic.language.prelude import WORDS
from gameproof.symbolic.language.primitives import PRIMITIVES
from gameproof.symbolic.normal_form.failures import UnsupportedError
from gameproof.symbolic.normal_form.text import Writer
from gameproof.symbolic.normal_form.translation import Translation
from gameproof.verify.findings import Proof
from gameproof.verify.prover.prove import prove
from gameproof.verify.reports.typesetting import typeset
from gameproof.verify.results import Result
from gameproof.verify.search import points
from gameproof.verify.search.algebra import terms
from gameproof.verify.search.algebra.grounder import Grounder
from gameproof.verify.search.algebra.letters import flattened
from gameproof.verify.search.cases import Cases
from gameproof.verify.search.problem import prepared
from gameproof.verify.search.samples import Sampler

SORTS = {
    **{"real": "xy", "integer": "n", "player": "ij", "vector": "vw", "profile": "a", "matrix": "M"},
    **{"set": "ST", "graph": "GH", "digraph": "D", "distribution": "p", "mixed": "s"},
    **{"function(resource)": "f", "function(integer)": "g"},
}
FILE = declared(
    {name: sort for sort, names in SORTS.items() for name in names},
    {"U(G, k, b)": "b[k] * (sum(b[m] for m in nbrs(G, k)) - x)", "step(z)": "abs(z - 1)"},
    indices={"resource": "resources"},
    name="vocabulary",
)
ARGUMENTS = SORTS | {
    "number": "xy",
    "whole": "n",
    "undirected": "G",
    "directed": "D",
    "payoff": "G",
}
CONDITIONS = {
    **{
        "number": "({}) > y",
        "vector": "({})[i] > y",
        "matrix": "({})[i, j] > y",
        "set": "i in ({})",
    },
    **dict.fromkeys(["graph", "digraph"], "adj({}, i, j) == 1"),
    "condition": "{}",
}
OWN_SYNTAX = [
    *["-x + y * x - 1", "x / y", "x % y", "x**y", "max(x, y) - min(x, 1)", "a[n]", "f(n)", "g(x)"],
    *["x == y or x != 1 and not x < y", "implies(x <= y, True)", "x if x >= 0 else y", "p(v)"],
    *[f"{name}(v[k] for k in S)" for name in ("sum", "prod", "max", "min", "mean", "var")],
    *[
        "all(v[k] > 0 for k in S)",
        "any(k * k == x for k in integers)",
        "any(z * z < x for z in reals)",
    ],
    *["sum(f(r) for r in resources)", "sum(k for k in range(0, 3, n))", 'graph6("Bg")'],
    *[
        "[k * x for k in players]",
        "[[k - m for m in players] for k in players]",
        "M @ v",
        "M**(n - 2)",
    ],
    *["iterate(step, x, n)", "fixpoint(step, x)", "diff(x * sqrt(x), x)", "mu(G, a, y)"],
    "S == {i}",
    "limit(exp(x * y), y, inf)",
]


def usages():
    records = [record for record in PRIMITIVES.values() if record.named]
    for record in [*records, *(word for words in WORDS.values() for word in words)]:
        head, used = record.signature, Counter()
        arguments = []
        for kind in head.kinds:
            arguments.append(ARGUMENTS[kind][used[kind]])
            used[kind] += 1
        if not head.name.isidentifier():
            yield f" {head.name} ".join(arguments)
        elif head.name not in ("reals", "integers"):
            call = f"{head.name}({', '.join(arguments)})" if head.called else head.name
            yield f"len({call})" if getattr(record, "sort", "") == "range" else call
    yield from OWN_SYNTAX


def in_normal_form(claim):
    translation = Translation(FILE.actions, claim.statement.indices)
    try:
        text = Writer(FILE.variables).formula(translation.formula(claim.statement.says))
        return None if translation.needs else FILE.claim(text).statement.says
    except UnsupportedError, gameproof.InputError:
        return None


def solver_agrees(problem, point, found):
    grounder = Grounder(problem, point["N"], 10**5)
    try:
        _, fails, undefined = grounder.case({name: point[name] for name in problem.discrete})
    except terms.UnsupportedError:
        return None
    if any(problem.original.variables[name].parameters for name in grounder.unknowns):
        return None
    pinned = [
        terms.compared("eq", letter, value)
        for name, unknown in grounder.unknowns.items()
        for letter, value in zip(flattened(unknown), flattened(point[name]), strict=True)
    ]
    pairs = (fails, found == "fails"), (undefined, found == "undefined")
    right = terms.both(*(truth if wanted else terms.negated(truth) for truth, wanted in pairs))
    solver = z3.Solver()
    solver.set(rlimit=200_000)
    script = grounder.letters.script(terms.both(*pinned, terms.negated(right)))
    if "(exp " in script or "(log " in script:
        return None  # These go to a solver of their own.
    solver.from_string(script)
    return {"sat": False, "unsat": True}.get(str(solver.check()))


def by_script(claim, point):
    script = gameproof.witness_script(Result(claim, "refuted", "", witness=point))
    try:
        with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
            exec(script, {"__name__": "__main__"})
    except SystemExit as stop:
        return "holds" if "claim holds" in stop.code else "undefined"
    return "fails"


def compared(claim):
    """The engines that gave an answer, and the exact evaluator's outcomes."""
    problem, choose = prepared(claim.statement), np.random.default_rng(0)
    problem = problem.at((2,) * len(problem.open_sizes))
    cases = Cases(problem, 3, frozenset()).tables()
    listed = [*cases, Sampler(problem, 3, cases, 40).rows()]
    table = tables.side_by_side([each.take(choose.integers(len(each), size=24)) for each in listed])
    bits = {"holds": logic.TRUE, "fails": logic.FALSE, "undefined": logic.UNDEFINED}
    seen, normal_form = set(), in_normal_form(claim)
    for row, answer in enumerate(answers(problem.run(3), problem.statement.says, table)):
        point = points.assignment(problem, 3, table.take(slice(row, row + 1)))
        if (found := outcome(claim.statement, point)) not in bits:
            continue
        assert answer & bits[found], (claim.says, point, "arrays")
        seen |= {"arrays"} if answer == bits[found] else set()
        if normal_form and found != "undefined":
            with contextlib.suppress(Undefined):  # It may divide by zero where it multiplies by it.
                assert evaluate(normal_form, point, FILE.actions) == (found == "holds"), claim.says
                seen.add("normal form")
        if found not in seen:
            assert by_script(claim, point) == found, (claim.says, point, "script")
            agrees = solver_agrees(problem, point, found)
            assert agrees is not False, (claim.says, point, "solver")
            seen |= {found, "solver"} if agrees else {found}
    return seen


def test_every_engine_reads_every_word_alike():
    texts, answered, used, undefined = list(usages()), Counter(), set(), set()
    for text in texts:
        claim = FILE.claim(CONDITIONS[FILE.expression(text).sort].format(text))
        seen, operations = compared(claim), {node.op for node in claim.statement.says.walk()}
        answered.update(seen)
        used |= operations
        assert seen & {"holds", "fails"} and typeset(claim.says, FILE), text
        if "undefined" in seen:
            undefined |= operations
            either = FILE.claim(f"({claim.says}) or not ({claim.says})").statement
            assert not isinstance(prove(either, time.monotonic() + 60), Proof), text
    assert used == set(PRIMITIVES)
    assert {op for op, record in PRIMITIVES.items() if record.partial} <= undefined
    assert all(answered[name] > 0.6 * len(texts) for name in ("arrays", "normal form", "solver"))
