"""The search for the smallest counterexample."""
