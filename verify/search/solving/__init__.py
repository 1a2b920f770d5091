"""Solving for the parameters in each case, where samples would miss. Floats only propose.

`space` says what can move. `bisection` and `descent` find points in it by `newton` steps on
`violations`, and `exact_points` turns what they find into witnesses.
"""
