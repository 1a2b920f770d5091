"""The network paper's potential and its moments, derived by sympy from the payoff alone.

An item is reproduced only if the normal form proves each step, and the numeric engine agrees.
"""

from importlib import resources

from ....symbolic.language.claim_file import loads
from ...derivation.result import derive
from ...derivation.sheet import Line
from ...findings import Math, Step
from ...results import Experiment, Result

_ITEMS = {
    "cross_derivative": ("derived-cross-derivative", "the Monderer-Shapley condition"),
    "potential": ("derived-potential", "the potential of Eq. 13, less its constant"),
    "total": ("derived-lemma-2", "Lemma 2's sum of the potential over all profiles"),
    "moment_2": ("derived-eq-54", "the second moment, which Eq. 54 misstates"),
    "cumulant_3": ("derived-third-cumulant", "the third cumulant, in which triangles enter"),
}


def results() -> list[Result]:
    paper = resources.files("gameproof.verify.audit.papers") / "coordination.claims.toml"
    file = loads(paper.read_text(encoding="utf-8"), name=paper.name)
    found, steps = [], []
    for line in derive(file).lines():
        steps.append(line)
        if line.key in _ITEMS:
            found.append(_result(file.title, line, steps))
            steps = []
    return found


def _result(paper: str, line: Line, steps: list[Line]) -> Result:
    name, subject = _ITEMS[line.key]
    claim = Experiment(name, paper, f"The payoff alone gives {subject}.", expect="reproduced")
    doubted = [
        step.title
        for step in steps
        if not (step.by_sympy and step.is_proved and step.agreement and step.agreement.in_arrays)
    ]
    if doubted:
        return Result(
            claim, "not-reproduced", f"the engines do not all confirm: {'; '.join(doubted)}"
        )
    scope = (
        f"sympy derives {line.text}. The normal form proves each step for all graphs, and the "
        "exact evaluator and the numeric engine confirm it on samples"
    )
    return Result(claim, "reproduced", scope, tuple(map(_step, steps)))


def _step(line: Line) -> Step:
    formula = Math(line.claim_text) if line.claim_text else line.text
    return Step("sympy", f"{line.title}: {line.text}", parts=(f"{line.title}: ", formula))
