"""The two papers meet: Wonderful Life rewards make the world utility an exact potential.

So log-linear learning on those rewards has the Gibbs law of G, whatever the clamp, and settles on
the optimum as the agents grow more rational. Under selfish rewards it settles elsewhere.
"""

import itertools
import math

import numpy as np

import gameproof
from gameproof import rewards


def delivered(cars):  # Two roads, each of which jams as it fills.
    return cars * np.exp(-cars / np.array([1.0, 2.0]))


world = rewards.from_loads(delivered, agents=7, uses=2)
profiles = list(itertools.product(range(2), repeat=7))
value = {a: delivered(np.bincount(a, minlength=2)).sum() for a in profiles}
print("The optimum is", rewards.optimum(world))

beta = 3
total = sum(math.exp(beta * g) for g in value.values())
for utility in ("wl0", "wla"):
    game = rewards.as_game(world, utility)
    assert gameproof.potential(game).kind == "exact"
    law = gameproof.stationary(game, beta)
    for a in profiles:
        assert math.isclose(law.probability(a), math.exp(beta * value[a]) / total, rel_tol=1e-9)
    print(f"{utility}: the stationary law is exp({beta} G) / Z at all {len(profiles)} profiles")

long_run = {}
for utility in ("wl0", "selfish"):
    law = gameproof.stationary(rewards.as_game(world, utility), 500)
    long_run[utility] = sum(law.probability(a) * value[a] for a in profiles)
    print(f"{utility}: at beta = 500 the long-run mean of G is {long_run[utility]:.4f}")
assert math.isclose(long_run["wl0"], max(value.values()), rel_tol=1e-3)
assert long_run["selfish"] < 0.9 * long_run["wl0"]
