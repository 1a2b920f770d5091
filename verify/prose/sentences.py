"""Sentences of prose and formulas."""

import re
import string
from collections.abc import Iterable, Mapping, Sequence

from ...symbolic.normal_form.logic import (
    FALSE,
    conjunction,
    disjunction,
    disjuncts,
    negation,
    nonnegative,
    zero,
)
from ...symbolic.normal_form.terms import SUBSET, Atom, Poly
from ...symbolic.normal_form.text import Writer, outside_brackets
from ..findings import Math, Obligation, Step
from ..kernel import sorts

type Words = str | Math | Sequence[Words]

_NOUNS = {"real": "number", "integer-vector": "vector of integers"}


def step(rule: str, words: Words, depth: int = 0, obligations: Sequence[Obligation] = ()) -> Step:
    parts: list[str | Math] = []
    for part in _flat(words):
        if isinstance(part, str) and parts and isinstance(parts[-1], str):
            parts[-1] += part
        elif part:
            parts.append(part)
    if isinstance(parts[0], str):
        parts[0] = parts[0][0].upper() + parts[0][1:]
    return Step(rule, "".join(map(str, parts)), tuple(obligations), tuple(parts), depth)


def _flat(words: Words) -> Iterable[str | Math]:
    return [words] if isinstance(words, str | Math) else (x for w in words for x in _flat(w))


def listed(items: Iterable[Words]) -> Words:
    """`a`, `a and b`, or `a, b and c`."""
    *first, last = items
    return [[[item, ", " if n + 1 < len(first) else " and "] for n, item in enumerate(first)], last]


def since(reasons: Sequence[Words], comma: str = ",") -> Words:
    return [f"{comma} since ", listed(reasons)] if reasons else ""


def assertion(writer: Writer, formula: Atom, *, opening: bool = False) -> Words:
    """A formula with its outer quantifier in words, and with `not p or q` as "if p, then q".
    At the `opening` of a sentence, words come before the first formula."""
    universal = negation(formula) if formula.op == "not" else formula
    if universal.op == "all":
        with writer.binding(universal.bound):
            body, among = ranged(writer, universal)
            if universal is formula:
                return ["for every ", among, ", ", assertion(writer, body)]
            if body is FALSE:
                return ["there is some ", among]
            return ["for some ", among, ", ", assertion(writer, negation(body))]
    *premises, conclusion = options = without_ties(disjuncts(formula))
    if quantified := [option for option in options if negation(option).op == "all"]:
        rest = [option for option in options if option not in quantified]
        premises, conclusion = (quantified, disjunction(*rest)) if rest else (premises, conclusion)
    whole = writer.formula(formula)
    if whole.startswith("(") and not outside_brackets(whole):
        whole = whole[1:-1]
    if premises:
        texts = writer.formula(conjunction(*map(negation, premises))), writer.formula(conclusion)
        if sum(map(len, texts)) < 1.5 * len(whole):
            return ["if ", Math(texts[0]), ", then ", Math(texts[1])]
    return ["we have " * opening, Math(whole)]


def ranged(writer: Writer, universal: Atom) -> tuple[Atom, Words]:
    """The body of a universal formula, and what it ranges over: `neighbour j of i`, say."""
    body, clause = writer.along_edges(universal) or (universal.args[0], "")
    if found := re.fullmatch(r"for (\w+), (\w+) in edges\((.+)\)", clause):
        return body, ["edge from ", Math(found[1]), " to ", Math(found[2]), " of ", Math(found[3])]
    if found := re.fullmatch(r"for (\w+) in nbrs\((\w+), (.+)\)", clause):
        return body, ["neighbour ", Math(found[1]), " of ", Math(found[3]), " in ", Math(found[2])]
    names = ([_noun(v), " ", Math(writer.name(v))] for v in universal.bound)
    return universal.args[0], listed(names)


def without_ties(options: list[Atom]) -> list[Atom]:
    """Writes `x > 0 or x == 0` as `x >= 0`."""
    for strict in (option for option in options if option.op == "positive"):
        if (tie := zero(strict.args[0])) in options:
            rest = [x for x in options if x is not tie and x is not strict]
            return [*rest, nonnegative(strict.args[0])]
    return options


def _noun(variable: Atom) -> str:
    if variable.kind == "index":
        return variable.data.domain.members.removesuffix("s")
    return "set" if variable.data.domain == SUBSET else _NOUNS.get(variable.kind, variable.kind)


def introduced(writer: Writer, variables: Sequence[Atom], article: str) -> Words:
    """Such as `any players i1 and i2 and any profile b1`."""
    by_kind: dict[str, list[Math]] = {}
    for variable in variables:
        noun = _noun(variable)
        by_kind.setdefault(noun, []).append(Math(writer.name(variable)))

    def group(noun: str, names: list[Math]) -> Words:
        if len(names) > 1:
            plural = noun.replace(" of", "s of") if " of" in noun else f"{noun}s"
            return ["" if article == "a" else f"{article} ", f"{plural} ", listed(names)]
        return [f"{'an' if article == 'a' and noun[0] in 'aeiou' else article} {noun} ", names]

    return listed(group(*pair) for pair in by_kind.items())


def value_words(writer: Writer, value: object) -> Words:
    if isinstance(value, tuple):
        return listed(value_words(writer, x) for x in value) if value else "nothing"
    if not isinstance(value, Atom | Poly):
        return str(value)
    if isinstance(value, Atom) and sorts.is_formula(value):
        return Math(writer.formula(value))
    if isinstance(value, Atom) and not sorts.is_array(value):
        return Math(writer.name(value) if value.kind else writer.poly(value.value))
    return Math(writer.argument(value))


def filled(writer: Writer, template: str, values: Mapping[str, object]) -> Words:
    return [
        [text, value_words(writer, values[name]) if name else ""]
        for text, name, _, _ in string.Formatter().parse(template)
    ]
