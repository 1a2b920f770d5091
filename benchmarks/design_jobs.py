"""Network design: Figure 3, and the best of all connected graphs on 10 nodes."""

import itertools
import os
import re
import shutil
import subprocess

import numpy as np
from harness import Job, Peer, close

NODES, EDGES, THETA = 20, 100, 9
BETAS = np.linspace(0.03, 1.5, 50)
PEER_GRAPHS = 20
GENG = shutil.which("geng") or shutil.which("nauty-geng")


def figure_graphs():
    rng = np.random.default_rng(0)
    pairs = np.array(list(itertools.combinations(range(NODES), 2)))
    matrices = np.zeros((101, NODES, NODES), np.uint8)
    for matrix in matrices:
        matrix[*rng.choice(pairs, EDGES, replace=False).T] = 1
    return matrices | matrices.transpose(0, 2, 1)


def figure_ours(matrices):
    from gameproof.numeric.design.games import edge_potential
    from gameproof.numeric.design.spectra import count_profiles

    potential = edge_potential(NODES, None, {"theta": THETA})
    next(count_profiles(matrices, potential))  # Compiling counts towards the cold time only.
    return lambda: np.concatenate(
        [spectra.success(BETAS) for spectra in count_profiles(matrices, potential)]
    ).tolist()


def figure_cotengra(matrices):
    """One greedy path for each graph, with β as a batch index."""
    import cotengra

    cost = THETA / NODES
    potential = np.array([[0, -cost], [-cost, 1 - 2 * cost]])
    weights = np.exp(BETAS[:, None, None] * (potential - potential.max()))

    def curve(matrix):
        inputs = [("beta", i, j) for i, j in np.argwhere(np.triu(matrix)).tolist()]
        arrays = [weights] * len(inputs)
        return (1 / cotengra.array_contract(arrays, inputs, ("beta",), optimize="greedy")).tolist()

    return lambda: [curve(matrix) for matrix in matrices[:PEER_GRAPHS]]


def best_ours(nodes):
    """The best graph for each number of edges. The answer is how many graphs were judged."""
    import gameproof

    return lambda: (
        gameproof.design(
            nodes,
            nodes * (nodes - 1) // 2,
            at_most=True,
            beta=0.5,
            parameters={"theta": 0.45 * nodes},
            method="complete",
            workers=int(os.environ["NUMBA_NUM_THREADS"]),
        ).searched
    )


def best_geng(nodes):
    """It only lists the graphs, and nothing reads them."""

    def listed():
        command = [GENG, "-c", str(nodes)]
        run = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
        return int(re.search(rb"(\d+) graphs", run.stderr)[1])

    return listed


def compare_ours(nodes):
    import gameproof

    graphs, theta = (f"cycle:{nodes}", f"star:{nodes}"), {"theta": 0.45 * nodes}
    return lambda: len(gameproof.compare(*graphs, parameters=theta).stretches)


def local_ours(nodes):
    import gameproof

    theta = {"theta": 0.45 * nodes}
    return lambda: gameproof.design(nodes, 2 * nodes, beta=1, parameters=theta).score.log_p_optimum


JOBS = [
    Job("compare, N = 500", build=lambda: 500, ours=compare_ours),
    Job("design, N = 300", build=lambda: 300, ours=local_ours, long=True),
    Job(
        "Figure 3: 101 graphs, N = 20, 50 betas",
        build=figure_graphs,
        ours=figure_ours,
        peers=(Peer("cotengra", figure_cotengra, "cotengra", goal=50, share=PEER_GRAPHS / 101),),
        agree=lambda ours, theirs: close(ours[:PEER_GRAPHS], theirs),
    ),
]
if GENG:
    JOBS.append(
        Job(
            "best of all connected graphs on 10 nodes",
            build=lambda: 10,
            ours=best_ours,
            peers=(Peer("geng, listing only", best_geng, goal=0.2),),
            parallel=True,
        )
    )
