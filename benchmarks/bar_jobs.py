"""The bar's learners, against the same learners in numpy, batched over runs."""

import os

import numpy as np
from harness import Job, Peer

WARMUP, WEEKS, SCORED, AGEING = 100, 500, 100, 0.95


def ours(given):
    from gameproof import rewards

    world = rewards.bar(given["nights"], agents=given["agents"], capacity=given["capacity"])
    rewards.learn(world, "team", temperature=1, runs=1, warmup=0, weeks=1)  # Finds the optimum.
    threads = int(os.environ["NUMBA_NUM_THREADS"])
    settings = {"temperature": given["temperature"], "runs": given["runs"], "workers": threads}
    return lambda: rewards.learn(world, given["utility"], **settings).results[0].world_utility.value


def batched_numpy(given):
    """All runs at once, with the action as the first axis, and rewards computed once an action."""
    runs, agents, nights = given["runs"], given["agents"], given["nights"]
    uses = np.array([[(d - k) % 7 < nights for d in range(7)] for k in range(7)], float)
    lanes, run_of = np.arange(runs * agents), np.repeat(np.arange(runs), agents)

    def value(loads):
        return (loads * np.exp(-loads / given["capacity"])).sum(axis=-1)

    def run():
        rng = np.random.default_rng(0)
        estimates, weights = np.zeros((2, 7, runs * agents))
        total = 0.0
        for week in range(WARMUP + WEEKS):
            if week < WARMUP:
                choice = rng.integers(7, size=len(lanes))
            else:
                odds = np.exp((estimates - estimates.max(axis=0)) / given["temperature"])
                for k in range(1, 7):
                    odds[k] += odds[k - 1]
                choice = (odds[:-1] < rng.random(len(lanes)) * odds[-1]).sum(axis=0)
            cells = run_of * 7 + choice
            loads = np.bincount(cells, minlength=7 * runs).reshape(runs, 7) @ uses
            world = value(loads)
            if given["utility"] == "team":
                paid = world[run_of]
            else:
                paid = (world[:, None] - value(loads[:, None] - uses + nights / 7)).take(cells)
            played = choice * len(lanes) + lanes
            weights *= AGEING
            weight, old = weights.take(played) + 1, estimates.take(played)
            weights.put(played, weight)
            estimates.put(played, old + (paid - old) / weight)
            if week >= WARMUP + WEEKS - SCORED:
                total += world.mean()
        return total / SCORED

    return run


def job(utility, nights, agents, runs, capacity, temperature):
    given = dict(locals())
    return Job(
        f"bar, {utility}, l = {nights}, {agents:,} agents, {runs} runs",
        build=lambda: given,
        ours=ours,
        peers=(Peer("numpy", batched_numpy, module="numpy", goal=3),),
        # The two draw different random numbers.
        agree=lambda mine, theirs: abs(mine - theirs) < 0.02 * theirs,
        parallel=runs > 20,
    )


JOBS = [
    job("wla", 1, 60, 20, 3, 0.01),
    job("wla", 1, 60, 200, 3, 0.01),
    job("team", 3, 60, 200, 8, 0.1),
    job("wla", 1, 10_000, 2, 500, 0.01),
]
