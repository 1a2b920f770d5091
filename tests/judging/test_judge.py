"""The judge, given engines that are scripted to fail, lie or run out of time."""

import time

import pytest

import gameproof
from gameproof.symbolic.exact import evaluator, explanation
from gameproof.verify.amendments import repair
from gameproof.verify.findings import Correction, NoProof, Proof, Searched, Step
from gameproof.verify.judge import Judge
from gameproof.verify.search.options import SearchOptions
from gameproof.workers import Stopped, WorkerDiedError

FILE = gameproof.loads('[variables]\nx = "real"')
CLAIM = FILE.claim("1 / x > 0")
TRUE, FALSE, UNDEFINED = ({"N": 1, "x": x} for x in (1, -1, 0))
PROOF, NO_PROOF = Proof((Step("rule", "text"),)), NoProof("no rule")
NOTHING_WRONG = Searched("small cases", example=TRUE)


class Scripted:
    def __init__(self, quick=NOTHING_WRONG, proof=NO_PROOF, full=NOTHING_WRONG, corrections=()):
        self.quick, self.proof, self.full, self.corrections = quick, proof, full, corrections

    def stream(self, deadline, task, *args, quick=False, **options):
        answers = {
            "search": lambda: [self.quick if quick else self.full],
            "prove_unless_refuted": lambda: [self.proof],
            "corrections": lambda: self.corrections,
            "explained_outcome": lambda: [evaluator.explained_outcome(*args)],
            "sides": lambda: [explanation.sides(*args)],
        }
        for answer in answers[task.partition(":")[2]]():
            if answer is None:
                raise Stopped("time ran out")
            if isinstance(answer, Exception):
                raise answer
            yield answer

    def call(self, *args):
        return next(self.stream(*args))


def judge(**script):
    return Judge(Scripted(**script), time.monotonic() + 60, SearchOptions())


@pytest.mark.parametrize(
    ("script", "verdict", "scope"),
    [
        ({"proof": PROOF}, "proved", "every real x"),
        ({}, "checked", "small cases"),
        ({"proof": WorkerDiedError()}, "checked", "small cases"),
        ({"proof": None, "full": None}, "checked", "small cases; then time ran out"),
        ({"quick": None, "proof": None, "full": None}, "unknown", "time ran out"),
        ({"quick": None, "proof": PROOF, "full": None}, "unknown", "time ran out"),
        ({"quick": Searched("a"), "proof": PROOF, "full": Searched("b")}, "unknown", "nothing"),
        ({"full": Searched("b", example=TRUE, obstacle="too hard")}, "unknown", "too hard"),
        ({"full": Searched("b", undefined=UNDEFINED)}, "unknown", "x = 0: a division by zero"),
        ({"full": Searched("b", FALSE, undefined=UNDEFINED)}, "refuted", "b"),
        ({"quick": Searched("sampled", FALSE), "full": None}, "refuted", "sampled"),
    ],
)
def test_a_verdict_says_no_more_than_was_shown(script, verdict, scope):
    result = judge(**script).verdict(CLAIM)
    assert (result.verdict, bool(result)) == (verdict, verdict in ("proved", "checked"))
    assert scope in result.scope


@pytest.mark.parametrize(
    "script",
    [
        {"full": Searched("b", counterexample=TRUE)},
        {"full": Searched("b", counterexample=UNDEFINED)},
        {"full": Searched("b", undefined=TRUE)},
        {"quick": Searched("a"), "proof": PROOF, "full": Searched("b", FALSE)},
        {"quick": Searched("a"), "proof": PROOF, "full": Searched("b", undefined=UNDEFINED)},
    ],
)
def test_engines_that_disagree_give_no_verdict(script):
    with pytest.raises(gameproof.InternalError):
        judge(**script).verdict(CLAIM)


def test_a_correction_that_does_not_hold_is_not_offered():
    proposals = [Correction(says="nonsense("), Correction(given=("x < 5",))]
    refuting = Searched("a", FALSE, smallest=True)
    assert repair(judge(quick=refuting, corrections=proposals), CLAIM, FALSE, in_depth=True) is None


@pytest.mark.parametrize("body", ["abs(x)", "max(x, 0)", "x if x > 0 else 0"])
def test_a_derivative_through_a_corner_is_unknown(body):
    result = judge(proof=PROOF).verdict(FILE.claim(f"diff({body}, x) <= 1"))
    assert result.verdict == "unknown"


def test_a_long_searchs_shards_are_passed_on_as_progress():
    told, workers = [], Scripted(full=Searched("b", example=TRUE, shards=(3, 8)))
    Judge(workers, time.monotonic() + 60, SearchOptions(), lambda *both: told.append(both)).verdict(
        CLAIM
    )
    assert told == [(3, 8)]


def test_a_lost_worker_is_retried_once():
    class Flaky(Scripted):
        deaths = 1

        def stream(self, *args, **options):
            if self.deaths:
                self.deaths -= 1
                raise WorkerDiedError
            yield from super().stream(*args, **options)

    workers = Flaky(proof=PROOF)
    assert Judge(workers, time.monotonic() + 60, SearchOptions()).verdict(CLAIM).verdict == "proved"
    died = WorkerDiedError()
    result = judge(quick=died, proof=died, full=died).verdict(CLAIM)
    assert (result.verdict, result.scope) == ("unknown", "a worker process died, twice")


def test_a_fault_costs_one_claim_its_verdict(monkeypatch):
    verdict = Judge.verdict

    def faulty(self, claim, **options):
        if claim.id == "b":
            raise gameproof.InternalError("engines disagree")
        return verdict(self, claim, **options)

    monkeypatch.setattr(Judge, "verdict", faulty)
    text = '[[claim]]\nid = "a"\nsays = "N > 0"\n[[claim]]\nid = "b"\nsays = "N > 0"'
    report = gameproof.check_file(gameproof.loads(text))
    assert ([result.verdict for result in report], report.exit_status) == (["proved", "unknown"], 4)
