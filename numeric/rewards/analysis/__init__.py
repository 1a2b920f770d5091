"""What a utility does in a world: alignment, learnability, clamps and equilibria."""
