"""Derivations in sympy."""
