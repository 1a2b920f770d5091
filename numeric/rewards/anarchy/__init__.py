"""The price of anarchy of a utility rule, over all resource games."""
