"""The plain exact evaluator: the meaning of the language. Uses neither engine."""
