"""The normal form of sums over a graph, and what it derives."""
