import ast
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from fuzz.brute_force import Case, survey
from fuzz.comparison import claim_file, compare, fault
from fuzz.generation import generate

import gameproof


def test_generated_claims_agree_with_brute_force():
    findings = [compare(number, generate(number), timeout=1.5) for number in range(64)]
    assert [finding for finding in findings if finding.wrong] == []
    truths = Counter(finding.truth for finding in findings)
    assert min(truths["true"], truths["false"]) >= 0.3 * len(findings)


@pytest.mark.parametrize("module", sorted(Path(__file__).parent.glob("*.py")), ids=lambda x: x.stem)
def test_the_brute_force_shares_nothing_with_the_product(module):
    tree = ast.parse(module.read_text(encoding="utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    compares = module.stem.startswith(("test_", "comparison", "long_run"))
    assert compares or not [node for node in imports if "gameproof" in ast.unparse(node)]


def test_a_wrong_verdict_would_be_noticed():
    case = Case("deg(G, 0) <= 1", variables={"G": "graph"})
    known = survey(case)
    result = gameproof.check(gameproof.loads(claim_file(case)).claims[0])
    empty = replace(result.witness["G"], edges=frozenset())
    star = replace(empty, nodes=4, edges=frozenset({(0, 1), (0, 2)}))
    triangle = replace(empty, edges=frozenset({(0, 1), (0, 2), (1, 2)}))
    assert not fault(case, result, known)
    for forgery in (
        replace(result, verdict="proved"),
        replace(result, verdict="checked", scope="N = 1 to 4"),
        replace(result, witness={"N": 3, "G": empty}),
        replace(result, witness={"N": 4, "G": star}, scope="no counterexample has fewer players"),
        replace(result, witness={"N": 3, "G": triangle}),
        replace(result, verdict="unknown", undefined_at=result.witness),
    ):
        assert fault(case, forgery, known)
