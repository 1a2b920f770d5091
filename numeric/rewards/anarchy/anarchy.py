"""How bad a utility rule's equilibria can be, over all resource games with at most n agents."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from ....arguments import whole
from ....charts import Chart, Curve
from ....display import Column, Fact, Part, Shown, Table, number_text
from ....errors import InputError, InternalError, suggestion
from ..estimates import facts
from ..utilities.named import result_for
from ..utilities.payments import Utility
from ..worlds.actions import agents_of
from .best_rule import best_rule, limits_every_rule
from .programme import Bound, Programme, Values
from .shares import ByLoad, by_load, paying
from .worst_game import WorstGame

MAX_AGENTS = 300
MAX_DIGITS = 1000
DEFAULT_RULES = ("wl0", "equal-share", "best")
_SHARES_SHOWN = 4


def _marginal(totals: Sequence[Fraction]) -> tuple[Fraction, ...]:
    return tuple(after - before for before, after in pairwise(totals))


def _equal(totals: Sequence[Fraction]) -> tuple[Fraction, ...]:
    return tuple(total / load for load, total in enumerate(totals) if load)


_NAMED: dict[str, Callable[[Sequence[Fraction]], tuple[Fraction, ...]]] = {
    "wl0": _marginal,
    "equal-share": _equal,
    "shapley": _equal,
    "selfish": _equal,
}


@dataclass(frozen=True, eq=False, repr=False)
class Guarantee(Shown):
    """One rule's price of anarchy, with its certificate and a game that meets it."""

    utility: str
    shares: tuple[Fraction, ...]
    """What each user of a resource of value 1 gets, or bears, at the loads 1 to n."""
    programme: Programme
    bound: Bound
    unbeaten: Values | None
    """For the best rule, values by overlap that hold every rule to its efficiency."""
    exact: bool
    """If not, it is exact for irrational numbers' nearest floats."""

    csv_columns = ("utility", "price_of_anarchy")

    @property
    def price_of_anarchy(self) -> Fraction | float:
        if not self.bound.efficiency:
            return math.inf
        return 1 / self.bound.efficiency if self.exact else float(1 / self.bound.efficiency)

    @property
    def worst_game(self) -> WorstGame:
        return WorstGame(self.programme, self.shares, self.bound.values)

    @property
    def rule(self) -> Utility:
        """These shares as a utility, for the worlds that the guarantee covers."""
        pay = partial(paying, programme=self.programme, shares=self.shares, name=self.utility)
        return Utility(self.utility, pay)

    def verify(self) -> bool:
        """Check the certificate by substitution, in whole numbers."""
        return self.programme.confirms(self.shares, self.bound) and (
            self.unbeaten is None
            or limits_every_rule(self.programme, self.unbeaten, self.bound.efficiency)
        )

    def records(self) -> list[dict[str, Any]]:
        price = self.price_of_anarchy
        return [
            {"utility": self.utility, "price_of_anarchy": "inf" if price == math.inf else price}
            | {"exact": self.exact, "worst_game_agents": self.worst_game.agents}
            | {"shares": list(self.shares)}
        ]

    def entries(self) -> dict[str, Any]:
        def listed(values: Values) -> list[dict[str, Any]]:
            return [{**overlap._asdict(), "value": value} for overlap, value in values.items()]

        certificate = {
            "efficiency": self.bound.efficiency,
            "weight": self.bound.weight,
            "overlaps": listed(self.bound.values),
            "no_rule_is_better": self.unbeaten and listed(self.unbeaten),
        }
        return self.records()[0] | {"certificate": certificate, "worst_game": self.worst_game}

    def describe(self) -> list[Part]:
        return [Table("", self.records(), _COLUMNS), *facts(self.entries())]


def _first_shares(row: Mapping[str, Any]) -> str:
    first = (
        str(share) if abs(share.numerator) * share.denominator < 10**4 else f"{float(share):.4g}"
        for share in row["shares"][:_SHARES_SHOWN]
    )
    return ", ".join(first) + ", ..." * (len(row["shares"]) > _SHARES_SHOWN)


def _price(row: Mapping[str, Any]) -> str:
    price = row["price_of_anarchy"]
    if price == "inf":
        return "unbounded"
    top, bottom = price.as_integer_ratio()
    return number_text(price) if top < 10**6 else f"{Decimal(top) / bottom:.7g}"


_COLUMNS = (
    Column("utility", "utility"),
    Column("price of anarchy", _price),
    Column("met by agents", "worst_game_agents"),
    Column("shares at x = 1, 2, ...", _first_shares),
)


@dataclass(frozen=True, repr=False)
class Anarchy(Shown):
    """A guarantee for each rule, in order or by name."""

    name: str
    results: tuple[Guarantee, ...]

    csv_columns = Guarantee.csv_columns

    def __iter__(self) -> Iterator[Guarantee]:
        return iter(self.results)

    def __getitem__(self, utility: str) -> Guarantee:
        return result_for({result.utility: result for result in self.results}, utility)

    def records(self) -> list[dict[str, Any]]:
        return [result.records()[0] for result in self.results]

    def picture(self) -> Chart:
        loads = tuple(range(1, len(self.results[0].shares) + 1))
        curves = (Curve(each.utility, loads, tuple(map(float, each.shares))) for each in self)
        return Chart(self.name, "users of a resource", "each user's share", tuple(curves))

    def describe(self) -> list[Part]:
        programme = self.results[0].programme
        notes = ["Each is certified in exact arithmetic, and is met by a game of that many agents."]
        if not all(result.exact for result in self):
            notes.append(
                "Irrational values were first rounded to 16 digits. The figures are for those."
            )
        return [
            self.name,
            Fact("agents", programme.agents),
            Fact("cost" if programme.is_cost else "welfare", programme.totals[1:]),
            Table("results", [result.entries() for result in self], _COLUMNS),
            *notes,
        ]


def anarchy(
    agents: int | None = None,
    welfare: Any = None,
    utilities: Any = None,
    *,
    cost: Any = None,
    parameters: Mapping[str, Any] | None = None,
    players: int | None = None,
) -> Anarchy:
    """The worst ratio of optimum and pure equilibrium, where each agent picks a set of resources.

    `welfare`, or `cost`, is a resource's total at load x: a formula, a function, or a list for the
    loads 1 to `agents`. Each resource scales it by any value >= 0, and an unused one counts 0.
    `utilities` are `wl0`, `equal-share`, `best`, or each user's share as a formula or a function.
    A mapping gives them names, and also takes lists of shares.

    >>> anarchy(3, "min(x, 1)")["best"].price_of_anarchy
    Fraction(11, 7)
    """
    if (count := agents_of(agents, players)) is None:
        raise InputError("Say how many agents there are at most, with --agents N or `agents=N`.")
    if (welfare is None) == (cost is None):
        raise InputError('Give either a welfare, such as "min(x, 1)", or a cost, such as "x**2".')
    count, parameters = whole("agents", count, 1, MAX_AGENTS), parameters or {}
    if "x" in parameters:
        raise InputError("`x` is the load, and cannot be set.")
    kind, given = ("welfare", welfare) if cost is None else ("cost", cost)
    totals = _moderate(kind, by_load(kind, given, count, parameters))
    for load in (load for load, total in enumerate(totals.values, 1) if total < 0):
        raise InputError(
            f"The {kind} is negative at x = {load}, so a ratio says nothing. Give a welfare or a "
            "cost that is at least 0."
        )
    if not any(totals.values):
        raise InputError(f"The {kind} is 0 at every load, so there is no ratio.")
    programme = Programme((Fraction(), *totals.values), is_cost=cost is not None)
    rules = {
        name: _shares(rule, programme, parameters) for name, rule in _by_name(utilities).items()
    }
    results = []
    for name, rule in rules.items():
        shares, unbeaten = (rule.values, None) if rule else best_rule(programme)
        exact = not (totals.rounded or (rule and rule.rounded))
        results.append(Guarantee(name, shares, programme, programme.bound(shares), unbeaten, exact))
        if not results[-1].verify():
            raise InternalError(f"the certificate for `{name}` does not hold.")
    formula = f" {given}" if isinstance(given, str) else " as given"
    title = f"Resource games with at most {count} agent{'s' * (count > 1)}, and {kind}{formula}"
    return Anarchy(title, tuple(results))


def _by_name(utilities: Any) -> Mapping[str, Any]:
    if utilities is None:
        utilities = DEFAULT_RULES
    if not isinstance(utilities, Mapping):
        listed = (
            utilities if np.iterable(utilities) and not isinstance(utilities, str) else [utilities]
        )
        utilities = {}
        for place, rule in enumerate(listed, 1):
            if not isinstance(rule, str) and not callable(rule):
                raise InputError('Give a list of shares with a name, as in {"mine": [1, 0.5]}.')
            utilities[rule if isinstance(rule, str) else f"rule {place}"] = rule
    if not utilities:
        raise InputError("Name at least one utility.")
    return utilities


def _shares(rule: Any, programme: Programme, parameters: Mapping[str, Any]) -> ByLoad | None:
    """None for the best rule, which has yet to be found."""
    if isinstance(rule, str):
        if rule == "best":
            return None
        if rule in _NAMED:
            return ByLoad(_NAMED[rule](programme.totals))
        words = rule.replace("-", " ").split()
        if all(map(str.isidentifier, words)) and not {*words} & {"x", "N", *parameters}:
            raise InputError(
                f"`{rule}` is not a rule that reads only the load. "
                f"{suggestion(rule, [*_NAMED, 'best'])} A formula in x, such as 1/x, is one too."
            )
    return _moderate("share", by_load("share", rule, programme.agents, parameters))


def _moderate(name: str, numbers: ByLoad) -> ByLoad:
    too_long = math.lcm(*(value.denominator for value in numbers.values)) > 10**MAX_DIGITS
    if too_long or max(map(abs, numbers.values)) > 10**200:
        raise InputError(
            f"The {name} must stay under 10^200, with a common denominator of at most "
            f"{MAX_DIGITS:,} digits. Take fewer agents, or give it as floats."
        )
    return numbers
