"""Reward design: whether a private utility is aligned with a world utility, and learnable.

>>> learnability(bar(nights=1), "wla")
<Learnability 0.9943, exact>
"""

from .numeric.rewards.bar_problem import bar, bar_experiment
from .numeric.rewards.clamps import best_clamp, noise_decomposition
from .numeric.rewards.comparison import compare
from .numeric.rewards.effect_sets import effects
from .numeric.rewards.factoredness import factoredness
from .numeric.rewards.learn import learn
from .numeric.rewards.learnability import learnability, scaling
from .numeric.rewards.named_utilities import aristocrat, private, wonderful_life
from .numeric.rewards.outcomes import as_game, optimum, worst_equilibrium
from .numeric.rewards.sources import from_formula, from_function, from_loads, from_table
from .numeric.rewards.utilities import Utility
from .numeric.rewards.worlds import World

__all__ = [
    "Utility",
    "World",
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
    "from_table",
    "learn",
    "learnability",
    "noise_decomposition",
    "optimum",
    "private",
    "scaling",
    "wonderful_life",
    "worst_equilibrium",
]
