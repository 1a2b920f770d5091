"""From the tree of a payoff to a game, with its structure found on the way."""
