"""The papers' experiments, as scripts on the public library that return verdicts."""
