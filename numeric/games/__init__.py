"""Games in exact arithmetic: their potentials and equilibria."""
