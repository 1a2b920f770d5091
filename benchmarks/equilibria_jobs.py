"""Pure equilibria against Z3 in QF_FD, mixed ones against QuantEcon, and whole commands."""

import itertools
import random
from fractions import Fraction

from harness import Job, Peer


def graph(nodes, edges, weights=(1,)):
    rng = random.Random(1)
    pairs = rng.sample(list(itertools.combinations(range(nodes), 2)), edges)
    return nodes, [(i, j, rng.choice(weights)) for i, j in pairs]


def _ours(given, definition, parameters):
    import networkx as nx

    import gameproof

    network = nx.empty_graph(given[0])
    network.add_weighted_edges_from(given[1])
    file = definition and gameproof.loads(definition)
    return lambda: gameproof.nash(network, file, parameters=parameters).array.tolist()


def _with_z3(given, encode):
    """`encode` gives each player's Booleans and the constraints. Each model is then blocked."""
    import z3

    nodes, edges = given

    def solve():
        neighbours = [[] for _ in range(nodes)]
        for i, j, weight in edges:
            neighbours[i].append((j, weight))
            neighbours[j].append((i, weight))
        plays, constraints = encode(z3, neighbours)
        solver, found = z3.SolverFor("QF_FD"), []
        solver.add(constraints)
        while solver.check() == z3.sat:
            model = solver.model()
            profile = [
                next(x for x, test in enumerate(row) if z3.is_true(model.eval(test, True)))
                for row in plays
            ]
            found.append(profile)
            solver.add(z3.Or([z3.Not(row[x]) for row, x in zip(plays, profile, strict=True)]))
        return sorted(found)

    return solve


def _binary(z3, nodes):
    ones = [z3.Bool(f"a{i}") for i in range(nodes)]
    return ones, [(z3.Not(one), one) for one in ones]


SHARE = Fraction(9, 20)
WEIGHTED = """
[variables]
G = "graph"
[define]
"U(G, i, a)" = "sum(weight(G, i, j) * a[i] * (a[j] - 9/20) for j in nbrs(G, i))"
"""
THREE_ACTIONS = """
actions = [0, 1, 2]
[variables]
G = "graph"
[define]
"U(G, i, a)" = "sum(1 + a[i] for j in nbrs(G, i) if a[j] == a[i])"
"""
BEST_SHOT = """
[variables]
G = "graph"
[define]
"U(G, i, a)" = "min(1, a[i] + sum(a[j] for j in nbrs(G, i))) - a[i]/2"
"""


def ours_coordination(given):
    return _ours(given, None, {"theta": SHARE * given[0]})


def ours_weighted(given):
    return _ours(given, WEIGHTED, {})


def ours_three_actions(given):
    return _ours(given, THREE_ACTIONS, {})


def ours_best_shot(given):
    return _ours(given, BEST_SHOT, {})


def z3_coordination(given):
    def encode(z3, neighbours):
        ones, plays = _binary(z3, len(neighbours))
        constraints = []
        for one, row in zip(ones, neighbours, strict=True):
            if terms := [(ones[j], weight) for j, weight in row]:
                threshold = SHARE * sum(weight for _, weight in row)
                enough, few = z3.PbGe(terms, -(-threshold // 1)), z3.PbLe(terms, threshold // 1)
                constraints.append(z3.If(one, enough, few))
        return plays, constraints

    return _with_z3(given, encode)


def z3_three_actions(given):
    def encode(z3, neighbours):
        plays = [[z3.Bool(f"a{i}_{x}") for x in range(3)] for i in range(len(neighbours))]
        constraints = [z3.PbEq([(test, 1) for test in row], 1) for row in plays]
        for own, row in zip(plays, neighbours, strict=True):
            for x, y in itertools.permutations(range(3), 2) if row else ():
                terms = [t for j, _ in row for t in ((plays[j][x], 1 + x), (plays[j][y], -1 - y))]
                constraints.append(z3.Implies(own[x], z3.PbGe(terms, 0)))
        return plays, constraints

    return _with_z3(given, encode)


def z3_best_shot(given):
    def encode(z3, neighbours):
        ones, plays = _binary(z3, len(neighbours))
        covered = (z3.Or([ones[j] for j, _ in row]) for row in neighbours)
        return plays, [one != other for one, other in zip(ones, covered, strict=True)]

    return _with_z3(given, encode)


def job(name, build, ours, peer, goal=None):
    peers = (Peer("Z3", peer, module="z3-solver", goal=goal),)
    return Job(f"pure equilibria, {name}", build=build, ours=ours, peers=peers)


JOBS = [
    job("N = 20, 100 edges", lambda: graph(20, 100), ours_coordination, z3_coordination, goal=2),
    job("N = 20, 40 edges", lambda: graph(20, 40), ours_coordination, z3_coordination, goal=2),
    job("N = 20, weighted", lambda: graph(20, 100, range(1, 100)), ours_weighted, z3_coordination),
    job("N = 20, three actions", lambda: graph(20, 100), ours_three_actions, z3_three_actions),
    job("N = 20, best shot", lambda: graph(20, 100), ours_best_shot, z3_best_shot),
    job("N = 30, 220 edges", lambda: graph(30, 220), ours_coordination, z3_coordination),
]


def tables(size):
    rng = random.Random(size)
    return [[[rng.random() for _ in range(size)] for _ in range(size)] for _ in range(2)]


def _sorted_rows(found):
    return sorted([round(float(p), 7) for own in each for p in own] for each in found)


def ours_mixed(given):
    import numpy as np

    import gameproof

    payoffs = list(np.array(given))
    return lambda: _sorted_rows(gameproof.nash(payoffs=payoffs, mixed=True).probabilities)


def quantecon_mixed(given):
    import numpy as np
    from quantecon import game_theory

    payoffs = np.stack(given, axis=-1)
    return lambda: _sorted_rows(game_theory.vertex_enumeration(game_theory.NormalFormGame(payoffs)))


def ours_command(words):
    import subprocess
    import sys

    return lambda: subprocess.run([sys.executable, *words], capture_output=True).returncode


def numpy_import(_):
    return ours_command(["-c", "import numpy"])


def command(name, *words, **options):
    return Job(name, build=lambda: ["-m", "gameproof", *words], ours=ours_command, **options)


MAJORITY = "sum(1 for j in nbrs(G, i) if a[j] == a[i])"
EFFORT = "a[i] - a[i]**2/2 + a[i] * sum(a[j] for j in nbrs(G, i)) / 100"

JOBS += [
    *(
        Job(
            f"mixed equilibria, {size} x {size}",
            build=lambda size=size: tables(size),
            ours=ours_mixed,
            peers=(Peer("QuantEcon", quantecon_mixed, module="quantecon", goal=2),),
        )
        for size in (10, 15)
    ),
    command(
        "`nash petersen`, the whole command",
        "nash",
        "petersen",
        "--set",
        "theta=4",
        peers=(Peer("import numpy", numpy_import, goal=0.5),),
    ),
    command("`nash path:100000`", "nash", "path:100000", "--set", "theta=0.45*N"),
    command("`nash complete:5000`, refused", "nash", "complete:5000", "--set", "theta=1"),
    command("`potential complete:9000`, refused", "potential", "complete:9000", "--set", "theta=1"),
    command(
        "efforts and key player, N = 100,000",
        "nash",
        "scale-free:100000,2",
        "--game",
        EFFORT,
        "--actions",
        "[0, inf)",
    ),
    *(
        command(
            f"majority, {degree}-regular, N = 100",
            "nash",
            f"regular:100,{degree}",
            "--game",
            MAJORITY,
            long=True,
        )
        for degree in (3, 4)
    ),
]
