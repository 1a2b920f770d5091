"""Random vectors seldom have equal sums, so this rule gets cases of its own."""

import itertools

import pytest
from kernel.theorems import FILE

from gameproof.symbolic.exact.evaluator import evaluate
from gameproof.symbolic.language.build import variable
from gameproof.symbolic.normal_form.logic import disjuncts
from gameproof.symbolic.normal_form.text import Writer
from gameproof.symbolic.normal_form.translation import Translation
from gameproof.verify.kernel.rules.convexity import karamata


@pytest.mark.parametrize("curve", ["t**4", "-t * t", "t**3"])
def test_karamatas_lemma_holds_where_the_sums_agree(curve):
    of = Translation(FILE.actions)
    t, u, v = (of.symbol(variable(x, FILE.variables[x].domain)) for x in "tuv")
    lemma = karamata(t, of.value(FILE.expression(curve)), u, v)
    texts = map(Writer(FILE.variables).formula, (lemma, disjuncts(lemma)[-1]))
    whole, conclusion = map(FILE.expression, texts)
    vectors = [x for x in itertools.combinations_with_replacement(range(-4, 4), 3) if sum(x) == -2]
    points = [{"N": 3, "u": x, "v": y} for x, y in itertools.product(vectors, repeat=2)]
    assert all(evaluate(whole, point, FILE.actions) for point in points)
    assert curve == "-t * t" or not all(evaluate(conclusion, x, FILE.actions) for x in points)
