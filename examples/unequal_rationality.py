"""Rationality that differs between agents. Does adding an edge still help?

A player of rationality βᵢ revises as one of rationality 1 whose payoff is βᵢ times as large. That
game has no exact potential, so no Gibbs formula holds, and the chain itself is solved.
Among equals an edge always helps. Not so otherwise: a link to an erratic player passes its
mistakes on to a careful one, and barely steadies it in return.
"""

import networkx as nx

import gameproof

N, THETA = 5, 2
PAYOFF = "care(i) * sum(a[i] * (a[j] - theta/N) for j in nbrs(G, i))"


def success(graph, rationality):
    parameters = {"theta": THETA, "care": dict(enumerate(rationality))}
    return gameproof.stationary(graph, 1, PAYOFF, parameters=parameters).probability([1] * N)


def gains(rationality):
    path = nx.path_graph(N)
    before = success(path, rationality)
    return {
        edge: success(nx.Graph([*path.edges, edge]), rationality) - before
        for edge in nx.complement(path).edges
    }


equal, unequal = gains([3, 3, 3, 3, 3]), gains([0.01, 3, 3, 3, 3])
print("edge    all careful   player 0 erratic")
for edge in equal:
    print(f"{edge}  {equal[edge]:+.4f}       {unequal[edge]:+.4f}")
print("Edges that hurt:", [edge for edge, gain in unequal.items() if gain < 0])
assert min(equal.values()) > 1e-6
assert min(unequal.values()) < -1e-6
