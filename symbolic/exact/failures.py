"""The two ways in which an expression has no value to give."""


class Undefined(Exception):
    """The language gives the expression no value here, as with x/0."""


class Undecided(Exception):
    """The expression may have a value, but exact arithmetic cannot settle it."""
