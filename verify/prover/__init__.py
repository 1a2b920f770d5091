"""Proofs for all graphs, from a few trusted rules and local lemmas that Z3 closes."""
