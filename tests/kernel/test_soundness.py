"""False claims that a rule or a constructor would prove, if it lacked a side condition.

Most come with a certificate made by hand, whose lemmas would then contradict each other."""

import math
from fractions import Fraction

import pytest

from gameproof.symbolic.language.claim_file import declared
from gameproof.symbolic.normal_form.failures import UnsupportedError
from gameproof.symbolic.normal_form.functions import array, at, floor, word
from gameproof.symbolic.normal_form.iteration import iterate, settling
from gameproof.symbolic.normal_form.logic import (
    TRUE,
    for_all,
    indicator,
    positive,
    same,
    zero,
)
from gameproof.symbolic.normal_form.sums import maximum, prefix
from gameproof.symbolic.normal_form.terms import (
    INTEGER,
    ONE,
    PLAYER,
    REAL,
    VECTOR,
    ZERO,
    Domain,
    N,
    constant,
    substitute,
    symbol,
)
from gameproof.verify.findings import NoProof, Proof
from gameproof.verify.kernel.certificate import written
from gameproof.verify.kernel.checker import check
from gameproof.verify.kernel.derivation import Argument, Certificate, Lemma, Premise, Solve
from gameproof.verify.kernel.rules.quantifiers import attained
from gameproof.verify.kernel.task import Task
from gameproof.verify.prover.prove import prove

FILE = declared(
    {"x": "action", "m": "integer", **dict.fromkeys("cyt", "real")},
    {"U(i, a)": "a[i] * 2**sum(a[j] for j in players if i * j == i * i)"},
    (0, 1),
    name="forged",
)
c, y, t = (symbol(name, REAL) for name in "cyt")
k, m, v = symbol("k", PLAYER), symbol("m", INTEGER), symbol("v", VECTOR)


def forged(says, given, *lemmas):
    """What the kernel makes of a proof from the assumptions and some lemmas."""
    statement = FILE.claim(says, given).statement
    [(_, case)] = Task(statement).holds.cases()
    lines = (*map(Premise, range(len(case.formulas))), *(Lemma(x[0], x[1:]) for x in lemmas))
    holds = Argument((), (Solve(lines, False),))
    return check(statement, written(Certificate(Argument((), ()), holds)))


def in_both_orders(poly, *changes):
    """The lemmas that put some values in. Both orders must lead to the same number."""
    for order in (changes, changes[::-1]):
        now = poly
        for old, new in order:
            yield from (("replacement", factor, old, new) for factor in now.atoms)
            now = substitute(now, {old: new})


def test_a_certificate_made_by_hand_can_prove_a_true_claim():
    lemmas = in_both_orders(floor(y.value), (y, ONE))
    assert isinstance(forged("y // 1 == 1", ["1 <= y <= 1"], *lemmas), Proof)


def test_a_listed_action_is_one_number():
    x = symbol("x", Domain("action", (0, 1)))
    uneven = -((at(x, ZERO) - at(x, ONE)) ** 2)
    level, first = for_all([x], zero(uneven)), array([k], same(k.value, ZERO))
    lemmas = ("termwise", (x,), uneven), ("instance", level, (first,))
    assert isinstance(forged("x == 1", [], *lemmas), NoProof)


def test_a_sum_up_to_a_fraction_has_one_value():
    partial = prefix([m], floor(m.value * y.value), t.value)
    lemmas = in_both_orders(partial, (y, ONE), (t, constant(Fraction(3, 2))))
    given = ["1 <= y <= 1", "3/2 <= t <= 3/2"]
    assert isinstance(forged("c == 0", given, *lemmas), NoProof)


def test_an_iterate_has_one_value_off_the_players():
    start = array([k], indicator(positive(y.value - k.value)))
    entry = iterate([v], v, start, m.value, t.value)
    lemmas = in_both_orders(entry, (y, N), (m, ZERO))
    assert isinstance(forged("c == 0", ["N <= y <= N", "t > N", "0 <= m <= 0"], *lemmas), NoProof)


def test_a_distance_is_between_two_numbers_in_one_graph():
    with pytest.raises(UnsupportedError):
        word("dist", y.value, symbol("G", Domain("graph")), t.value)


def test_a_maximum_over_profiles_need_not_be_attained_if_it_reads_beyond_the_players():
    b = symbol("b", Domain("profile", (0, 1)))
    first_one = settling([t], t.value + 1 - at(b, t.value), ZERO)
    with pytest.raises(UnsupportedError):
        attained(maximum([b], TRUE, first_one).as_atom)


def test_a_potential_is_the_same_for_all_players():
    """Each player's payoff is a toll on a load of their own, so no one sum is the potential."""
    with pytest.raises(UnsupportedError, match="potential"):
        Task(FILE.claim("mu(ones, 1) > mu(zeros, 1)").statement)


CITING = declared(
    {"G": "graph", "a": "profile", "p": "function(player)", "t": "real", "n": "integer"}
    | {"x": "action", "i": "player", "v": "vector"},
    {},
    "(0, 1]",
    name="citing",
)


@pytest.mark.parametrize(
    ("lemma", "false"),
    [
        (("x**2 <= x",), ("t**2 <= t",)),
        (("1 / x >= 1",), ("1 / t >= 1", "0 <= t <= 1")),
        (("n**2 >= n",), ("t**2 >= t",)),
        (("i < N",), ("n < N", "n >= 0")),
        (("a @ a <= sum(a)",), ("v @ v <= sum(v)",)),
        (("size(G) <= 3", "N == 3"), ("size(G) <= 3",)),
        (("sum(p(k) for k in players) >= 0", "all(p(k) >= 0 for k in players)"), ("p(i) >= 0",)),
        (("size(G) >= N - 1", "connected(G)"), ("size(complement(G)) >= N - 1", "connected(G)")),
    ],
)
def test_a_lemma_serves_only_within_its_sorts_and_assumptions(lemma, false):
    source, statement = (CITING.claim(says, given).statement for says, *given in (lemma, false))
    assert isinstance(prove(statement, math.inf, [source], effort=0.02), NoProof)
