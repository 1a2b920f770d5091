"""Labels are ignored only where they cannot matter, and a scope says no more than was covered."""

import time

import pytest
from search.claim_grammar import FILES, searched, statement_of

import gameproof
from gameproof.verify.search import smallest as searching
from gameproof.verify.search.hunt.findings import without_figures
from gameproof.verify.search.options import SearchOptions
from gameproof.verify.search.problem import prepared
from gameproof.verify.search.scope_text import numbers_text


def checked(says, given=()):
    return gameproof.check(FILES["[0, 1]"].claim(says, given))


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
    assert without_figures(scope).endswith("named and random graphs only")


def test_a_scope_tells_sampled_parameters_from_those_covered_whole():
    assert "x covered whole for N = 1 to 3" in searched("x * x >= -size(G)", ["N <= 3"]).scope
    scope = searched("exp(x * x) >= 1 - size(G)", ["N <= 3"]).scope
    assert "x sampled" in scope
    assert "whole" not in scope


def test_sizes_at_which_most_points_stay_open_are_not_called_covered():
    found = searched("log(exp(x) * exp(size(G))) == x + size(G)", ["N <= 6"])
    covered, *_, rest = without_figures(found.scope).split("; ")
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
