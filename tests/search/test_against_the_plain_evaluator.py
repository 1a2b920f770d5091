"""Array code, solver terms and the whole search, each against the plain evaluator."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
import z3
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from search.claim_grammar import (
    ANALYSIS,
    FILES,
    FINITE_ACTIONS,
    OPEN_SIZES,
    PARAMETERS,
    ROOTS,
    SPECTRA,
    STRUCTURES,
    condition,
    every_point,
    searched,
    statement_of,
)

from gameproof.numeric.claims import logic, numbers, tables
from gameproof.symbolic.exact import reals
from gameproof.symbolic.exact.evaluator import evaluate, outcome
from gameproof.symbolic.language.claim_file import declared
from gameproof.verify.search import points
from gameproof.verify.search.algebra import terms
from gameproof.verify.search.algebra.grounder import Grounder
from gameproof.verify.search.algebra.letters import flattened
from gameproof.verify.search.cases import Cases
from gameproof.verify.search.problem import prepared
from gameproof.verify.search.samples import Sampler

seeds = st.integers(0, 10**9)
BITS = {"holds": logic.TRUE, "fails": logic.FALSE, "undefined": logic.UNDEFINED}
FINITE = ["[0, 1]", "[-1, 0.5, 2]"]


def some_tables(problem, players, seed, rows=3):
    choose = np.random.default_rng(seed)
    cases = Cases(problem, players, frozenset()).tables()
    listed = [*cases, Sampler(problem, players, cases, 40).rows()]
    return tables.on_axes([table.take(choose.integers(len(table), size=rows)) for table in listed])


def at(problem, players, laid, place):
    point = tables.rows_of_product(laid, [np.array([row]) for row in place])
    return points.assignment(problem, players, point)


def check_arrays(seed, players, actions, *extras):
    """Returns how many points the arrays were sure of, and how many there were."""
    problem = prepared(statement_of(f"not not {condition(seed, *extras)}", actions=actions))
    return compare_arrays(problem, players, seed)


def compare_arrays(problem, players, seed):
    laid = some_tables(problem, players, seed)
    scope = problem.run(players).scope(tables.laid_out(laid))
    shape = tuple(map(len, laid))
    answers = scope.truth(problem.statement.says)
    answers = np.broadcast_to(answers.reshape(answers.shape[-4:]), shape)
    places = np.random.default_rng(seed).integers(shape, size=(6, 4))
    for place in map(tuple, places):
        point = at(problem, players, laid, place)
        found = outcome(problem.original, point)
        assert found == "undecided" or BITS[found] & answers[place], (
            problem.original.says.text,
            point,
        )
    return sum(int(answers[tuple(place)]).bit_count() == 1 for place in places), len(places)


@settings(max_examples=200)
@given(seeds, st.integers(1, 4), st.sampled_from(list(FILES)))
def test_arrays_are_sure_and_right_on_rational_claims(seed, players, actions):
    sure, count = check_arrays(seed, players, actions, PARAMETERS)
    assume("diff" not in condition(seed, PARAMETERS))
    assert sure == count


@settings(max_examples=200)
@given(seeds, st.integers(1, 3), st.sampled_from(FINITE))
def test_arrays_never_rule_out_the_true_answer(seed, players, actions):
    check_arrays(seed, players, actions, PARAMETERS, FINITE_ACTIONS, ROOTS, ANALYSIS)


@settings(max_examples=150)
@given(seeds, st.integers(1, 4))
def test_arrays_read_sets_distances_matrices_and_iterations(seed, players):
    check_arrays(seed, players, "[0, 1]", STRUCTURES, *[SPECTRA] * (seed % 2))


@pytest.mark.parametrize("sizes", [(1, 1), (2, 3), (3, 2)])
@pytest.mark.parametrize(
    "says",
    [
        "sum(p(b) * u(0, b) for b in profiles) <= p(a) + slope(r)",
        "nash(s) or s(0, a[0]) > chance(s, a)",
        "correlated(p) == coarse_correlated(p)",
        "max(slope(k) for k in resources) > slope(r + 1)",
    ],
)
def test_arrays_read_probabilities_and_open_sizes(says, sizes):
    problem = prepared(OPEN_SIZES.claim(says).statement)
    sure, count = compare_arrays(problem.at(sizes[: len(problem.open_sizes)]), 2, 0)
    assert sure == count


@pytest.mark.parametrize("players", [3, 8, 12])
@pytest.mark.parametrize(
    "side", ["inv(eye - A(G) * x / 97 + M / 53)[i, j]", "eig(L(G), 2)", "spectral_radius(A(D))"]
)
def test_balls_of_linear_algebra_are_small_and_hold_the_exact_value(side, players):
    problem = prepared(statement_of(f"{side} > 0", ["abs(x) < 5"]))
    node, laid = problem.statement.says.args[0], some_tables(problem, players, 1)
    found = problem.run(players).scope(tables.laid_out(laid)).value(node)
    ball, shape = numbers.ball(found.data), tuple(map(len, laid))
    middle, radius = (
        np.broadcast_to(x.reshape(x.shape[-4:]), shape) for x in (ball.middle, ball.radius)
    )
    assert np.median(radius) < 1e-5
    for place in map(tuple, np.random.default_rng(0).integers(shape, size=(3, 4))):
        exact = evaluate(node, at(problem, players, laid, place), problem.actions)
        assert abs(float(reals.ball(exact)) - middle[place]) <= radius[place] + 1e-14


@settings(max_examples=60)
@given(
    st.sampled_from(["real", "[0, inf)", "(-inf, 1]", "[0, 1]", "(0, 2)"]),
    st.tuples(*[st.integers(-2, 2)] * 3),
    st.tuples(*[st.sampled_from([0, Fraction(1, 2), 1, 2])] * 2),
)
def test_best_replies_without_a_quantifier_mean_what_nash_does(actions, weights, played):
    payoff = "{} * a[i]**2 + {} * a[i] + {} * a[i] * sum(a)".format(*weights)
    file = declared({"a": "profile"}, {"U(i, a)": payoff}, actions, name="quadratic")
    problem, point = prepared(file.claim("nash(a)").statement), {"N": 2, "a": played}
    assert all(node.op != "reals" for node in problem.nodes)
    assert outcome(problem.statement, point) == outcome(problem.original, point)


def check_terms(seed, players):
    says = (
        f"not not {condition(seed, PARAMETERS, ROOTS, FINITE_ACTIONS, *[STRUCTURES] * (seed % 2))}"
    )
    problem = prepared(statement_of(says, [condition(seed + 1, PARAMETERS, depth=2)]))
    point = at(problem, players, some_tables(problem, players, seed, rows=1), [0] * 4)
    grounder = Grounder(problem, players, 10**6)
    try:
        met, fails, undefined = grounder.case({name: point[name] for name in problem.discrete})
    except terms.UnsupportedError:
        return
    pinned = [
        terms.compared("eq", letter, value)
        for name, unknown in grounder.unknowns.items()
        if problem.domains[name] != "function"
        for letter, value in zip(flattened(unknown), flattened(point[name]), strict=True)
    ]
    for application in grounder.letters.applications.values():
        value = 0
        for arguments, listed in point[application.function].table:
            pairs = zip(flattened(application.arguments), flattened(arguments), strict=True)
            value = terms.chosen(
                terms.both(*(terms.compared("eq", *p) for p in pairs)), listed, value
            )
        pinned.append(terms.compared("eq", application.value, value))
    found = outcome(problem.original, point)
    expected = (found in ("holds", "fails"), found == "fails", found == "undefined")
    met = terms.both(met, terms.negated(undefined))
    for truth, wanted in zip((met, fails, undefined), expected, strict=True):
        solver = z3.Solver()
        solver.set(timeout=2000)
        wrong = terms.negated(truth) if wanted else truth
        solver.from_string(grounder.letters.script(terms.both(*pinned, wrong)))
        assert found == "undecided" or solver.check() != z3.sat, (says, point, found)


@settings(max_examples=80)
@given(seeds, st.integers(1, 3))
def test_solver_terms_mean_what_the_claim_does(seed, players):
    check_terms(seed, players)


def edges_of(statement, point):
    graphs = [point[name] for name in statement.variables if hasattr(point[name], "edges")]
    return sum(len(graph.edges) * (1 if graph.directed else 2) for graph in graphs)


def check_search(seed):
    # Small games refute most random claims, so a second condition and a size make it harder.
    players = 2 + seed % 2
    says = (
        f"{condition(seed, FINITE_ACTIONS, depth=2)} or {condition(seed + 1, STRUCTURES, depth=2)}"
    )
    assumptions = [f"N == {players}", condition(seed + 2, depth=2)]
    statement = statement_of(says, assumptions)
    sizes = {"graph": 8, "digraph": 64, "profile": 8, "set": 8, "player": 3, "action": 2}
    if (
        players == 3
        and math.prod(sizes.get(v.domain, 1) for v in statement.variables.values()) > 1700
    ):
        return
    outcomes = [(outcome(statement, point), point) for point in every_point(statement, players)]
    seen = {found for found, _ in outcomes}
    result = searched(says, assumptions)
    assert (result.counterexample is not None) == ("fails" in seen), (says, assumptions)
    if result.counterexample:
        fewest = min(edges_of(statement, point) for found, point in outcomes if found == "fails")
        assert result.smallest
        assert edges_of(statement, result.counterexample) == fewest, (says, assumptions)
    else:
        assert (result.undefined is not None) == ("undefined" in seen), (says, assumptions)
        assert bool(result.whole) == ("undefined" not in seen), (says, assumptions)
        assert result.undefined or (result.example is not None) == ("holds" in seen)


@settings(max_examples=80)
@given(seeds)
def test_the_search_agrees_with_a_list_of_all_labelled_cases(seed):
    check_search(seed)


@pytest.mark.parametrize("says", ["mu(D, a, 2) < 1/7", "mu(G, a, x) > mu(H, a, x)"])
def test_error_bounds_leave_most_stationary_probabilities_sure(says):
    problem = prepared(statement_of(says, ["theta == 1", "G != H", "x == 1/2"]))
    laid = some_tables(problem, 3, 0, rows=6)
    answers = problem.run(3).scope(tables.laid_out(laid)).truth(problem.statement.says)
    assert (answers <= logic.FALSE).mean() > 0.6


@pytest.mark.parametrize(
    "says",
    [
        "mu(G, a, 1/2) >= mu(G, ones - a, 1/2)",
        "mu(G, a, 2) * exp(2 * Phi(G, ones)) == mu(G, ones, 2) * exp(2 * Phi(G, a))",
        "1 / (mu(G, a, -1) - mu(G, zeros, -1)) < 20",
        "max(mu(G, a, 0), mu(G, a, 1)) > 1/8 or log(mu(G, a, 3)) < -3",
    ],
)
def test_energy_levels_decide_mu_as_the_plain_evaluator_does(says):
    problem = prepared(statement_of(says, ["theta == 1"]))
    grounder = Grounder(problem, 3, 10**9)
    for point in every_point(problem.statement, 3):
        _, fails, undefined = grounder.case(point)
        expected = outcome(problem.statement, point)
        assert (fails, undefined) == (expected == "fails", expected == "undefined"), point


@pytest.mark.parametrize("theta", [-3, 1, 5])
def test_both_engines_give_one_law_to_two_players_without_a_potential(theta):
    problem = prepared(statement_of("mu(D, a, 3/4) > 0", [f"theta == {theta}"]))
    law, cases = problem.statement.says.args[0], Cases(problem, 2, frozenset()).tables()
    for place in itertools.product([0], [0], range(4), range(4)):
        laid = tables.on_axes(cases)
        point = tables.rows_of_product(laid, [np.array([row]) for row in place])
        ball = problem.run(2).scope(tables.laid_out(tables.on_axes([point]))).value(law).data
        exact = evaluate(law, points.assignment(problem, 2, point), problem.statement.actions)
        assert float(reals.ball(exact)) == pytest.approx(numbers.ball(ball).middle.item(), 1e-12)
