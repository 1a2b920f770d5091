"""Prints normal forms with the user's phrases folded back in, wherever that makes them shorter."""

import itertools
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from ...symbolic.normal_form.failures import UnsupportedError
from ...symbolic.normal_form.functions import at, exp
from ...symbolic.normal_form.logic import negation
from ...symbolic.normal_form.terms import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    N,
    Poly,
    add,
    as_argument,
    atom,
    constant,
    product,
    rank_of,
    substitute,
    term,
)
from ...symbolic.normal_form.text import Writer
from ..kernel.cases import fixed_by
from .phrases import Phrase

_MAX_INSTANCES = 40
_MAX_TERMS = 150
_LETTERS_PER_ATOM = 8


class Said[Meaning: Poly | Atom](NamedTuple):
    text: str
    meaning: Meaning


class FoldingWriter(Writer):
    """A phrase may stand for its meaning as the `known` formulas simplify it."""

    def __init__(
        self,
        taken: Collection[str],
        phrases: Callable[[], Sequence[Phrase]],
        known: Sequence[Atom],
        names: dict[Atom, str],
    ) -> None:
        """The writers of one proof share the `names` of its witnesses."""
        super().__init__(taken)
        self._names = names
        self._phrases, self._changes = phrases, [fixed_by(formula) for formula in known]
        self._instances: dict[object, list[Said]] = {}

    def simplified[T: (Poly, Atom)](self, value: T) -> T:
        for changes in self._changes:
            value = substitute(value, changes)
        return value

    def poly(self, poly: Poly) -> str:
        return super().poly(self._bracketed(self._folded(poly)))

    def comparison(self, poly: Poly, sign: str) -> str:
        folded = self._folded(poly)
        if folded != poly:
            common = min(dict(monomial).get(N.atoms[0], 0) for monomial in folded.terms)
            folded *= term([(N.atoms[0], -common)]) if common > 0 else ONE
        return super().comparison(self._bracketed(folded), sign)

    def formula(self, formula: Atom) -> str:
        text = super().formula(formula)
        if any(part.bound for part in formula.inside):
            for said in self._said(("condition",), formula):
                if said.meaning in (formula, negation(formula)):
                    text = min(text, "not " * (said.meaning is not formula) + said.text, key=len)
        return text

    def argument(self, argument: Poly | Atom) -> str:
        texts = [super().argument(argument)]
        if isinstance(argument, Atom) and not argument.kind:
            found = self._said(("vector", "matrix", "graph", "digraph"), argument)
            texts = [said.text for said in found if said.meaning is argument] or texts
        return min(texts, key=len)

    def _atom(self, factor: Atom) -> str:
        return factor.data if factor.op == "phrase" else super()._atom(factor)

    def _folded(self, poly: Poly) -> Poly:
        """An equal polynomial, some of whose factors are phrases. It only prints."""
        if len(poly.terms) > _MAX_TERMS or not any(map(_is_heavy, poly.atoms)):
            return poly
        options, done = self._said(("number",), poly), ZERO
        while True:
            divisions = (
                (said, *found) for said in options if (found := _divided(poly, said.meaning))
            )
            best = min(divisions, key=_length_after, default=None)
            if best is None or _length_after(best) >= _length(poly):
                return done + self._with_folded_divisors(poly)
            said, quotient, poly = best
            done += self._folded(quotient) * _phrase(said.text).value

    def _with_folded_divisors(self, poly: Poly) -> Poly:
        new = {a: self._folded(a.args[0]) for a in poly.atoms if a.op == "inverse"}
        return _renamed(
            poly, {a: atom("inverse", self._bracketed(x, True)) for a, x in new.items()}
        )

    def _bracketed(self, poly: Poly, always: bool = False) -> Poly:
        """Puts `u @ v` in brackets under a power or a fraction bar."""
        raised = {a for monomial in poly.terms for a, n in monomial if always or n != 1}
        loose = [a for a in raised if a.op == "phrase" and " @ " in a.data]
        return _renamed(poly, {a: _phrase(f"({a.data})") for a in loose})

    def _said(self, sorts: Sequence[str], target: Poly | Atom) -> list[Said]:
        """The phrases of some sorts, at the variables of a target."""
        phrases = [phrase for phrase in self._phrases() if phrase.sort in sorts]
        variables = sorted(target.free, key=rank_of) if phrases else []
        key = sorts, *variables, *map(self.name, variables)
        if key not in self._instances:
            fillers = self._fillers(variables)
            if "vector" not in sorts:
                for phrase in self._phrases():
                    if phrase.sort in ("vector", "graph", "digraph"):
                        more = [*self._filled(phrase, self._fillers(variables), variables)]
                        fillers.setdefault(phrase.sort, []).extend(more)
            fillers = {kind: _shortest(found) for kind, found in fillers.items()}
            self._instances[key] = _shortest(
                [said for phrase in phrases for said in self._filled(phrase, fillers, variables)]
            )
        return self._instances[key]

    def _fillers(self, variables: Sequence[Atom]) -> dict[str, list[Said]]:
        found: dict[str, list[Said]] = {"player": [], "vector": [], "real": []}
        for variable in variables:
            kind = "vector" if variable.kind in ("profile", "integer-vector") else variable.kind
            if kind == "action":
                found["real"].append(Said(self.name(variable), at(variable, ZERO)))
            elif kind != "real" or variable.data.witness_of or "#" in variable.data.text:
                found.setdefault(kind, []).append(Said(self.name(variable), as_argument(variable)))
        actions = dict.fromkeys(x for v in variables for x in v.data.domain.actions)
        found["real"] += [Said(str(action), constant(action)) for action in actions]
        for vector, player in itertools.product(found["vector"], found["player"]):
            entry = at(vector.meaning, player.meaning)
            found["real"].append(Said(f"{vector.text}[{player.text}]", entry))
        return found

    def _filled(
        self, phrase: Phrase, fillers: Mapping[str, list[Said]], variables: Sequence[Atom]
    ) -> Iterator[Said]:
        choices = itertools.product(*(fillers.get(hole.kind, ()) for hole in phrase.holes))
        for chosen in itertools.islice(choices, _MAX_INSTANCES):
            if text := phrase.filled([said.text for said in chosen]):
                changes = dict(zip(phrase.holes, (said.meaning for said in chosen), strict=True))
                with suppress(UnsupportedError):
                    yield Said(text, self.simplified(substitute(phrase.meaning, changes)))


def _shortest(found: Sequence[Said]) -> list[Said]:
    """One text for each meaning, the short ones first."""
    texts: dict[Poly | Atom, Said] = {}
    for said in sorted(found, key=lambda said: len(said.text)):
        texts.setdefault(said.meaning, said)
    return list(texts.values())


def _phrase(text: str) -> Atom:
    return atom("phrase", data=text)


def _renamed(poly: Poly, new: Mapping[Atom, Atom]) -> Poly:
    if not new:
        return poly
    return add(product(term([(new.get(a, a), n)]) for a, n in m) * c for m, c in poly.items)


def _is_heavy(factor: Atom) -> bool:
    return any(part.bound or part.op == "apply" for part in factor.inside)


def _length(poly: Poly) -> float:
    """About how long the text is, in atoms."""
    return sum(1 + sum(len(a.inside) for a, _ in monomial) for monomial in poly.terms)


def _length_after(division: tuple[Said, Poly, Poly]) -> float:
    said, quotient, rest = division
    return len(said.text) / _LETTERS_PER_ATOM + _length(quotient) + _length(rest)


def _divided(poly: Poly, divisor: Poly) -> tuple[Poly, Poly] | None:
    """A quotient and a remainder, by cancelling one heavy term of the divisor."""
    heavy = [item for item in divisor.items if any(_is_heavy(a) for a, _ in item[0])]
    if not heavy or not divisor.free <= poly.free:
        return None
    pivot, scale = max(heavy, key=lambda item: _prominence(item[0]))
    quotient, rest, tried = ZERO, poly, set[Monomial]()
    best: tuple[float, Poly, Poly] | None = None
    while len(tried) < _MAX_TERMS:
        shares = (
            (monomial, share * (c / Fraction(scale)))
            for monomial, c in rest.items
            if monomial not in tried and (share := _ratio(monomial, pivot))
        )
        steps = [(monomial, share, rest - share * divisor) for monomial, share in shares]
        if not steps:
            break
        monomial, share, after = min(steps, key=lambda step: _length(step[1]) + _length(step[2]))
        if _length(after) >= _length(rest):
            break
        tried.add(monomial)
        quotient, rest = quotient + share, after
        if best is None or _length(quotient) + _length(rest) < best[0]:
            best = _length(quotient) + _length(rest), quotient, rest
    return best and best[1:]


def _prominence(monomial: Monomial) -> tuple[int, int]:
    return sum(len(a.inside) * n for a, n in monomial if _is_heavy(a)), -len(monomial)


def _ratio(monomial: Monomial, divisor: Monomial) -> Poly | None:
    powers, exponent = dict(monomial), ZERO
    for factor, n in divisor:
        if factor.op == "exp" and any(a.op == "exp" for a in powers):
            exponent = factor.args[0]
        elif factor.op == "N" or powers.get(factor, 0) >= n:
            powers[factor] = powers.get(factor, 0) - n
        else:
            return None
    rest = term(sorted(((a, n) for a, n in powers.items() if n), key=lambda pair: pair[0].rank))
    return rest * exp(-exponent) if exponent else rest
