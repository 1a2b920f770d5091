"""Games built from a payoff's tree, against the plain evaluator on every profile."""

import itertools
import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from games.cases import NEIGHBOURS, claim_file

import gameproof
from gameproof import InputError, TooLargeError
from gameproof.symbolic.exact.evaluator import evaluate
from gameproof.symbolic.exact.failures import Undefined
from gameproof.symbolic.exact.values import FunctionTable, Graph

PAIRWISE = [
    "sum(a[i] * (a[j] - t/N) for j in nbrs(G, i))",
    f"a[i] * ({NEIGHBOURS} - c(i))",
    "a[i] * (A(G) @ a)[i] - t * deg(G, i) * a[i]**2",
    "sum(adj(G, i, j) * a[i] * a[j] for j in players)",
    "sum(a[i] * a[j] for j in players if adj(G, j, i) == 1)",
    "sum(1 for j in players if j in nbrs(G, i) and a[j] != a[i])",
    "-a[i] * (L(G) @ a)[i]",
    "a[i] * (A(G) @ A(G) @ a)[i] + (A(G)**2 @ a)[i]",
    "a[i] * (t - sum(a)) + mean(a)",
    "a[i] * mean(a[j] for j in nbrs(G, i)) if deg(G, i) > 0 else -a[i]",
    f"a[i] * {NEIGHBOURS} / deg(G, i)",
    f"1 / deg(G, i) * {NEIGHBOURS}",
    "a[i] * a[i + 1] if i + 1 < N else a[0]",
    "a[i] * a[i + 1]",
    "abs(a[i] - a[(i + 1) % N])",
    "sum(a[u] * a[v] for u, v in edges(G) if i in (u, v))",
    f"{NEIGHBOURS} if a[i] == 1 else t",
    "unit(i) @ outer(a, a) @ ones + trace(diag(a))",
    "a[i] * max(deg(G, j) for j in players) + (1 if connected(G) else size(G)) * a[0]",
    "sum(k * a[k] * a[i] for k in range(i))",
    "sum(max(a[i], a[j], t) for j in nbrs(G, i))",
]
LOCAL = [
    f"min(1, a[i] + {NEIGHBOURS}) - c(i) * a[i]",
    "(1 if a[i] == 1 or any(a[j] == 1 for j in nbrs(G, i)) else 0) - t * a[i]",
    "max(a[j] for j in players if j == i or adj(G, i, j) == 1) - t * a[i]",
    "min(a[j] * c(j) for j in nbrs(G, i))",
    "max(a[j] for j in nbrs(G, i) if a[j] != a[i])",
    "a[i] * prod(a[j] + 1 for j in nbrs(G, i))",
    "-sum(1 for j in players if a[j] == a[i])**2",
    "a[i] / sum(abs(a[j]) for j in players) if a[i] != 0 else 0",
    "a[i] / sum(a)",
    f"a[i] * {NEIGHBOURS} * sum(a) - var(a)",
    "a @ A(G) @ a - switch(a, i, 0) @ A(G) @ switch(a, i, 0)",
    "max(0, sum(a[j] * a[k] for j in nbrs(G, i) for k in nbrs(G, j)) - 1)",
    "sum(1 for j in nbrs(G, i) if any(a[k] == 1 for k in nbrs(G, j)))",
    "sum(min(1, sum(a[k] for k in nbrs(G, j))) for j in nbrs(G, i))",
    "1 if a == everyone(a[i]) else 0",
    "a[1 if a[i] > 0 else 2] * a[i]",
    "a[i] * a[0] * a[1]",
    "diff(a @ A(G) @ a * a[0], a[i])",
    "sum(1 for k in range(sum(1 for j in players if a[j] > 0)))",
    "sum(b[i] * (a @ b) for b in profiles)",
    f"sum(c(j) * a[j] for j in nbrs(G, i))**2 - {NEIGHBOURS} % 2",
]
GRAPHS = [
    nx.Graph([(0, 1), (1, 2), (2, 3), (0, 2)]),
    nx.DiGraph([(0, 1), (1, 2), (2, 1), (2, 3), (3, 0), (0, 2)]),
    nx.union(nx.path_graph(3), nx.empty_graph([3])),
]
COSTS = [Fraction(1, 3), 2, Fraction(-7, 10), 0]


def plain_payoffs(formula, graph):
    edges = frozenset(e if graph.is_directed() else tuple(sorted(e)) for e in graph.edges)
    point = {
        "N": len(graph),
        "G": Graph(len(graph), edges, graph.is_directed()),
        "t": Fraction(3, 7),
        "c": FunctionTable(tuple(((i,), cost) for i, cost in enumerate(COSTS))),
    }
    player, profile = (parameter.value for parameter in formula.parameters[-2:])
    return [
        evaluate(formula.body, {**point, player: i, profile: a}, formula.actions)
        for i in sorted(graph)
        for a in itertools.product(formula.actions, repeat=len(graph))
    ]


@pytest.mark.parametrize("payoff", PAIRWISE + LOCAL)
def test_payoffs_agree_with_the_plain_evaluator(payoff):
    three = (1, 0, "-1/2") if "profiles" not in payoff else (1, 2)
    for graph, actions in zip([*GRAPHS, GRAPHS[0]], [(0, 1), three, three, (-1, 1)], strict=True):
        file = claim_file(payoff, actions)
        formula = file.formula("U")
        known = {"t": Fraction(3, 7), "c": COSTS}
        parameters = {name: known[name] for name in formula.variables}
        try:
            expected = plain_payoffs(formula, graph)
        except Undefined:
            with pytest.raises(InputError, match="is undefined"):
                gameproof.game(graph, file, parameters=parameters)
            continue
        game = gameproof.game(graph, file, parameters=parameters)
        tops = game.payoff_tables().ravel().tolist()
        assert [Fraction(top, game.denominator) for top in tops] == expected
        assert game.lookups is None or payoff in LOCAL


@pytest.mark.parametrize("payoff", [*PAIRWISE[:7], *LOCAL[:3]])
def test_sparse_payoffs_stay_sparse(payoff):
    file = claim_file(payoff)
    parameters = dict.fromkeys(file.formula("U").variables, 2)
    game = gameproof.game("cycle:20000", file, parameters=parameters)
    assert len(game.arcs) + len(game.values) <= 8 * 20000


def test_a_load_keeps_a_hub_small():
    game = gameproof.game(nx.star_graph(200), claim_file(LOCAL[0]), parameters={"c": 0.5})
    profile = np.zeros(201, int)
    assert list(game.options(0, profile) / game.denominator) == [0, 0.5]
    profile[77] = 1
    assert list(game.options(0, profile) / game.denominator) == [1, 0.5]


def test_a_payoff_without_structure_is_refused_on_a_large_graph():
    with pytest.raises(TooLargeError, match="table entries"):
        gameproof.game("complete:40", claim_file(LOCAL[11]))


def test_weights_are_used_or_refused():
    graph = nx.Graph([("x", "y", {"weight": 0.1}), ("y", "z", {"weight": -3})])
    game = gameproof.game(graph, "a[i] * sum(weight(G, i, j) * a[j] for j in players)")
    assert Fraction(game.options(1, [1, 1, 1])[1], game.denominator) == Fraction(-29, 10)
    with pytest.raises(InputError, match="--ignore-weights"):
        gameproof.game(graph, parameters={"theta": 1})
    game = gameproof.game(graph, parameters={"theta": 0}, ignore_weights=True)
    assert game.options(1, [1, 1, 1])[1] == 2 * game.denominator


def test_a_digraph_payoff_sees_each_edge_both_ways():
    file = claim_file("size(G) + sum(a[u] for u, v in edges(G))", variables='G = "digraph"')
    assert gameproof.game("path:3", file).options(0, [0, 1, 1]).tolist() == [7, 8]


def test_a_typed_payoff_gets_its_parameters_from_their_use():
    parameters = {"t": 2, "c": [5, 6], "b": [10, 20]}
    game = gameproof.game("path:2", "sqrt(4) * t + c (i) + b[i]", parameters=parameters)
    assert game.own.tolist() == [[19, 19], [30, 30]]


def random_payoff(rng, depth=4):
    serials = itertools.count()

    def loop(names):
        name, near = f"v{next(serials)}", rng.choice(names)
        values = rng.choice(["players", "players", f"nbrs(G, {near})", f"range({near})"])
        inside = [*names, name, name]
        where = f" if {condition(1, inside)}" if rng.random() < 0.4 else ""
        return inside, f"for {name} in {values}{where}"

    def condition(depth, names):
        x, y = rng.choice(names), rng.choice(names)
        forms = [f"adj(G, {x}, {y}) == 1", f"{x} == {y}", f"{x} != {y}", f"a[{x}] == a[{y}]"]
        if depth <= 0 or rng.random() < 0.4:
            return rng.choice(forms)
        if rng.random() < 0.3:
            return f"{number(depth - 1, names)} > {number(depth - 1, names)}"
        if rng.random() < 0.3:
            inside, clause = loop(names)
            return f"{rng.choice(['all', 'any'])}({condition(depth - 1, inside)} {clause})"
        word = rng.choice(["and", "or", "and not"])
        return f"({condition(depth - 1, names)} {word} {condition(depth - 1, names)})"

    def vector(depth, names):
        if depth <= 0:
            return rng.choice(["a", "a", "ones", f"unit({rng.choice(names)})"])
        inner = vector(depth - 1, names)
        matrix = rng.choice(["A(G)", "L(G)", "transpose(A(G))", "(eye + A(G))", "diag(a)"])
        switched = f"switch({inner}, {rng.choice(names)}, {number(0, names)})"
        return rng.choice([f"({matrix} @ {inner})", f"({inner} @ {matrix})", switched])

    def number(depth, names):
        x, y, kind = rng.choice(names), rng.choice(names), rng.random()
        if depth <= 0 or kind < 0.1:
            leaves = [f"adj(G, {x}, {y})", f"deg(G, {x})", f"c({x})", "t", "2", x]
            return rng.choice(
                [f"a[{x}]", f"a[{y}]", "a[i]", rng.choice(leaves), rng.choice(leaves)]
            )
        if kind < 0.4:
            inside, clause = loop(names)
            fold = rng.choice(["sum"] * 8 + ["max", "min", "prod", "mean"])
            return f"{fold}({number(depth - 1, inside)} {clause})"
        if kind < 0.5:
            first = vector(rng.randrange(depth), names)
            return rng.choice([f"{first}[{x}]", f"({first} @ {vector(depth - 2, names)})"])
        left, right = number(depth - 1, names), number(depth - 1, names)
        forms = [f"({left} {sign} {right})" for sign in "+-***/"] + [f"min({left}, {right})"]
        return rng.choice([*forms, f"({left} if {condition(depth - 1, names)} else {right})"])

    return number(depth, ["i"])


def agrees_on_a_random_payoff(seed):
    """Whether the payoff was defined, so that there was something to compare."""
    rng = random.Random(seed)
    file = claim_file(random_payoff(rng, rng.randint(2, 4)), rng.choice([(0, 1), (2, -1)]))
    formula, graph = file.formula("U"), rng.choice(GRAPHS)
    parameters = {name: {"t": Fraction(3, 7), "c": COSTS}[name] for name in formula.variables}
    try:
        expected = plain_payoffs(formula, graph)
    except Undefined:
        return False
    game = gameproof.game(graph, file, parameters=parameters)
    tops = game.payoff_tables().ravel().tolist()
    assert [Fraction(top, game.denominator) for top in tops] == expected, file.text
    return True


@pytest.mark.parametrize("many", [1, 1000])
def test_random_payoffs_agree_with_the_plain_evaluator(many, monkeypatch):
    monkeypatch.setattr("gameproof.numeric.games.building.ratios.MANY", many)
    assert sum(map(agrees_on_a_random_payoff, range(many, many + 80))) > 40
