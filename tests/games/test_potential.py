"""Every answer of `potential` is checked from the definitions, by code that shares none with it."""

from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from games.cases import (
    BEST_SHOT,
    CONGESTION,
    NEIGHBOURS,
    claim_file,
    deviations,
    games,
    payoffs_of,
)
from hypothesis import given, settings
from scipy.optimize import linprog

import gameproof
from gameproof import InputError, TooLargeError

KINDS = ["exact", "weighted", "ordinal", "generalized-ordinal", "none"]


def sign(x):
    return (x > 0) - (x < 0)


def respects(found, player, gain, rise):
    if found.kind in ("exact", "weighted"):
        weight = found.weights[found.game.players[player]] if found.weights else 1
        return weight > 0 and gain == weight * rise
    return sign(gain) == sign(rise) if found.kind == "ordinal" else gain <= 0 or rise > 0


def replayed(game, cycle):
    """The movers and their gains, from the game's own payoffs."""
    first = dict(zip(game.players, (actions[0] for actions in game.actions), strict=True))
    profile, gains = first | cycle.start, []
    for player, old, new, gain in cycle.moves:
        assert profile[player] == old != new
        number = list(game.players).index(player)
        pays = dict(
            zip(game.actions[number], game.options(number, game.numbered(profile)), strict=True)
        )
        assert gain == Fraction(int(pays[new] - pays[old]), game.denominator)
        profile[player] = new
        gains.append((number, gain))
    assert profile == first | cycle.start
    return gains


def check_cycles(found):
    assert list(found.cycles) == KINDS[: KINDS.index(found.kind)]
    for kind, cycles in found.cycles.items():
        walks = [replayed(found.game, cycle) for cycle in cycles]
        gains = [gain for _, gain in walks[0]]
        if kind == "exact":
            assert sum(gains) != 0
        elif kind == "weighted":
            totals = np.zeros((len(walks), len(found.game.players)), object)
            for row, walk in zip(totals, walks, strict=True):
                for player, gain in walk:
                    row[player] += gain
                row /= max(abs(row))
            zeros = np.zeros(len(walks))
            solved = linprog(0 * totals[0], A_eq=totals.astype(float), b_eq=zeros, bounds=(1, None))
            assert solved.status == 2  # Infeasible.
        else:
            assert max(gains) > 0 and sign(min(gains)) >= (kind != "ordinal")


def check(game):
    found = gameproof.potential(game)
    check_cycles(found)
    assert bool(found) == (found.kind != "none") and str(found).startswith(f"kind: {found.kind}")
    if found:
        payoffs, table = payoffs_of(game), found.table()
        for profile, pays in payoffs.items():
            for player, other in deviations(game, profile):
                gain = payoffs[other][player] - pays[player]
                assert respects(found, player, gain, table[other] - table[profile])
        assert found(game.labelled(profile)) == table[profile]
    return found.kind


def check_by_sampling(game):
    found, rng = gameproof.potential(game), np.random.default_rng(0)
    check_cycles(found)
    for _ in range(30 * bool(found)):
        profile, player = (
            rng.integers(game.sizes) * (rng.random(len(game.sizes)) < rng.random()),
            rng.integers(len(game.sizes)),
        )
        other = profile.copy()
        other[player] = (other[player] + 1) % game.sizes[player]
        pays = game.options(player, profile)
        gain = Fraction(int(pays[other[player]] - pays[profile[player]]), game.denominator)
        rise = found(game.labelled(other)) - found(game.labelled(profile))
        assert respects(found, player, gain, rise)
    return found.kind


@settings(max_examples=150)
@given(games)
def test_evidence_holds_on_random_games(game):
    check(game)


def test_each_kind_is_found_after_changing_a_potential_game():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(12):
        common = rng.integers(-3, 4, (2, 3, 2))
        for change in (
            lambda i, u: u + u.sum(axis=i, keepdims=True),
            lambda i, u: (i + 1) * u,
            lambda i, u: u ** (2 * i + 1),
            lambda i, u: np.maximum(u, i - 1),
            lambda i, u: u * (-1) ** i,
        ):
            seen.add(check(gameproof.game(payoffs=[change(i, common) for i in range(3)])))
    assert seen == set(KINDS)


def test_a_ring_of_ratios_rules_out_weights():
    payoff = "a[i] * (2 * a[(i + 1) % N] + a[(i - 1) % N] - 5/2)"
    game = gameproof.game(None, payoff, players=5)
    check(game)
    assert len(gameproof.potential(game).cycles["weighted"]) == 5


RANDOM = nx.gnm_random_graph(60, 150, seed=1)
DOWNWARD = nx.DiGraph(nx.bfs_tree(nx.balanced_tree(2, 5), 0).reverse())


@pytest.mark.parametrize(
    ("graph", "payoff", "kind"),
    [
        (RANDOM, f"a[i] * ({NEIGHBOURS} - i/7)", "exact"),
        (RANDOM, f"a[i] * ({NEIGHBOURS} / max(1, deg(G, i)) - 1/3)", "weighted"),
        (RANDOM, BEST_SHOT, "ordinal"),
        (RANDOM, f"a[i] * ({NEIGHBOURS}**2 - 4)", "ordinal"),
        (RANDOM, f"a[i] * ({NEIGHBOURS} - deg(G, i)/2) * (-1)**i", "none"),
        (nx.empty_graph(30), CONGESTION, "exact"),
        (nx.empty_graph(30), f"({CONGESTION}) * (i + 1)", "weighted"),
        (nx.cycle_graph(40), "a @ A(G) @ a - sum(a)", "exact"),
        (nx.cycle_graph(41, nx.DiGraph), f"a[i] * (1/2 - {NEIGHBOURS})", "none"),
        (DOWNWARD, f"a[i] * ({NEIGHBOURS} - 1/2)", "ordinal"),
        (DOWNWARD, f"a[i] * ({NEIGHBOURS} - deg(G, i)/2)", "generalized-ordinal"),
    ],
)
def test_large_games_are_settled_by_their_structure(graph, payoff, kind):
    assert check_by_sampling(gameproof.game(graph, payoff)) == kind


@pytest.mark.parametrize("payoff", [BEST_SHOT, f"a[i] * ({NEIGHBOURS}**2 - 1)"])
def test_a_threshold_potential_holds_on_every_profile(payoff, monkeypatch):
    monkeypatch.setattr("gameproof.numeric.games.potentials.classification._FEW_PROFILES", 0)
    assert check(gameproof.game(nx.gnm_random_graph(7, 11, seed=2), payoff)) == "ordinal"


def test_an_open_question_is_refused_with_what_is_known(monkeypatch):
    monkeypatch.setattr("gameproof.numeric.games.potentials.cycle_search._SUBGAMES", 10)
    monkeypatch.setattr("gameproof.numeric.games.potentials.cycle_search._MAX_TURNS", 500)
    game = gameproof.game("cycle:30", claim_file(f"(a[i] * {NEIGHBOURS} - a[i])**3", (0, 1, 2)))
    with pytest.raises(TooLargeError, match="no exact or weighted potential"):
        gameproof.potential(game)


def test_irrational_payoffs_keep_their_identities():
    graph = nx.petersen_graph()
    logs = "sum(log((1 + a[i] * a[j]) * (2 + a[j])) for j in nbrs(G, i)) - sqrt(2) * a[i]"
    found = gameproof.potential(graph, logs)
    assert found.kind == "exact"
    assert found([1] * 10) == pytest.approx(15 * np.log(2) - 10 * np.sqrt(2), rel=1e-14)
    nearly = f"a[i] * {NEIGHBOURS} * (1 + i * exp(-300))"
    assert gameproof.potential(graph, nearly).kind == "weighted"


def test_profiles_are_checked():
    found = gameproof.potential("path:3", parameters={"theta": 1})
    assert sum(table[(1,) * len(players)] for players, table in found.terms()) == found([1, 1, 1])
    for profile in ([1, 1], [1, 1, 2], {0: 1, 1: 1}, dict.fromkeys(range(4), 1), 5):
        with pytest.raises(InputError):
            found(profile)


def test_the_command_shows_the_potential_or_the_cycle(cli, tmp_path):
    report = cli("potential", "path:2", "--set", "theta=1/2", "--json").json
    assert (report["kind"], report["potential"]) == (
        "exact",
        {"table": [[0, "-1/4"], ["-1/4", "1/2"]]},
    )
    report = cli("potential", "cycle:50", "--set", "theta=25", "--json").json
    assert len(report["potential"]["terms"]) == 100
    path = tmp_path / "pennies.nfg"
    path.write_text('NFG 1 R "" { "A" "B" } { 2 2 } 1 0 0 1 0 1 1 0')
    report = cli("potential", path, "--json").json
    assert [move["gain"] for move in report["cycles"]["generalized-ordinal"][0]["moves"]] == [1] * 4
    assert "every mover gains" in cli("potential", path).out


def test_a_claim_file_alone_says_what_to_type(cli, tmp_path):
    path = tmp_path / "game.claims.toml"
    path.write_text(claim_file(BEST_SHOT).text)
    run = cli("potential", path)
    assert run.status == 2 and "gameproof potential cycle:10 --game" in run.err
    path.write_text(claim_file(CONGESTION).text)
    assert "--players" in cli("potential", path).err
    assert cli("potential", path, "--players", 4, "--json").json["kind"] == "exact"
