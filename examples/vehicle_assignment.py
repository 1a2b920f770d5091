"""Twenty vehicles each go for one of the targets within their reach.

A vehicle succeeds with chance 1/2, so a target of value v with x vehicles is worth v (1 - 2^-x).
First comes the guarantee for every such problem, and then what agents really reach in this one.
"""

import numpy as np
from scipy.optimize import linear_sum_assignment

import gameproof
from gameproof import rewards

VEHICLES, TARGETS = 20, 12
rng = np.random.default_rng(4)
values = rng.integers(1, 10, TARGETS)
reach = [rng.choice(TARGETS, rng.integers(2, 6), replace=False) for _ in range(VEHICLES)]
world = rewards.from_loads(
    lambda vehicles: values * (1 - 0.5**vehicles),
    action_sets=[[{target} for target in own] for own in reach],
    resources=TARGETS,
    name="Vehicles and targets",
)

guarantees = gameproof.anarchy(VEHICLES, "1 - (1/2)**x")
print(guarantees)

# The k-th vehicle on a target adds v 2^-k, so the optimum is a matching of vehicles to places.
allowed = np.array([np.isin(range(TARGETS), own) for own in reach])
gains = np.hstack([allowed * values * 0.5**k for k in range(1, VEHICLES + 1)])
optimum = gains[linear_sum_assignment(gains, maximize=True)].sum()
print(f"\nThe optimum is {optimum:.4g}. As shares of it:")
for guarantee in guarantees:
    promised = 1 / float(guarantee.price_of_anarchy)
    found = rewards.worst_equilibrium(world, guarantee.rule).value / optimum
    print(
        f"  {guarantee.utility}: {promised:.3f} promised, {found:.3f} the worst equilibrium found"
    )
    assert promised <= found <= 1

utilities = ["team", *(guarantee.rule for guarantee in guarantees)]
settings = {"warmup": 10, "weeks": 100, "scored": 20, "tuning_runs": 5}
learning = rewards.learn(world, utilities, optimum=optimum, **settings)
print(f"\n{learning}")
learning.save("vehicle_assignment.svg")

# Log-linear learning, in which one vehicle at a time reconsiders.
chains = gameproof.simulate(world, 20, utility="wl0", steps=1000, start="random")
share = chains.welfare[:, -1].mean() / optimum
print(f"\nLog-linear learning on wl0 ends at {share:.3f} of the optimum.")
assert learning["wl0"].score.value > learning["team"].score.value
