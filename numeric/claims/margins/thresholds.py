"""Parameters that keep their place below a threshold while the network changes.

In `d * lambda_max(A(G)) < 1` the telling values of d lie just under a limit that every new link
moves. So a candidate may hold a clearance, the share by which d stays short of the limit, and d
then follows the network.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ....symbolic.language.tree import Node
from .classes import padded
from .scopes import Scope

CLEARANCE = "clearance"
"""The domain of such a share. At 0 the parameter is left alone."""


@dataclass(frozen=True)
class Threshold:
    parameter: str
    slack: Node
    """Positive where the assumption holds."""
    clearance: str

    def kept(self, scope: Scope) -> Scope:
        """A secant finds the limit, exactly if the slack is linear in the parameter."""
        old, share = np.asarray(scope.values[self.parameter]), scope.values[self.clearance]
        step = 0.01 * abs(old) + 1e-4
        both = scope.inside({self.parameter: old + step * scope.along(np.arange(2.0))})
        here, there = padded(both.value(self.slack), 2)
        limit = old - step * here / (there - here)
        new = limit + np.sign(there - here) * abs(limit) * share
        wanted = (np.asarray(share) > 0) & (abs(new) > 1e-6) & (abs(new) < 1e6)
        return scope.given({self.parameter: np.where(wanted, new, old)})


def thresholds(
    given: Sequence[Node], domains: Mapping[str, str], solved: set[str]
) -> Iterator[Threshold]:
    """`solved` holds the variables that equations determine."""
    for position, condition in enumerate(given):
        if condition.op not in ("lt", "le", "gt", "ge") or condition.free & solved:
            continue
        reals = [name for name in sorted(condition.free) if domains[name] == "real"]
        if reals and (len(condition.free) > 1 or any(n.op == "N" for n in condition.walk())):
            sides = condition.args if condition.op in ("gt", "ge") else condition.args[::-1]
            # A parameter with a fixed range, such as a discount, is seldom the one with a limit.
            name = min(reals, key=lambda name: sum(each.free == {name} for each in given))
            yield Threshold(name, Node("sub", "number", sides), f"{name}#{position}")
