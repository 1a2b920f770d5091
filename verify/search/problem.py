"""A statement, made ready for searching."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from ...numeric.claims.evaluation import Run
from ...numeric.claims.grids import Argument, Grid
from ...numeric.claims.structure import distinct, may_depend_on_order, movers
from ...symbolic.language.actions import AnyFinite
from ...symbolic.language.build import may_be_undefined, sort_of
from ...symbolic.language.constraints import with_plain_sorts
from ...symbolic.language.symmetry import unlabelled_variables
from ...symbolic.language.tree import Node, Statement
from .best_replies import with_first_order_replies, without_quantified_replies

_DEFINABLE = ("real", "vector", "matrix", "set", "graph", "digraph")
_READS_ACTIONS = ("actions", "profiles", "mu", "action", "profile")


@lru_cache(maxsize=1024)
def is_total(node: Any) -> bool:
    return not may_be_undefined(node)


def conjuncts(condition: Node) -> list[Node]:
    if condition.op != "and":
        return [condition]
    return [part for arg in condition.args for part in conjuncts(arg)]


def is_rational(*nodes: Node) -> bool:
    """Whether rational inputs surely give rational values throughout."""
    return all(
        node.primitive.rational
        or node.sort == "range"
        or (node.op == "pow" and _is_integer(node.args[1]))
        for node in distinct(*nodes)
    )


def _is_integer(node: Node) -> bool:
    if node.op == "number":
        return node.value % 1 == 0
    return node.op in ("N", "deg", "size", "dist") or node.domain in ("integer", "player")


@dataclass(frozen=True)
class Problem:
    original: Statement
    statement: Statement
    """The same claim with its assumptions split, and without the variables that they define."""
    defined: tuple[tuple[str, Node], ...]
    """Those variables, each in terms of the statement's and of later ones."""
    sizes: Mapping[str, int] = field(default_factory=dict)
    """The numbers of actions and of each further index, where the claim leaves them open."""

    def at(self, others: tuple[int, ...]) -> Problem:
        """The problem with these values for its `open_sizes`."""
        if not self.original.sizes:
            return self
        sizes = dict.fromkeys(self.original.sizes, 1) | dict(
            zip(self.open_sizes, others, strict=False)
        )
        statement = self.statement
        if isinstance(self.original.actions, AnyFinite):
            statement = replace(statement, actions=tuple(map(Fraction, range(sizes["actions"]))))
        return replace(self, statement=statement, sizes=sizes)

    @cached_property
    def relaxed(self) -> Problem:
        """What the solver looks at. The plain evaluator judges its points on the original."""
        *given, says = (with_first_order_replies(c, self.original.actions) for c in self.conditions)
        return replace(self, statement=replace(self.statement, says=says, given=tuple(given)))

    @cached_property
    def open_sizes(self) -> tuple[str, ...]:
        """The sizes beside N on which the claim depends."""
        plays = any(n.op in _READS_ACTIONS or n.domain in _READS_ACTIONS for n in self.nodes)
        return tuple(name for name in self.original.sizes if plays or name != "actions")

    @property
    def actions(self) -> tuple[Fraction, ...] | None:
        """None if they are real numbers. An interval's ends are among the assumptions."""
        return self.statement.actions if isinstance(self.statement.actions, tuple) else None

    def choices(self, domain: str, players: int) -> tuple[Fraction | int, ...] | None:
        """What each entry of a value may be, if that is one of finitely many numbers."""
        if domain in ("action", "profile"):
            return self.actions
        if domain in self.original.indices:
            return tuple(range(self.sizes[self.original.indices[domain]]))
        if domain == "player":
            return tuple(range(players))
        return (0, 1) if domain in ("set", "graph", "digraph") else None

    def grid(self, function: str, players: int) -> Grid:
        """All of a function's arguments or, where they are numbers without end, 0 to N."""
        return Grid(
            tuple(
                Argument(sort_of(d), self.choices(d, players) or (*range(players + 1),), players)
                for d in self.original.variables[function].parameters
            )
        )

    @cached_property
    def probabilities(self) -> list[str]:
        """The functions that are distributions or mixed profiles."""
        return [
            n for n in self.named("function") if self.original.variables[n].domain != "function"
        ]

    @cached_property
    def conditions(self) -> tuple[Node, ...]:
        return (*self.statement.given, self.statement.says)

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        return tuple(distinct(*self.conditions))

    @cached_property
    def domains(self) -> dict[str, str]:
        """Of the variables that are read. Real actions and profiles count as reals and vectors."""
        read = frozenset().union(*(condition.free for condition in self.conditions))
        real = {"action": "real", "profile": "vector"} if self.statement.actions is None else {}
        return {
            name: real.get(variable.domain, variable.domain)
            for name, variable in self.statement.variables.items()
            if name in read
        }

    def named(self, *domains: str) -> list[str]:
        return [name for name, domain in self.domains.items() if domain in domains]

    @cached_property
    def graphs(self) -> list[str]:
        return self.named("graph", "digraph")

    @cached_property
    def discrete(self) -> list[str]:
        """The variables that have finitely many values at each N."""
        finite = ("graph", "digraph", "profile", "set", "player", "action")
        return self.named(*finite, *self.original.indices)

    @cached_property
    def parameters(self) -> list[str]:
        return [name for name in self.domains if name not in self.discrete]

    @cached_property
    def constants(self) -> list[Fraction]:
        return list(dict.fromkeys(node.value for node in self.nodes if node.op == "number"))

    @cached_property
    def is_rational(self) -> bool:
        return is_rational(*self.conditions)

    @cached_property
    def is_total(self) -> bool:
        return all(map(is_total, self.conditions))

    @cached_property
    def has_equations(self) -> bool:
        """Whether assumptions tie the parameters down, as `nash` does on real actions."""
        return any(
            node.op == "reals" or (node.op == "eq" and not movers(node).isdisjoint(self.parameters))
            for condition in self.statement.given
            for node in distinct(condition)
            if not movers(condition).isdisjoint(self.parameters)
        )

    @cached_property
    def applies_irrationally(self) -> bool:
        return any(node.op == "apply" and not is_rational(*node.args) for node in self.nodes)

    @cached_property
    def has_ranges(self) -> bool:
        return any(node.op == "range" for node in self.nodes)

    @cached_property
    def counters(self) -> frozenset[str]:
        """The variables whose size the cost of reading the claim grows with."""
        ranges = [node for node in self.nodes if node.op == "range"]
        exponents = [node.args[1] for node in self.nodes if node.op in ("pow", "matrix_power")]
        exponents += [node.args[3] for node in self.nodes if node.op == "iterate"]
        return frozenset().union(*(node.free for node in (*ranges, *exponents)))

    @cached_property
    def unlabelled(self) -> frozenset[str]:
        return unlabelled_variables(self.statement, watched=["edges"]) & set(self.discrete)

    @cached_property
    def needs_watching(self) -> bool:
        """Whether labels could matter in one of the two ways that the tree does not show."""
        return any(may_depend_on_order(condition, is_total) for condition in self.conditions)

    def run(self, players: int, **settings: Any) -> Run:
        settings.setdefault(
            "grids", {name: self.grid(name, players) for name in self.probabilities}
        )
        return Run(players, self.actions, self.conditions, is_total, self.sizes, **settings)


def prepared(original: Statement) -> Problem:
    plain = with_plain_sorts(original)
    says, *assumed = (
        without_quantified_replies(each, original.actions) for each in (plain.says, *plain.given)
    )
    given = [part for each in assumed for part in conjuncts(each)]
    while says.op == "implies":
        says, given = says.args[1], given + conjuncts(says.args[0])
    variables, defined = dict(plain.variables), []
    while found := _definition(given):
        position, name, value = found
        earlier, later = given[:position], given[position + 1 :]
        defining = [] if is_total(value) else [Node("eq", "condition", (value, value))]
        waiting = [condition for condition in earlier if name in condition.free]
        given = [c for c in earlier if name not in c.free] + defining + waiting + later
        given = [condition.substitute(name, value) for condition in given]
        says = says.substitute(name, value)
        defined.append((name, value))
        del variables[name]
    statement = replace(plain, says=says, given=tuple(given), variables=variables)
    return Problem(original, statement, tuple(defined)).at(())


def _definition(given: list[Node]) -> tuple[int, str, Node] | None:
    """An assumption `x == e` by which e can take the place of x, with no change in meaning."""
    for position, condition in enumerate(given):
        for side, value in (condition.args, condition.args[::-1]) if condition.op == "eq" else ():
            if side.op != "var" or side.domain not in _DEFINABLE or side.value in value.free:
                continue
            # The earlier assumptions on x move behind this one, which is safe if all are total.
            earlier = given[:position]
            overtakes = any(side.value in each.free for each in earlier)
            plain = is_rational(value) and not any(n.op == "apply" for n in distinct(value))
            small = value.size * sum(each.size for each in given) < 100_000
            if plain and small and (not overtakes or all(map(is_total, [*earlier, value]))):
                return position, side.value, value
    return None
