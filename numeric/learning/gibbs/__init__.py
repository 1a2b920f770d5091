"""The Gibbs law of an exact potential: its partition function, maximisers and marginals."""
