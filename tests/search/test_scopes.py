"""Labels are ignored only where they cannot matter, and a scope says no more than was covered."""

import time
from math import inf

import pytest
from search.claim_grammar import FILES, OPEN_SIZES, searched, statement_of

import gameproof
from gameproof.numeric.claims import graphs
from gameproof.symbolic.exact.evaluator import outcome
from gameproof.verify.search import smallest as searching
from gameproof.verify.search.options import SearchOptions
from gameproof.verify.search.problem import prepared
from gameproof.verify.search.scope_text import numbers_text


def checked(says, given=()):
    return gameproof.check(FILES["[0, 1]"].claim(says, given), timeout=10)


@pytest.mark.parametrize(
    ("says", "unlabelled"),
    [
        ("a[i] <= deg(G, i) + 1", {"G"}),
        ("sum(a) <= N", {"a"}),
        ("i == j or adj(G, i, j) <= 1", {"G"}),
        ("size(G) + size(H) >= 0", {"G", "H"}),
        ("trace(A(G) @ A(H)) >= 0", {"G"}),
        ("a[0] <= size(G) + 1", {"G"}),
        ("a[0] <= a @ A(G) @ a + 1", set()),
        ("i < j or adj(G, i, j) <= 1", set()),
        ("sum(k * deg(G, k) for k in players) >= 0", set()),
        ("all(deg(G, k) >= 0 for k in range(1, N))", set()),
        ('A(G) != A(graph6("Bg"))', set()),
    ],
)
def test_the_variables_that_are_listed_up_to_relabelling(says, unlabelled):
    assert prepared(statement_of(says)).unlabelled == unlabelled


@pytest.mark.parametrize(
    ("says", "edges"),
    [
        ("deg(G, 0) < 2 or deg(G, 2) == 0", {(0, 1), (0, 2)}),
        ("deg(G, 1) < 2", {(0, 1), (1, 2)}),
        ("deg(G, 2) < 2", {(0, 2), (1, 2)}),
        ("sum(deg(G, u) for u, v in edges(G)) != 4", {(0, 1), (0, 2)}),
        ("sum(deg(G, u) for u, v in edges(G)) != 3", {(0, 1), (1, 2)}),
        ("sum(deg(G, u) for u, v in edges(G)) != 2", {(0, 2), (1, 2)}),
    ],
)
def test_a_claim_that_fails_for_one_labelling_is_refuted(says, edges):
    assert searched(says, ["N == 3"]).counterexample["G"].edges == edges


LEAD = "sum({} * (deg(G, u) - deg(G, v)) for u, v in edges(G))"


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    "says",
    [
        f"limit({LEAD.format('SIGN')} + 1/x, x, inf) <= 0",
        f"all({LEAD.format('SIGN * (1 if y == 11 else 0)')} <= 0 for y in reals)",
        f"sum({LEAD.format('SIGN * k')} for k in range(sqrt(2)**2)) <= 0",
        "all(any(SIGN * (deg(G, u) - deg(G, v)) == 7 * y**2 for y in reals) for u, v in edges(G))",
        "sum(limit(SIGN * (deg(G, u) - deg(G, v)) + 1/x, x, inf) for u, v in edges(G)) <= 0",
    ],
)
def test_labels_count_where_array_code_cannot_watch_them(says, sign):
    found = searched(says.replace("SIGN", f"({sign})"), ["N == 3"])
    assert len(found.counterexample["G"].edges) == 2


@pytest.mark.parametrize("divisor", ["a[k]", "(1 - a[k])"])
@pytest.mark.parametrize(
    "says",
    [
        "any(limit(1/{} + 1/x, x, inf) > 0 for k in players)",
        "any(y/{} == 11 for k in players for y in reals)",
    ],
)
def test_a_quantifier_in_doubt_is_read_in_every_order(says, divisor):
    assert searched(says.format(divisor), ["N == 2", "sum(a) == 1"]).undefined


def test_a_size_is_not_empty_while_an_assumption_may_be_undefined_off_the_sample():
    assert not searched("False", ["N == 100", "1 / (i - 50) != 0", "c > 5"]).whole
    assert searched("False", ["N == 100", "i != 50", "c > 5"]).whole


def test_a_quantifier_over_the_integers_need_not_read_its_variable():
    assert searched("all(97 * x**2 != 2 for k in integers)").counterexample


def test_two_graphs_are_compared_in_every_alignment():
    witness = searched("G == H", ["size(G) == 1", "size(H) == 1"]).counterexample
    assert witness["N"] == 3


@pytest.mark.parametrize(
    ("says", "start"),
    [
        ("size(G) >= 0", "N = 1 to 8: every graph G up to relabelling (13,598); N = 9 to"),
        ("deg(G, 0) >= 0", "N = 1 to 6: every labelled graph G (33,867); N = 7 to"),
        ("size(D) >= 0", "N = 1 to 5: every digraph D up to relabelling; N = 6 to"),
    ],
)
def test_a_scope_counts_what_was_listed_and_calls_the_rest_a_sample(says, start):
    scope = searched(says).scope
    assert scope.startswith(start)
    assert scope.endswith("named and random graphs only")


def test_a_scope_tells_sampled_parameters_from_those_covered_whole():
    assert "x covered whole for N = 1 to 3" in searched("x * x >= -size(G)", ["N <= 3"]).scope
    scope = searched("exp(x * x) >= 1 - size(G)", ["N <= 3"]).scope
    assert "x sampled" in scope
    assert "whole" not in scope


def test_sizes_at_which_most_points_stay_open_are_not_called_covered():
    found = searched("log(exp(x) * exp(size(G))) == x + size(G)", ["N <= 6"])
    covered, *_, rest = found.scope.split("; ")
    assert covered.startswith("N = 1 to 4: every graph")
    assert rest.startswith("only ")
    assert rest.endswith("points at N = 5, 6 could be decided")


def test_nothing_is_checked_when_most_of_the_smallest_cases_stay_open():
    found = searched("log(exp(x) * exp(a @ A(G) @ a)) == x + a @ A(G) @ a", ["N == 5"])
    assert found.example
    assert found.obstacle.endswith("points at N = 5 could be decided")


def test_a_search_without_time_claims_nothing():
    statement = statement_of("size(G) >= 0")
    assert list(searching.search(statement, time.monotonic() - 1, quick=False)) == []


def test_scattered_large_sizes_are_counted():
    assert numbers_text([1, 2, 3, 7, 20, 21]) == "1 to 3, 7, 20, 21"
    assert numbers_text([1, 2, 3, 20, 21, 50, 64, 99]) == "1 to 3 and 5 more sizes up to 99"


@pytest.mark.parametrize("premise", ["x > 1 and x < 1", "N < 0", "tree(G) and triangles(G) > 0"])
def test_a_premise_is_not_an_assumption(premise):
    assert checked(f"implies({premise}, size(G) == 5)").verdict == "proved"
    assert checked("size(G) == 5", [premise]).verdict == "unknown"


def test_a_claim_on_mu_with_finitely_many_cases_is_proved_or_refuted_exactly():
    given = ["theta == 2", "size(G) == 6", "regular(G)"]
    triangles = 'mu(graph6("EwCW"), ones, 1/2)'
    assert searched(f"{triangles} >= mu(G, ones, 1/2) * 9/10", given).whole
    tie = searched(f"{triangles} != mu(G, ones, 1/2)", given)
    assert not tie.whole
    assert [len(row) for row in tie.counterexample["G"].neighbours] == [2] * 6


def test_an_assumption_on_the_size_loses_no_graph():
    given = ["N == 6", "size(G) % 5 == 4"]
    assert len(searched("size(G) < 10", given).counterexample["G"].edges) == 14
    assert searched("size(G) == 4 or size(G) > 8", given).whole
    assert searched("size(G) > 0", ["N == 6", "1 / size(G) > 0", "size(G) == 4"]).undefined


def test_doubts_at_extreme_values_are_counted_and_block_nothing():
    given, options = ["N == 2", "theta == 1"], SearchOptions(effort=0.1)
    found = searched("mu(D, a, beta) < 1", given, actions="[-1, 0.5, 2]", options=options)
    assert found.obstacle is None
    assert "were left undecided" in found.scope


def test_ties_that_cannot_be_confirmed_block_a_verdict():
    found = searched("mu(D, ones, beta) == mu(D, zeros, beta)", ["N == 3", "theta == 3/2"])
    assert "too close to tell apart" in found.obstacle


def test_a_value_that_cannot_be_computed_excludes_nothing():
    # With two players the test is false, so x is 2, but the plain evaluator cannot tell.
    hard = "any(k * k + m * m + 1 == 2 * N for k in integers for m in integers)"
    found = searched("x == 1", ["N <= 2", "x > 0", f"x == (1 if {hard} else 2)"])
    assert not found.whole
    assert "N = 2" in found.obstacle


def test_a_proof_by_exhaustion_does_not_take_the_word_of_array_code(monkeypatch):
    assert searched("size(G) < N", ["N == 4", "tree(G)"]).whole
    monkeypatch.setitem(graphs.PROPERTIES, "connected", graphs.PROPERTIES["tree"])
    assert searched("size(G) < N", ["N == 4", "connected(G)"]).counterexample


def test_a_sampled_function_has_a_value_at_an_irrational_point():
    assert searched("f(exp(1)) <= 0").counterexample["f"].default > 0
    assert "values" not in searched("f(exp(1))**2 >= 0").scope


def test_a_scope_leads_with_the_sizes_at_which_the_assumptions_were_met():
    scope = searched("deg(G, i) <= 2", ["N <= 5", "regular(G)", "2 * size(G) == N"]).scope
    assert scope.startswith("N = 2, 4: every graph")
    assert scope.endswith("no case meets the assumptions at N = 1, 3, 5")


def test_a_test_of_one_player_alone_is_not_enough():
    found = searched("size(G) < 1", ["connected(G)", "size(G) == 0"])
    assert found.obstacle.startswith("too little could be tested: N = 1: every graph")


def test_a_failure_that_only_floats_can_show_is_not_called_checked():
    found = searched("x < 1", ["exp(x) == 1 + 7 * x"])
    assert (found.counterexample, found.example["x"]) == (None, 0)
    assert found.obstacle.startswith("a failure")


def test_the_smallest_counts_actions_and_the_scope_names_them():
    statement = OPEN_SIZES.claim("any(nash(b) for b in profiles)").statement
    *_, found = searching.search(statement, inf, quick=False)
    assert (found.counterexample["N"], found.counterexample["actions"]) == (2, 2)
    assert found.scope == "no counterexample has fewer players and actions in all"
    *_, found = searching.search(OPEN_SIZES.claim("slope(r)**2 >= 0").statement, inf, quick=True)
    assert found.scope.startswith("resources = 1 to ")
    assert not found.whole


def test_more_effort_covers_more_and_the_same_effort_the_same():
    def scope(effort):
        options = SearchOptions(effort=effort)
        return searched("x * x + size(G) > -1", ["N <= 6", "x > a[i]"], options=options).scope

    assert scope(0.02) == scope(0.02) != scope(0.1)


def test_huge_numbers_end_in_a_witness_or_a_reason():
    assert searched("x * 10**1500 * 10**1500 * 10**1500 != 7").counterexample
    assert searched("exp(x / 10**350) != 3").obstacle.startswith("a failure")


def test_a_defined_variable_may_be_irrational():
    witness = searched("x * x != 3", ["x == y + 1"]).counterexample
    assert outcome(statement_of("x * x != 3", ["x == y + 1"]), witness) == "fails"
    assert searched("x * x != 5 or y != 2 * x - 1").counterexample
