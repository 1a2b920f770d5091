"""Claim trees compiled to array code."""
