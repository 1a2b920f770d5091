"""Each trusted rule states only true formulas, whatever arguments a certificate gives it."""

import itertools
import os
import random
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest
from prover.arguments import arguments_for
from prover.claims import file
from prover.reading import InfiniteError, Point

from gameproof.symbolic.language.build import variable
from gameproof.symbolic.normal_form.failures import UnsupportedError
from gameproof.symbolic.normal_form.functions import array
from gameproof.symbolic.normal_form.logic import TRUE, conjuncts, negation
from gameproof.symbolic.normal_form.terms import ONE, ZERO
from gameproof.symbolic.normal_form.translation import ROW, Translation
from gameproof.verify.kernel.checker import all_rules
from gameproof.verify.kernel.rules.calculus import first_order, mean_value, rest_point
from gameproof.verify.kernel.rules.quantifiers import witness, witnesses

LEMMAS = int(os.environ.get("LEMMAS_PER_RULE", 12))
# The others quantify over real numbers, or speak of eigenvalues, and have tests of their own.
FILES = ("analysis", "convexity", "counting", "distances", "equality", "graphs", "induction")
FILES += ("iteration", "products", "profiles", "quantifiers", "signs", "sums")
GENERAL = [
    rule.lemma
    for rule in all_rules().values()
    if rule.lemma.__module__.rpartition(".")[2] in FILES and rule.lemma is not witness
]
# A lemma stays true if its integers run only over a window that holds both ends of each range.
WINDOW = range(-5, 14)


def lemmas_of(lemma):
    """The kernel refuses a certificate whatever a rule raises."""
    rng = random.Random(lemma.__name__)
    for _ in range(400 * LEMMAS):
        args = arguments_for(lemma, rng)
        with suppress(UnsupportedError, ValueError, IndexError, AssertionError, AttributeError):
            if (formula := lemma(*args)) is not TRUE:
                yield args, formula


@pytest.mark.parametrize("lemma", GENERAL, ids=lambda lemma: lemma.__name__)
def test_a_lemma_holds_at_random_points(lemma):
    tried = 0
    for number, (_, formula) in enumerate(lemmas_of(lemma)):
        with suppress(InfiniteError):
            for seed in range(4):
                assert Point((number, seed), WINDOW).value(formula), (number, seed)
            tried += 1
        if tried == LEMMAS:
            break
    assert tried >= 3


def test_a_witness_exists():
    tried = 0
    for number, ((universal,), formula) in enumerate(itertools.islice(lemmas_of(witness), 30)):
        constants, point = witnesses(universal), Point(number)
        with suppress(InfiniteError):
            choices = itertools.product(*map(point.values, constants))
            assert any(point.value(formula, dict(zip(constants, c, strict=True))) for c in choices)
            tried += 1
    assert tried >= 20


OF = Translation(file().actions)
T, V = (OF.symbol(variable(*pair)) for pair in (("t", "real"), ("v", "vector")))
CURVES = ["t * (p - t)", "t**3 - p * t", "abs(t - p)", "1 / (t - p)", "sqrt(t)", "log(t) - p * t"]
GRID = [Fraction(k, 48) for k in range(49)]


def value(text):
    return OF.value(file().expression(text))


@pytest.mark.parametrize("curve", CURVES)
def test_where_a_first_order_condition_fails_a_nearby_point_does_better(curve):
    failures = 0
    for place, seed in itertools.product(("0", "1", "p"), range(8)):
        fact = OF.formula(file().expression(f"t < 0 or {curve} <= u[0]"))
        formula, point = first_order((), T, fact, value(place)), Point(seed)
        here = point.value(value(place))
        top = point.value(value(curve), {T: here})
        level = {OF.symbol(variable("u", "vector")): lambda _, top=top: top}
        if formula is not TRUE and not point.value(negation(formula.args[0].args[-1]), level):
            steps = (Fraction(sign, 10**6) for sign in (1, -1))
            assert not all(point.value(fact, level | {T: here + step}) for step in steps)
            failures += 1
    assert failures


@pytest.mark.parametrize("curve", CURVES)
@pytest.mark.parametrize("second_order", [False, True])
def test_a_mean_value_is_passed_wherever_the_curve_is_smooth(curve, second_order):
    lemma = mean_value(T, value(curve), ZERO + Fraction(1, 4), ONE + Fraction(1, 4), second_order)
    *premises, nowhere = conjuncts(negation(lemma))
    equations = [part for part in nowhere.inside if part.op == "zero" and part.args[0].atoms]
    tried = 0
    for point in map(Point, range(8)):
        grid = [x + Fraction(1, 4) for x in GRID]
        if all(point.value(each.args[0], {each.bound[0]: x}) for each in premises for x in grid):
            gap = max(equations, key=lambda part: len(part.inside), default=None)
            values = [point.value(gap.args[0], {nowhere.bound[0]: x}) for x in grid] if gap else [0]
            assert min(values) <= 0 <= max(values)
            tried += 1
    assert tried


@pytest.mark.parametrize(
    ("field", "is_continuous"),
    [
        ("max(0, 1 - 2 * v[0]) - v[0]", True),
        ("1 if v[0] < 1/2 else -1", False),
        ("1 / (1 - 2 * v[0])", False),
    ],
)
def test_brouwers_theorem_asks_for_a_continuous_field(field, is_continuous):
    lemma = rest_point(V, *(array([ROW], x) for x in (value(field), ZERO, ONE)))
    *premises, _ = conjuncts(negation(lemma))
    holds = (
        Point(0).value(premise.args[0], {premise.bound[0]: lambda _, x=x: x})
        for premise in premises
        for x in GRID
    )
    assert all(holds) == is_continuous


def test_the_manual_lists_each_family_of_rules():
    page = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
    assert {rule.family for rule in all_rules().values() if f"`{rule.family}`" not in page} == set()
