"""Partition functions and marginals of potential games."""
