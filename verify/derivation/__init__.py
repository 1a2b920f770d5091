"""`derive`: sympy or the normal form proposes each formula, and three engines check it."""
