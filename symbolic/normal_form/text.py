"""Normal forms and formulas, written in the claim language."""

import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction

from ..language.primitives import PRIMITIVES
from .functions import as_array, at
from .logic import FALSE, TRUE, cases, conjuncts, disjuncts, negation, positive, zero
from .notation import Group, groups, in_reading_order, is_coefficient
from .patterns import is_pattern, over_players
from .potential import with_link
from .terms import (
    NONNEGATIVE,
    ONE,
    PLAYER,
    SUBSET,
    VECTORS,
    ZERO,
    Atom,
    N,
    Poly,
    Rational,
    atom,
    common_divisor,
    fresh,
    rank_of,
    renaming,
    substitute,
    symbol,
    term,
    without,
)
from .translation import COLUMN, ROW

_LETTERS = {
    "player": "ijklmh",
    "profile": "bcspz",
    "vector": "bcspz",
    "integer": "nm",
    "real": "yz",
}
_MIRROR = str.maketrans("<>", "><")
_LETTERS |= {"graph": "HK", "digraph": "HK", "matrix": "MK", "players": "STC", "index": "rq"}
_RANGES = {"player": "players", "integer": "integers", "real": "reals", "action": "actions"}
_RANGES |= {"graph": "graphs", "digraph": "digraphs", "matrix": "matrices"}
_SPELLED_OUT = {
    "size": "sum(1 for {i}, {j} in edges({0}))",
    "deg": "sum(1 for {j} in nbrs({0}, {1}))",
    "triangles": "(trace(A({0})**3)/6)",
    "adj": "A({0})[{1}, {2}]",
}


class Writer:
    """Gives each bound variable and each witness a name that the user's file does not have."""

    def __init__(self, taken: Collection[str] = ()) -> None:
        self._taken = set(taken)
        self.real_vectors = "profiles"
        """What to call all real vectors. Only where every number is an action is this right."""
        self._names: dict[Atom, str] = {}

    def poly(self, poly: Poly) -> str:
        return self.terms(groups(poly))

    def terms(self, parts: Sequence[Group]) -> str:
        return signed_sum(map(self._group, parts))

    def simplified[T: (Poly, Atom)](self, value: T) -> T:
        """With what the reader knows put in."""
        return value

    def is_nonnegative(self, poly: Poly) -> bool:
        """Whether the form shows it, be it only term by term, as for `N - sum(a)`."""
        [k] = fresh([PLAYER], poly)
        counts = (a for a in poly.atoms if is_pattern(a) and len(a.bound) == 1)
        terms = {a: substitute(a.args[0], {a.bound[0]: k.value}) for a in counts}
        each = substitute(poly, {**terms, N.atoms[0]: ONE})
        termwise = over_players([k], each) == poly
        return all(x.sign >= NONNEGATIVE for _, [x] in cases([each if termwise else poly]))

    def array(self, entry: Poly, sort: str) -> str:
        """A number, or a vector or a matrix from its entry at ROW and COLUMN."""
        if sort == "number":
            return self.poly(entry)
        if sort == "vector":
            return self._vector(ROW, entry)
        terms = [self._matrix_term(term(monomial), c) for monomial, c in entry.items]
        return signed_sum(terms) if terms else "0 * eye"

    def formula(self, formula: Atom) -> str:
        holds, core = (False, formula.args[0]) if formula.op == "not" else (True, formula)
        if core.op == "and":
            parts = conjuncts(core) if holds else disjuncts(formula)
            return (" and " if holds else " or ").join(map(self.operand, parts)) or str(holds)
        if core.op == "all":
            with self.binding(core.bound) as clauses:
                inner, clauses = self.along_edges(core) or (core.args[0], clauses)
                body = self.formula(inner if holds else negation(inner))
            return f"{'all' if holds else 'any'}({body} {clauses})"
        if core.op == "connected":
            return f"{'' if holds else 'not '}connected({self.graph(core.args[0])})"
        for factor in core.args[0].atoms:
            if factor.word == "dist" and core is positive(N - factor.value):
                return f"{'' if holds else 'not '}reaches({self._arguments(factor)})"
            if _is_member(factor) and core is positive(factor.value):
                player, members = map(self.argument, factor.args[::-1])
                return f"{player} {'in' if holds else 'not in'} {members}"
        signs = ("<=", ">") if core.op == "positive" else ("!=", "==")
        return self.comparison(core.args[0], signs[holds])

    def operand(self, formula: Atom) -> str:
        text = self.formula(formula)
        return (
            f"({text})"
            if _is_compound(formula) and re.search(" (and|or) ", outside_brackets(text))
            else text
        )

    def along_edges(self, universal: Atom) -> tuple[Atom, str] | None:
        """The body and the clause of a formula that says something only where there is an edge."""
        body, ends = universal.args[0], [variable.value for variable in universal.bound]
        for link in sorted((part for part in body.inside if part.free <= body.free), key=rank_of):
            if link.op != "adj" or substitute(body, {link: ZERO}) is not TRUE:
                continue
            graph, tail, head = link.args
            inner, undirected = substitute(body, {link: ONE}), graph.kind == "graph"
            if undirected and ends == [tail]:
                tail, head = head, tail
            if ends == [head] and universal.bound[0] not in tail.inside:
                around = f"nbrs({self.name(graph)}, {self.poly(tail)})"
                return inner, f"for {self.poly(head)} in {around}"
            if {*ends} != {tail, head}:
                continue
            swapped = substitute(inner, renaming(universal.bound, universal.bound[::-1]))
            if swapped is inner or not undirected:
                names = ", ".join(map(self.poly, ends if undirected else (tail, head)))
                return inner, f"for {names} in edges({self.name(graph)})"
        return None

    def comparison(self, poly: Poly, sign: str) -> str:
        """`poly sign 0`, solved for its parameter if it has just one."""
        unknowns = [a for a in poly.atoms if a.kind in ("real", "integer")] or poly.atoms
        bound = poly.solved_for(unknowns[0]) if len(unknowns) == 1 else None
        if bound is not None:
            rising = poly.terms[((unknowns[0], 1),)] > 0
            sign = sign if rising else sign.translate(_MIRROR)
            return f"{self.poly(unknowns[0].value)} {sign} {self.poly(bound)}"
        parts = _plain_terms(poly) if is_coefficient(poly) else groups(poly)
        unit = common_divisor([part.scale for part in parts])
        left, right = (
            self.terms([Group(abs(c) / unit, x) for c, x in parts if c * side > 0])
            for side in (1, -1)
        )
        if left == "0":
            left, sign, right = right, sign.translate(_MIRROR), left
        return f"{left} {sign} {right}"

    def name(self, variable: Atom) -> str:
        if (origin := variable.data.witness_of) and origin.kind:  # The entries of a profile.
            return self.name(origin)
        if variable.data.witness_of is None and variable.data.text.isidentifier():
            return variable.data.text
        if variable not in self._names:
            members = variable.data.domain.members
            letters = (
                "xy"
                if members == "actions"
                else _LETTERS.get(members) or _LETTERS.get(variable.kind, "x")
            )
            numbered = (f"{letters[0]}{n}" for n in itertools.count(1))
            options = numbered if variable.data.witness_of else itertools.chain(letters, numbered)
            used = self._taken.union(self._names.values())
            self._names[variable] = next(name for name in options if name not in used)
        return self._names[variable]

    @contextmanager
    def binding(self, variables: Sequence[Atom]) -> Iterator[str]:
        """Names some variables for a while, and gives their `for` clauses."""
        ranges = {self.name(v): _range_of(v, self.real_vectors) for v in variables}
        yield " ".join(f"for {name} in {values}" for name, values in ranges.items())
        for variable in variables:
            self._names.pop(variable, None)

    def _group(self, group: Group) -> str:
        pairs = []
        for base, n in group.powers:
            if base.as_atom and base.as_atom.op == "inverse":
                base, n = base.as_atom.args[0], -n
            if base.as_atom:
                pairs.append((self._atom(base.as_atom), n))
            else:
                pairs.append((f"({signed_sum(map(self._group, _plain_terms(base)))})", n))
        if _is_bare_sum(group):
            return pairs[0][0][1:-1]
        # Coefficients come first, and the other factors in alphabetical order.
        scalars = sum(is_coefficient(base) for base, _ in group.powers)
        return quotient(group.scale, pairs[:scalars] + sorted(pairs[scalars:]))

    def argument(self, argument: Poly | Atom) -> str:
        if isinstance(argument, Poly):
            return self.poly(argument)
        if argument.kind:
            return self.name(argument)
        if len(argument.bound) == 1:
            return self._vector(argument.bound[0], argument.args[0])
        return self._graph_by_name(argument) or self.matrix(argument)

    def matrix(self, table: Atom) -> str:
        return self.array(at(table, ROW.value, COLUMN.value), "matrix")

    def graph(self, table: Atom) -> str:
        return self._graph_by_name(table) or f"the graph of {self.matrix(table)}"

    def _graph_by_name(self, table: Atom) -> str | None:
        """A graph variable, or one with a link more or less."""
        table, variables = as_array(table), sorted(table.free, key=rank_of)
        players = [variable.value for variable in variables if variable.kind == "player"]
        for graph in (variable for variable in variables if "graph" in variable.kind):
            if as_array(graph) is table:
                return self.name(graph)
            for ends in itertools.permutations(players if len(players) == 2 else (), 2):
                for change, present in (("add_edge", ONE), ("remove_edge", ZERO)):
                    whole = with_link(graph, *ends, present)
                    if table in (whole, substitute(whole, {zero(ends[0] - ends[1]): FALSE})):
                        return f"{change}({self.name(graph)}, {', '.join(map(self.poly, ends))})"
        return None

    def _arguments(self, word: Atom) -> str:
        table = self.graph if word.word == "dist" else self.matrix
        return ", ".join(
            table(x) if isinstance(x, Atom) and x.arity == 2 else self.argument(x)
            for x in word.args
        )

    def _word(self, word: Atom) -> str:
        """An entry of a word's value is stored as the word at further arguments."""
        own = len(PRIMITIVES[word.word].signature.kinds) if word.word in PRIMITIVES else None
        call = f"{word.word}({self._arguments(atom('word', *word.args[:own], data=word.word))})"
        places = word.args[own:] if own else ()
        return f"{call}[{', '.join(map(self.poly, places))}]" if places else call

    def _iterate(self, binder: Atom) -> str:
        is_set = binder.bound[0].data.domain == SUBSET
        state = (
            self._set if is_set else self.matrix if binder.bound[0].arity == 2 else self.argument
        )
        step = (
            self.name_of_step(binder) or f"{self.name(binder.bound[0])} ↦ {state(binder.args[0])}"
        )
        given = f"{step}, {state(binder.args[1])}"
        if binder.op == "settling":
            return f"steps_to_fixpoint({given})"
        steps, *places = binder.args[2:]
        settled = (
            steps.as_atom
            and steps.as_atom.op == "settling"
            and (step_of(steps.as_atom), steps.as_atom.args[1]) == (step_of(binder), binder.args[1])
        )
        call = f"fixpoint({given})" if settled else f"iterate({given}, {self.poly(steps)})"
        indices = ", ".join(map(self.poly, places))
        return (
            f"(1 if {indices} in {call} else 0)"
            if is_set
            else f"{call}[{indices}]"
            if places
            else call
        )

    def name_of_step(self, binder: Atom) -> str | None:
        """The user's name for the map of an iteration."""
        return None

    def _set(self, table: Atom) -> str:
        if (
            (entry := table.args[0].as_atom)
            and _is_member(entry)
            and entry.args[1] == table.bound[0].value
        ):
            return self.name(entry.args[0])
        with self.binding(table.bound) as clauses:
            test = self.formula(positive(table.args[0]))
            return f"{{{self.name(table.bound[0])} {clauses} if {test}}}"

    def _vector(self, index: Atom, entry: Poly) -> str:
        if index not in entry.inside:
            return {"0": "zeros", "1": "ones"}.get(text := self.poly(entry), f"everyone({text})")
        for owner in (part for part in entry.free if part.kind in VECTORS):
            if entry == at(owner, index.value):
                name = self.name(owner)
                return f"indicator({name})" if owner.data.domain == SUBSET else name
        for mark in (mark for mark in entry.atoms if mark.merges):
            player, base = (
                mark.args[0].args[0].solved_for(index),
                entry.powers_of(mark).get(0, ZERO),
            )
            if player is not None and (player.is_player or not player):
                action = substitute(entry, {index: player})
                if entry == base + mark.value * (action - base):
                    base, player, action = (
                        self._vector(index, base),
                        *map(self.poly, (player, self.simplified(action))),
                    )
                    return (
                        f"unit({player})"
                        if (base, action) == ("zeros", "1")
                        else f"switch({base}, {player}, {action})"
                    )
        with self.binding([index]) as clauses:
            return f"[{self.poly(entry)} {clauses}]"

    def _matrix_term(self, entry: Poly, c: Rational) -> str:
        [(monomial, _)] = entry.items
        both = [a for a in entry.atoms if {ROW, COLUMN} <= a.inside]
        left, right = (
            term(p for p in without(monomial, *both) if index in p[0].inside)
            for index in (ROW, COLUMN)
        )
        scalar = term(without(monomial, *both, *left.atoms, *right.atoms)) * c
        rows, columns = self._vector(ROW, left), self._vector(COLUMN, right)
        if not both:
            matrix = f"outer({rows}, {columns})"
        else:
            chain = [f"diag({rows})"] * (left != ONE) + [self._link(both)]
            chain += [f"diag({columns})"] * (right != ONE)
            matrix = " @ ".join(link for link in chain if link != "eye") or "eye"
        scale = self.poly(scalar)
        scale = f"({scale})" if _is_sum(scalar) else scale
        return {"1": matrix, "-1": f"-{matrix}"}.get(scale, f"{scale} * {matrix}")

    def _link(self, factors: Sequence[Atom]) -> str:
        """The matrix whose entry is a product of factors that read both indices."""
        if len(factors) == 1 and factors[0].merges:
            return "eye"
        ends = factors[0].args[1:]
        if (
            len(factors) == 1
            and factors[0].op in ("adj", "at")
            and {*ends} == {ROW.value, COLUMN.value}
        ):
            matrix = self.name(factors[0].args[0])
            matrix = f"A({matrix})" if factors[0].op == "adj" else matrix
            backward = factors[0].args[0].kind != "graph" and ends[0] != ROW.value
            return f"transpose({matrix})" if backward else matrix
        with self.binding([ROW, COLUMN]) as clauses:
            units = f"outer(unit({self.name(ROW)}), unit({self.name(COLUMN)}))"
            return f"sum({self.poly(term((a, 1) for a in factors))} * {units} {clauses})"

    def _atom(self, factor: Atom) -> str:
        if factor.bound:
            with self.binding(factor.bound) as clauses:
                return self._binder(factor, clauses)
        if factor.kind or factor.op == "N":
            return self.name(factor) if factor.kind else "N"
        if factor.op == "holds":
            return f"(1 if {self.formula(factor.args[0])} else 0)"
        if factor.op == "exp" and (power := as_power(factor.args[0])):
            return f"{power[0]}**{_bracketed(self.poly(power[1]))}"
        if factor.op in ("word", "members"):
            return self._word(factor) if factor.word else f"len({factor.data})"
        if _is_member(factor):
            return f"(1 if {self.formula(positive(factor.value))} else 0)"
        args = [self.argument(arg) for arg in factor.args]
        if factor.op in self._taken and factor.op in _SPELLED_OUT:  # The file hides the word.
            with self.binding(ends := fresh([PLAYER] * 2, factor)):
                return _SPELLED_OUT[factor.op].format(
                    *args, i=self.name(ends[0]), j=self.name(ends[1])
                )
        match factor.op:
            case "at" | "plays":
                entry = (
                    args[0]
                    if factor.args[0].kind == "action"
                    else f"{args[0]}[{', '.join(args[1:])}]"
                )
                return entry if _is_entry(factor) else f"(1 if {entry} == {factor.data} else 0)"
            case "adj" if factor.args[0].kind == "graph":
                args[1:] = sorted(args[1:])
            case "root":
                return (
                    f"sqrt({args[0]})" if factor.data == 2 else f"(({args[0]})**(1/{factor.data}))"
                )
            case "floor":
                return f"(({args[0]}) // 1)"
        return f"{factor.data or factor.op}({', '.join(args)})"

    def _prefix(self, body: str, index: str, stop: Poly) -> str:
        """The normal form sums backward to a negative stop, where a `range` would be empty."""
        up = f"sum({body} for {index} in range({self.poly(stop)}))"
        down = f"sum({body} for {index} in range({self.poly(stop)}, 0))"
        if self.is_nonnegative(stop):
            return up
        return f"(-{down})" if self.is_nonnegative(-stop) else f"({up} - {down})"

    def _binder(self, binder: Atom, clauses: str) -> str:
        names = ", ".join(map(self.name, binder.bound))
        match binder.op:
            case "max":
                test = "" if not binder.args[0].args else f" if {self.formula(binder.args[0])}"
                return f"max({self.poly(binder.args[1])} {clauses}{test})"
            case "iterate" | "settling":
                return self._iterate(binder)
            case "prod":
                return f"prod({self.poly(binder.args[0])} {clauses})"
            case "prefix":
                return self._prefix(self.poly(binder.args[0]), names, binder.args[1])
            case "edges":
                clauses = f"for {names} in edges({self.name(binder.args[1])})"
            case "players" if (entry := binder.args[0].as_atom) and _is_entry(entry):
                if entry.args[1:] == (binder.bound[0].value,) and binder.bound[0].kind == "player":
                    return f"{'len' if _is_member(entry) else 'sum'}({self.name(entry.args[0])})"
            case "neighbours":
                clauses = f"for {names} in nbrs({', '.join(map(self.argument, binder.args[1:]))})"
        return f"sum({self.poly(binder.args[0])} {clauses})"


def as_power(exponent: Poly) -> tuple[Rational, Poly] | None:
    """A constant b and an x for which exp(exponent) is b**x."""
    logs = [a for a in exponent.atoms if a.op == "log" and a.args[0].is_constant]
    if len(logs) != 1 or set(powers := exponent.powers_of(logs[0])) != {1}:
        return None
    return logs[0].args[0].constant_term, powers[1]


def _range_of(variable: Atom, real_vectors: str) -> str:
    domain = variable.data.domain
    if domain == SUBSET:
        return "subsets(players)"
    others = {"vector": real_vectors, "integer-vector": "integer_vectors", "profile": "profiles"}
    return domain.members or (_RANGES | others)[domain.kind]


def step_of(binder: Atom) -> Poly | Atom:
    """The map of an iteration, in a form that does not depend on the name of its state."""
    state = symbol("#state", binder.bound[0].data.domain)
    return substitute(binder.args[0], renaming(binder.bound, [state]))


def _is_member(factor: Atom) -> bool:
    return factor.op == "plays" and factor.args[0].data.domain == SUBSET


def _is_entry(factor: Atom) -> bool:
    """Whether an atom is a vector's entry itself, as the indicator of 1 is among 0 and 1."""
    binary = factor.op == "plays" and factor.args[0].data.domain.actions == (0, 1)
    return factor.op == "at" or binary


def _plain_terms(poly: Poly) -> list[Group]:
    terms = in_reading_order(poly)
    return [Group(Fraction(c), tuple((a.value, n) for a, n in monomial)) for monomial, c in terms]


def _is_sum(poly: Poly) -> bool:
    """Whether the text of a polynomial has several terms."""
    return len(groups(poly)) > 1 or any(map(_is_bare_sum, groups(poly)))


def _is_bare_sum(group: Group) -> bool:
    match group:
        case Group(1, [(base, 1)]):
            return not base.as_atom
    return False


def _is_compound(formula: Atom) -> bool:
    return "and" in (formula.op, negation(formula).op)


def _bracketed(text: str) -> str:
    return text if text.isalnum() else f"({text})"


def outside_brackets(text: str) -> str:
    while (shorter := re.sub(r"\([^()]*\)", "", text)) != text:
        text = shorter
    return text


def quotient(scale: Fraction, powers: Sequence[tuple[str, int]]) -> str:
    def raised(base: str, n: int) -> str:
        plain = "**" not in outside_brackets(base)
        return base if n == 1 else f"{base if plain else f'({base})'}**{n}"

    top = [str(abs(scale.numerator))] * (abs(scale.numerator) != 1)
    bottom = [str(scale.denominator)] * (scale.denominator != 1)
    top += [raised(base, n) for base, n in powers if n > 0]
    bottom += [raised(base, -n) for base, n in powers if n < 0]
    text = "-" * (scale < 0) + (" * ".join(top) or "1")
    if not bottom:
        return text
    return f"{text}/{bottom[0]}" if len(bottom) == 1 else f"{text}/({' * '.join(bottom)})"


def signed_sum(terms: Iterable[str]) -> str:
    ordered = sorted(terms, key=lambda text: text.startswith("-"))
    rest = (f" - {text[1:]}" if text.startswith("-") else f" + {text}" for text in ordered[1:])
    return ordered[0] + "".join(rest) if ordered else "0"
