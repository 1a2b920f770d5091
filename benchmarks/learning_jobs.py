"""Exact partition functions and learning steps."""

from functools import partial

import learning_cases as solvers
from harness import Job, Peer
from learning_cases import PEER_SHARE, case

GRID = "grid_2d_graph", 16, 16
CUBIC = "random_regular_graph", 3, 100, 1
DENSE = "gnp_random_graph", 32, 0.5, 1
SMALL = "gnm_random_graph", 20, 100, 1
LARGE = "gnm_random_graph", 100_000, 500_000, 1
STEPS = 40_000_000


def pyagrum(goal=None):
    return Peer("pyAgrum", solvers.log_z_pyagrum, "pyagrum", goal)


def cotengra(goal=None):
    return Peer("cotengra", solvers.log_z_cotengra, "cotengra", goal)


def graph_tool(goal=None):
    return Peer(
        "graph-tool", solvers.log_z_graph_tool, "graph_tool", goal, python="GRAPH_TOOL_PYTHON"
    )


def log_z(name, build, *peers, **options):
    return Job(f"log Z, {name}", build, solvers.log_z_ours, peers, **options)


def wide(degree, nodes, long=True):
    peer = Peer("cotengra", solvers.log_z_cotengra_searched, "cotengra", 2)
    build = case("random_regular_graph", degree, nodes, 1)
    return Job(
        f"log Z, {degree}-regular, N = {nodes}", build, solvers.log_z_ours, (peer,), long=long
    )


def mixing(name, build):
    peer = Peer("numpy, eigh", solvers.gap_numpy, "numpy", 1)
    return Job(
        f"mixing, 4,096 profiles, {name}",
        build,
        solvers.gap_ours,
        (peer,),
        agree=lambda ours, theirs: abs(ours - theirs) < 1e-13,  # All that 1 - eigenvalue keeps.
        long=True,
    )


def another_beta(name, build):
    peer = Peer("cotengra", solvers.log_z_cotengra_again, "cotengra")
    return Job(f"log Z, {name}, order reused", build, solvers.log_z_ours_again, (peer,))


def on_ten_cubic_graphs():
    peer = Peer("cotengra", partial(solvers.on_each, solvers.log_z_cotengra), "cotengra", 2)
    return Job(
        "log Z, 3-regular, N = 100, ten graphs",
        lambda: [case(*CUBIC[:-1], seed)() for seed in range(10)],
        partial(solvers.on_each, solvers.log_z_ours),
        (peer,),
    )


def learning(name, graph, goal=None, **options):
    peer = Peer("dwave-samplers", solvers.steps_dwave, "dwave-samplers", goal, PEER_SHARE)
    return Job(
        f"4e7 learning steps, {name}",
        case(*graph, steps=STEPS, **options),
        solvers.steps_ours,
        () if options.get("payoff") == "three actions" else (peer,),
        agree=lambda ours, theirs: abs(ours - theirs) < 0.1,
        parallel=True,
    )


JOBS = [
    log_z("dense, N = 32", case(*DENSE, beta=0.3), pyagrum(5)),
    log_z("dense, N = 32, float weights", case(*DENSE, beta=0.3, weighted=True), pyagrum()),
    log_z("dense, N = 32, anti-coordination", case(*DENSE, payoff="anti-coordination"), pyagrum()),
    log_z(
        "dense, N = 20, three actions",
        case("gnp_random_graph", 20, 0.5, 1, payoff="three actions"),
        pyagrum(),
    ),
    log_z("dense, N = 40", case("gnp_random_graph", 40, 0.5, 1, beta=0.3), parallel=True),
    log_z("dense, N = 40, beta = 50", case("gnp_random_graph", 40, 0.5, 1, beta=50)),
    log_z(
        "dense, N = 36, anti-coordination, beta = 20",
        case("gnp_random_graph", 36, 0.9, 1, beta=20, payoff="anti-coordination"),
    ),
    log_z(
        "complete, N = 40, float weights",
        case("complete_graph", 40, beta=0.1, weighted=True),
        parallel=True,
        long=True,
    ),
    log_z("16x16 grid", case(*GRID), cotengra(2)),
    another_beta("16x16 grid", case(*GRID)),
    log_z("16x16 grid, float weights", case(*GRID, weighted=True), cotengra()),
    log_z("16x16 grid, anti-coordination", case(*GRID, payoff="anti-coordination"), cotengra()),
    log_z("16x16 grid, beta = 50", case(*GRID, beta=50), cotengra(1)),
    log_z("22x22 grid", case("grid_2d_graph", 22, 22), cotengra(2)),
    log_z(
        "10x10 grid, three actions",
        case("grid_2d_graph", 10, 10, payoff="three actions"),
        cotengra(),
    ),
    on_ten_cubic_graphs(),
    another_beta("3-regular, N = 100", case(*CUBIC)),
    wide(3, 160, long=False),
    wide(3, 200),
    wide(4, 100),
    Job(
        "log Z, 1,000 players who read a count",
        lambda: 1000,
        solvers.counts_ours,
        (Peer("the closed form", solvers.counts_closed_form),),
    ),
    mixing("cycle", case("cycle_graph", 12, beta=2)),
    mixing("slow", case("gnp_random_graph", 12, 0.6, 1, beta=3)),
    log_z(
        "tree, N = 10,000",
        case("random_labeled_tree", 10_000, seed=1),
        graph_tool(10),
        Peer("dwave-samplers", solvers.log_z_dwave, "dwave-samplers"),
    ),
    log_z(
        "tree, N = 10,000, float weights",
        case("random_labeled_tree", 10_000, seed=1, weighted=True),
        graph_tool(),
    ),
    learning("N = 20, beta = 0.2", SMALL, 2, beta=0.2),
    learning("N = 20, beta = 1", SMALL, 2),
    learning("N = 100,000, beta = 0.2", LARGE, 3, beta=0.2),
    learning("N = 100,000, beta = 1", LARGE, 3),
    learning("N = 100,000, beta = 1, float weights", LARGE, weighted=True),
    learning("N = 20, beta = 0.2, three actions", SMALL, beta=0.2, payoff="three actions"),
]
