"""Prints normal forms with the user's phrases folded back in, wherever that makes them shorter."""

import ast
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from ...symbolic.normal_form.failures import UnsupportedError
from ...symbolic.normal_form.functions import at, exp
from ...symbolic.normal_form.logic import FALSE, TRUE, negation
from ...symbolic.normal_form.terms import (
    ONE,
    SUBSET,
    VECTORS,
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
from ...symbolic.normal_form.text import Writer, step_of
from .phrases import Phrase, Phrasebook
from .readable import ReadableWriter, written

_MAX_INSTANCES = 48
_MAX_TERMS = 150
_LETTERS_PER_ATOM = 8
_OPPOSITES: dict[type[ast.cmpop], tuple[str, str]] = {
    ast.Eq: ("==", "!="),
    ast.NotEq: ("!=", "=="),
    ast.In: ("in", "not in"),
}


class Said[Meaning: Poly | Atom](NamedTuple):
    text: str
    meaning: Meaning


class FoldingWriter(ReadableWriter):
    """A phrase may stand for its meaning as the `known` formulas simplify it."""

    def __init__(
        self,
        taken: Collection[str],
        known: Sequence[Atom],
        book: Phrasebook | None,
        names: dict[Atom, str],
        *,
        folding: bool,
    ) -> None:
        """The writers of one proof share the `names` of its witnesses."""
        super().__init__(taken, known)
        self._names, self._book, self._folding = names, book, folding
        self._plain = Writer(taken)
        self._offered: list[Said] = []
        self._instances: dict[object, list[Said]] = {}

    def _phrases(self) -> Sequence[Phrase]:
        return self._book.phrases if self._book and self._folding else ()

    def offer(self, values: Iterable[Poly | Atom]) -> None:
        """Lets phrases be recognised at some compound vectors, in place of those offered before."""
        vectors = [x for x in values if isinstance(x, Atom) and x.op == "array" and x.arity == 1]
        self._offered = [Said(self.argument(vector), vector) for vector in vectors]

    def name_of_step(self, binder: Atom) -> str | None:
        return self._book.steps.get(step_of(binder)) if self._book else None

    def poly(self, poly: Poly) -> str:
        return self._shorter(poly, super().poly)

    def comparison(self, poly: Poly, sign: str) -> str:
        def compared(form: Poly) -> str:
            common = min((dict(monomial).get(N.atoms[0], 0) for monomial in form.terms), default=0)
            form *= term([(N.atoms[0], -common)]) if common > 0 else ONE
            return ReadableWriter.comparison(self, form, sign)

        return self._shorter(poly, compared)

    def _shorter(self, poly: Poly, write: Callable[[Poly], str]) -> str:
        folded = self._folded(poly)
        text = write(self._bracketed(folded))
        if folded == poly or len(poly.terms) > len(folded.terms) + 2:
            return text
        return min(text, write(poly), key=len)

    def formula(self, formula: Atom) -> str:
        core = negation(formula) if formula.op == "not" else formula
        if not _is_heavy(core):
            return super().formula(formula)
        texts: dict[Atom, str] = {}
        for said in self._said(("condition",), formula):
            if said.meaning not in (TRUE, FALSE):
                texts.setdefault(said.meaning, said.text)
        texts = {negation(meaning): denied(text) for meaning, text in texts.items()} | texts
        if text := texts.get(self.simplified(formula)):
            return text if core.op == "and" else min(text, super().formula(formula), key=len)
        # Some of the parts of a conjunction, or of a disjunction, may make up a phrase.
        joint = [x for x in texts if x.op == core.op == "and" and {*x.args} < {*core.args}]
        if not joint:
            return super().formula(formula)
        most = max(joint, key=lambda meaning: len(meaning.inside))
        rest = [part for part in core.args if part not in most.args]
        if core is formula:
            return " and ".join([texts[most], *map(self.operand, rest)])
        return " or ".join([texts[negation(most)], *(self.operand(negation(x)) for x in rest)])

    def argument(self, argument: Poly | Atom) -> str:
        texts = [super().argument(argument)]
        if isinstance(argument, Atom) and not argument.kind:
            found = self._said(("vector", "matrix", "graph", "digraph"), argument)
            texts = [said.text for said in found if said.meaning is argument] or texts
        return min(texts, key=len)

    def _folded(self, poly: Poly) -> Poly:
        """An equal polynomial, some of whose factors are phrases. It only prints."""
        if len(poly.terms) > _MAX_TERMS or not any(map(_is_heavy, poly.atoms)):
            return poly
        options, done = self._said(("number",), poly), ZERO
        short = {said.meaning.as_atom: _letters(said) for said in options}

        def length_after(division: tuple[Said, Poly, Poly]) -> float:
            return _letters(division[0]) + _length(division[1], short) + _length(division[2], short)

        while True:
            divisions = (
                (said, *found) for said in options if (found := _divided(poly, said.meaning))
            )
            best = min(divisions, key=length_after, default=None)
            if best is None or _length(best[1]) + _length(best[2]) + _letters(best[0]) >= _length(
                poly
            ):
                return done + self._with_folded_divisors(poly)
            said, quotient, poly = best
            done += self._folded(quotient) * written(said.text).value

    def _with_folded_divisors(self, poly: Poly) -> Poly:
        new = {a: self._folded(a.args[0]) for a in poly.atoms if a.op == "inverse"}
        return _renamed(
            poly, {a: atom("inverse", self._bracketed(x, True)) for a, x in new.items()}
        )

    def _bracketed(self, poly: Poly, always: bool = False) -> Poly:
        """Puts `u @ v` in brackets under a power or a fraction bar."""
        raised = {a for monomial in poly.terms for a, n in monomial if always or n != 1}
        loose = [a for a in raised if a.op == "written" and " @ " in a.data]
        return _renamed(poly, {a: written(f"({a.data})") for a in loose})

    def _said(self, sorts: Sequence[str], target: Poly | Atom) -> list[Said]:
        """The phrases of some sorts, at the variables of a target."""
        phrases = [phrase for phrase in self._phrases() if phrase.sort in sorts]
        variables = sorted(target.free, key=rank_of) if phrases else []
        key = sorts, *variables, *map(self.name, variables), *self._offered
        if key not in self._instances:
            fillers = self._fillers(variables)
            fillers["vector"] += self._offered
            for phrase in self._phrases() if "vector" not in sorts else ():
                if phrase.sort in ("vector", "graph", "digraph", "set") and "@" not in phrase.text:
                    more = [*self._filled(phrase, self._fillers(variables))]
                    fillers.setdefault(phrase.sort, []).extend(more)
            fillers = {kind: _shortest(found) for kind, found in fillers.items()}
            fillers["vector"].sort(key=lambda said: said not in self._offered)
            plain = self._fillers(variables)
            found = [
                said
                for phrase in phrases
                for said in self._filled(phrase, plain if "@" in phrase.text else fillers)
            ]
            self._instances[key] = [said for said in _shortest(found) if self._is_telling(said)]
        return self._instances[key]

    def _is_telling(self, said: Said) -> bool:
        """`U(G, i, zeros)` is no better than `q * deg(G, i)`."""
        if isinstance(said.meaning, Atom) or len(said.meaning.terms) > 1:
            return True
        return len(said.text) + 2 < len(self._plain.poly(said.meaning))

    def _fillers(self, variables: Sequence[Atom]) -> dict[str, list[Said]]:
        found: dict[str, list[Said]] = {"player": [], "vector": [], "real": []}
        for variable in variables:
            kind = "vector" if variable.kind in VECTORS else variable.kind
            kind = "set" if variable.data.domain == SUBSET else kind
            if kind == "index":
                found["real"].append(Said(self.name(variable), variable.value))
            elif kind == "action":
                found["real"].append(Said(self.name(variable), at(variable, ZERO)))
            elif kind != "real" or variable.data.witness_of or "#" in variable.data.text:
                found.setdefault(kind, []).append(Said(self.name(variable), as_argument(variable)))
        actions = dict.fromkeys(x for v in variables for x in v.data.domain.actions)
        found["real"] += [Said(str(action), constant(action)) for action in actions]
        for vector, player in itertools.product(found["vector"], found["player"]):
            entry = at(vector.meaning, player.meaning)
            found["real"].append(Said(f"{vector.text}[{player.text}]", entry))
        return found

    def _filled(self, phrase: Phrase, fillers: Mapping[str, list[Said]]) -> Iterator[Said]:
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


def denied(text: str) -> str:
    match ast.parse(text, mode="eval").body:
        case ast.BoolOp() | ast.IfExp():
            return f"not ({text})"
        case ast.UnaryOp(ast.Not()):
            return text.removeprefix("not ")
        case ast.Compare(_, [op], [right]) if type(op) in _OPPOSITES:
            sign, opposite = _OPPOSITES[type(op)]
            before = text.encode()[: right.col_offset].decode().rindex(sign)
            return f"{text[:before]}{opposite}{text[before + len(sign) :]}"
        case ast.Compare():
            return f"not ({text})"
    return f"not {text}"


def _renamed(poly: Poly, new: Mapping[Atom, Atom]) -> Poly:
    if not new:
        return poly
    return add(product(term([(new.get(a, a), n)]) for a, n in m) * c for m, c in poly.items)


def _is_heavy(factor: Atom | Poly) -> bool:
    return any(part.bound or part.op in ("apply", "word", "holds") for part in factor.inside)


def _length(poly: Poly, short: Mapping[Atom | None, float] = {}) -> float:
    """About how long the text is, in atoms. Some atoms are known to have a `short` phrase."""
    return sum(1 + sum(short.get(a, len(a.inside)) for a, _ in monomial) for monomial in poly.terms)


def _letters(said: Said) -> float:
    return len(said.text) / _LETTERS_PER_ATOM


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
    return sum(len(a.inside) * n for a, n in monomial if _is_heavy(a)), len(monomial)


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
