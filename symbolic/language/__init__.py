"""Claim files parsed into sort-checked trees of plain data. Uses no sympy."""
