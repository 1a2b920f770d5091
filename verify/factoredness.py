"""Factoredness with the prover's help, for worlds and utilities that are both formulas."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from ..numeric.games.rounding import read_tolerance
from ..numeric.rewards.analysis.comparison import Comparison, compared
from ..numeric.rewards.analysis.factoredness import judged
from ..numeric.rewards.analysis.verdicts import Factoredness
from ..numeric.rewards.estimates import Estimate
from ..numeric.rewards.utilities.named import Utilities, reward_of, setting_behind
from ..numeric.rewards.utilities.payments import Reward, Utility
from ..numeric.rewards.worlds.formulas import FormulaRule
from ..numeric.rewards.worlds.inputs import generator
from ..numeric.rewards.worlds.world import World
from ..terminal import Progress
lazy from .check import check

PROOF_SECONDS = 20.0


def factoredness(
    world: World, utility: str | Utility, *, tolerance: float | None = None, seed: int = 0
) -> Factoredness:
    """Prove that a utility is factored, or refute it with a witness and measure its degree.

    Floats that differ by no more than `tolerance` are tied. 0 takes them as they print.
    """
    reward = reward_of(world, utility)
    return judged(world, reward, generator(seed), read_tolerance(tolerance), _with_proof)


def compare(
    world: World,
    utilities: Utilities | None = None,
    *,
    policy: Any = None,
    tolerance: float | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Comparison:
    """Compare utilities: by default, each built-in one that the world has.

    `policy` is the play under which learnability is measured, uniform by default.
    """
    return compared(world, utilities, policy, seed, tolerance, progress, _with_proof)


def _with_proof(world: World, reward: Reward, result: Factoredness) -> Factoredness:
    setting = setting_behind(world)
    if setting is None or not isinstance(reward.rule, FormulaRule) or reward.rule.source is None:
        return result
    a, i, x = setting.fresh("a", "i", "x")
    moved, name = f"switch({a}, {i}, {x})", reward.rule.source.name
    gain = f"{setting.call('W', moved)} - {setting.call('W', a)}"
    own = f"{setting.call(name, i, moved)} - {setting.call(name, i, a)}"
    ranges = f"for {a} in profiles for {i} in players for {x} in actions"
    given = [f"{k} == {v}" for k, v in setting.parameters.items() if isinstance(v, Fraction)]
    late = False
    for says in (f"{own} == {gain}", f"({own} >= 0) == ({gain} >= 0)"):
        claim = setting.file.claim(f"all({says} {ranges})", given, inherit=False)
        attempt = check(claim, timeout=PROOF_SECONDS)
        if attempt.verdict == "proved":
            scope = "by the prover, from the formulas"
            return Factoredness(reward.name, "proved", scope, Estimate(1.0))
        late |= "time ran out" in attempt.scope
    return replace(result, scope=f"{result.scope}; the prover's time ran out") if late else result
