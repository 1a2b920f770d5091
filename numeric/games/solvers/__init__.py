"""Exact linear programmes, polyhedra and complementarity problems. They know nothing of games."""
