"""Factoredness in a noisy world, where it is a statement about means over the seeds.

In each sampled situation, all of an agent's actions are tried on the same seeds, so that what the
simulator's noise does to all of them cancels. Half the budget screens situations. The other half
tests the likeliest clashes on fresh seeds, since a screen of many finds some by chance.
"""

from dataclasses import dataclass

import numpy as np

from ..estimates import Estimate, margin, share_of
from ..utilities.payments import TEAM, Reward
from ..worlds.rules import Array
from ..worlds.world import World
from .rankings import Rounded, signs
from .situations import Budget, Situations, drawn
from .verdicts import Factoredness, Witness

LEVEL = 1e-4
"""The chance of refuting a factored utility, if the means are near normal."""

_SEEDS = 16
_SCREENING_CONFIDENCE = 0.99
_RETESTS = 3


@dataclass(frozen=True, eq=False)
class _Means:
    """Of G and of the reward, over seeds. The axes are situation and two actions."""

    values: list[Array]
    gains: list[Array]
    signs: list[Array]
    """0 where the interval holds 0."""
    coupled: Array
    """Whether the two gains were equal, up to rounding, on every seed."""
    evidence: Array
    """The lesser of the two gains, in units of its interval."""

    @classmethod
    def of(
        cls,
        seen: Situations,
        reward: Reward,
        seeds: int,
        confidence: float,
        rng: np.random.Generator,
    ) -> _Means:
        def by_seed(table: Array) -> Array:
            return table.reshape(len(seen), seeds, *table.shape[1:]).swapaxes(0, 1)

        each = seen.repeated(seeds, rng)
        tables = [Rounded.of(each, paid) for paid in (TEAM, reward)]
        gains = [by_seed(table.gains) for table in tables]
        slack = by_seed(tables[0].slack + tables[1].slack)
        means = [gain.mean(axis=0) for gain in gains]
        widths = [margin(gain, confidence) + slack.max(axis=0) + 1e-300 for gain in gains]
        return cls(
            [by_seed(table.values).mean(axis=0) for table in tables],
            means,
            list(map(signs, means, widths, strict=True)),
            (np.abs(gains[0] - gains[1]) <= slack).all(axis=0),
            np.minimum(*(np.abs(mean) / width for mean, width in zip(means, widths, strict=True))),
        )

    @property
    def alike(self) -> Array:
        return self.coupled | (self.signs[0] * self.signs[1] > 0)

    @property
    def opposite(self) -> Array:
        return self.signs[0] * self.signs[1] < 0


def sampled_factoredness(world: World, reward: Reward, rng: np.random.Generator) -> Factoredness:
    budget = Budget(world, reward)
    half = budget.situations(TEAM, reward, least=2 * _RETESTS * _SEEDS) // 2
    choosers = np.flatnonzero(world.sizes >= min(world.choices, 2))
    seen = drawn(world, rng.choice(choosers, half // _SEEDS), world.uniform, rng, counted=False)
    screen = _Means.of(seen, reward, _SEEDS, _SCREENING_CONFIDENCE, rng)
    unlike = ~screen.coupled & (np.sign(screen.gains[0]) != np.sign(screen.gains[1]))
    # A pair that the seeds leave open may go either way, so it widens the interval on both sides.
    low, high = (share_of(1 - seen.share_of_pairs(m)) for m in (~screen.alike, screen.opposite))
    degree = Estimate(
        1 - float(seen.share_of_pairs(unlike).mean()), (low.bounds[0], high.bounds[1])
    )

    suspicion = np.where(unlike, 1 + screen.evidence, 0).reshape(len(seen), -1)
    rows = [row for row in np.argsort(-suspicion.max(axis=1))[:_RETESTS] if suspicion[row].any()]
    witness = None
    for row in rows:
        before, after = divmod(int(suspicion[row].argmax()), world.choices)
        test = _Means.of(seen[[row]], reward, half // len(rows), 1 - LEVEL / len(rows), rng)
        if test.opposite[0, before, after]:
            agent = int(seen.agents[row])
            pair = np.minimum([before, after], world.sizes[agent] - 1).tolist()
            changes = [(float(t[0, pair[0]]), float(t[0, pair[1]])) for t in test.values]
            witness = Witness(agent, seen.profile(row, pair[0]), pair[1], *changes)
            break

    scope = f"in {len(seen):,} sampled situations with {_SEEDS} common seeds each"
    if witness:
        verdict, scope = "refuted", f"for the means, by a t test at level {LEVEL:g} on fresh seeds"
    elif screen.alike.all():
        verdict = "checked"
    else:
        verdict, scope = "unknown", f"as the noise leaves some comparisons open {scope}"
    scope += f" ({budget.used:,} calls, of a budget of {world.budget:,})"
    return Factoredness(reward.name, verdict, scope, degree, witness, calls=budget.used)
