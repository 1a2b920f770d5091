"""Finite games in exact arithmetic: their potentials and pure equilibria."""
