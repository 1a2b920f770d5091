"""Log-linear learning as a Markov chain: simulated, or solved whole."""
