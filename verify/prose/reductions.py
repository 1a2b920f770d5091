"""The steps that the normal form takes: how `mu` and a limit are read, and what sides reduce to."""

import re
from collections.abc import Iterator, Sequence

from ...symbolic.language.tree import Node
from ...symbolic.normal_form.factors import denominator_power, factors
from ...symbolic.normal_form.functions import array
from ...symbolic.normal_form.logic import TRUE, cases, negation, positive, zero
from ...symbolic.normal_form.sums import total
from ...symbolic.normal_form.terms import (
    POSITIVE,
    Atom,
    N,
    Poly,
    add,
    fresh,
    product,
    substitute,
)
from ...symbolic.normal_form.text import Writer
from ...symbolic.normal_form.translation import indices_of
from ..findings import Math
from ..kernel.rules.signs import gap_of_exponents
from .page import Page, Place, typed
from .sentences import Words, listed, ranged, since

_SHORT, _LONG = 150, 400
_MAX_SWITCHES = 4
_ORDERS = ("lt", "le", "gt", "ge", "ne")


def tell_readings(page: Page, place: Place) -> None:
    """How the claim's `mu` and its limits become formulas."""
    translation, book = page.task.translation, page.book
    nodes = [*translation.needs]
    if any(node.op == "mu" for node in nodes):
        page.say("gibbs", (book and book.gibbs_law) or _GIBBS, place)
    for node in (node for node in nodes if node.op == "limit" and node.text):
        writer = page.writer(place.known)
        value = writer.poly(writer.simplified(translation.value(node)))
        if len(value) <= _SHORT:
            said = Math(f"{typed(node)} == {value}")
            page.say("limit", ["Only the fastest-growing terms count, so ", said, "."], place)
        else:
            page.say(
                "limit", ["In ", typed(node), ", only the fastest-growing terms count."], place
            )


_GIBBS = "The game has an exact potential, so the stationary law is that potential's Gibbs law."


def tell_reduction(page: Page, place: Place, used: frozenset[Atom], *, alone: bool) -> bool:
    """Says what the sides of a comparison reduce to, if that settles it, and returns if it does."""
    tree, translation = place.tree, page.task.translation
    writer = page.writer(place.known)
    if tree is None or writer.simplified(translation.formula(tree)) is not TRUE:
        return False
    if chain := _chain(tree):
        value = writer.simplified(translation.value(chain[0]))
        text = _shortest(page, place, value, chain[0].sort, [side.text for side in chain])
        result = Math(text) if text else f"the same {len(value.terms)} terms"
        subject = f"all {len(chain)} sides" if alone else listed(map(typed, chain))
        page.say(
            "normal-form", [_lead(page, tree, used), subject, " reduce to ", result, "."], place
        )
        return True
    if tree.op not in ("eq", *_ORDERS) or tree.args[0].sort == "condition":
        return False
    left, right = (writer.simplified(translation.value(side)) for side in tree.args)
    lead = _lead(page, tree, used)
    sides = [typed(side) for side in tree.args]
    whole = (alone and tree is page.task.statement.says) or not all(side.text for side in sides)
    if left == right:
        subject = "both sides" if whole else listed(sides)
        value = _shortest(page, place, left, tree.args[0].sort, [side.text for side in sides])
        if value is None:
            result = f" reduce to the same {len(left.terms)} terms"
        elif same := [side for side in sides if _same_words(value, side.text)]:
            other = sides[same[-1] is sides[0]]
            subject, result = other if other.text else "one side", [" reduces to ", same[-1]]
        else:
            result = [" reduce to ", Math(value)]
        page.say("normal-form", [lead, subject, result, "."], place)
        return True
    gap = right - left if tree.op in ("lt", "le") else left - right
    if tree.args[0].sort != "number" or not (value := _shortest(page, place, gap, "number", [])):
        return False
    sign = {"le": "not negative", "ge": "not negative", "ne": "not zero", "eq": "zero"}
    subject = "the sides" if whole else listed(sides)
    result = [" differ by ", Math(value), f", which is {sign.get(tree.op, 'positive')}."]
    page.say("normal-form", [lead, subject, result], place)
    return True


def _chain(tree: Node) -> list[Node]:
    """The sides of `x == y == z`."""
    if tree.op != "and" or any(link.op != "eq" or link.text for link in tree.args):
        return []
    sides = [tree.args[0].args[0], *(link.args[1] for link in tree.args)]
    return sides if all(side.text and side.sort != "condition" for side in sides) else []


def _lead(page: Page, tree: Node, used: frozenset[Atom]) -> Words:
    """Such as `Since i != j, with Phi written out, `."""
    calls = [call for node in tree.walk() for call in node.calls]
    names = [*dict.fromkeys(call.name for call in calls if not call.built_in)]
    ops = {node.op for node in tree.walk()}
    ways: list[Words] = [["writing out ", listed(map(Math, names))] if names else "expanding"]
    ways += ["differentiating"] * ("diff" in ops)
    if any(
        node.op in ("sum", "mean", "variance") and _is_over_profiles(node) for node in tree.walk()
    ):
        ways.append("summing over each player's action in turn")
    if reasons := page.reasons(used):
        ways.append(["using ", listed(reasons)])
    return [listed(ways), ", "]


def _is_over_profiles(node: Node) -> bool:
    ranges = (clause.args[0].op for clause in node.args[1:] if clause.op == "for")
    return "profiles" in ranges and not any(part.op == "exp" for part in node.args[0].walk())


def _shortest(page: Page, place: Place, value: Poly, sort: str, known: Sequence[str]) -> str | None:
    """A value with the definitions written out if that is short, and else in the user's terms."""

    def text(writer: Writer) -> str:
        if sort in ("number", "vector", "matrix"):
            return writer.array(value, sort)
        return writer.argument(array(indices_of(sort), value))

    plain = text(page.writer(place.known, folding=False))
    if len(plain) <= _SHORT:
        return plain
    folded = text(page.writer(place.known))
    # To give a side back in its own words shows nothing, unless that is a Gibbs law.
    if "exp(" not in plain and any(_same_words(folded, other) for other in known):
        folded = plain
    return min(folded, plain, key=len) if min(len(folded), len(plain)) <= _LONG else None


def _same_words(left: str, right: str) -> bool:
    return sorted(re.findall(r"\w+", left)) == sorted(re.findall(r"\w+", right))


def restated(
    page: Page, place: Place, goal: Atom, used: frozenset[Atom], *, is_all: bool
) -> Atom | None:
    """Writes a comparison out, where that shows what is at stake, and returns it in that form.
    It `is_all` if no lemma follows."""
    opaque = {"max", "apply", "word", "iterate"} | ({"holds"} if not page.has_limit else set())
    if _comparison(goal) is None or not (is_all or opaque.isdisjoint(x.op for x in goal.inside)):
        return None
    cleared, writer = _cleared(goal), page.writer(place.known)
    before = typed(place.tree).text if place.tree else writer.formula(goal)
    text = page.writer(place.known, folding=False).formula(cleared)
    if len(text) > _SHORT or "profiles" in text:
        text = writer.formula(cleared)
    if _same_words(text, before) or len(text) > (_LONG if is_all else 2 * _SHORT):
        return None
    if cleared is goal and not page.has_limit and _same_words(text, writer.formula(goal)):
        return None
    page.introduce(place, goal)
    lead = ["Using ", listed(reasons), ", "] if (reasons := page.reasons(used)) else "Written out, "
    page.say("normal-form", [lead, place.name or "this", " amounts to ", Math(text), "."], place)
    return cleared


def multiplier(known: Atom, goal: Atom) -> Poly | None:
    """What turns one comparison into another, if that is more than a constant or a power of N."""
    start, end = _comparison(known), _comparison(goal)
    if start is None or end is None or len(end.terms) <= len(start.terms):
        return None
    scale, parts = factors(end * N ** denominator_power(end))
    for part, n in parts:
        for sign in (1, -1) if n == 1 else ():
            if part * sign == start * (1 / start.content):
                others = (other**k for other, k in parts if other is not part)
                return product(others) * (sign if scale > 0 else -sign)
    return None


def _cleared(comparison: Atom) -> Atom:
    """Without the divisors that are plainly positive."""
    if comparison.op == "not":
        return negation(_cleared(comparison.args[0]))
    poly = comparison.args[0]
    for reciprocal in (factor for factor in poly.atoms if factor.op == "inverse"):
        divisor, powers = reciprocal.args[0], poly.powers_of(reciprocal)
        if divisor.sign == POSITIVE or _is_partition_function(divisor):
            poly = add(part * divisor ** (max(powers) - n) for n, part in powers.items())
    return (positive if comparison.op == "positive" else zero)(poly)


def _is_partition_function(divisor: Poly) -> bool:
    sums = [factor for factor in divisor.atoms if factor.op == "sum"]
    if not sums or any(factor.bound[0].kind != "profile" for factor in sums):
        return False
    [profile] = fresh([sums[0].bound[0].data.domain], divisor)
    terms = {a: substitute(a.args[0], {a.bound[0]: profile}) for a in sums}
    weight = add(product(terms.get(a, a.value) ** n for a, n in m) * c for m, c in divisor.items)
    positives = all(value.sign == POSITIVE for _, [value] in cases([weight]))
    return positives and total([profile], weight) == divisor


def _comparison(formula: Atom) -> Poly | None:
    """A polynomial whose sign decides the formula, and that it makes positive if either."""
    core = negation(formula) if formula.op == "not" else formula
    if core.op not in ("positive", "zero"):
        return None
    return -core.args[0] if core is not formula and core.op == "positive" else core.args[0]


def local_reason(page: Page, place: Place, fact: Atom, reasons: Sequence[Words]) -> Words | None:
    """Why a comparison holds for all values, where a few actions or links decide it."""
    if fact.op != "all":
        return None
    writer = page.writer(place.known, folding=False)
    with writer.binding(fact.bound):
        body = ranged(writer, fact)[0]
        if (gap := _comparison(body)) is None:
            return None
        exponents = gap_of_exponents(gap)
        switches = [a for a in (exponents or gap).atoms if a.op in ("plays", "adj")]
        entries = dict.fromkeys(_entries(writer, switches))
        each = [" for all values of ", listed(map(Math, sorted(entries)))] if entries else ""
        if len(entries) > _MAX_SWITCHES:
            return None
        reasons = [words for words in reasons if words != "exp is increasing" or not exponents]
        if exponents and len(text := _factored(writer, exponents)) <= _SHORT:
            sign = "positive" if body.op == "positive" else "not negative"
            return [
                ": the exponents differ by ",
                Math(text),
                f", which is {sign}",
                each,
                since(reasons),
            ]
    return [", as one checks", each, since(reasons)] if entries else None


def _entries(writer: Writer, switches: Sequence[Atom]) -> Iterator[str]:
    for switch in switches:
        if switch.op == "adj":
            yield writer.poly(switch.value)
        else:
            owner, index = writer.argument(switch.args[0]), writer.poly(switch.args[1])
            yield owner if switch.args[0].kind == "action" else f"{owner}[{index}]"


def _factored(writer: Writer, poly: Poly) -> str:
    """With the parameters that all terms share in front."""
    shared = [a for a in poly.atoms if a.kind and 0 not in poly.powers_of(a)]
    if len(poly.terms) < 2 or not shared or max(poly.powers_of(shared[0])) > 1:
        return writer.poly(poly)
    return f"{writer.name(shared[0])} * ({writer.poly(poly.powers_of(shared[0])[1])})"
