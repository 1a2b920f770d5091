"""Reward design: whether a private utility is aligned with a world utility, and learnable.

>>> learnability(bar(nights=1), "wla")
<Learnability 0.9943, exact>
"""

lazy from .numeric.rewards.analysis.as_game import as_game
lazy from .numeric.rewards.analysis.clamps import best_clamp
lazy from .numeric.rewards.analysis.decomposition import noise_decomposition
lazy from .numeric.rewards.analysis.effect_sets import effects
lazy from .numeric.rewards.analysis.learnability import learnability, scaling
lazy from .numeric.rewards.analysis.outcomes import optimum, worst_equilibrium
lazy from .numeric.rewards.anarchy.anarchy import anarchy
lazy from .numeric.rewards.learners.bar_experiment import bar_experiment
lazy from .numeric.rewards.learners.learn import learn
lazy from .numeric.rewards.utilities.named import aristocrat, private, wonderful_life
lazy from .numeric.rewards.utilities.payments import Utility
lazy from .numeric.rewards.utilities.training import reward_function
lazy from .numeric.rewards.utilities.wrappers import DifferenceRewards, TeamRewards
lazy from .numeric.rewards.worlds.bar import bar
lazy from .numeric.rewards.worlds.from_formulas import from_formula
lazy from .numeric.rewards.worlds.from_functions import from_function, from_loads, from_simulator
lazy from .numeric.rewards.worlds.from_pettingzoo import from_pettingzoo
lazy from .numeric.rewards.worlds.from_tables import from_table
lazy from .numeric.rewards.worlds.world import World
lazy from .verify.factoredness import compare, factoredness

__all__ = [
    "DifferenceRewards",
    "TeamRewards",
    "Utility",
    "World",
    "anarchy",
    "aristocrat",
    "as_game",
    "bar",
    "bar_experiment",
    "best_clamp",
    "compare",
    "effects",
    "factoredness",
    "from_formula",
    "from_function",
    "from_loads",
    "from_pettingzoo",
    "from_simulator",
    "from_table",
    "learn",
    "learnability",
    "noise_decomposition",
    "optimum",
    "private",
    "reward_function",
    "scaling",
    "wonderful_life",
    "worst_equilibrium",
]
