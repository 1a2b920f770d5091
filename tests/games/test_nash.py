import itertools
import math
from fractions import Fraction
from unittest import mock

import networkx as nx
import numpy as np
import pytest
from games.cases import BEST_SHOT, CONGESTION, NEIGHBOURS, claim_file, deviations, games, payoffs_of
from hypothesis import given, settings
from hypothesis import strategies as st

import gameproof
from gameproof import InputError, TooLargeError, nash_regions
from gameproof.numeric.games import russian_dolls
from gameproof.numeric.games.assembly import pairwise_game
from gameproof.numeric.games.equilibria import enumeration as listing
from gameproof.numeric.games.equilibria import methods as solving
from gameproof.numeric.games.equilibria import propagation
from gameproof.numeric.games.equilibria import sweep as sweeping
from gameproof.numeric.games.equilibria import sweep_plan as planning
from gameproof.numeric.games.exact_potential import exact_potential
from gameproof.numeric.games.groups import distinct_rows
from gameproof.numeric.games.welfare import welfare_function


def by_definition(game):
    """Each equilibrium, and whether it is strict."""
    payoffs, found = payoffs_of(game), {}
    for profile, pays in payoffs.items():
        gains = [payoffs[other][i] - pays[i] for i, other in deviations(game, profile)]
        if all(gain <= 0 for gain in gains):
            found[profile] = all(gains)
    return found


def by_sweep(game):
    plan = planning.Plan(game, listing.best_replies)
    return solving.Swept(game, plan.diagram(), plan.tied)


def rows(profiles):
    return list(map(tuple, profiles.tolist()))


@settings(max_examples=100)
@given(games, st.sampled_from([0, 1000]))
def test_every_method_agrees_with_the_definition(game, joining_width):
    with mock.patch.object(sweeping, "_JOINING_WIDTH", joining_width):
        check_methods(game)


def check_methods(game):
    expected, payoffs = by_definition(game), payoffs_of(game)
    methods = [by_sweep(game), solving.Listed(game, "", listing.from_tables(game))]
    if game.lookups is None:
        methods.append(solving.Listed(game, "", listing.by_backtracking(game)))
        methods.append(solving.Listed(game, "", propagation.Search(game).run(1)))
    objectives = {"welfare": {profile: sum(payoffs[profile]) for profile in expected}}
    if potential := exact_potential(game):
        tops = {profile: int(potential.at(profile)) for profile in expected}
        objectives["potential"] = {p: Fraction(top, game.denominator) for p, top in tops.items()}
    for found in methods:
        assert (found.count, found.strict_count) == (len(expected), sum(expected.values()))
        assert rows(found.first(1000)) == list(expected)
        assert len(set(rows(found.first(2))) & expected.keys()) == min(2, len(expected))
        for objective, values in objectives.items() if expected else ():
            for extreme, pick in zip(found.extremes(objective, 1000), (min, max), strict=True):
                value = pick(values.values())
                reaching = [profile for profile in values if values[profile] == value]
                assert Fraction(extreme.value, game.denominator) == value
                assert (extreme.count, rows(extreme.profiles)) == (len(reaching), reaching)
    result = gameproof.nash(game)
    assert result.strict == tuple(expected.values())
    assert result.welfare.optimum.value == max(map(sum, payoffs.values()))


@pytest.mark.parametrize(
    ("graph", "theta", "count", "strict"),
    [
        (nx.cycle_graph(6), 3, 20, 2),
        (nx.petersen_graph(), 4, 14, 14),
        (nx.grid_2d_graph(4, 4), 8, 110, 6),
        (nx.complete_bipartite_graph(10, 10), 10, 63_506, 2),
    ],
)
def test_known_counts(graph, theta, count, strict):
    found = gameproof.nash(graph, parameters={"theta": theta})
    assert (found.count, found.strict_count) == (count, strict)
    assert list(found.equilibria[0]) == list(graph)
    assert by_sweep(found.game).count == count


def test_a_hundred_players_are_counted():
    # The equilibria are the maximal independent sets, which a cycle has Perrin's number of.
    perrin = [3, 0, 2]
    while len(perrin) <= 100:
        perrin.append(perrin[-2] + perrin[-3])
    found = gameproof.nash("cycle:100", BEST_SHOT, limit=5)
    assert found.count == found.strict_count == perrin[100] and found.strict == (True,) * 5
    assert found.maximisers is None
    assert (found.welfare.optimum.value, found.welfare.worst.value) == (83, 75)
    assert found.price_of_anarchy == Fraction(83, 75) and found.price_of_stability == 1


def test_an_objective_hardly_widens_a_sweep():
    game = gameproof.game("grid:6x6", parameters={"theta": 18})
    plain, weighed = (
        max(map(len, planning.Plan(game, listing.best_replies, objective).diagram().layers))
        for objective in (None, "welfare")
    )
    assert weighed < 2 * plain


def test_a_dense_anonymous_game_is_counted_through_its_load():
    found = gameproof.nash(gameproof.game(None, CONGESTION, players=24), limit=1)
    assert found.count == math.comb(24, 12) == found.maximisers.count
    assert found.welfare.optimum.value == -2 * 12**3 - 12


def test_equilibria_are_maximal_independent_sets_on_an_irregular_graph():
    graph = nx.karate_club_graph()
    found = gameproof.nash(gameproof.game(graph, BEST_SHOT, ignore_weights=True))
    chosen = {frozenset(k for k in profile if profile[k]) for profile in found.equilibria}
    assert chosen == set(map(frozenset, nx.find_cliques(nx.complement(graph))))


def test_past_the_sweep_comes_a_search_and_then_a_refusal(monkeypatch):
    game = gameproof.game(nx.gnm_random_graph(24, 60, seed=0), parameters={"theta": 11})
    expected = gameproof.nash(game)
    monkeypatch.setattr(sweeping, "MAX_NODES", 10)
    found = gameproof.nash(game)
    assert (expected.method, found.method) == ("sweep", "propagation")
    assert found.equilibria == expected.equilibria
    monkeypatch.setattr(propagation, "_SECONDS_PER_SLACK", 1)
    with pytest.raises(TooLargeError, match="simulate"):
        gameproof.nash(game)


@pytest.mark.parametrize("graph", ["cycle:6", "cycle:40"])
def test_no_float_decides_a_tie(graph):
    def counts(threshold):
        found = gameproof.nash(graph, f"a[i] * (log(1 + {NEIGHBOURS}) - ({threshold}))", limit=0)
        return found.count, found.strict_count

    tied = gameproof.nash(graph, f"a[i] * ({NEIGHBOURS} - 1)")
    assert counts("log(6) - 2 * log(sqrt(3))") == (tied.count, tied.strict_count)
    assert counts("log(2) + exp(-500)") == counts("log(2) - 1e-60") == (2, 2)
    with pytest.raises(InputError, match="no exact rule"):
        counts("log(2) + sqrt(3 + 2 * sqrt(2)) - 1 - sqrt(2)")


@pytest.mark.parametrize(
    ("diagonal", "anarchy", "stability"),
    [((4, 1), 4, 1), ((-1, -3), 3, 1), ((2, 0), None, 1), ((2, -1), None, 1), ((0, -1), None, 1)],
)
def test_prices_mean_what_they_say(diagonal, anarchy, stability):
    common = np.where(np.eye(2), diagonal, -9)
    found = gameproof.nash(gameproof.game(payoffs=[common, common]))
    assert (found.price_of_anarchy, found.price_of_stability) == (anarchy, stability)


def test_a_table_of_pairs_is_not_taken_for_two_matrices():
    with pytest.raises(gameproof.InputError, match="a pair of payoffs in each cell"):
        gameproof.game(payoffs=[[(3, 3), (0, 5)], [(5, 0), (1, 1)]])


def test_regions_of_the_two_player_game():
    regions = [
        (region.condition("theta"), [tuple(profile.values()) for profile in region.equilibria])
        for region in nash_regions("path:2", "theta")
    ]
    assert regions == [
        ("theta < 0", [(1, 1)]),
        ("0 <= theta <= 2", [(0, 0), (1, 1)]),
        ("theta > 2", [(0, 0)]),
    ]


@pytest.mark.parametrize(
    "payoff", [f"a[i] * ({NEIGHBOURS} - t * a[i] - 1)", f"t * min(2, a[i] + {NEIGHBOURS}) - a[i]"]
)
def test_regions_agree_with_single_values(payoff):
    graph, file = nx.bull_graph(), claim_file(payoff, (0, 1, 2))
    regions = list(nash_regions(graph, "t", file))
    for t in (Fraction(k, 6) for k in range(-8, 32)):
        (region,) = (
            r
            for r in regions
            if (r.low is None or r.low < t or (r.low == t and r.includes_low))
            and (r.high is None or t < r.high or (t == r.high and r.includes_high))
        )
        assert region.equilibria == gameproof.nash(graph, file, parameters={"t": t}).equilibria


def test_regions_refuse_a_payoff_that_is_not_linear():
    with pytest.raises(InputError, match="linear"):
        nash_regions("path:2", "t", "a[i] * (t * t - 1)")


def test_the_command(cli):
    report = cli("nash", "cycle:6", "--set", "theta=N/2", "--limit", 3, "--json").json
    assert (report["count"], report["strict_count"], report["nodes"]) == (20, 2, 6)
    assert report["equilibria"][0] == [0] * 6 and report["strict"] == [True, False, False]
    assert report["maximisers"]["profiles"] == [[0] * 6, [1] * 6]
    assert "(1, 1, 1)  strict" in cli("nash", "path:3", "--set", "theta=1").out
    regions = cli("nash", "path:4", "--vary", "theta", "--json").json["regions"]
    assert [region["count"] for region in regions if region["low"] == region["high"] == 2] == [4]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("cycle:6", "--set theta="),
        ("cycle:6 --set thet=1", "Did you mean `theta`"),
        ("cycle:6 --set theta=nan", "not a number"),
        ("cycle:6 --set theta=1/0", "division by zero"),
        ("cycle:6 --set theta", "NAME=VALUE"),
        ("cycle:6 --set theta=1 --set theta=2", "twice"),
        ("cycle:6 --set theta=1 --limit -1", "limit"),
        ("cycle:6 --set theta=1 --vary theta", "both vary"),
        ("cycle:6 --set theta=1 --players 6", "players"),
        ("cycle:100 --set theta=50 --limit 99999999999", "Lower the limit"),
        ("complete:1100 --set theta=1", "1,000,000 links"),
        ("missing.nfg", "cannot be read"),
    ],
)
def test_bad_input_names_its_cause(cli, arguments, message):
    run = cli("nash", *arguments.split())
    assert run.status == 2 and message in run.err


def test_agreement_with_quantecon():
    peer, rng = pytest.importorskip("quantecon.game_theory"), np.random.default_rng(0)
    for _ in range(60):
        sizes = rng.integers(1, 5, rng.integers(2, 5))
        payoffs = rng.integers(-2, 3, (len(sizes), *sizes))
        expected = peer.pure_nash_brute(peer.NormalFormGame(np.moveaxis(payoffs, 0, -1)))
        assert rows(gameproof.nash(payoffs=list(payoffs)).array) == sorted(expected)


@pytest.mark.parametrize("spread", [2, 1000, 2**40, 2**61])
def test_equal_rows_are_found_whatever_their_size(spread):
    rng = np.random.default_rng(0)
    table = rng.integers(-spread, spread, (60, 30))[rng.integers(60, size=500)]
    table[::7, -1] += 1
    places, codes = distinct_rows(table)
    assert (table[places[codes]] == table).all() and len(places) == len(set(rows(table)))


@pytest.mark.parametrize(("count", "size"), [(1, 3), (12, 2), (7, 3)])
def test_russian_dolls_find_every_maximiser(count, size):
    rng = np.random.default_rng(count)
    arcs = list(itertools.permutations(range(count), 2))
    for top in (2, 2, 3, 50):
        own, tables = (
            rng.integers(top, size=(count, size)),
            rng.integers(top, size=(len(arcs), size, size)),
        )
        function = welfare_function(
            pairwise_game(own, arcs, tables * (rng.random((len(arcs), 1, 1)) < 0.2))
        )
        table = function.table()
        ties, profiles = russian_dolls.maximisers(function, 10**4)
        assert sorted(rows(profiles)) == rows(np.argwhere(table == table.max())) and ties == len(
            profiles
        )
