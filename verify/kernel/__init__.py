"""All that must be right for a symbolic proof to be right."""
