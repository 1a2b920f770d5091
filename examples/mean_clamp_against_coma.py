"""How does the average-action clamp compare with COMA's baseline once agents specialise?

First the noise, exactly, as the bar's agents commit to their roles in an optimal week. Then the
scores that learners reach with each.
"""

import numpy as np
from scipy.stats import ttest_rel

from gameproof import rewards

world = rewards.bar(nights=1)
roles = np.eye(7)[list(rewards.optimum(world).profile)]
crowded = roles.sum(axis=0).argmax()
members = {"quiet": roles[:, crowded].argmin(), "crowded": roles[:, crowded].argmax()}

print("Noise as a multiple of COMA's\ncommitment  night    uniform mean  own mean")
ratios = {}
for commitment in (0, 0.5, 0.9, 0.99):
    policy = commitment * roles + (1 - commitment) / 7
    for night, agent in members.items():
        utilities = ["coma", "wla", rewards.wonderful_life(policy[agent])]
        coma, guess, own = (
            rewards.learnability(world, u, policy=policy, agent=agent).noise.value
            for u in utilities
        )
        ratios[commitment, night] = guess / coma, own / coma
        print(f"{commitment:<10}  {night:<7}  {guess / coma:<12.2f}  {own / coma:.2f}")
assert all(1 <= own < 1.03 for _, own in ratios.values())
assert all(ratios[0.99, night][0] > 10 for night in members)

print("\nnights  wla    coma   wla - coma, 95% interval")
for nights in (1, 3, 6):
    learning = rewards.learn(rewards.bar(nights), ["wla", "coma"], runs=200)
    wla, coma = learning["wla"].scores, learning["coma"].scores
    low, high = ttest_rel(wla, coma).confidence_interval()
    print(f"{nights:<6}  {wla.mean():.3f}  {coma.mean():.3f}  [{low:+.3f}, {high:+.3f}]")
    assert -0.01 < low < high < 0.01
