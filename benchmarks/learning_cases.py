"""The inputs of the learning jobs, and each contender's way of solving them."""

import importlib
import os
from dataclasses import dataclass

import numpy as np
from harness import Timed

COST = 0.45
"""theta / N in the coordination game."""
PEER_SHARE = 0.25
"""Of our learning steps, the part that the peer takes."""

PAYOFFS = {
    "coordination": ([0, 1], "a[i] * (a[j] - 0.45)"),
    "anti-coordination": ([0, 1], "abs(a[i] - a[j])"),
    "three actions": ([0, 1, 2], "1 + a[i] / 10 if a[i] == a[j] else 0"),
}
EDGE_POTENTIALS = {
    "coordination": [[0, -COST], [-COST, 1 - 2 * COST]],
    "anti-coordination": [[0, 1], [1, 0]],
    "three actions": np.diag([1, 1.1, 1.2]) - 1,
}


@dataclass(frozen=True)
class Case:
    nodes: int
    edges: np.ndarray
    weights: np.ndarray
    beta: float
    payoff: str
    steps: int

    @property
    def exponents(self):
        """beta times each edge's potential, shape (m, q, q)."""
        return self.beta * self.weights[:, None, None] * np.array(EDGE_POTENTIALS[self.payoff])

    def spins(self):
        """The exponent as constant + fields . s + couplings . s s, with s = 2 a - 1."""
        tables = self.exponents
        signs = np.array([-1, 1]) / 2
        fields = np.repeat(tables.mean(axis=2) @ signs, 2)
        fields = np.bincount(self.edges.ravel(), fields, self.nodes)
        return tables.mean(axis=(1, 2)).sum(), fields, tables @ signs @ signs

    def game(self):
        import gameproof

        actions, payoff = PAYOFFS[self.payoff]
        definition = gameproof.loads(
            f'actions = {actions}\n[variables]\nG = "graph"\n[define]\n'
            f'"U(G, i, a)" = "sum(weight(G, i, j) * ({payoff}) for j in nbrs(G, i))"'
        )
        matrix = _sparse(self.nodes, self.edges, self.weights)
        return gameproof.game(matrix + matrix.T, definition)


def _sparse(nodes, edges, weights):
    from scipy.sparse import csr_array

    return csr_array((weights, tuple(edges.T)), shape=(nodes, nodes))


def case(family, *arguments, beta=1.0, payoff="coordination", weighted=False, steps=0, **options):
    """A job's `build`: a graph from a NetworkX generator, with float weights if `weighted`."""

    def build():
        import networkx as nx

        graph = nx.convert_node_labels_to_integers(getattr(nx, family)(*arguments, **options))
        edges = np.array(graph.edges)
        weights = np.random.default_rng(0).uniform(0.5, 1.5, len(edges))
        return Case(
            len(graph), edges, weights if weighted else np.ones(len(edges)), beta, payoff, steps
        )

    return build


def on_each(contender, cases):
    """A contender on several inputs in turn, where the luck of one would decide the ratio."""
    calls = [contender(given) for given in cases]
    return lambda: [call() for call in calls]


def log_z_ours(given):
    """All the work, from the game: the potential, the order, the exact maximiser and the sum."""
    import gameproof

    game = given.game()
    return lambda: gameproof.stationary(game, given.beta).log_z


def log_z_ours_again(given):
    """One more beta, once the order has been found."""
    import gameproof

    law = gameproof.stationary(given.game(), given.beta)
    return lambda: law.at(given.beta).log_z


def _contraction(given, optimize):
    """cotengra's compiled contraction, with each table scaled to a largest entry of 1."""
    import cotengra

    size = len(EDGE_POTENTIALS[given.payoff])
    inputs = [tuple(edge) for edge in given.edges.tolist()]
    sizes = dict.fromkeys(range(given.nodes), size)
    contract = cotengra.array_contract_expression(inputs, (), sizes, optimize=optimize, cache=False)

    def log_z():
        exponents = given.exponents
        peaks = exponents.max(axis=(1, 2), keepdims=True)
        return float(np.log(contract(*np.exp(exponents - peaks))) + peaks.sum())

    return log_z


def log_z_cotengra(given):
    """The search for an order is timed too. One greedy pass, in Rust, gives the least total."""
    importlib.import_module("cotengrust")  # Without it, cotengra would search in Python.
    return lambda: _contraction(given, "greedy")()


def log_z_cotengra_again(given):
    """The order comes from a few seconds of search, which are not timed."""
    import cotengra

    search = cotengra.HyperOptimizer(
        max_repeats=16, max_time=5, minimize="combo", reconf_opts={}, parallel=False
    )
    return _contraction(given, search)


def log_z_cotengra_searched(given):
    """Where one greedy pass gives tables too large for memory: a timed search, with slicing."""
    import cotengra

    def log_z():
        search = cotengra.HyperOptimizer(
            methods=["random-greedy"],
            max_repeats=4 if given.nodes * len(given.edges) < 50_000 else 16,
            minimize="combo",
            slicing_reconf_opts={"target_size": 2**26},
            parallel=False,
        )
        return _contraction(given, search)()

    return log_z


def counts_ours(players):
    """From the formula, so the time includes building the game."""
    import gameproof

    payoff = f"({players} if sum(a) >= {players * 4 // 5} else 0) - a[i]"
    return lambda: gameproof.stationary(None, 3, payoff, players=players).log_z


def counts_closed_form(players):
    from scipy.special import gammaln, logsumexp

    k = np.arange(players + 1)
    return lambda: float(
        logsumexp(
            3 * (players * (k >= players * 4 // 5) - k) - gammaln(k + 1) - gammaln(k[::-1] + 1)
        )
        + gammaln(players + 1)
    )


def gap_ours(given):
    """The mixing time and the expected times to the optimum are found too."""
    import gameproof

    game = given.game()
    return lambda: gameproof.learning_time(game, given.beta).gap


def gap_numpy(given):
    """One symmetric eigendecomposition, from which a mixing time could be read."""
    states = np.arange(2**given.nodes)
    actions = states[:, None] >> np.arange(given.nodes) & 1
    logs = given.exponents[np.arange(len(given.edges)), *actions.T[given.edges.T].swapaxes(1, 2)]
    logs, matrix = logs.sum(axis=1), np.zeros((len(states), len(states)))
    for player in range(given.nodes):
        gains = logs[states ^ 1 << player] - logs
        matrix[states, states ^ 1 << player] = 0.5 / np.cosh(gains / 2) / given.nodes
        matrix[states, states] += 1 / (1 + np.exp(gains)) / given.nodes
    return lambda: float(1 - np.linalg.eigh(matrix)[0][-2])


def log_z_pyagrum(given):
    """The potential is 0 where everyone plays 0, so that profile has probability 1 / Z."""
    import pyagrum

    field = pyagrum.MarkovRandomField()
    for node in range(given.nodes):
        field.add(str(node), len(EDGE_POTENTIALS[given.payoff]))
    for edge, table in zip(given.edges.tolist(), np.exp(given.exponents), strict=True):
        field.addFactor(list(map(str, edge))).fillWith(table.ravel().tolist())

    def log_z():
        inference = pyagrum.ShaferShenoyMRFInference(field)
        inference.setNumberOfThreads(int(os.environ["OMP_NUM_THREADS"]))
        inference.setEvidence({str(node): 0 for node in range(given.nodes)})
        return float(-np.log(inference.evidenceProbability()))

    return log_z


def _ising_model(given):
    import dimod

    constant, fields, couplings = given.spins()
    return constant, dimod.BQM.from_numpy_vectors(-fields, (*given.edges.T, -couplings), 0, "SPIN")


def log_z_dwave(given):
    from dwave.samplers import TreeDecompositionSampler

    constant, model = _ising_model(given)
    sampler = TreeDecompositionSampler()
    return lambda: (
        constant + sampler.sample(model, beta=1, marginals=False).info["log_partition_function"]
    )


def log_z_graph_tool(given):
    """Belief propagation, which is exact on a tree once it has converged."""
    import graph_tool
    from graph_tool.dynamics import IsingBPState

    graph = graph_tool.Graph(given.edges, directed=False)
    constant, fields, couplings = given.spins()
    fields, couplings = graph.new_vp("double", vals=fields), graph.new_ep("double", vals=couplings)

    def log_z():
        state = IsingBPState(graph, x=couplings, theta=fields, converge=False)
        state.converge(epsilon=1e-6, parallel=False)
        return constant + state.log_Z()

    return log_z


def steps_ours(given):
    """Two chains from everyone at action 1. The answer is the share who play it late in the run."""
    import gameproof

    game = given.game()
    gameproof.simulate(game, given.beta, steps=10**6, chains=1, start=1)  # Compiles, if need be.

    def share():
        run = gameproof.simulate(game, given.beta, steps=given.steps // 2, chains=2, start=1)
        return float(run.shares[:, -50:, 1].mean())

    return share


def steps_dwave(given):
    """Only the sampling is timed, by dwave's own clock: its set-up would count four times."""
    from dwave.samplers import SimulatedAnnealingSampler

    _, model = _ising_model(given)
    reads = 400 if given.nodes < 1000 else 1
    options = {
        "num_reads": reads,
        "num_sweeps_per_beta": int(given.steps * PEER_SHARE) // given.nodes // reads,
        "beta_schedule_type": "custom",
        "beta_schedule": [1.0],
        "proposal_acceptance_criteria": "Gibbs",
        "randomize_order": True,
        "initial_states": (np.ones((reads, given.nodes), np.int8), range(given.nodes)),
        "seed": 0,
    }

    def share():
        found = SimulatedAnnealingSampler().sample(model, **options)
        return Timed(
            float((found.record.sample > 0).mean()), found.info["timing"]["sampling_ns"] / 1e9
        )

    return share
