"""Games on intervals, against linear solves and a listing of all supports."""

import itertools
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
import sympy
from games.cases import NEIGHBOURS

import gameproof
from gameproof import InputError, TooLargeError

EFFORT = f"a[i] - a[i]**2/2 + d * a[i] * {NEIGHBOURS}"
GENERAL = "q[i] * a[i] + sum(M[i, j] * a[i] * a[j] / (2 if j == i else 1) for j in players)"
KARATE = nx.Graph(nx.karate_club_graph().edges)


def efforts(graph, d, actions="[0, inf)", **options):
    return gameproof.nash(graph, EFFORT, parameters={"d": d}, actions=actions, **options)


def centralities(graph, d):
    matrix = nx.to_numpy_array(graph)
    return dict(
        zip(
            graph,
            np.linalg.solve(np.eye(len(graph)) - d * matrix, np.ones(len(graph))),
            strict=True,
        )
    )


def falls(graph, d):
    total = sum(centralities(graph, d).values())
    return {
        k: total - sum(centralities(nx.restricted_view(graph, [k], []), d).values()) for k in graph
    }


def test_the_karate_club_agrees_with_a_linear_solve():
    found, expected, lost = efforts(KARATE, 0.1), centralities(KARATE, 0.1), falls(KARATE, 0.1)
    assert found.count == 1 and not found.error and "contraction" in found.reason
    assert found.equilibria[0] == pytest.approx(expected)
    assert found.welfare[0] == sum(x**2 / 2 for x in found.points[0])
    assert found.key_player == max(lost, key=lost.get)
    assert float(found.key.fall) == pytest.approx(max(lost.values()))


def by_supports(matrix, offsets, top):
    """The isolated equilibria on [0, top], from every choice of who is at which end."""
    found, matrix, offsets = set(), np.array(matrix, float), np.array(offsets, float)
    for states in itertools.product([0, None] + [top] * (top < np.inf), repeat=len(offsets)):
        free, x = np.equal(states, None), np.array([state or 0 for state in states], float)
        if abs(np.linalg.det(block := matrix[free][:, free])) > 1e-9:
            x[free] = np.linalg.solve(block, -(offsets + matrix @ x)[free])
            if np.allclose(x, np.clip(x + offsets + matrix @ x, 0, top)):
                found.add(tuple(x.round(8)))
    return found


def as_floats(found):
    return {tuple(np.array(point, float).round(8)) for point in found.points}


@pytest.mark.parametrize("d", ["-3/10", "-57/100", "-9/10", "-6/5", "27/100"])
def test_substitutes_and_complements_agree_with_a_listing_of_supports(d):
    for seed in range(4):
        graph = nx.gnp_random_graph(7, 0.5, seed)
        matrix = float(Fraction(d)) * nx.to_numpy_array(graph) - np.eye(7)
        found, expected = efforts(graph, d), by_supports(matrix, np.ones(7), np.inf)
        assert as_floats(found) == expected and found.count == len(expected)


def test_any_slopes_agree_with_a_listing_on_a_bounded_interval():
    rng = np.random.default_rng(0)
    for strength in [15, 40, 60, 150] * 6:
        matrix, offsets = rng.integers(-strength, strength, (4, 4)), rng.integers(-50, 150, 4)
        np.fill_diagonal(matrix, -rng.integers(50, 100, 4))
        found = gameproof.nash(
            None, GENERAL, players=4, actions="[0, 1]", parameters={"M": matrix, "q": offsets}
        )
        assert as_floats(found) == by_supports(matrix, offsets, 1)


def test_a_continuum_has_no_count_and_open_ends_hold_no_equilibrium():
    found = efforts("path:2", -1)
    assert found.count is None and found.points == ((0, 1), (1, 0))
    assert efforts("path:2", -1, "(0, inf)").points == ((Fraction(1, 2),) * 2,)
    assert efforts("path:3", "-0.6", "(0, inf)").count == 0
    assert efforts("path:2", -2, "(0, inf)").points == ((Fraction(1, 3),) * 2,)
    assert efforts("path:2", "0.5", "[0, 1)").count == 0
    assert efforts("path:2", 2, "real").points == ((-1, -1),)
    assert efforts("path:2", "0.5", ["[0, 1]", "real"]).points == ((1, Fraction(3, 2)),)
    assert efforts(KARATE, 0.15).count == 0 == efforts("cycle:1000", 0.5).count


def test_the_key_player_among_substitutes_is_found_by_removal():
    found = efforts("path:5", "-0.55")
    rests = [nx.restricted_view(nx.path_graph(5), [k], []) for k in range(5)]
    totals = [sum(efforts(nx.Graph(rest), "-0.55").points[0]) for rest in rests]
    assert found.key.fall == sum(found.points[0]) - min(totals)
    assert found.key.players == tuple(k for k in range(5) if totals[k] == min(totals))


def test_a_large_game_is_solved_in_floats_within_its_bound():
    graph = nx.barabasi_albert_graph(3100, 2, seed=1)
    inverse = np.linalg.inv(np.eye(3100) - 0.04 * nx.to_numpy_array(graph))
    found, expected = efforts(graph, 0.04), inverse.sum(axis=1)
    assert 0 < found.error < 1e-9 and abs(found.points[0] - expected).max() <= found.error
    assert found.key_player == (expected**2 / inverse.diagonal()).argmax()
    assert found.welfare[0] == pytest.approx((expected**2).sum() / 2)


def test_substitutes_past_the_contraction_are_unique_by_monotonicity():
    graph = nx.watts_strogatz_graph(900, 6, 0.05, seed=1)
    found = efforts(graph, -0.25)
    x = np.array(found.points[0])
    assert found.proved and "monotone" in found.reason
    assert np.allclose(x, np.maximum(0, 1 - 0.25 * (nx.to_scipy_sparse_array(graph) @ x)))
    with pytest.raises(TooLargeError, match="may have several"):
        efforts(graph, -0.6)


@pytest.mark.parametrize(
    "payoff",
    [
        "a[i] * (10 - sum(a)) - i * a[i]",
        "-(a[i] - i)**2 - (a[i] - mean(a[j] for j in nbrs(G, i)))**2 / 3",
        "a[i] - a[i]**2 + a @ A(G) @ a / 9 + sqrt(sum(a[j]**2 for j in nbrs(G, i)))",
        "-sum((a[i] - a[j])**2 for j in players if j != i and reaches(G, i, j)) - (a[i] - i)**2",
    ],
)
def test_nobody_gains_by_a_small_move_however_the_payoff_is_written(payoff):
    (point,) = gameproof.nash("star:3", payoff, actions="real").points
    near = [[x, x - Fraction(1, 99), x + Fraction(1, 99)] for x in point]
    assert point in [
        tuple(each.values()) for each in gameproof.nash("star:3", payoff, actions=near).equilibria
    ]


@pytest.mark.parametrize(
    ("payoff", "message"),
    [
        (f"log(1 + a[i] + {NEIGHBOURS}) - a[i]", "must be quadratic"),
        ("a[i] * prod(a[j] for j in nbrs(G, i)) - a[i]**2", "must be quadratic"),
        ("a[i]**2 * deg(G, i)", "convex"),
        ("sqrt(2) * a[i] - a[i]**2 * deg(G, i)", "rational"),
        ("-(a[i] - 1/(deg(G, i) - 1))**2", "player `0` is undefined"),
    ],
)
def test_other_payoffs_are_refused_with_the_reason(payoff, message):
    with pytest.raises(InputError, match=message):
        gameproof.nash("path:3", payoff, actions="[0, 1]")


@pytest.mark.parametrize(
    ("matrix", "kind"),
    [
        ([[-1, 2, 0], [2, 3, -1], [0, -1, 0]], "exact"),
        ([[-1, 2, 0], [4, -3, -1], [0, -5, -1]], "weighted"),
        ([[-1, 2, 1], [1, -1, 1], [1, 1, -1]], "not-weighted"),
        ([[-1, 2, 0], [-1, -1, 0], [0, 0, -1]], "none"),
    ],
)
def test_potentials_and_their_cycles_follow_the_payoff(matrix, kind):
    found = gameproof.potential(
        None, GENERAL, players=3, actions="(-5, 1/2 ]", parameters={"M": matrix, "q": [1, -2, 3]}
    )

    def paid(i, a):
        return a[i] * (
            [1, -2, 3][i] + sum(matrix[i][j] * a[j] for j in range(3)) - matrix[i][i] * a[i] / 2
        )

    assert found.kind == kind and bool(found.cycles) == (kind != "exact")
    for cycle in itertools.chain(*found.cycles.values()):
        profile = dict(cycle.start)
        for i, old, new, gain in cycle.moves:
            assert profile[i] == old and -5 < new <= 0.5
            assert paid(i, profile | {i: new}) - paid(i, profile) == gain
            profile[i] = new
    assert all(move.gain > 0 for cycle in found.cycles.get("ordinal", ()) for move in cycle.moves)
    if found:
        a = sympy.symbols("a:3")
        form = sum(c * sympy.prod(a[k] for k in players) for players, c in found.terms())
        weights = found.weights or dict.fromkeys(range(3), 1)
        assert all(sympy.diff(paid(i, a) - weights[i] * form, a[i]).expand() == 0 for i in range(3))
        assert found([1, 2, 3]) == form.subs(dict(zip(a, [1, 2, 3], strict=True)))


def test_the_command_reads_an_interval_from_the_file(cli, tmp_path):
    path = tmp_path / "effort.claims.toml"
    path.write_text(
        f'actions = "[0, 1]"\n[variables]\nd = "real"\n'
        f'[define]\n"U(G, i, a)" = "{EFFORT}"\n"W(a)" = "min(a)"'
    )
    found = cli("nash", "path:3", "--game", path, "--set", "d=-1/4", "--json").json
    assert (found["count"], found["equilibria"], found["welfare"]) == (
        1,
        [["6/7", "4/7", "6/7"]],
        "4/7",
    )
    assert cli("nash", "path:2", "--game", path, "--set", "d=-1", "--json").json["count"] is None
    assert "a[0]*a[1]" in cli("potential", "path:3", "--game", path, "--set", "d=1").out
    assert "--actions" in cli("nash", "path:3", "--game", path, "--set", "d=1", "--mixed").err
