"""All pure equilibria of a game: listed where they are few, and otherwise as a diagram."""
