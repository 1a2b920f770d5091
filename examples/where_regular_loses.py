"""At which sizes do Theorem 3 and Remark 2 of the network paper fail, for some θ and β?

    python examples/where_regular_loses.py          up to 8 nodes
    python examples/where_regular_loses.py 10       up to 10; this needs geng, and some minutes

Every connected graph is covered, for all θ and all β > 0. A size that is not printed is proved.
"""

import sys

from gameproof.verify.audit.experiments.regularity import survey

largest = int(sys.argv[1]) if sys.argv[1:] and sys.argv[1].isdigit() else 8
sizes = [(n, m) for n in range(2, largest + 1) for m in range(n - 1, n * (n - 1) // 2 + 1)]
unproved = {"Theorem 3": [], "Remark 2": []}

for size in survey(sizes):
    findings = size.every_regular_wins, size.some_near_regular_wins
    for statement, finding in zip(unproved, findings, strict=True):
        if finding and finding.status != "holds":
            unproved[statement].append((size.nodes, size.edges))
            print(f"{statement} at {size.nodes} nodes, {size.edges} edges: {finding}", flush=True)

print(f"Both hold at all other sizes up to {largest} nodes.")
if largest == 8:
    assert unproved == {"Theorem 3": [(7, 14), (8, 12), (8, 16), (8, 20)], "Remark 2": [(7, 11)]}
