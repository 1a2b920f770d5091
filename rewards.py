"""Reward design: whether a private utility is aligned with a world utility, and learnable.

>>> learnability(bar(nights=1), "wla")
<Learnability 0.9943, exact>
"""

from .numeric.rewards.utilities import Utility
from .numeric.rewards.worlds import World
from .verify.rewards.alignment import factoredness
from .verify.rewards.bar_problem import bar, bar_experiment
from .verify.rewards.clamps import best_clamp, noise_decomposition
from .verify.rewards.comparison import compare
from .verify.rewards.effect_sets import effects
from .verify.rewards.learning import learn
from .verify.rewards.outcomes import as_game, optimum, worst_equilibrium
from .verify.rewards.signal_to_noise import learnability, scaling
from .verify.rewards.utilities import aristocrat, private, wonderful_life
from .verify.rewards.worlds import from_formula, from_function, from_loads, from_table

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
