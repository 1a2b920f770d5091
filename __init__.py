"""Prove or refute claims about games on networks and about reward design."""

# Each name loads on first use, since sympy and numba are slow to import.
lazy from . import rewards, strategies
lazy from .errors import GameproofError, InputError, InternalError, TooLargeError
lazy from .numeric.design.best_edges import best_edges
lazy from .numeric.design.best_graph import design
lazy from .numeric.design.compare import compare
lazy from .numeric.games.game import Game
lazy from .numeric.games.nash import nash
lazy from .numeric.games.parameter_sweep import sweep
lazy from .numeric.games.potential import potential
lazy from .numeric.games.regions import nash_regions
lazy from .numeric.games.sources import game, read_nfg, write_nfg
lazy from .numeric.graphs.network import Network
lazy from .numeric.graphs.read import read_graph
lazy from .numeric.learning.learning_time import learning_time, stochastically_stable
lazy from .numeric.learning.simulation import simulate
lazy from .numeric.learning.stationary import stationary
lazy from .numeric.rewards.anarchy.anarchy import anarchy
lazy from .symbolic.language.claim_file import load, loads
lazy from .verify.audit.run import audit
lazy from .verify.check import check, check_file
lazy from .verify.derivation.result import derive
lazy from .verify.replay.report import replay
lazy from .verify.reports.script import witness_script
lazy from .verify.results import Report, Result
lazy from .verify.search.options import SearchOptions

__all__ = [
    "Game",
    "GameproofError",
    "InputError",
    "InternalError",
    "Network",
    "Report",
    "Result",
    "SearchOptions",
    "TooLargeError",
    "anarchy",
    "audit",
    "best_edges",
    "check",
    "check_file",
    "compare",
    "derive",
    "design",
    "game",
    "learning_time",
    "load",
    "loads",
    "nash",
    "nash_regions",
    "potential",
    "read_graph",
    "read_nfg",
    "replay",
    "rewards",
    "simulate",
    "stationary",
    "stochastically_stable",
    "strategies",
    "sweep",
    "witness_script",
    "write_nfg",
]
