"""Normal forms and formulas, written in the claim language."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction

from .functions import at
from .logic import TRUE, conjuncts, disjuncts, negation
from .notation import Group, groups, in_reading_order, is_coefficient
from .terms import (
    ONE,
    ZERO,
    Atom,
    Poly,
    Rational,
    common_divisor,
    rank_of,
    renaming,
    substitute,
    term,
    without,
)
from .translation import COLUMN, ROW

_LETTERS = {"player": "ijkl", "profile": "bcs", "vector": "bcs", "integer": "nm", "real": "yz"}
_MIRROR = str.maketrans("<>", "><")
_VECTORS = ("profile", "vector", "integer-vector")
_RANGES = {"player": "players", "integer": "integers", "real": "reals"}


class Writer:
    """Gives each bound variable and each witness a name that the user's file does not have."""

    def __init__(self, taken: Collection[str] = ()) -> None:
        self._taken = set(taken)
        self._names: dict[Atom, str] = {}

    def poly(self, poly: Poly) -> str:
        return signed_sum(map(self._group, groups(poly)))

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
            nested = (f"({self.formula(p)})" if _is_compound(p) else self.formula(p) for p in parts)
            return (" and " if holds else " or ").join(nested) or str(holds)
        if core.op == "all":
            with self.binding(core.bound) as clauses:
                inner, clauses = self._along_edges(core) or (core.args[0], clauses)
                body = self.formula(inner if holds else negation(inner))
            return f"{'all' if holds else 'any'}({body} {clauses})"
        if core.op == "connected":
            return f"{'' if holds else 'not '}connected({self.argument(core.args[0])})"
        signs = ("<=", ">") if core.op == "positive" else ("!=", "==")
        return self.comparison(core.args[0], signs[holds])

    def _along_edges(self, universal: Atom) -> tuple[Atom, str] | None:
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
            signed_sum(self._group(Group(abs(c) / unit, x)) for c, x in parts if c * side > 0)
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
            letters = _LETTERS.get(variable.kind, "x")
            numbered = (f"{letters[0]}{n}" for n in itertools.count(1))
            options = numbered if variable.data.witness_of else itertools.chain(letters, numbered)
            used = self._taken.union(self._names.values())
            self._names[variable] = next(name for name in options if name not in used)
        return self._names[variable]

    @contextmanager
    def binding(self, variables: Sequence[Atom]) -> Iterator[str]:
        """Names some variables for a while, and gives their `for` clauses."""
        ranges = {self.name(v): _RANGES.get(v.kind, "profiles") for v in variables}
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
        return _quotient(group.scale, pairs[:scalars] + sorted(pairs[scalars:]))

    def argument(self, argument: Poly | Atom) -> str:
        if isinstance(argument, Poly):
            return self.poly(argument)
        if argument.kind:
            return self.name(argument)
        if len(argument.bound) == 1:
            return self._vector(argument.bound[0], argument.args[0])
        graphs = sorted(self.name(part) for part in argument.free if "graph" in part.kind)
        plain = argument.args[0].as_atom and len(graphs) == 1
        return graphs[0] if plain else f"a graph made from {', '.join(graphs) or 'given edges'}"

    def _vector(self, index: Atom, entry: Poly) -> str:
        factor = entry.as_atom
        if index not in entry.inside:
            return {"0": "zeros", "1": "ones"}.get(text := self.poly(entry), f"everyone({text})")
        for owner in (part for part in entry.free if part.kind in _VECTORS):
            if entry == at(owner, index.value):
                return self.name(owner)
        if (
            factor
            and factor.merges
            and (other := factor.args[0].args[0].solved_for(index)) is not None
        ):
            return f"unit({self.poly(other)})"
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
        if len(factors) == 1 and factors[0].op == "adj" and {*ends} == {ROW.value, COLUMN.value}:
            matrix = f"A({self.name(factors[0].args[0])})"
            backward = factors[0].args[0].kind == "digraph" and ends[0] != ROW.value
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
        args = [self.argument(arg) for arg in factor.args]
        match factor.op:
            case "at" | "plays":
                entry = args[0] if factor.args[0].kind == "action" else f"{args[0]}[{args[1]}]"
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

    def _binder(self, binder: Atom, clauses: str) -> str:
        names = ", ".join(map(self.name, binder.bound))
        match binder.op:
            case "max":
                test = "" if not binder.args[0].args else f" if {self.formula(binder.args[0])}"
                return f"max({self.poly(binder.args[1])} {clauses}{test})"
            case "prefix":
                clauses = f"for {names} in range({self.poly(binder.args[1])})"
            case "edges":
                clauses = f"for {names} in edges({self.name(binder.args[1])})"
            case "players" if (entry := binder.args[0].as_atom) and _is_entry(entry):
                if entry.args[1:] == (binder.bound[0].value,):
                    return f"sum({self.name(entry.args[0])})"
            case "neighbours":
                clauses = f"for {names} in nbrs({', '.join(map(self.argument, binder.args[1:]))})"
        return f"sum({self.poly(binder.args[0])} {clauses})"


def as_power(exponent: Poly) -> tuple[Rational, Poly] | None:
    """A constant b and an x for which exp(exponent) is b**x."""
    logs = [a for a in exponent.atoms if a.op == "log" and a.args[0].is_constant]
    if len(logs) != 1 or set(powers := exponent.powers_of(logs[0])) != {1}:
        return None
    return logs[0].args[0].constant_term, powers[1]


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


def _quotient(scale: Fraction, powers: Sequence[tuple[str, int]]) -> str:
    def raised(base: str, n: int) -> str:
        plain = "**" not in base or (base.endswith(")") and not base[0].isdigit())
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
