"""The noise of a difference utility, derived for every world and every policy.

The agent's action a and the others' z are independent. E_a and E_z are then linear operators that
commute, and that leave alone whatever does not depend on their variable. Nothing else is assumed.
"""

from dataclasses import dataclass
from typing import Any

import sympy

from ....display import Fact, Part, Shown
from ....errors import InternalError

Expr = Any
"""A sympy expression, whose own annotations are too loose to check."""

a, z, c = sympy.symbols("a z c")
_G, _b, _level, _slope = map(sympy.Function, ("G", "b", "g_0", "g_1"))
_MEANS = {a: sympy.Function("E_a"), z: sympy.Function("E_z")}


def _depends(expression: Expr, variable: Expr) -> bool:
    if expression.func == _MEANS[variable]:
        return False
    return expression == variable or any(_depends(part, variable) for part in expression.args)


def _mean(expression: Expr, variable: Expr) -> Expr:
    """The mean in a normal form: a sum of products, with E_a inside E_z where they are nested."""
    total = sympy.S.Zero
    for term in sympy.Add.make_args(sympy.expand(expression)):
        factors = sympy.Mul.make_args(term)
        fixed = sympy.Mul(*(factor for factor in factors if not _depends(factor, variable)))
        varying = term / fixed
        if variable == a and varying.func == _MEANS[z]:
            varying = _mean(_mean(varying.args[0], a), z)
        elif varying != 1:
            varying = _MEANS[variable](varying)
        total += fixed * varying
    return total


def _variance(expression: Expr, variable: Expr) -> Expr:
    return _mean(expression**2, variable) - _mean(expression, variable) ** 2


def _noise(utility: Expr) -> Expr:
    return _mean(_variance(utility, z), a)


def _signal(utility: Expr) -> Expr:
    return _mean(_variance(utility, a), z)


def _excess(world: Expr, baseline: Expr) -> Expr:
    """The noise of G - baseline, beyond that of the Aristocrat Utility."""
    return sympy.factor(sympy.expand(_noise(world - baseline) - _noise(world - _mean(world, a))))


@dataclass(frozen=True, repr=False)
class Decomposition(Shown):
    """For u = G(a, z) - b(z), with a clamp c giving b(z) = G(c, z)."""

    signal: Expr
    """E_z Var_a u, in which b does not occur."""
    floor: Expr
    """The Aristocrat Utility's noise."""
    excess: Expr
    """E_a Var_z u less the floor. It is the variance of E_a G - b, and so never negative."""
    affine_excess: Expr
    """The excess of the clamp c, when G = g_0(z) + a g_1(z)."""
    affine_clamp: Expr
    """The c at which that is least."""

    csv_columns = ("signal", "floor", "excess")

    def records(self) -> list[dict[str, Any]]:
        return [{name: str(expression) for name, expression in vars(self).items()}]

    def describe(self) -> list[Part]:
        return [
            Fact("decomposition", self.records()[0]),
            "For u = G(a, z) - b(z), in any world and under any policy:",
            f"signal = {self.signal}",
            "noise = floor + excess",
            f"floor = {self.floor}, the Aristocrat Utility's noise",
            f"excess = {self.excess} = Var_z(E_a(G(a, z)) - b(z)) >= 0",
            f"For G = g_0(z) + a*g_1(z) and b(z) = G(c, z): excess = {self.affine_excess}, "
            f"which is least at c = {self.affine_clamp}.",
        ]

    def _repr_html_(self) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        """None, so that a notebook shows the mathematics."""

    def _repr_latex_(self) -> str:
        names = {name: name.replace("_", " ") for name in vars(self)}
        rows = (rf"\text{{{names[k]}}} &= {sympy.latex(v)}" for k, v in vars(self).items())
        return r"$$\begin{aligned}" + r" \\ ".join(rows) + r"\end{aligned}$$"


def noise_decomposition() -> Decomposition:
    """Derive the signal and the noise of G - b(z), and the best clamp when G is affine in a."""
    world, baseline = _G(a, z), _b(z)
    signal, excess = sympy.expand(_signal(world - baseline)), _excess(world, baseline)
    if signal.has(_b) or sympy.expand(excess - _variance(_mean(world, a) - baseline, z)) != 0:
        raise InternalError("the noise of a difference utility did not decompose.")
    affine = _level(z) + a * _slope(z)
    affine_excess = _excess(affine, affine.subs(a, c))
    (clamp,) = sympy.solve(affine_excess.diff(c), c)
    floor = sympy.expand(_noise(world - _mean(world, a)))
    return Decomposition(signal, floor, excess, affine_excess, clamp)
