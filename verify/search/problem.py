"""A statement, made ready for searching."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from ...numeric.claims.evaluation import Run
from ...numeric.claims.structure import distinct, may_depend_on_order
from ...symbolic.language.build import may_be_undefined
from ...symbolic.language.tree import Node, Statement
from . import symmetry

IRRATIONAL = ("exp", "log", "sqrt", "mu", "limit")
TRUE = Node("truth", "condition", value=True)
_DEFINABLE = ("real", "vector", "graph", "digraph")


@lru_cache(maxsize=1024)
def is_total(node: Any) -> bool:
    return not may_be_undefined(node)


def conjuncts(condition: Node) -> list[Node]:
    if condition.op != "and":
        return [condition]
    return [part for arg in condition.args for part in conjuncts(arg)]


def is_rational(*nodes: Node) -> bool:
    """Whether rational inputs surely give rational values throughout."""
    return not any(
        node.op in IRRATIONAL
        or (node.op == "pow" and not (node.args[1].op == "number" and node.args[1].value % 1 == 0))
        for node in distinct(*nodes)
    )


@dataclass(frozen=True)
class Problem:
    original: Statement
    statement: Statement
    """The same claim with its assumptions split, and without the variables that they define."""
    defined: tuple[tuple[str, Node], ...]
    """Those variables, each in terms of the statement's and of later ones."""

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
        return self.named("graph", "digraph", "profile", "player", "action")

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
        return bool(self.parameters) and any(
            node.op == "reals" or (node.op == "eq" and not node.free.isdisjoint(self.parameters))
            for node in distinct(*self.statement.given)
        )

    @cached_property
    def has_ranges(self) -> bool:
        return any(node.op == "range" for node in self.nodes)

    @cached_property
    def counters(self) -> frozenset[str]:
        """The variables whose size the cost of reading the claim grows with."""
        ranges = [node for node in self.nodes if node.op == "range"]
        exponents = [node.args[1] for node in self.nodes if node.op in ("pow", "matrix_power")]
        return frozenset().union(*(node.free for node in (*ranges, *exponents)))

    @cached_property
    def unlabelled(self) -> frozenset[str]:
        return symmetry.unlabelled_variables(self.statement) & set(self.discrete)

    @cached_property
    def needs_watching(self) -> bool:
        """Whether labels could matter in one of the two ways that the tree does not show."""
        return any(may_depend_on_order(condition, is_total) for condition in self.conditions)

    def run(self, players: int, **settings: Any) -> Run:
        return Run(players, self.statement.actions, self.conditions, is_total, **settings)


def prepared(original: Statement) -> Problem:
    says, given = original.says, [part for each in original.given for part in conjuncts(each)]
    while says.op == "implies":
        says, given = says.args[1], given + conjuncts(says.args[0])
    variables, defined = dict(original.variables), []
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
    statement = Statement(says, tuple(given), variables, original.actions)
    return Problem(original, statement, tuple(defined))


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
