"""Potentials weaker than exact ones, and the cycles that rule each kind out."""
