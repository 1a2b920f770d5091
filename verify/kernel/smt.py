"""Z3's answer to a script.

Effort is limited by Z3's own count of resources, which does not depend on the machine or its load.
"""

import math
import re
import threading
import time
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import z3

from ...symbolic.normal_form.failures import OutOfTimeError, seconds_left, until

LINEAR_EFFORT = 2_000_000
_NONLINEAR_EFFORT = 150_000
_BRIEF_EFFORT = 45_000
# Z3's `qfnra-nlsat`, less its step `factor`, which corrupts memory if the effort runs out in it.
_NONLINEAR_METHOD = (
    *("simplify", "propagate-values", "elim-term-ite", "solve-eqs", "elim-uncnstr"),
    *("simplify", "tseitin-cnf", "simplify", "nlsat"),
)
_CPU_SECONDS_PER_EFFORT = 2e-5
_MAX_SECONDS = 1e6
_OWN_WORD = re.compile(
    r"[a-z]\d*|[\d.]+|[-+*/<=>]+|set-logic|QF_[A-Z]+|declare-const|assert|check-sat"
    r"|Bool|Int|Real|true|false|not|and|or|ite|to_real"
)

type Answer = Literal["sat", "unsat", "unknown"]


class Decision(NamedTuple):
    answer: Answer
    solver: z3.Solver
    effort: int


def decide(
    text: str, context: z3.Context, *assumed: z3.BoolRef, linear: bool, boost: float = 1
) -> Decision:
    """Polynomials go to the method that is complete for them, and then briefly to the general one,
    which can run away on them."""
    spent = 0
    if not linear:
        solver = z3.Then(*_NONLINEAR_METHOD, ctx=context).solver()
        solver.set(unsat_core=True)
        solver.from_string(text)
        if (first := run(solver, boost * _NONLINEAR_EFFORT, *assumed)).answer != "unknown":
            return first
        spent = first.effort
    solver = z3.SimpleSolver(context)
    solver.from_string(text)
    last = run(solver, boost * (LINEAR_EFFORT if linear else _BRIEF_EFFORT), *assumed)
    return last._replace(effort=spent + last.effort)


def run(solver: z3.Solver, effort: float, *assumed: z3.BoolRef) -> Decision:
    """Work on algebraic numbers can swell without being counted, so CPU time is a backstop.
    Z3 only has a wall clock: a run that it cut short on a busy machine is made again."""
    allowed = seconds = effort * _CPU_SECONDS_PER_EFFORT
    while True:
        limit = min(seconds_left(), seconds, _MAX_SECONDS)
        solver.set(rlimit=int(effort), timeout=math.ceil(1000 * limit))
        before, wall, cpu = _effort(solver), time.monotonic(), time.thread_time()
        answer = solver.check(*assumed)
        seconds_left()
        if answer != z3.unknown:
            return Decision(
                "sat" if answer == z3.sat else "unsat", solver, _effort(solver) - before
            )
        if time.monotonic() - wall < limit or time.thread_time() - cpu > allowed / 2:
            return Decision("unknown", solver, int(effort))
        seconds *= 4


def _effort(solver: z3.Solver) -> int:
    """What all solvers of the context have used."""
    return sum(map(int, re.findall(r":rlimit-count\s+(\d+)", repr(solver.statistics()))))


@cache
def _context_of(thread: int) -> z3.Context:
    return z3.Context()


@lru_cache(maxsize=256)
def has_no_model(script: str, patience: int = 3) -> bool:
    """Whether Z3 says `unsat` of a script of our own. Each step of patience is far more effort."""
    stated = "QF_LIRA" in script
    # Either method may be the one that finishes, so each gets a short turn first.
    turns = dict.fromkeys(((stated, 1), (True, 1), (stated, 10), (stated, 1000))[:patience])
    for linear, boost in turns:
        # A search among polynomials is led by all that its context has seen, so it gets a new one.
        context = _context_of(threading.get_ident()) if stated else z3.Context()
        if (answer := decide(script, context, linear=linear, boost=boost).answer) != "unknown":
            return answer == "unsat"
    return False


def is_unsat(smtlib: str, seconds: float) -> bool:
    """Whether Z3 shows, in the time given, that a stored SMT-LIB script has no model.

    The script may come from a stranger's report, and some commands open files. So it is read only
    if it keeps to the words of our own scripts."""
    if not all(_OWN_WORD.fullmatch(word) for word in re.findall(r"[^\s()]+", smtlib)):
        return False
    try:
        with until(time.monotonic() + seconds):
            return has_no_model(smtlib, patience=4)
    except OutOfTimeError, z3.Z3Exception:
        return False
