"""Proves a statement for every N and every value of its variables, or says why it could not."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial

from ...symbolic.exact.values import Assignment
from ...symbolic.language.tree import Statement
from ...symbolic.normal_form.failures import OutOfTimeError, UnsupportedError, until
from ...symbolic.normal_form.logic import TRUE
from ...symbolic.normal_form.terms import Atom
from ..findings import NoProof, Proof
from ..kernel.cases import Case
from ..kernel.certificate import written
from ..kernel.derivation import Argument, Certificate, Citation
from ..kernel.task import Goal, Task
from ..prose.account import explained
from ..prose.goals import open_goal
from .moves.summation import plain_sums
from .problem import Problem
from .proposals import openings
from .refutation import MAX_WORK, TOTAL_WORK, Budget
from .strategy import BRIEF_WORK, Aim, Strategy, Stuck
lazy from ...symbolic.language.claims import ClaimFile

_MAX_EFFORT = 10
_MAX_SUMMED = 4
_PARAMETERS = ("real", "graph", "digraph", "matrix")


def prove(
    statement: Statement,
    deadline: float,
    lemmas: Sequence[Statement] = (),
    facts: Sequence[Statement] = (),
    file: ClaimFile | None = None,
    effort: float = 1,
    interlude: Callable[[], None] | None = None,
) -> Proof | NoProof:
    """A proof that the statement is defined and true wherever its assumptions hold.

    The `lemmas` and the `facts` are proved already. A lemma may serve at any values of its
    variables. A fact is a line of the claim's own proof, and keeps the values that the claim's
    assumptions speak of. The file only lends its definitions to the words of the steps. The work is
    counted, and `effort` scales how much is allowed."""
    try:
        with until(deadline), _without_collection():
            budget = Budget(TOTAL_WORK * min(effort, _MAX_EFFORT), interlude)
            found = _certificate(Task(statement, (*lemmas, *facts)), len(lemmas), file, budget)
        if isinstance(found, NoProof):
            return found
        return explained(statement, written(found), lemmas, facts, until=deadline, file=file)
    except (OutOfTimeError, UnsupportedError) as error:
        return NoProof(str(error))
    except RecursionError:
        return NoProof("the claim is nested too deeply for the prover")


@contextmanager
def _without_collection() -> Iterator[None]:
    """A search makes millions of terms and hardly a cycle. Looking for one costs it a sixth."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _certificate(
    task: Task, lemmas: int, file: ClaimFile | None, budget: Budget
) -> Certificate | NoProof:
    statement, strategy = task.statement, Strategy(budget)
    assumed = Case.of(*task.holds.assumptions).formulas
    if assumed and Problem(strategy.context, assumed).refutes((), linear=True):
        return NoProof("the assumptions contradict each other")
    # A claim about one given graph is the search's to decide.
    nodes = (node for part in (*statement.given, statement.says) for node in part.walk())
    work = MAX_WORK // 15 if any(node.op == "graph6" for node in nodes) else MAX_WORK
    arguments = []
    for goal, what in ((task.defined, "is defined"), (task.holds, "holds")):
        found = _argument(strategy, task, goal, list(_citations(task, goal, lemmas)), work)
        if isinstance(found, Stuck):
            left = open_goal(task, goal, found.case, found.aim.part, found.aim.conditions, file)
            return NoProof(f"no rule shows that the claim {what}", _hints(found, statement), left)
        arguments.append(found)
        strategy.openings = list(openings(statement, task.translation))
    return Certificate(*arguments)


def _argument(
    strategy: Strategy, task: Task, goal: Goal, choices: Sequence[tuple[Citation, ...]], work: int
) -> Argument | Stuck:
    """Tries each choice of citations briefly, and then in full."""
    cited = {choice: [task.cited(citation, goal) for citation in choice] for choice in choices}
    brief = partial(Aim, work=min(work, BRIEF_WORK), plan_depth=0, guessing=False)
    attempts = [
        (choice, partial(brief, ignored=ignored))
        for choice in (choices if len(choices) > 1 else ())
        for ignored in _distractions(goal, cited[choice], every_way=choice is choices[0])
    ]
    stuck = None
    own = strategy.openings
    for choice, aim in (*attempts, *((choice, partial(Aim, work=work)) for choice in choices)):
        summed = (
            move for x in cited[choice][-_MAX_SUMMED:] if x.op == "all" for move in plain_sums(x)
        )
        strategy.openings = [*own, *summed]
        parts = strategy.show(goal.cases(cited[choice]), aim)
        if not isinstance(parts, Stuck):
            return Argument(choice, parts)
        stuck = parts if stuck is None or stuck.aim.guessing < parts.aim.guessing else stuck
    assert stuck is not None
    return stuck


def _distractions(goal: Goal, cited: Sequence[Atom], *, every_way: bool) -> list[frozenset[Atom]]:
    """What to leave aside. A line mostly follows from the lines before and plain assumptions, or
    from the last line and all assumptions."""
    general = [
        x for x in goal.assumptions if any(part.op in ("all", "connected") for part in x.inside)
    ]
    ways = [general, cited[:-1], [*general, *cited[:-2]]] if cited and every_way else []
    return [*dict.fromkeys(map(frozenset, [*ways, ()]))]


def _citations(task: Task, goal: Goal, lemmas: int) -> Iterator[tuple[Citation, ...]]:
    """Ways to assume what is proved already, from the most particular to the most general.
    The last way is to do without, since an idle assumption can lead the search astray."""
    own = task.statement.variables
    assumed = {name for condition in task.statement.given for name in condition.free}
    ways: list[dict[Atom, Citation]] = [{}, {}, {}]
    for place in task.readable_sources if goal.formula is not TRUE else ():
        variables = task.sources[place].variables
        names = [name for name, variable in variables.items() if not variable.parameters]
        foreign = [name for name in names if name not in own]
        loose = [x for x in names if x not in assumed and variables[x].domain not in _PARAMETERS]
        every = [name for name in names if place < lemmas or name not in assumed]
        for way, over in zip(ways, ([], loose, every), strict=True):
            for chosen in (foreign, [name for name in names if name in (*foreign, *over)]):
                citation = Citation(place, tuple(chosen))
                way.setdefault(task.cited(citation, goal), citation)
    choices = [tuple(c for formula, c in way.items() if formula is not TRUE) for way in ways]
    yield from dict.fromkeys([*choices, ()] if goal is task.holds else [(), *choices])


def _hints(stuck: Stuck, statement: Statement) -> tuple[Assignment, ...]:
    hint: dict[str, int | Fraction] = {}
    for unknown, value in stuck.model.scalars.items() if stuck.model else ():
        name = unknown.data.text if unknown.kind else "N"
        if name == "N" or (name in statement.variables and unknown.data.witness_of is None):
            hint[name] = value if unknown.kind == "real" else round(value)
    return (hint,) if hint else ()
