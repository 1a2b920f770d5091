"""The words that open the step in which a lemma is used."""

from typing import Any

from ...symbolic.normal_form.functions import at
from ...symbolic.normal_form.logic import conjunction, disjuncts, negation, positive
from ...symbolic.normal_form.terms import ZERO, Atom, Poly
from ..findings import Math
from ..kernel import sorts
from ..kernel.derivation import Lemma
from ..kernel.rules.registry import RULES
from .page import Page, Place
from .sentences import Words, filled, listed, value_words

_SUMS = ("termwise", "termwise_apart", "termwise_in_range")
_ADVERBS = ("By ", "Summing", "In particular")
"""Words that start so lead up to a comma. Others are a sentence, which a colon follows."""


def lead_in(page: Page, place: Place, lemma: Lemma, gives: Atom) -> Words:
    rule, writer = RULES[lemma.rule], page.writer(place.known)
    values: dict[str, Any] = {p.name: x for p, x in sorts.parameters(rule.lemma, lemma.arguments)}
    exists = any(negation(option).op == "all" for option in disjuncts(gives))
    if lemma.rule == "summation" and exists:
        return "By averaging, "
    if lemma.rule in ("counted", "summation"):
        with writer.binding(variables := values["variables"]):
            names = listed(Math(writer.name(variable)) for variable in variables)
            if lemma.rule == "counted":
                cell = Math(writer.formula(conjunction(*map(positive, values["indicators"]))))
                return [
                    "Counting ",
                    "the " if variables[1:] else "each ",
                    names,
                    " with ",
                    cell,
                    ", ",
                ]
            if not values["weight"].is_constant:
                weight = Math(writer.poly(values["weight"]))
                return ["Multiplying by ", weight, " and summing over ", names, ", "]
    if lemma.rule == "squares":
        with writer.binding(variables := values["variables"]):
            names = listed(Math(writer.name(variable)) for variable in variables)
            weight = "" if values["weight"].is_constant else f"{writer.poly(values['weight'])} * "
            square = Math(f"{weight}({writer.poly(values['base'])})**2 >= 0")
        return ["Summing ", square, " over ", names, ", "]
    if lemma.rule in _SUMS:
        if negation(gives).op == "all":
            return "By the sign of the sum, "
        if gives.op == "all":
            return "As the terms of the sum have one sign, "
        if named := values.get("named"):
            page.introduce(place, *named)
            terms = "terms" if named[1:] else "term"
            return [f"Summing, with the {terms} at ", value_words(writer, named), " set apart, "]
        return "Summing, "
    words = rule.words or "In particular"
    return [filled(writer, words, values), ", " if words.startswith(_ADVERBS) else ": "]


def instance_values(instance: Lemma) -> tuple[Poly | Atom, ...]:
    arguments: Any = instance.arguments
    pairs = zip(arguments[0].bound, arguments[1], strict=True)
    return tuple(at(x, ZERO) if v.kind == "action" else x for v, x in pairs if x is not None)
