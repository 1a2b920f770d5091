"""Six sensors each face one of three ways. G is the expected number of targets that are seen."""

import numpy as np

from gameproof import rewards

chance = 0.8 * (np.random.default_rng(1).random((6, 3, 12)) < 0.3)  # sensor, direction, target


def targets_seen(facing):  # A batch of states: one row of three weights for each sensor.
    missed = 1 - (facing.swapaxes(0, 1) @ chance)
    return (1 - missed.prod(axis=0)).sum(axis=1)


world = rewards.from_function(targets_seen, agents=6, actions=np.eye(3))
comparison = rewards.compare(world, ["team", "wl0", "wla", "shapley"])
learning = rewards.learn(world, ["team", "wl0", "wla"], warmup=10, weeks=100, scored=20)
print(comparison, learning, sep="\n\n")
learning.save("sensor_coverage.svg")

assert comparison["wl0"].factoredness and not comparison["shapley"].factoredness
assert comparison["wla"].learnability.value > comparison["team"].learnability.value
assert learning["wla"].score.value > learning["team"].score.value
