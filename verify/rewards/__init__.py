"""Designing rewards for a world utility."""
