"""What all commands on a game share: words, actions, welfare, sweeps and results."""

import itertools
import json
import pickle
from fractions import Fraction

import pytest
from games.cases import BEST_SHOT, NEIGHBOURS, payoffs_of

import gameproof
from gameproof import InputError, TooLargeError
from gameproof.numeric.games.equilibria import methods
from gameproof.symbolic.exact import reals
from gameproof.symbolic.exact.evaluator import evaluate
from gameproof.symbolic.exact.values import FunctionTable, Graph

PAW = [(0, 1), (0, 2), (1, 2), (2, 3)]
MATRIX = tuple(tuple((3 * i + j * j) % 5 for j in range(4)) for i in range(4))
VALUES = {"S": frozenset({1, 3}), "M": MATRIX, "resources": 2}


@pytest.mark.parametrize(
    "payoff",
    [
        "len(nbrs(G, i) & support(a)) - len(S - support(a)) * a[i]",
        "a[i] * sum(1 / dist(G, i, j) for j in support(a) if j != i)",
        "sum(1 for j in players if reaches(induced(G, support(a)), i, j))",
        "sum(a[j] for j in nbrs(complement(G), i)) * deg(isolate(G, 0), i)",
        "sum(a[j] for j in nbrs(induced(G, support(a)), i)) + size(remove_edge(G, 0, 1))",
        "(inv(eye - A(G) / 5) @ a)[i] + det(M + diag(a)) + (M @ indicator(S))[i]",
        "a[i] * lambda_max(A(induced(G, support(a)))) + eig(A(G), 2) + spectral_radius(A(G))",
        "len(fixpoint(step, support(a))) + len(iterate(step, {i}, 1))",
        "max(len(T) for T in subsets(support(a)) if T <= nbrs(G, i))",
        "1 if a >= indicator(S) or support(a) == {i} or star(induced(G, S)) else a[i] / 2",
        "trace([[a[j] * M[j, k] for k in players] for j in players] @ M)",
        "sum(cost(r) * a[i] * a[r] for r in resources) + cost(a[i])",
    ],
)
def test_every_word_pays_what_the_exact_evaluator_says(payoff):
    file = gameproof.loads(
        '[indices]\nresource = "resources"\n[variables]\nG = "graph"\nS = "set"\nM = "matrix"\n'
        'cost = "function(resource)"\n[define]\n"step(T)" = "T | {k for k in players if '
        f'len(nbrs(G, k) & T) > 1}}"\n"U(G, i, a)" = "{payoff}"'
    )
    formula, values = file.formula("U"), VALUES | {"cost": [5, 7]}
    given = {name: x for name, x in values.items() if name in formula.body.free | {"resources"}}
    adjacency = [[int((i, j) in PAW or (j, i) in PAW) for j in range(4)] for i in range(4)]
    game = gameproof.game(adjacency, file, parameters=given)
    point = VALUES | {
        "N": 4,
        "G": Graph(4, frozenset(PAW)),
        "cost": FunctionTable((((0,), 5), ((1,), 7))),
    }
    player, played = (parameter.value for parameter in formula.parameters[-2:])
    for (profile, paid), i in itertools.product(payoffs_of(game).items(), range(4)):
        gap = evaluate(formula.body, point | {player: i, played: profile}, file.actions) - paid[i]
        assert reals.sign(gap * gap - Fraction(game.error, game.denominator) ** 2) <= 0


def test_sets_of_neighbours_stay_sparse():
    assert gameproof.nash("cycle:90", "a[i] * (1 - 2 * len(nbrs(G, i) & support(a)))").count == (
        gameproof.nash("cycle:90", BEST_SHOT).count
    )


def test_actions_may_differ_by_player(cli, tmp_path):
    payoff, sets = f"a[i] * (5 - {NEIGHBOURS} - a[i]) - min(a) * a[i] / 2", [[0, 3], [1], [2, 0, 1]]
    whole = payoffs_of(gameproof.game("path:3", payoff, actions=4))
    game = gameproof.game("path:3", payoff, actions=dict(enumerate(sets)))
    assert list(payoffs_of(game).values()) == [
        whole[profile] for profile in itertools.product(*sets)
    ]
    (tmp_path / "actions.csv").write_text("player,actions\n0,0,3\n2,2,0,1\n1,1\n")
    expected = [list(each.values()) for each in gameproof.nash(game).equilibria]
    for actions in ("0,3;[1];2,0,1", f"@{tmp_path / 'actions.csv'}"):
        run = cli("nash", "path:3", "--game", payoff, "--actions", actions, "--json")
        assert run.json["equilibria"] == expected


@pytest.mark.parametrize(
    "welfare",
    ["sum(a)", "1 + min(3, sum(a))", "sum((1 + k) * a[k] * a[(k + 2) % N] for k in players)"],
)
def test_welfare_is_the_files_world_utility_by_any_method(welfare, monkeypatch):
    file = gameproof.loads(
        f'[variables]\nG = "graph"\n[define]\n"U(G, i, a)" = "{BEST_SHOT}"\n"W(a)" = "{welfare}"'
    )
    worth = {a: paid[0] for a, paid in payoffs_of(gameproof.game("path:7", welfare)).items()}
    for few in (2**20, 0):
        monkeypatch.setattr(methods, "_FEW_PROFILES", few)
        found = gameproof.nash("path:7", file)
        values = [worth[tuple(each.values())] for each in found.equilibria]
        assert (found.welfare.worst.value, found.welfare.best.value) == (min(values), max(values))
        assert found.welfare.optimum.value == max(worth.values())
    summed = gameproof.nash("path:7", file, welfare="sum").welfare
    assert summed.to_dict() == gameproof.nash("path:7", BEST_SHOT).welfare.to_dict()


def test_a_node_table_gives_the_parameters(cli, tmp_path):
    (ties := tmp_path / "ties.csv").write_text("from,to\nAda,Bo\n")
    (people := tmp_path / "people.csv").write_text(
        "name,Gain,town\nCy,1,Ely\nAda,-2,Rye\nBo,3,Ely\n"
    )
    run = cli("nash", ties, "--node-table", people, "--game", "gain[i] * a[i]", "--json").json
    assert dict(zip(run["players"], *run["equilibria"], strict=True)) == {
        "Ada": 0,
        "Bo": 1,
        "Cy": 1,
    }
    assert "town(Cy)" in cli("nash", ties, "--node-table", people, "--game", "town(i) * a[i]").err
    assert (
        "--node-table"
        in cli("nash", ties, "--game", "gain[i] * a[i]", "--set", f"gain=@{people}").err
    )


def test_a_sweep_gives_a_row_for_each_value(cli, tmp_path):
    expected = [gameproof.nash("cycle:6", parameters={"theta": t}).count for t in (0, 1.5, 3)]
    for _ in range(2):
        run = cli(
            "nash", "cycle:6", "--sweep", "theta=0:3:1.5", "--json", "--csv", tmp_path / "s.csv"
        )
        assert [point["count"] for point in run.json["points"]] == expected
    assert len((tmp_path / "s.csv").read_text().splitlines()) == 4
    found = gameproof.sweep(
        gameproof.nash, game="a[i] * (sum(a) - c)", over={"players": [2, 3], "c": [0, 2]}
    )
    assert [row["count"] for row in found.records()] == [1, 2, 1, 2]
    with pytest.raises(InputError, match="At theta = x"):
        gameproof.sweep(gameproof.nash, "cycle:6", over={"theta": [1, "x"]})


def test_results_are_pickled_shown_and_saved(tmp_path):
    options, effort = {"parameters": {"theta": 2}}, f"a[i] * (1 - a[i] + {NEIGHBOURS} / 3)"
    drawn = [
        gameproof.nash("cycle:4", **options, welfare="sum(a)"),
        gameproof.nash("cycle:4", **options, mixed=True),
        gameproof.nash("path:4", effort, actions="real"),
    ]
    others = [
        gameproof.nash("cycle:4", **options, correlated=True),
        gameproof.nash_regions("path:3", "theta"),
        gameproof.potential("star:40", "a[i] * (sum(a) - 3)**2"),
        gameproof.potential("path:4", effort, actions="real"),
        gameproof.sweep(gameproof.nash, "cycle:4", over={"theta": [1, 2]}),
    ]
    for number, result in enumerate(drawn + others):
        copy = pickle.loads(pickle.dumps(result))
        assert json.dumps(copy.to_dict()) == json.dumps(result.to_dict()) and copy.records()
        assert max(map(len, str(copy).splitlines())) <= 100
        for kind in ("csv", "tex", "csv"):
            copy.save(tmp_path / f"{number}.{kind}")
    assert all(len(result.picture().labels) == 4 for result in drawn)
    assert drawn[2].picture().image().startswith(b"<?xml")


def test_a_graph_past_the_limit_is_refused_before_it_is_built(cli):
    assert "12,497,500 edges" in cli("nash", "complete:5000", "--set", "theta=1").err
    with pytest.raises(TooLargeError, match="40,495,500 edges"):
        gameproof.potential("complete:9000", parameters={"theta": 1})


@pytest.mark.parametrize("pairs", [1, 20])
def test_an_action_that_a_lone_player_lacks_is_no_choice(pairs):
    found = gameproof.nash(game="-1 - a[i]", players=2 * pairs, actions=[[1], [3, 2, 4]] * pairs)
    assert [list(each.values()) for each in found.equilibria] == [[1, 2] * pairs]
    assert found.strict_count == 1 and found.welfare.optimum.value == -5 * pairs
