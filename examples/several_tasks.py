"""Several tasks, for which agents have different affinities. Does adding an edge still help?

Each player earns 1 for every neighbour on the same task, plus its own affinity for that task.
An edge between two players who share a task at the optimum rewards the optimum as much as any
profile, so it helps at every β. An edge between two who do not can hurt at every β.
"""

import networkx as nx

import gameproof

TASKS = gameproof.loads("""
actions = [0, 1, 2]

[variables]
affinity = "function(player, action)"

[define]
"U(G, i, a)" = "affinity(i, a[i]) + sum(1 if a[j] == a[i] else 0 for j in nbrs(G, i))"
""")
# Two teams of three along a path. One prefers task 0, the other task 1, and task 2 is a compromise.
AFFINITY = {"affinity": [[2, 0, 1]] * 3 + [[0, 2, 1]] * 3}

path = nx.path_graph(6)
optimum = gameproof.stationary(path, 1, TASKS, parameters=AFFINITY).optimum
print("tasks at the optimum:", list(optimum.values()))

for i, j in nx.complement(path).edges:
    found = gameproof.compare(nx.Graph([*path.edges, (i, j)]), path, TASKS, parameters=AFFINITY)
    winners = [stretch.winner for stretch in found.stretches]
    effect = " then ".join({"first": "helps", "second": "hurts"}[winner] for winner in winners)
    print(f"edge {i}-{j}, as beta grows: {effect}")
    assert winners == (["first"] if optimum[i] == optimum[j] else ["second"])

best = gameproof.best_edges(path, 2, TASKS, beta=1, parameters=AFFINITY)
print("the best two edges to add:", best.added)
assert best.optimal
assert best.added == ((0, 2), (3, 5))
