"""What does the Wonderful Life Utility credit when members change each other's behaviour?

Seven agents choose among three nights of a bar, and some of them just go where agent 0 goes.
"""

import numpy as np

from gameproof import rewards

world = rewards.from_loads(lambda x: x * np.exp(-x / 2), agents=7, uses=3)

print("followers  credit          leader's mean  follower's mean  degree  wrong sign")
for followers in (0, 1, 2, 3):
    copied = [0 if agent <= followers else agent for agent in range(7)]
    result = rewards.effects(world, lambda states, copied=copied: states[:, copied])
    for credit in result.credits:
        leader, follower = credit.by_agent[:2]
        print(
            f"{followers:<9}  {credit.utility.name:<14}  {leader:<13.3f}  {follower:<15.3f}  "
            f"{credit.factoredness.degree.value:<6.3f}  {credit.wrong_sign:.3f}"
        )
    assert result.sets[0] == tuple(range(followers + 1))
    assert result.effect_set.factoredness
    assert bool(result.own_clamp.factoredness) == (followers < 2)
    assert np.isclose(result.effect_set.by_agent[0], result.counterfactual.by_agent[0])
