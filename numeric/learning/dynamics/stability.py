"""Stochastically stable states: those that keep a positive probability as beta grows.

By the Markov chain tree theorem, a profile's probability falls as exp(-beta r), where r is the cost
of the cheapest tree of moves that leads every other profile to it, less the least such cost. The
trees for all roots come from one pass of Edmonds' algorithm: follow cheapest exits, and merge each
cycle that closes. A profile's tree is cheaper by the exit costs of all the groups that hold it.
"""

import numpy as np

from ...games.factors import Integers
from .chain import Chain


def resistances(chain: Chain) -> Integers:
    """The numerator of r for each profile. It is 0 exactly at the stochastically stable ones."""
    costs = chain.tops()
    costs *= -1
    barrier = chain.reach + 1
    costs[~chain.possible()] = barrier
    group = np.arange(chain.count)
    depths = np.zeros(chain.count, costs.dtype)
    path = [0]
    while True:
        last = path[-1]
        inside = group == last
        if inside.all():
            return depths.max() - depths
        exits = costs[last]
        exits[inside] = barrier
        destination = exits.argmin()
        depths[inside] += (cheapest := exits[destination])
        exits[exits != barrier] -= cheapest
        if (reached := int(group[destination])) not in path:
            path.append(reached)
            continue
        while path[-1] != reached:
            member = path.pop()
            np.minimum(costs[reached], costs[member], out=costs[reached])
            group[group == member] = reached
