"""A random task difficulty θ. Does adding an edge still help?

Success means that all five players take the task when θ < N/2, and that none does otherwise.
If they see θ before they learn, each θ is the paper's game, and an edge always helps.
If they know only its prior, they play the game of the mean θ, as payoffs are linear in it. An edge
then makes them surer of the mean's answer, which can hurt when that answer is usually wrong.
"""

from fractions import Fraction

import networkx as nx

import gameproof

N, BETA = 5, 4
# Usually a little too hard, and now and then very rewarding. The mean is 2, below N/2.
PRIOR = {3: Fraction(9, 10), -7: Fraction(1, 10)}


def right_answer(theta):
    return [int(theta < N / 2)] * N


def when_seen(graph):
    laws = {
        theta: gameproof.stationary(graph, BETA, parameters={"theta": theta}) for theta in PRIOR
    }
    return sum(chance * laws[theta].p_optimum for theta, chance in PRIOR.items())


def when_hidden(graph):
    mean = sum(theta * chance for theta, chance in PRIOR.items())
    law = gameproof.stationary(graph, BETA, parameters={"theta": mean})
    return sum(chance * law.probability(right_answer(theta)) for theta, chance in PRIOR.items())


def gains(success):
    """The change from each missing edge of each connected graph on five nodes."""
    for graph in nx.graph_atlas_g():
        if len(graph) == N and nx.is_connected(graph):
            before = success(graph)
            for edge in nx.non_edges(graph):
                yield success(nx.Graph([*graph.edges, edge])) - before


seen, hidden = list(gains(when_seen)), list(gains(when_hidden))
print(f"theta seen:   {sum(gain > 0 for gain in seen)} of {len(seen)} new edges help")
print(f"theta hidden: {sum(gain > 0 for gain in hidden)} of {len(hidden)} new edges help")
print(f"the worst of them costs {-min(hidden):.4f} in success probability")
assert min(seen) > 1e-6
assert min(hidden) < -1e-6
