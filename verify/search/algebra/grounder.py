"""A claim in one case (N, graphs, profiles, players), with its parameters left as letters.

Each part gives its value and the condition on which it is defined, so that a solver's freedom at
x/0 never counts. Parts without letters go to the plain evaluator.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from math import prod
from typing import Any

from ....numeric.claims.structure import kink
from ....symbolic.exact import operations
from ....symbolic.exact.chain import Chain, State
from ....symbolic.exact.evaluator import Evaluator
from ....symbolic.exact.failures import Undecided, Undefined
from ....symbolic.exact.reals import Real
from ....symbolic.exact.values import Graph
from ....symbolic.language.tree import REDUCTIONS, Node
from ..problem import Problem
from ..workload import steps_in
from . import terms
from .exponentials import decided
from .letters import Letters, flattened
from .operations import TERM_STEPS, Operations
from .terms import Term, Truth, UnsupportedError, both, either, negated
from .values import Grounded, chosen, extreme, flipped, in_order, is_plain, scaled

Environment = Mapping[str, Any]

_PLAIN_STEPS = 4
"""The allowance counts steps of about a microsecond. The plain evaluator takes so many in one."""


class Grounder:
    def __init__(
        self, problem: Problem, players: int, allowance: int, free: Sequence[str] | None = None
    ) -> None:
        """The `free` parameters become letters: by default all. A case gives the others' values."""
        self.problem, self.players, self.allowance = problem, players, allowance
        self.letters = Letters()
        self.unknowns = {name: self._unknown(name) for name in free or problem.parameters}
        self._operations = Operations(players, self.letters, self.unknowns, self.spend)
        self._is_pinned = free is not None
        self._symbolic = set(self.unknowns)
        self._plain = Evaluator(players, problem.actions, problem.sizes)
        self._kept: dict[object, tuple[Grounded, list[Any]]] = {}
        self._potentials: dict[object, tuple[Mapping[State, Any], Counter[Any]]] = {}

    def _unknown(self, name: str) -> Any:
        domain = self.problem.domains[name]
        if domain == "function":
            return name
        if domain == "matrix":
            return tuple(self._unknowns(whole=False) for _ in range(self.players))
        whole = domain.startswith("integer")
        if domain.endswith("vector"):
            return self._unknowns(whole=whole)
        return self.letters.unknown(whole=whole)

    def _unknowns(self, *, whole: bool) -> tuple[Term, ...]:
        return tuple(self.letters.unknown(whole=whole) for _ in range(self.players))

    def case(self, values: Environment) -> tuple[Truth, Truth, Truth]:
        """The conditions on which the assumptions are met, the claim fails, and it is undefined."""
        env = {**values, **self.unknowns}
        *given, says = self.problem.conditions
        met, defined = in_order(self.read(each, env) for each in given)
        met = both(defined, met)
        holds, meaningful = (True, True) if met is False else self.read(says, env)
        undefined = either(negated(defined), both(met, negated(meaningful)))
        return met, both(met, meaningful, negated(holds)), undefined

    def read(self, node: Node, env: Environment) -> Grounded:
        if node.op == "var":
            return env[node.value], True
        if node.size < 10:
            return self._read(node, env)
        inputs = [env[name] for name in sorted(node.free)]
        key = (node, *inputs)
        if key not in self._kept:
            self._kept[key] = self._read(node, env), inputs
        return self._kept[key][0]

    def spend(self, steps: int) -> None:
        self.allowance -= steps
        if self.allowance < 0:
            raise UnsupportedError

    def _read(self, node: Node, env: Environment) -> Grounded:
        if node.free.isdisjoint(self._symbolic):
            if _reads_mu(node):
                with suppress(UnsupportedError):
                    return self._by_energy_levels(node, env)
            self.spend(1 + steps_in(self.problem, node, self.players) // _PLAIN_STEPS)
            try:
                with suppress(Undecided):
                    if is_plain(value := self._plain.value(node, env)):
                        return value, True
                    if self._is_pinned and isinstance(value, Real):
                        return self.letters.constant(value), True
            except Undefined:
                return self._anything(node.sort), False
        value, defined = self._with_letters(node, env)
        sizes = (len(x.coefficients) for x in flattened(value) if isinstance(x, Term))
        self.spend(TERM_STEPS * (1 + sum(sizes)))
        return value, defined

    def _by_energy_levels(self, node: Node, env: Environment) -> Grounded:
        """A part with `mu` and no letter, far sooner than the plain evaluator would read it."""
        value, defined = self._with_letters(node, env)
        if not decided(defined):
            return self._anything(node.sort), False
        return (decided(value) if node.sort == "condition" else value), True

    def _anything(self, sort: str) -> Any:
        if sort in ("graph", "digraph"):
            return Graph(self.players, frozenset(), sort == "digraph")
        if sort == "set":
            return frozenset()
        return False if sort == "condition" else operations.of_no_terms("sum", sort, self.players)

    def _with_letters(self, node: Node, env: Environment) -> Grounded:
        op, args = node.op, node.args
        if op in ("and", "or", "implies"):
            # `p or q` is `not (not p and not q)`, and `implies(p, q)` is `not (p and not q)`.
            flips = [op == "or" or (op == "implies" and k == 1) for k in range(len(args))]
            parts = (
                flipped(self.read(arg, env), flip) for arg, flip in zip(args, flips, strict=True)
            )
            return flipped(in_order(parts), op != "and")
        if op in ("all", "any"):
            return flipped(self._every(node, 1, env), op == "any")
        if op in REDUCTIONS:
            return self._reduction(node, env)
        if special := _SPECIAL_FORMS.get(op):
            return special(self, node, env)
        if node.bound:
            raise UnsupportedError
        operands = [self.read(arg, env) for arg in args]
        value, defined = self._operations.applied(node, *(operand for operand, _ in operands))
        return value, both(*(defined for _, defined in operands), defined)

    def _if(self, node: Node, env: Environment) -> Grounded:
        test, defined = self.read(node.args[0], env)
        if isinstance(test, bool):
            value, also = self.read(node.args[1 if test else 2], env)
            return value, both(defined, also)
        (then, first), (otherwise, second) = (self.read(arg, env) for arg in node.args[1:])
        return chosen(test, then, otherwise), both(defined, terms.branch(test, first, second))

    def _guard(self, node: Node, env: Environment) -> Grounded:
        test, defined = self.read(node.args[0], env)
        if test is False:
            return self._anything(node.sort), False
        value, also = self.read(node.args[1], env)
        return value, both(defined, test, also)

    def _vector(self, node: Node, env: Environment) -> Grounded:
        variable, body = node.args
        entries = [self.read(body, {**env, variable.value: i}) for i in range(self.players)]
        return tuple(entry for entry, _ in entries), both(*(defined for _, defined in entries))

    def _matrix(self, node: Node, env: Environment) -> Grounded:
        row, *rest = node.args
        return self._vector(
            Node("vector", "matrix", (row, Node("vector", "vector", (*rest,)))), env
        )

    def _diff(self, node: Node, env: Environment) -> Grounded:
        variable, body = node.args
        if kink(node):
            raise UnsupportedError
        (name, _), letter = self.letters.bound()
        self._symbolic.add(variable.value)
        moved = self.read(body, {**env, variable.value: letter})[0]
        return terms.slope_at_zero(moved, name), self.read(body, {**env, variable.value: 0})[1]

    def _mu(self, node: Node, env: Environment) -> Grounded:
        if not (node.args[0].free | node.args[4].free).isdisjoint(self._symbolic):
            raise UnsupportedError
        beta, defined = self.read(node.args[1], env)
        profile, fine = self.read(node.args[0], env)
        if fine is not True or not is_plain(profile):
            raise UnsupportedError
        potential, counts = self._potential(node, env)
        own = potential[tuple(map((self.problem.actions or ()).index, profile))]
        self.spend(len(counts) * TERM_STEPS)
        mass = terms.total(terms.exp(beta * (level - own)) * n for level, n in counts.items())
        return terms.reciprocal(mass), defined

    def _potential(self, mu: Node, env: Environment) -> tuple[Mapping[State, Any], Counter[Any]]:
        """The game's exact potential, and how many profiles have each level of it."""
        player, state, payoff = mu.args[2:]
        key = (payoff, *(env[name] for name in sorted(payoff.free - {player.value, state.value})))
        if key not in self._potentials:
            actions = self._plain.actions or ()

            def pays(i: int, positions: State) -> Any:
                played = tuple(actions[k] for k in positions)
                return self._plain.value(payoff, {**env, player.value: i, state.value: played})

            self.spend(steps_in(self.problem, mu, self.players) // _PLAIN_STEPS)
            try:
                potential = Chain(self.players, len(actions), pays).potential
            except Undefined, Undecided:
                raise UnsupportedError from None
            if potential is None or not all(map(is_plain, potential.values())):
                raise UnsupportedError
            self._potentials[key] = potential, Counter(potential.values())
        return self._potentials[key]

    def _elements(self, clause: Node, env: Environment) -> Iterator[Environment]:
        """The bindings of a clause over a finite range, which must not depend on a letter."""
        values, *variables = clause.args
        bounds = [self.read(arg, env) for arg in values.args]
        if any(isinstance(bound, Term) or defined is not True for bound, defined in bounds):
            raise UnsupportedError
        x, actions = [bound for bound, _ in bounds], self._plain.actions or ()
        pairs = [*itertools.combinations(range(self.players), 2)] if values.op == "graphs" else []
        elements = {
            "players": lambda: zip(range(self.players)),
            "actions": lambda: zip(actions),
            "profiles": lambda: zip(itertools.product(actions, repeat=self.players)),
            "range": lambda: zip(range(*map(int, x))),
            "nbrs": lambda: zip(x[0].neighbours[x[1]]),
            "edges": lambda: sorted(x[0].edges),
            "indices": lambda: zip(range(self.problem.sizes[values.value])),
            "subsets": lambda: zip(_subsets(sorted(x[0]))),
            "graphs": lambda: ((Graph(self.players, edges),) for edges in _subsets(pairs)),
        }
        for element in elements[values.op]():
            self.spend(1)
            yield {**env, **{v.value: each for v, each in zip(variables, element, strict=True)}}

    def _every(self, node: Node, position: int, env: Environment) -> Grounded:
        """`all` from one clause on. For `any` the body is negated."""
        if position == len(node.args):
            return flipped(self.read(node.args[0], env), node.op == "any")
        clause = node.args[position]
        if clause.op == "where":
            test, defined = self.read(clause.args[0], env)
            holds, also = (True, True) if test is False else self._every(node, position + 1, env)
            return either(negated(test), holds), both(defined, either(negated(test), also))
        values = clause.args[0].op
        real_profiles = values == "profiles" and self.problem.actions is None
        if values not in ("reals", "integers") and not real_profiles:
            return in_order(self._every(node, position + 1, e) for e in self._elements(clause, env))
        count, name = self.players if real_profiles else 1, clause.args[1].value
        declared, letters = zip(
            *(self.letters.bound(whole=values == "integers") for _ in range(count)), strict=True
        )
        self._symbolic.add(name)
        inside = {**env, name: letters if real_profiles else letters[0]}
        holds, defined = self._every(node, position + 1, inside)
        # A defined exception settles it. Without one, every value must be defined.
        exception = terms.exists(list(declared), both(defined, negated(holds)))
        gap = terms.exists(list(declared), negated(defined))
        return negated(exception), either(exception, negated(gap))

    def _terms(
        self, node: Node, position: int, env: Environment, counted: Truth
    ) -> Iterator[tuple[Truth, Any, Truth]]:
        """Each term: the condition that it counts, its value, and the one that all is defined."""
        if position == len(node.args):
            value, defined = self.read(node.args[0], env)
            yield counted, value, either(negated(counted), defined)
        elif (clause := node.args[position]).op == "for":
            for inner in self._elements(clause, env):
                yield from self._terms(node, position + 1, inner, counted)
        else:
            test, defined = self.read(clause.args[0], env)
            yield False, None, either(negated(counted), defined)
            if (still := both(counted, test)) is not False:
                yield from self._terms(node, position + 1, env, still)

    def _reduction(self, node: Node, env: Environment) -> Grounded:
        listed = list(self._terms(node, 1, env, True))
        defined = both(*(fine for _, _, fine in listed))
        found = [(counted, value) for counted, value, _ in listed if counted is not False]
        zero = self._anything(node.sort)

        def added(values: Sequence[Any]) -> Any:
            parts = [chosen(c, value, zero) for (c, _), value in zip(found, values, strict=True)]
            return (
                terms.total(parts) if node.sort == "number" else reduce(operations.add, parts, zero)
            )

        values = [value for _, value in found]
        if node.op == "sum":
            return added(values), defined
        if node.op == "prod":
            return prod(terms.chosen(counted, value, 1) for counted, value in found), defined
        defined = both(defined, either(*(counted for counted, _ in found)))
        if node.op in ("max", "min"):
            # A term that does not count is replaced by one that does.
            some = reduce(lambda rest, term: terms.chosen(*term, rest), found, 0)
            candidates = [terms.chosen(counted, value, some) for counted, value in found]
            return extreme(candidates or [0], 1 if node.op == "max" else -1), defined
        share = terms.reciprocal(terms.total(terms.chosen(c, 1, 0) for c, _ in found))
        mean = scaled(share, added(values))
        if node.op == "mean":
            return mean, defined
        return share * added([value * value for value in values]) - mean * mean, defined


_SPECIAL_FORMS: dict[str, Callable[[Grounder, Node, Environment], Grounded]] = {
    "if": Grounder._if,
    "guard": Grounder._guard,
    "vector": Grounder._vector,
    "matrix": Grounder._matrix,
    "diff": Grounder._diff,
    "mu": Grounder._mu,
}


def _subsets[T](items: Sequence[T]) -> Iterator[frozenset[T]]:
    for code in range(2 ** len(items)):
        yield frozenset(item for k, item in enumerate(items) if code >> k & 1)


@lru_cache(maxsize=1024)
def _reads_mu(node: Node) -> bool:
    return node.op == "mu" or any(map(_reads_mu, node.args))
