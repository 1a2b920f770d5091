"""How well any graph with given numbers of nodes and edges could do.

Give each edge the same joint law τ of its two actions, and each node τ's marginal ν. Then

    F = nodes·(H(ν) + β·E node) + edges·(β·E edge − I(τ)),

with H the entropy and I the mutual information, does not depend on the graph. F ≤ log Z holds for
any game when τ is a product (Gibbs' inequality), and for every τ when there are two actions that
attract (Ruozzi's theorem on the Bethe approximation). No potential exceeds the sum of its tables'
largest entries, so F bounds the success probability too. It is computed in floats.
"""

import math
from fractions import Fraction

import numpy as np

from ..learning.gibbs.law import Floats, scaled
from ..learning.gibbs.rationality import allowed_log_mass
from .objectives import Objective, Success
from .spectra import EdgePotential

_ITERATIONS = 60
_ROUNDING = 1e-13


def least_log_mass(potential: EdgePotential, nodes: int, edges: int, beta: Fraction) -> float:
    """No graph of this size has a success probability above exp(−this)."""
    rate = beta / potential.denominator
    node, edge = (scaled(table - table.max(), rate) for table in (potential.node, potential.edge))
    attracts = potential.actions == 2 and potential.edge.trace() >= 2 * potential.edge[0, 1]
    degree = 2 * edges / nodes

    def free_energy(joint: Floats) -> float:
        marginal = joint.sum(axis=0)
        information = 2 * _entropy(marginal) - _entropy(joint)
        alone = _entropy(marginal) + marginal @ node
        return nodes * float(alone) + edges * (float((joint * edge).sum()) - information)

    best = 0.0
    for field in -30.0 * (1 - np.eye(potential.actions)):
        # Any τ gives a bound. The best is a fixed point of these updates, on a regular graph.
        for _ in range(_ITERATIONS):
            if attracts:
                field = node + (degree - 1) * np.logaddexp.reduce(edge + field, axis=1)
            else:
                field = (field + node + degree * edge @ _normalised(field)) / 2
            field -= field.max()
        best = max(best, free_energy(_normalised(field[:, None] + field + attracts * edge)))
    return max(0.0, best - _ROUNDING * (nodes + edges))


def least_cost(
    potential: EdgePotential, nodes: int, edges: int, objective: Objective, reached: float
) -> float:
    """No graph of this size has a cost below this. Some graph has about the cost `reached`."""
    if isinstance(objective, Success):
        return least_log_mass(potential, nodes, edges, objective.beta)
    low, high, allowed = 0.0, 2 * reached, allowed_log_mass(objective.delta)
    for _ in range(30 if high < math.inf else 0):
        middle = (low + high) / 2
        too_low = least_log_mass(potential, nodes, edges, Fraction(middle)) > allowed
        low, high = (middle, high) if too_low else (low, middle)
    return low


def _normalised(logs: Floats) -> Floats:
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()


def _entropy(law: Floats) -> float:
    return -float((law[law > 0] * np.log(law[law > 0])).sum())
