import json

import networkx as nx
import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st
from language import words

import gameproof
from gameproof.strategies import distributions, games, graphs, matrices, points, profiles
from gameproof.symbolic.exact.evaluator import outcome
from gameproof.verify.reports import witness_json


@given(graphs(min_nodes=2, max_nodes=60, connected=True, directed=True, weights=st.just(3)))
def test_graphs_meet_their_options(graph):
    assert list(graph) == list(range(len(graph))) and 2 <= len(graph) <= 60
    assert nx.is_weakly_connected(graph) and not nx.number_of_selfloops(graph)
    assert {weight for _, _, weight in graph.edges(data="weight")} == {3}


def test_graphs_shrink_to_the_smallest():
    assert nx.is_isomorphic(find(graphs(), lambda g: not nx.is_bipartite(g)), nx.cycle_graph(3))


@given(st.data(), games(potential=True))
def test_potential_games_and_their_profiles(data, game):
    assert gameproof.potential(game).kind == "exact"
    profile = data.draw(profiles(game))
    assert all(x in own for x, own in zip(profile, game.actions, strict=True))


def test_other_games_may_have_no_equilibrium():
    assert find(games(max_players=2), lambda game: gameproof.nash(game).count == 0)


def test_profiles_shrink_to_the_first_action():
    assert find(profiles(nx.path_graph(3), actions=[-1, 1]), lambda a: a[1] == 1) == (-1, 1, -1)


@pytest.mark.parametrize(
    "claim",
    [
        words.FILE.claim("size(G) + size(D) + worth(S) + M[i, i] + price(r) + p(a) + s(i, 0) < 99"),
        *(words.game(kind).claim("sum(a) < 99") for kind in ("finite", "(0, 1/9]", "(-inf, 0)")),
    ],
)
@settings(max_examples=15)
@given(data=st.data())
def test_a_point_is_of_its_sorts_and_goes_through_json(claim, data):
    point = data.draw(points(claim))
    assert outcome(claim.statement, point) == "holds"
    stored = json.loads(json.dumps(witness_json.encode(point)))
    assert witness_json.decode(stored, claim.statement) == point


def test_the_other_sorts_shrink():
    assert find(distributions("xy"), lambda p: 0 < p["y"] < 1) == {"x": 0.5, "y": 0.5}
    assert find(matrices(2, symmetric=True), lambda m: m[1][0] > 0) == ((0, 1), (1, 0))
    assert find(profiles(2, actions="[1, inf)"), lambda a: True) == (1, 1)


@pytest.mark.parametrize(
    "call",
    [
        lambda: graphs(min_nodes=5, max_nodes=4),
        lambda: profiles(0),
        lambda: profiles(2, actions=[]),
        lambda: games(max_players=30),
    ],
)
def test_bad_arguments_are_named(call):
    with pytest.raises(gameproof.InputError, match="="):
        call()
