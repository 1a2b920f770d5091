"""A user's game as the potentials that network design works on."""

from ...errors import InputError
from ...numeric.design.spectra import EdgePotential
from ...numeric.games.exact_potential import exact_potential
from ...numeric.games.factors import FactorSum
from ...numeric.games.game import Game
from ..analysis.payoff import Definition, Parameters
from ..analysis.uniform import uniform_tables


def edge_potential(
    nodes: int, definition: Definition, parameters: Parameters | None
) -> EdgePotential:
    """The potential on every graph with these nodes."""
    tables = uniform_tables(nodes, definition, parameters=parameters)
    return EdgePotential(tables.node, tables.edge, tables.denominator)


def potential_of(played: Game) -> FactorSum:
    potential = exact_potential(played)
    if potential is None:
        raise InputError(
            "The game has no exact potential on this graph, so there is no optimum for learning "
            "to reach. `gameproof potential` shows why."
        )
    return potential
