"""Log-linear learning as a Markov chain: simulated on large games, solved on small ones."""
