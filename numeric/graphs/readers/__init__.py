"""Graph files and named families of graphs."""
