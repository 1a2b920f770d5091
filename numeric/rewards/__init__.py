"""Reward design: worlds, the utilities that pay their agents, and what comes of them."""

# Whoever has a world has imported this package, so `simulate` learns of worlds here.
from .utilities import training as training
