"""Designing and comparing networks."""
