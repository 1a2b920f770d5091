"""A game that meets the bound.

The agents sit on a ring, and each overlap (a, x, b) gives a ring of as many resources. Agent i's
action 0 takes the a + x resources from the i-th on, and its action 1 the x + b from the (i + a)-th
on. All agents are then alike, so each bears an equal part of the total loss, and none gains by
leaving action 0.
"""

import json
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ....display import Fact, Part, Shown
from ....files import StrPath
from ....outputs import check_output, write_output
from .programme import Programme, Values
lazy from ....symbolic.language.claim_file import loads
lazy from ...games.game import Game
lazy from ...games.sources import finite_game


@dataclass(frozen=True, eq=False, repr=False)
class WorstGame(Shown):
    """All playing 0 is an equilibrium, and all playing 1 is an optimum."""

    programme: Programme
    shares: tuple[Fraction, ...]
    rings: Values

    csv_columns = ("resource", "value")

    @property
    def agents(self) -> int:
        return max(map(sum, self.rings))

    @property
    def values(self) -> list[Fraction]:
        """Each resource's value."""
        return [value for value in self.rings.values() for _ in range(self.agents)]

    @property
    def action_sets(self) -> list[list[list[int]]]:
        """The resources of each agent's two actions."""
        count = self.agents

        def taken(agent: int, action: int) -> list[int]:
            return sorted(
                ring * count + (agent + step) % count
                for ring, (a, x, b) in enumerate(self.rings)
                for step in range(action * a, a + x + action * b)
            )

        return [[taken(agent, 0), taken(agent, 1)] for agent in range(count)]

    def total(self, action: int) -> Fraction:
        """The welfare or cost when all take this action."""
        totals = self.programme.totals
        each = (value * totals[x + (b if action else a)] for (a, x, b), value in self.rings.items())
        return self.agents * sum(each, Fraction())

    def claim_file(self) -> str:
        """The game's text, for `gameproof nash FILE --players N`. Costs are negative payoffs."""
        count, sign = self.agents, self.programme.sign

        def by_load(numbers: tuple[Fraction, ...], low: int = 0, high: int = count) -> str:
            """One conditional, halved so that it stays shallow. `nash` would split a sum up."""
            if len(set(numbers[low : high + 1])) == 1:
                return str(sign * numbers[low])
            middle = (low + high) // 2
            lower, upper = by_load(numbers, low, middle), by_load(numbers, middle + 1, high)
            return f"({lower} if x <= {middle} else {upper})"

        totals, shares = self.programme.totals, (Fraction(), *self.shares)
        define = {"worth(x)": by_load(totals), "share(x)": by_load(shares)}
        paid, worth = [], []
        for ring, ((a, x, b), value) in enumerate(self.rings.items()):
            uses, load = f"uses{ring}", f"load{ring}"
            within = f"a[i] * {a} <= (r - i) % N < {a + x} + a[i] * {b}"
            define[f"{uses}(i, r, a)"] = f"1 if {within} else 0"
            define[f"{load}(r, a)"] = f"sum({uses}(j, r, a) for j in players)"
            paid.append(f"{value} * {uses}(i, r, a) * share({load}(r, a))")
            worth.append(f"{value} * worth({load}(r, a))")
        define["U(i, a)"] = f"sum({' + '.join(paid)} for r in players)"
        define["W(a)"] = f"sum({' + '.join(worth)} for r in players)"
        lines = [f'title = "A worst game, for {count} players"', "actions = [0, 1]", "", "[define]"]
        return "\n".join([*lines, *(f'"{k}" = {json.dumps(v)}' for k, v in define.items()), ""])

    def game(self) -> Game:
        """The game, for `nash`."""
        return finite_game(
            None, loads(self.claim_file(), name="the worst game"), players=self.agents
        )

    def write(self, path: StrPath) -> None:
        """Save the claim file."""
        write_output(path, self.claim_file(), check_output(path, ["toml"]))

    def records(self) -> list[dict[str, Any]]:
        sets = self.action_sets
        return [
            {"resource": resource, "value": value}
            | {
                name: [agent for agent, own in enumerate(sets) if resource in own[action]]
                for action, name in enumerate(("equilibrium_users", "optimum_users"))
            }
            for resource, value in enumerate(self.values)
        ]

    def describe(self) -> list[Part]:
        kind = "cost" if self.programme.is_cost else "welfare"
        return [
            Fact("agents", self.agents, "agents"),
            Fact("resources", len(self.values), "resources"),
            Fact("values", self.values),
            Fact("action_sets", self.action_sets),
            Fact("equilibrium", [0] * self.agents),
            Fact("optimum", [1] * self.agents),
            Fact(f"equilibrium_{kind}", self.total(0), f"{kind} where all play 0, an equilibrium"),
            Fact(f"optimum_{kind}", self.total(1), f"{kind} where all play 1, an optimum"),
            Fact("claim_file", self.claim_file),
        ]
