from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from games.cases import NEIGHBOURS, claim_file, payoffs_of

import gameproof
from gameproof import InputError
from gameproof.numeric.design.games import edge_potential
from gameproof.numeric.games.exact_potential import exact_potential

NAMED = nx.path_graph(["Zoë", "Ann Lee", "b"])
COSTS = {"Zoë": Fraction(1, 10), "Ann Lee": Fraction(5, 2), "b": -3}


def costs_in(graph, value):
    return payoffs_of(gameproof.game(graph, "c(i)", parameters={"c": value}))[0, 0, 0]


@pytest.mark.parametrize(
    "value",
    [
        {"b": -3, "Zoë": 0.1, "Ann Lee": "5/2"},
        [Decimal("0.1"), 2.5, np.int8(-3)],
        np.array([0.1, 2.5, -3], np.float32),
        COSTS.get,
    ],
)
def test_values_for_players_in_every_form(value):
    assert costs_in(NAMED, value) == list(COSTS.values())


def test_a_typed_payoff_takes_other_actions():
    colouring = "sum(1 if a[i] != a[j] else 0 for j in nbrs(G, i))"
    assert gameproof.nash(gameproof.game("cycle:3", colouring, actions=[0, 0.5, 2])).count == 6
    assert gameproof.game("cycle:3", actions=3, parameters={"theta": 1}).actions[0] == (0, 1, 2)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"b": 1, "Zoë": 1}, "no value for the player `Ann Lee`"),
        (COSTS | {0: 1}, "0, which is no player"),
        ([1, 2], "needs 3 values"),
        ([1, 2, float("nan")], r"c\(b\).*finite"),
        (np.ones((3, 2)), "finite number"),
        (lambda name: 1 / (len(name) - 1), r"c\(b\)` fails with ZeroDivisionError"),
        (None, "finite number"),
    ],
)
def test_bad_values_name_the_player(value, message):
    with pytest.raises(InputError, match=message):
        costs_in(NAMED, value)


@pytest.mark.parametrize(
    "text",
    [
        "Zoë,0.1\nAnn Lee,2.5\nb,-3",
        "\ufeffNode;Cost\r\nb;-3\r\n\r\nAnn Lee;2,5\r\nZoe\u0308;0,1\r\n",
        'Costs in 2024\n\nname cost\n"Ann Lee" 5/2\nZoë 1e-1\nb −3\n',
        "# comment\nname\tbenefit\tC\nZoë\t9\t.1\nAnn Lee\t9\t2.50\nb\t9\t-3\n",
        "c,,who\n0.1,,Zoë\n2.5,,Ann Lee\n-3,,b\n",
        ",name,value\n0,Zoë,0.1\n1,Ann Lee,2.5\n2,b,-3\n",
    ],
)
def test_tables_as_people_save_them(text, tmp_path):
    (tmp_path / "c.csv").write_text(text, "utf-8", newline="")
    assert costs_in(NAMED, tmp_path / "c.csv") == list(COSTS.values())


@pytest.mark.parametrize(
    "text",
    [
        *("3,7\n1,5\n2.0,6", "cost\n5\n6\n7\n", "5,6,7", ",0\n1,5\n2,6\n3,7"),
        "id,player,c\n1,3,7\n2,1,5\n3,2,6\n",
        "value,node\n5,1\n6,2\n7,3\n",
        "Id,Label,c\n0,1,5\n1,2,6\n2,3,7\n",
        '"node" "c"\n"1" 3 7\n"2" 1 5\n"3" 2 6\n',
    ],
)
def test_tables_for_numbered_players(text, tmp_path):
    (tmp_path / "c.csv").write_text(text)
    assert costs_in(nx.path_graph([1, 2, 3]), tmp_path / "c.csv") == [5, 6, 7]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no numbers"),
        ("1\n2\n3", "NAME,VALUE"),
        ("Zoë,1\nb,2", "no value for the player `Ann Lee`"),
        ("Zoë,1\nb,2\nAnn Lea,3", "line 3: `Ann Lea`.*Did you mean"),
        ("Zoe,1\nZoë,1\nb,2\nAnn Lee,3", "line 1: `Zoe`"),
        ("Zoë,1\nb,2\nb,3", "line 3.*line 2 already"),
        ("Zoë,1\nb,\nAnn Lee,3", "line 2: the value is missing"),
        ("Zoë,NaN\nb,2\nAnn Lee,3", "line 1: `NaN`"),
        ("c\n0,5\n1,5\n2,25", "line 2: the comma may mark decimals"),
        ("player,c,c\nZoë,1,4\nb,2,5\nAnn Lee,3,6", "two columns are named `c`"),
        ("Zoë,1,5\nb,2\nAnn Lee,3", "line 1: has 3 cells"),
    ],
)
def test_bad_tables_name_the_line(text, message, tmp_path):
    (tmp_path / "c.csv").write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        costs_in(NAMED, tmp_path / "c.csv")


def test_a_payoff_matrix_in_every_form(tmp_path, cli):
    file = claim_file(
        "sum(M(a[i], a[j]) for j in nbrs(G, i))", (1, -1), 'M = "function(action, action)"'
    )
    table = {(1, 1): 4, (1, -1): 0, (-1, 1): 3, (-1, -1): 2}
    (tmp_path / "square.csv").write_text("4,0\n3,2")
    (tmp_path / "long.csv").write_text("own,other,pay\n1,1,4\n1,-1,0\n-1,1,3\n-1,-1,2")
    (tmp_path / "labelled.csv").write_text(",-1,1\n1,0,4\n-1,2,3")
    nested = {1: {1: 4, -1: 0}, -1: [3, 2]}
    for value in [[4, 0], [3, 2]], table, nested, lambda *x: table[x], *tmp_path.iterdir():
        payoffs = payoffs_of(gameproof.game("path:2", file, parameters={"M": value}))
        assert payoffs == {(0, 0): [4, 4], (0, 1): [0, 3], (1, 0): [3, 0], (1, 1): [2, 2]}
    (tmp_path / "hunt.toml").write_text(file.text)
    for setting in ("M=[[4, 0], [3, 2]]", f"M=@{tmp_path / 'long.csv'}"):
        run = cli("nash", "path:2", "--game", tmp_path / "hunt.toml", "--set", setting, "--json")
        assert run.json["equilibria"] == [[1, 1], [-1, -1]]


def test_a_list_is_refused_where_labels_and_places_differ():
    with pytest.raises(InputError, match="Give a dict"):
        costs_in(nx.path_graph([2, 0, 1]), [5, 6, 7])


def test_functions_of_loads_and_profiles():
    variables = 'delay = "function(integer)"\nW = "function(profile)"'
    file = claim_file("W(a) - delay(sum(1 for j in players if a[j] == a[i]))", variables=variables)
    parameters = {"delay": {1: 1, 2: 5}, "W": lambda a: 10 * a[0]}
    payoffs = payoffs_of(gameproof.game(None, file, players=2, parameters=parameters))
    assert payoffs == {(0, 0): [-5, -5], (0, 1): [-1, -1], (1, 0): [9, 9], (1, 1): [5, 5]}
    with pytest.raises(InputError, match=r"delay\(3\)` has no value"):
        gameproof.game(None, file, players=3, parameters=parameters)


@pytest.mark.parametrize(
    "payoffs",
    [[], [[1, 2], [3, 4]], [[[1]], [[1, 2]]], [[[1], [1, 2]]] * 2, [[np.inf]], [["x"]], 5],
)
def test_bad_payoff_arrays_are_refused(payoffs):
    with pytest.raises(InputError):
        gameproof.game(payoffs=payoffs)


def test_payoff_arrays_are_exact_and_are_not_shared():
    assert gameproof.nash(gameproof.game(payoffs=[[2**70 + 1, 2**70, 0.5]])).count == 1
    payoffs = np.array([[np.iinfo(np.int64).min, np.iinfo(np.int64).max]])
    game = gameproof.game(payoffs=payoffs)
    payoffs[:] = 0
    assert gameproof.nash(game).equilibria == ({0: 1},)


@pytest.mark.parametrize(
    "payoff",
    [
        "a[i] * ((A(G) @ a)[i] - deg(G, i)/3 + N)",
        "a @ A(G) @ a / 2 - a @ L(G) @ a",
        "sum(weight(G, i, j) * (a[i] - a[j])**2 for j in nbrs(G, i)) - a[i]**2",
    ],
)
def test_one_edge_gives_the_potential_on_any_graph(payoff):
    file, graph = claim_file(payoff, (1, 0, 3)), nx.bull_graph()
    tables, potential = edge_potential(5, file, {}), exact_potential(gameproof.game(graph, file))
    for profile, top in np.ndenumerate(potential.table()):
        edges = sum(tables.edge[profile[i], profile[j]] for i, j in graph.edges)
        total = tables.node[list(profile)].sum() + edges
        assert total * potential.denominator == top * tables.denominator


@pytest.mark.parametrize(
    "payoff",
    [
        "a[i] * deg(G, i)**2",
        "a[i] * sum(a)",
        "a[i] * size(G)",
        f"a[i] * {NEIGHBOURS}**2",
        f"a[i] * ({NEIGHBOURS} - (1 if i == 4 else 0))",
        "sum(a[i] * a[j]**2 for j in nbrs(G, i))",
    ],
)
def test_payoffs_that_one_edge_cannot_show_are_refused(payoff):
    with pytest.raises(InputError, match="must"):
        edge_potential(5, claim_file(payoff, (0, 1, 2)), {})
