"""Arguments about linear systems and eigenvalues.

A blind search drowns in the sums that matrices expand to, so these follow the textbook proofs, and
leave only statements about a few numbers to the solver. Nothing here is trusted.
"""
