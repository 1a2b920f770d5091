"""A user's game as a potential: on one graph, or on all graphs with N nodes at once.

If the payoff is a sum over edges and treats all players alike, then one edge shows what every edge
adds. The form of the payoff settles both conditions, so no other graph needs to be tried.
"""

from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ..games.assembly import over_one_denominator
from ..games.building.expression import PLAYER, lower
from ..games.building.structure import ignores_labels, is_sum_over_edges
from ..games.exact_potential import exact_potential
from ..games.factors import FactorSum, Indices, integer_type, magnitude
from ..games.game import Game
from ..games.payoff import Definition, Parameters, Payoff
from ..games.views import view
from ..graphs.network import Network
from .labelled import LabelledPotential
from .spectra import EdgePotential


def potential_of(played: Game) -> FactorSum:
    potential = exact_potential(played)
    if potential is None:
        raise InputError(
            "The game has no exact potential on one of the graphs, so there is no optimum for "
            "learning to reach. `gameproof potential` shows why."
        )
    return potential


def potential_on_graphs(
    players: int, definition: Definition, parameters: Parameters
) -> EdgePotential | LabelledPotential:
    payoff = Payoff.of(definition, parameters)
    with suppress(InputError):  # A fault in the game itself shows again on the first graph.
        return edge_potential(players, payoff.file, parameters)

    def on(nodes: int, edges: Indices) -> FactorSum:
        return potential_of(payoff.on(Network(range(nodes), edges), parameters))

    if not isinstance(actions := payoff.formula.actions, tuple):
        raise InputError("A design needs a finite list of actions. Give one with --actions.")
    return LabelledPotential(len(actions), on)


def edge_potential(
    players: int, definition: Definition, parameters: Parameters | None
) -> EdgePotential:
    payoff = Payoff.of(definition, parameters or {})
    form, demand = lower(payoff.formula, players), f"{payoff.file.name}: for this, `U` must"
    if not ignores_labels(form, frozenset([PLAYER])):
        raise InputError(
            f"{demand} treat all players alike, with no value for a single player, and loop over "
            "`nbrs` or `players`."
        )
    if not is_sum_over_edges(form):
        raise InputError(f"{demand} be a sum over neighbours, plus a term in the own action.")
    edges = np.array([[0, 1]])[: players - 1]
    bare, game = (
        payoff.on(Network(range(players), e), parameters or {}) for e in (edges[:0], edges)
    )
    alone, potential = exact_potential(bare), exact_potential(game)
    if alone is None or potential is None:
        raise InputError(f"{demand} have an exact potential. See `gameproof potential`.")
    node = _values(alone, [0])
    if (
        _reads(bare, 0)
        or _reads(game, 0) - {1}
        or (players > 2 and _is_moved(game, potential, node))
    ):
        raise InputError(f"{demand} let only neighbours affect each other's choices.")
    # Each game rounds its own irrational payoffs, so both tables come from one if they can.
    node = _values(potential, [2]) if players > 2 else node
    edge = _values(potential, [0, 1]) - node[:, None] - node if players > 1 else 0 * np.diag(node)
    tops, denominator = over_one_denominator([*node, *edge.flat])
    tops = tops.astype(integer_type(magnitude(tops) * players**2))
    size = len(node)
    return EdgePotential(tops[:size], tops[size:].reshape(size, size), denominator)


def _values(potential: FactorSum, movers: list[int]) -> NDArray[Any]:
    """The potential where only these players leave their first action."""
    shape = potential.sizes[movers]
    profiles = np.zeros((*shape, len(potential.sizes)), np.int64)
    profiles[..., movers] = np.moveaxis(np.indices(tuple(shape)), 0, -1)
    return potential.at(profiles).astype(object) * Fraction(1, potential.denominator)


def _reads(game: Game, player: int) -> set[int]:
    return set(view(game, player).members.tolist())


def _is_moved(game: Game, potential: FactorSum, node: NDArray[Any]) -> bool:
    """Whether the edge (0, 1) changes the choice of player 2."""
    slack = Fraction(4 * game.error, game.denominator)
    return bool(_reads(game, 2)) or max(map(abs, _values(potential, [2]) - node)) > slack
