"""A user's game on a user's network, with their own labels in the answers."""
