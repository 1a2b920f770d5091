"""Designing rewards for a world utility. `gameproof.rewards` has the public names."""
