"""Bounds on a claim file, far above real use, so that a stranger's file is refused quickly."""

MAX_FILE_BYTES = 4_000_000
MAX_EXPRESSION_CHARACTERS = 20_000
MAX_DEPTH = 150
MAX_OPERATIONS = 20_000
"""In one expression, once its definitions are expanded."""
MAX_FILE_OPERATIONS = 1_000_000
MAX_DIGITS = 2_000
MAX_ACTIONS = 1_000

EXPLODES = f"this expands to more than {MAX_OPERATIONS:,} operations, which is the limit."
