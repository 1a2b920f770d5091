"""Games on intervals, whose payoffs are quadratic in the own action."""
