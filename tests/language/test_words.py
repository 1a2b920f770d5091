"""Sets, matrices, paths, probabilities and iteration, against values worked out on paper."""

import json

import pytest
from language.words import FILE, HALF, HOLDING, POINT, UNDEFINED, game

from gameproof.symbolic.exact.evaluator import explained_outcome, outcome
from gameproof.symbolic.exact.explanation import sides
from gameproof.symbolic.exact.values import Algebraic, FunctionTable
from gameproof.symbolic.language.constraints import with_plain_sorts
from gameproof.symbolic.language.symmetry import treats_players_alike, unlabelled_variables
from gameproof.verify.reports import witness_json


def outcome_of(says, file=FILE, point=POINT):
    return outcome(file.claim(says).statement, point)


@pytest.mark.parametrize("says", HOLDING)
def test_holds_and_its_negation_fails(says):
    assert outcome_of(says) == "holds"
    assert outcome_of(f"not ({says})") == "fails"


@pytest.mark.parametrize("says", UNDEFINED)
def test_undefined(says):
    assert outcome_of(says) == "undefined"


@pytest.mark.parametrize(
    ("says", "reason"),
    [
        ("fixpoint(halve, x) == 0", "fixpoint"),
        ("iterate(square, 3, 99) > 0", "digits"),
        ("all(size(H) >= 0 for H in graphs)", "graphs"),
        ("len(subsets(players)) > 0", "subsets"),
        ("sum(k for k in range(10**30)) > 0", "range"),
        ("any(x < 0 for y in reals for z in reals for k in integers)", "range"),
    ],
)
def test_what_is_too_large_ends_with_the_reason(says, reason):
    found, why = explained_outcome(FILE.claim(says).statement, {"N": 60, "x": 1}, steps=5000)
    assert found == "undecided"
    assert reason in why


@pytest.mark.parametrize(
    "change",
    [
        {"S": frozenset({4})},
        {"M": ((1,),) * 4},
        {"r": 2},
        {"resources": 0},
        {"p": FunctionTable((), HALF)},
        {"s": FunctionTable((((0, 0), -1), ((0, 1), 2)), HALF)},
    ],
)
def test_a_value_outside_its_sort_is_no_counterexample(change):
    says = "len(S) + M[0, 0] + price(r) + p(a) + s(i, 0) < 0"
    assert outcome_of(says) == "fails"
    assert outcome_of(says, point=POINT | change) == "excluded"


@pytest.mark.parametrize(
    ("actions", "action", "expected"),
    [
        ("[0, 1]", 1, "holds"),
        ("[0, 1]", HALF, "fails"),
        ("[0, 1)", 1, "excluded"),
        ("[3, inf)", 3, "holds"),
        ("(-inf, inf)", 1, "fails"),
    ],
)
def test_nash_respects_the_ends_of_an_interval(actions, action, expected):
    statement, point = game(actions).claim("nash(a)").statement, {"N": 1, "a": (action,)}
    assert outcome(statement, point) == outcome(with_plain_sorts(statement), point) == expected


def test_a_witness_says_how_many_actions_there_are():
    statement = game("finite").claim("nash(a)").statement
    found = [outcome(statement, {"N": 1, "actions": k, "a": (1,)}) for k in (1, 2, 3)]
    assert found == ["excluded", "holds", "fails"]


def test_every_sort_goes_through_json():
    data = witness_json.encode(POINT)
    assert (data["S"], data["M"][3], data["resources"]) == ([0, 2], [0, 0, 0, "1/2"], 2)
    statement = FILE.claim(
        "size(G) + size(D) + worth(S) + M[i, i] + x + price(r) + p(a) + s(i, 0) > 0"
    ).statement
    assert witness_json.decode(data, statement) == POINT


def test_sides_use_the_names_that_were_typed():
    found = dict(sides(FILE.claim("nash(a)").statement, POINT))
    assert found == {"i1": "2", "x1": "1", "U(i1, switch(a, i1, x1))": "3", "U(i1, a)": "0"}
    assert dict(sides(FILE.claim("a > 0").statement, POINT)) == {"k": "2", "a[k]": "0"}


def test_a_node_remembers_the_calls_that_made_it():
    node = FILE.expression("halve(lambda_max(x * M))")
    assert [(call.name, call.built_in) for call in node.calls] == [("halve", False)]
    moved = node.substitute("x", FILE.expression("3"))
    assert moved.args[0].word("lambda_max") == (FILE.expression("3 * M"),)
    assert (
        not FILE.expression("spread(S)")
        .substitute("G", FILE.expression("complement(G)"))
        .word("spread")
    )


@pytest.mark.parametrize(
    ("says", "free"),
    [
        ("lambda_max(A(induced(G, S))) <= len(spread(S))", {"G"}),
        ("all(dist(G, i, j) < 3 for j in S)", {"G"}),
        ("all(0 in T or len(T) > size(G) for T in subsets(nbrs(G, i)))", set()),
        ("fixpoint(spread, {0}) == players", set()),
        ("all(a[j] >= a[k] for j, k in edges(G))", set()),
        ("size(G) > len(S)", {"G", "S"}),
    ],
)
def test_what_may_be_listed_up_to_relabelling(says, free):
    assert unlabelled_variables(FILE.claim(says).statement) == free


def test_a_payoff_treats_players_alike_unless_it_reads_a_label():
    assert treats_players_alike(FILE.formula("U"))
    assert not treats_players_alike(game("real", "a[i] * a[0]").formula("U"))


def test_a_witness_of_thousands_of_digits_goes_through_json():
    point = {"N": 1, "x": Algebraic((10**6000, 0, -3), HALF**20000, 1)}
    stored = json.loads(json.dumps(witness_json.encode(point)))
    assert witness_json.decode(stored, FILE.claim("x > 0").statement) == point
