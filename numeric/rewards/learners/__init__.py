"""Independent Boltzmann learners, and the bar experiment."""
