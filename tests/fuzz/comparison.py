"""Sets the product's verdict on a claim against the brute force."""

import ast
import json
import re
import time
from dataclasses import dataclass, replace

from fuzz.brute_force import edges, is_finite, survey
from fuzz.meaning import Graph, Vector, real
from fuzz.meaning import compare as holds

import gameproof
from gameproof.symbolic.exact import values
from gameproof.verify.check import Checker, Settings
from gameproof.verify.findings import Proof
from gameproof.verify.judge import Judge
from gameproof.verify.search.options import SearchOptions
from gameproof.workers import Stopped, Workers

SEARCH = SearchOptions(workers=1, effort=0.05)
WARM_UP = gameproof.loads("").claim("N == N")
REPAIR_EVERY = 10
"""Looking for a correction costs more than the verdict, so only some claims get one."""


@dataclass(frozen=True)
class Finding:
    number: int
    truth: str
    """true (no counterexample is known), false, undefined or vacuous."""
    verdict: str
    seconds: float = 0
    wrong: str = ""
    """How the product said more than is so."""
    missed: bool = False
    """The brute force has a counterexample, and the product rightly claimed no more than it saw."""


def claim_file(case):
    listed = isinstance(case.actions, tuple)
    actions = list(map(str, case.actions)) if listed else str(case.actions or "real")
    lines = [f"actions = {json.dumps(actions)}", "[indices]", 'resource = "resources"']
    for table, entries in (("variables", case.variables), ("define", case.define)):
        lines += [f"[{table}]", *(f'"{key}" = "{value}"' for key, value in entries.items())]
    lines += ["[[claim]]", 'id = "generated"', f"given = {json.dumps(case.given)}"]
    return "\n".join([*lines, f'says = "{case.says}"', ""])


def plain(value):
    """A value of a witness, in the brute force's terms."""
    match value:
        case values.Graph():
            return Graph(value.nodes, value.edges, value.directed)
        case tuple():
            return Vector(map(plain, value))
        case values.FunctionTable():
            rows = [(plain(at), plain(result)) for at, result in value.table]
            rest = plain(value.default)
            return lambda *at: next((y for x, y in rows if holds("eq", x, Vector(at))), rest)
        case values.Algebraic():
            return real(root(value))
    return value


def root(number):
    def sign(x):
        return sum(c * x**k for k, c in enumerate(reversed(number.poly))) > 0

    low, high = number.low, number.high
    for _ in range(280):
        middle = (low + high) / 2
        low, high = (middle, high) if sign(middle) == sign(low) else (low, middle)
    return low


def plain_point(point):
    return {name: plain(value) for name, value in point.items()}


def replayed(case, point):
    return case.outcome(plain_point(point), exact=False)


def is_smaller(point, result):
    """Whether it is smaller than the witness, in a respect in which the scope says none is."""
    if not result.scope.startswith("no counterexample has fewer players"):
        return False
    witness = plain_point(result.witness)
    if any(point.get(size, 1) > witness.get(size, 1) for size in ("actions", "resources")):
        return False
    return (point["N"], edges(point)) < (witness["N"], edges(witness) * ("edges" in result.scope))


def fault(case, result, known):
    """What is wrong with a result, given the points that the brute force knows."""
    against = known.get("fails") or known.get("undefined")
    listed_whole = is_finite(case) and not re.search("sampl|time|decided", result.scope)
    if result.verdict == "proved" and against:
        return f"proved, but not at {against}"
    if result.verdict == "checked" and against and listed_whole:
        return f"checked on {result.scope}, but not at {against}"
    if (
        result.verdict == "checked"
        and listed_whole
        and (sizes := re.match(r"N = (\d) to", result.scope))
    ):
        small = range(int(sizes[1]), 3)
        if unmet := [size for size in small if ("holds", size) not in known]:
            return f"checked on {result.scope}, but nothing meets the assumptions at {unmet}"
    if result.verdict == "refuted":
        if (outcome := replayed(case, result.witness)) != "fails":
            return f"refuted at {result.witness}, where the outcome is `{outcome}`"
        if "fails" in known and is_smaller(known["fails"], result):
            return f"{result.scope}, but it already fails at {known['fails']}"
    if result.undefined_at and (outcome := replayed(case, result.undefined_at)) != "undefined":
        return f"called undefined at {result.undefined_at}, where the outcome is `{outcome}`"
    if result.repair and (residual := result.repair.correction.residual):
        says = ast.parse(case.says, mode="eval").body
        left, right = map(ast.unparse, (says.left, says.comparators[0]))
        if "fails" in survey(replace(case, says=f"({left}) - ({right}) == ({residual})")):
            return f"its residual, {residual}, is false"
    if result.repair:
        claim = result.repair.result.claim
        repaired = replace(case, says=claim.says, given=claim.given)
        if wrong := fault(repaired, result.repair.result, survey(repaired)):
            return f"its correction, {claim.says} given {claim.given}, is {wrong}"
    return ""


def proves(workers, claim, seconds):
    deadline = time.monotonic() + seconds
    try:
        answer = workers.call(deadline, "verify.prover.prove:prove", claim.statement, deadline)
    except Stopped:
        return False
    return isinstance(answer, Proof)


def compare(number, case, timeout):
    started, known = time.monotonic(), survey(case)
    (claim,) = gameproof.loads(claim_file(case)).claims
    with Workers() as workers:
        # After a worker was killed, the next one's imports must not count against this claim.
        assert proves(workers, WARM_UP, 60)
        if number % REPAIR_EVERY == 0:
            result = Checker(Settings(timeout=timeout, search=replace(SEARCH, effort=1))).result(
                claim, workers
            )
        else:
            result = Judge(workers, time.monotonic() + timeout, SEARCH).verdict(claim)
        wrong = fault(case, result, known)
        false = "fails" in known or result.verdict == "refuted"
        undefined = "undefined" in known or result.undefined_at is not None
        # The search refutes most false claims before the prover sees them, which could hide an
        # unsound rule. So the prover also gets them alone.
        if (false or undefined) and not wrong and proves(workers, claim, timeout / 4):
            wrong = "the prover alone proves it"
    met = "holds" in known or bool(result)
    truth = "false" if false else "undefined" if undefined else "true" if met else "vacuous"
    seconds, missed = round(time.monotonic() - started, 2), false and result.verdict != "refuted"
    return Finding(number, truth, result.verdict, seconds, wrong, missed)
