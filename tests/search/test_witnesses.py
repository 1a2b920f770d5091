"""The exact smallest counterexample, and that "smallest" is said only when it was shown."""

from fractions import Fraction
from math import inf

import pytest
from search.claim_grammar import searched, statement_of

from gameproof.symbolic.exact.evaluator import outcome
from gameproof.symbolic.exact.values import Algebraic
from gameproof.symbolic.language.claim_file import declared
from gameproof.verify.search import witnesses
from gameproof.verify.search.problem import prepared
from gameproof.verify.search.smallest import search


def degrees(graph):
    return sorted(map(len, graph.neighbours))


@pytest.mark.parametrize(
    ("says", "given", "expected"),
    [
        ("triangles(G) == 0", [], [2, 2, 2]),
        ("bipartite(G)", ["triangles(G) == 0"], [2] * 5),
        ("connected(G)", ["all(deg(G, k) >= 3 for k in players)"], [3] * 8),
        ("deg(G, i) < 4", [], [1, 1, 1, 1, 4]),
        ("size(G) != 2", ["N >= 3", "not connected(G)", "regular(G)"], [1] * 4),
    ],
)
def test_the_graph_has_fewest_players_and_then_fewest_edges(says, given, expected):
    found = searched(says, given)
    assert degrees(found.counterexample["G"]) == expected
    assert found.smallest


@pytest.mark.parametrize(
    ("says", "value"),
    [
        ("x < 5/2", 3),
        ("x * x < 4", 2),
        ("x <= 0 or x >= 1", Fraction(1, 2)),
        ("(97 * x - 31)**2 > 0", Fraction(31, 97)),
        ("exp(x) * (13 * x - 5)**2 > 0", Fraction(5, 13)),
        ("x * x != 2", Algebraic((1, 0, -2), Fraction(1), Fraction(2))),
        ("x > 0 or x * x + x != 1", Algebraic((1, 1, -1), Fraction(-2), Fraction(-1))),
    ],
)
def test_the_number_is_a_simple_one(says, value):
    assert searched(says).counterexample == {"N": 1, "x": value}


def test_a_witness_beyond_the_listed_sizes_is_not_called_smallest():
    found = searched("connected(G)", ["all(deg(G, k) == 4 for k in players)"])
    assert found.counterexample["N"] == 10
    assert not found.smallest
    assert "no counterexample" not in found.scope


def test_a_witness_is_not_called_smallest_while_a_parameter_was_sampled():
    # It also fails with one player, at the root of exp(x) = 3, which no sample meets.
    found = searched("exp(x) != 3 and size(G) < 2")
    assert found.counterexample["N"] == 3
    assert not found.smallest
    assert found.scope.endswith("only sampled in x")


def test_a_long_directed_cycle_is_found_at_its_own_size():
    found = searched("trace(A(D)**6) == 0", ["all(trace(A(D)**k) == 0 for k in range(1, 6))"])
    assert degrees(found.counterexample["D"]) == [1] * 6


def test_players_that_a_witness_does_not_need_are_left_out():
    statement = statement_of("a[i] == 0 or deg(G, i) < 2")
    roomy = searched("a[i] == 0 or deg(G, i) < 2", ["N == 7"]).counterexample
    *_, (size, witness) = witnesses.with_smaller_sizes(prepared(statement), roomy, bool)
    assert size.players == witness["N"] == 3
    assert outcome(statement, witness) == "fails"


def test_the_solver_gets_further_where_no_sample_meets_the_assumptions():
    found = searched("size(G) < 3", ["x * x == 2", "N >= 3", "connected(G)", "triangles(G) == 0"])
    assert (found.counterexample["N"], found.smallest) == (4, True)


@pytest.mark.parametrize(
    ("says", "value"),
    [
        ("exp(x) / (7 * x - 3) != 0", Fraction(3, 7)),
        ("exp(x) * (13 * x - 5)**(-2) > 0", Fraction(5, 13)),
        ("x == 0 or exp(x) / (1 / x - 13/5) != 0", Fraction(5, 13)),
        ("log((x**3 - 8/343)**2) < x**2 + 100", Fraction(2, 7)),
    ],
)
def test_the_zero_of_a_denominator_is_found(says, value):
    found = searched(says)
    assert (found.counterexample, found.undefined) == (None, {"N": 1, "x": value})


@pytest.mark.parametrize("says", ["n * n != 2", "2 * n != 1", "(n - 1/3) * (n - 2/3) > 0"])
def test_an_integer_is_never_given_a_fraction(says):
    found = searched(says, hints=[{"n": Fraction(1, 2)}])
    assert found.counterexample is None
    assert found.whole


def test_the_quick_search_solves_for_an_equilibrium_in_real_actions():
    variables, define = {"a": "profile", "x": "real"}, {"U(i, a)": "a[i] * (x - 7 * sum(a))"}
    file = declared(variables, define, "real", name="cournot")
    statement = file.claim("7 * sum(a) == x / 2", ["nash(a)", "x > 1000"]).statement
    *_, found = search(statement, inf, quick=True)
    assert found.counterexample["N"] == 2
