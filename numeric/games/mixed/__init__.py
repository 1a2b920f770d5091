"""Mixed and correlated equilibria of finite games, in exact arithmetic."""
