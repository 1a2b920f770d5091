"""Games with hidden or competing basins, and how often sampled intervals hold their exact values.

The full run is `python tests/learning/basins.py 200`.
"""

import sys
from collections import Counter

import networkx as nx
import numpy as np

import gameproof


def hidden_threshold(rng):
    """A large prize that comes only when nearly everyone pays a cost."""
    players = int(rng.integers(30, 120))
    need = int(players * rng.uniform(0.6, 0.95))
    payoff = f"({int(need * rng.uniform(0.8, 1.6))} if sum(a) >= {need} else 0) - a[i]"
    return gameproof.game(None, payoff, players=players), rng.uniform(0.5, 4)


def narrow_standard(rng):
    """The best action pays only with itself, and a broad family of actions pays almost as much."""
    graph = nx.random_regular_graph(8, 12, int(rng.integers(2**31)))
    both = f"{rng.uniform(1, 1.4):.2f} if a[i] + a[j] == 0 else (1 if a[i] * a[j] > 0 else 0)"
    return gameproof.game(graph, f"sum({both} for j in nbrs(G, i))", actions=4), rng.uniform(0.3, 5)


def two_camps(rng):
    """Two cliques with opposite leanings."""
    size = int(rng.integers(12, 30))
    graph = nx.disjoint_union(nx.complete_graph(size), nx.complete_graph(size))
    lean = f"({rng.uniform(0, 0.2):.3f} if i < {size} else -{rng.uniform(0, 0.2):.3f}) * a[i]"
    payoff = f"{lean} + sum(1 if a[i] == a[j] else 0 for j in nbrs(G, i))"
    return gameproof.game(graph, payoff), rng.uniform(1, 6) / size


def frustrated(rng):
    graph = nx.random_regular_graph(4, 56, int(rng.integers(2**31)))
    weights = rng.choice([-2, -1, 1, 2], graph.size()).tolist()
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    payoff = "sum(weight(G, i, j) * abs(a[i] - a[j]) for j in nbrs(G, i))"
    return gameproof.game(graph, payoff), 10 ** rng.uniform(-1, 1)


def near_a_transition(rng):
    """Coordination with almost equal consensuses, from warm to frozen."""
    graph = nx.gnp_random_graph(26, 0.5, int(rng.integers(2**31)))
    theta = f"{rng.uniform(0.47, 0.53):.3f}*N"
    return gameproof.game(graph, parameters={"theta": theta}), 10 ** rng.uniform(-1.2, 0.5)


FAMILIES = hidden_threshold, narrow_standard, two_camps, frustrated, near_a_transition


def trial(seed, steps):
    """For each kind of statement, whether each one that was made is true."""
    game, beta = FAMILIES[seed % len(FAMILIES)](np.random.default_rng(seed))
    beta = round(beta, 3)
    exact = gameproof.stationary(game, beta, delta=0.1)
    sampled = gameproof.stationary(game, beta, delta=0.1, method="sampling", steps=steps, seed=seed)
    run = gameproof.simulate(game, beta, steps=10 * steps, seed=seed)
    assert exact.exact

    def holds(interval, truth):
        unshown = interval is None or truth is None
        return [] if unshown else [interval[0] - 1e-9 <= truth <= interval[1] + 1e-9]

    truths, (_, low, high) = exact.marginal_arrays[0], sampled.marginal_arrays
    shown = high - low < 1
    misses = np.abs(run.marginal_array - truths).mean()
    return {
        "log Z": holds(sampled.log_z_interval, exact.log_z),
        "p_optimum": holds(sampled.p_optimum_interval, exact.p_optimum),
        "beta_min": holds(sampled.beta_min_interval, exact.beta_min or np.inf),
        "marginals": ((low <= truths) & (truths <= high))[shown].tolist(),
        "simulated p_optimum": holds(run.p_optimum_interval, exact.p_optimum),
        "converged": [misses < 0.1] * run.converged,
    }


def coverage(games, steps=20_000):
    """For each kind, how many statements were true, and how many were made."""
    true, made = Counter(), Counter()
    for seed in range(games):
        for kind, outcomes in trial(seed, steps).items():
            true[kind] += int(sum(outcomes))
            made[kind] += len(outcomes)
    return {kind: (true[kind], made[kind]) for kind in made}


if __name__ == "__main__":
    found = coverage(int(sys.argv[1]))
    for kind, (true, made) in found.items():
        print(f"{kind}: {true:,} of {made:,}")
    sys.exit(any(true < 0.99 * made for true, made in found.values()))
