"""Independent learners on PettingZoo's simple_spread, paid the team's reward or the difference.

Four agents must cover four landmarks. In each episode an agent picks a landmark and steers to it,
and it learns the choice by REINFORCE. Both rewards get the same layouts and random numbers.

    pip install pettingzoo pygame-ce
    python train_on_pettingzoo.py [LAYOUTS [EPISODES]]
"""

import sys

import numpy as np
from pettingzoo.mpe import simple_spread_v3
from scipy import stats
from scipy.special import softmax

from gameproof import rewards

AGENTS, STEPS, RATE = 4, 12, 0.5
LAYOUTS = int(sys.argv[1]) if len(sys.argv) > 1 else 2
EPISODES = int(sys.argv[2]) if len(sys.argv) > 2 else 12


def make_env():
    return simple_spread_v3.parallel_env(N=AGENTS, local_ratio=0, max_cycles=STEPS)


def steer(seen, landmark):
    push = seen[4 + 2 * landmark : 6 + 2 * landmark] - 0.35 * seen[:2]  # Offset, less velocity.
    axis = np.abs(push).argmax()
    return 1 + 2 * axis + (push[axis] > 0)


def episode(env, layout, landmarks):
    """What each agent is paid, and the team's return."""
    seen, _ = env.reset(seed=layout)
    paid, total = np.zeros(AGENTS), 0
    while env.agents:
        chosen = zip(env.agents, landmarks, strict=True)
        seen, reward, _, _, info = env.step({name: steer(seen[name], k) for name, k in chosen})
        paid += list(reward.values())
        total += info["agent_0"]["world_utility"]
    return paid, total


def train(env, layout):
    """The team's return in each episode."""
    rng, logits = np.random.default_rng(layout), np.zeros((AGENTS, AGENTS))
    history, returns = [], []
    for _ in range(EPISODES):
        landmarks = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
        paid, total = episode(env, layout, landmarks)
        history.append(paid)
        returns.append(total)
        # Standardised, so that one learning rate serves rewards of any scale.
        advantage = (paid - np.mean(history, axis=0)) / (np.std(history, axis=0) + 1e-9)
        logits += RATE * advantage[:, None] * (np.eye(AGENTS)[landmarks] - softmax(logits, axis=1))
    return returns


def summary(samples):
    low, high = stats.ttest_1samp(samples, 0).confidence_interval()
    return f"{samples.mean():.2f} [{low:.2f}, {high:.2f}]"


scored = {}
for name, wrapper in (("team", rewards.TeamRewards), ("difference", rewards.DifferenceRewards)):
    env = wrapper(make_env)
    returns = np.array([train(env, layout) for layout in range(LAYOUTS)])
    scored[name] = returns[:, -EPISODES // 4 :].mean(axis=1)
    print(
        f"{name} reward: return {summary(scored[name])}, first episode {returns[:, 0].mean():.2f}"
    )
print(f"difference less team: {summary(scored['difference'] - scored['team'])}")
print(f"Means over the last quarter of {EPISODES} episodes; 95% intervals over {LAYOUTS} layouts.")
