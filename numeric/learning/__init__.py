"""Log-linear learning: partition functions and dynamics."""
