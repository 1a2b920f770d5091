"""A checked derivation as steps for a referee: its parts, cases and auxiliary claims."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ...symbolic.language.tree import Node, Statement
from ...symbolic.normal_form.failures import OutOfTimeError
from ...symbolic.normal_form.logic import (
    FALSE,
    TRUE,
    conjunction,
    conjuncts,
    disjunction,
    disjuncts,
    implication,
    negation,
)
from ...symbolic.normal_form.terms import Atom, substitute
from ..findings import Math, NoProof, Proof, Step
from ..kernel.cases import Case, Part
from ..kernel.checked import Checked, CheckedGoal, CheckedPart
from ..kernel.checker import check
from ..kernel.derivation import Evident, Lemma, Solve, Split, Use
from ..kernel.rules.quantifiers import witnesses
from ..kernel.rules.registry import RULES
from ..kernel.task import Task
from .argument import suppose_the_contrary, tell_argument
from .domains import domain_conditions
from .folding import denied
from .goals import grouped, tree_of, typed_conjuncts
from .lemmas import lead_in
from .page import Page, Place, typed
from .reductions import tell_readings, tell_reduction
from .sentences import Words, introduced, listed, since
lazy from ...symbolic.language.claims import ClaimFile

UNWORDED = "certificate"
_MAX_CONDITIONS = 200
_ROUTINE = ("termwise", "counting", "summation", "quantifiers", "maximiser", "graphs", "iteration")


def explained(
    statement: Statement,
    certificate: Any,
    lemmas: Sequence[Statement] = (),
    facts: Sequence[Statement] = (),
    *,
    until: float = math.inf,
    file: ClaimFile | None = None,
) -> Proof | NoProof:
    """The kernel's answer to a certificate, with steps in the terms of a file's definitions."""
    narrate = partial(_steps, file=file, lemmas=len(lemmas))
    return check(statement, certificate, lemmas, facts, until=until, narrate=narrate)


def _steps(
    task: Task, defined: CheckedGoal, holds: CheckedGoal, *, file: ClaimFile | None, lemmas: int
) -> tuple[Step, ...]:
    page = Page(task, file)
    for formula, citation in (*defined.citations.items(), *holds.citations.items()):
        kind = " (a lemma)" if citation.source < lemmas else " (an earlier line)"
        page.cited.setdefault(formula, [typed(task.sources[citation.source].says), kind])
    try:
        _definedness(page, defined)
        _claim(page, holds)
    except OutOfTimeError:
        raise
    except Exception:  # The proof stands, whatever becomes of its words.
        page.steps.clear()
        leaves = [
            x for goal in (defined, holds) for part in goal.parts for x in _leaves(part.refutation)
        ]
        page.say(
            UNWORDED,
            "The kernel accepts the certificate, but it could not be put into words.",
            Place(Part(TRUE)),
            *leaves,
        )
    return tuple(page.steps)


def _definedness(page: Page, goal: CheckedGoal) -> None:
    """Conditions that routine steps show are only named, and so are those for a limit."""
    live = [part for part in goal.parts if not isinstance(part.refutation.step, Evident)]
    given = Case.of(*page.task.holds.assumptions).formulas
    routine = [part for part in live if page.has_limit or _is_routine(part.refutation)]
    if routine:
        place, writer = Place(routine[0].part), page.writer(())
        needed = [*dict.fromkeys(part.part.conclusion for part in routine)]
        why: list[Words] = [Math(writer.formula(x)) for x in needed if not page.strangers(x, place)]
        if (
            page.has_limit
            or len(why) < len(needed)
            or len("".join(map(str, why))) > _MAX_CONDITIONS
        ):
            why = [*domain_conditions(page.task.statement)] or ["each operation has a value"]
        leaves = [leaf for part in routine for leaf in _leaves(part.refutation)]
        page.say("solver", ["The claim is defined, as ", listed(why), "."], place, *leaves)
    shown: set[Atom] = set()
    for part in (part for part in live if part not in routine):
        own = tuple(x for x in part.part.supposed if x not in given)
        place = Place(Part(part.part.conclusion, own), known=part.part.supposed)
        if part.part.conclusion in shown:
            page.amend(".", *_leaves(part.refutation))
            continue
        shown.add(part.part.conclusion)
        needed = _stated(page, replace(place, known=()))
        page.say("cases", ["For the claim to be defined, we show that ", needed, "."], place)
        _node(page, part.refutation, place.indented())


def _is_routine(node: Checked) -> bool:
    told = [lemma for lemma, _ in node.lemmas() if lemma.gives]
    return len(told) <= 4 and not node.parts and all(RULES[x.rule].family in _ROUTINE for x in told)


def _claim(page: Page, goal: CheckedGoal) -> None:
    says = page.task.statement.says
    place = Place(Part(goal.goal.formula), "the claim", known=goal.goal.assumptions, tree=says)
    tell_readings(page, place)
    live = [part for part in goal.parts if not isinstance(part.refutation.step, Evident)]
    used = frozenset().union(*(part.refutation.used for part in goal.parts if part not in live))
    trees = [*typed_conjuncts(says)]
    groups = grouped(live, map(page.task.translation.formula, trees))
    if len(trees) == 1 or groups is None:
        _typed_goal(page, says, live, place, used)
        return
    for tree, parts in zip(trees, groups, strict=True):
        inner = replace(place, tree=tree, name=None, named=set())
        if not all(_is_plain(part.refutation) for part in parts):
            page.say("cases", ["We show that ", typed(tree), "."], inner)
            inner = inner.indented()
        _typed_goal(page, tree, parts, inner, used)


def _typed_goal(
    page: Page, tree: Node, parts: Sequence[CheckedPart], place: Place, used: frozenset[Atom]
) -> None:
    """A typed condition. One that plain arithmetic shows takes a single step."""
    if not parts:
        if not tell_reduction(page, place, used, alone=place.name is not None):
            _evident(page, place, used)
    elif all(_is_plain(part.refutation) for part in parts) and (
        parts[1:] or parts[0].part.supposed
    ):
        _by_arithmetic(page, typed(tree), parts, place)
    elif not (tree.op in ("eq", "implies") and _by_suppositions(page, tree, parts, place)):
        _parts(page, parts, place)


def _by_suppositions(page: Page, tree: Node, parts: Sequence[CheckedPart], place: Place) -> bool:
    """Tells an implication, or an equivalence as two, if the parts fall that way."""
    left, right = tree.args
    if left.sort != "condition" or not (left.text and right.text):
        return False
    premise, conclusion = map(page.task.translation.formula, tree.args)
    ways = [(premise, conclusion, typed(left), typed(right))]
    if tree.op == "eq":
        no, nor = (Math(denied(typed(side).text)) for side in tree.args)
        ways.append((negation(premise), negation(conclusion), no, nor))
    groups = grouped(parts, (implication(*way[:2]) for way in ways))
    for (supposed, _, said, shown), own in zip(ways, groups or (), strict=False):
        inner = replace(place, name=None, tree=None, named=set())
        if all(_is_plain(part.refutation) for part in own):
            _by_arithmetic(page, ["if ", said, ", then ", shown], own, inner)
            continue
        page.say("cases", ["Suppose that ", said, ". We show that ", shown, "."], inner)
        page.cited |= {x: said for x in conjuncts(supposed) if x not in page.cited}
        _parts(page, own, inner.indented().knowing(*conjuncts(supposed)))
    return groups is not None


def _parts(page: Page, parts: Sequence[CheckedPart], place: Place) -> None:
    live = [part for part in parts if not isinstance(part.refutation.step, Evident)]
    for number, part in enumerate(live, 1):
        new = part.part._replace(
            supposed=tuple(x for x in part.part.supposed if x not in place.known)
        )
        inner = replace(place, part=new, tree=tree_of(page.task, part.part), denying=False)
        if len(live) == 1:
            _part(page, part, inner)
            continue
        inner = replace(inner, name=None)
        said = _stated(page, inner)
        if _is_plain(part.refutation):
            _by_arithmetic(page, said, [part], inner, f"Part {number}, by arithmetic: ")
        else:
            page.say("cases", [f"Part {number}: ", said, "."], inner)
            _node(page, part.refutation, inner.indented().knowing(*part.part.supposed))


def _by_arithmetic(
    page: Page,
    said: Words,
    parts: Sequence[CheckedPart],
    place: Place,
    lead: Words = "By arithmetic, ",
) -> None:
    leaves = [leaf for part in parts for leaf in _leaves(part.refutation)]
    reasons = page.reasons(x for part in parts for x in part.refutation.used)
    page.say("solver", [lead, said, since(reasons), "."], place, *leaves)


def _stated(page: Page, place: Place) -> Words:
    if place.tree:
        page.introduce(place, place.part.conclusion, *place.part.supposed)
        return typed(place.tree)
    conclusion = page.stated(place.part.conclusion, place)
    if not place.part.supposed:
        return conclusion
    supposed = conjunction(*place.part.supposed)
    page.introduce(place, supposed)
    return ["if ", Math(page.writer(place.known).formula(supposed)), ", then ", conclusion]


def _part(page: Page, checked: CheckedPart, place: Place) -> None:
    part = place.part
    page.introduce(place, part.conclusion, *part.supposed)
    if part.supposed:
        supposed = page.stated(conjunction(*part.supposed), place)
        page.say("cases", ["Suppose that ", supposed, "."], place)
    _node(page, checked.refutation, place.knowing(*part.supposed))


def _node(page: Page, node: Checked, place: Place) -> None:
    match node.step:
        case _ if _is_idle(node):
            _node(page, node.below[0], place)
        case Evident():
            if not tell_reduction(page, place, node.used, alone=True):
                _evident(page, place, node.used)
        case Solve():
            tell_argument(page, node, place)
        case Split():
            _split(page, node, place)
        case Use(lemma):
            place, [rest] = _use(page, node, lemma, place), node.below
            reached = (
                place.part.conclusion in disjuncts(node.formulas[0]) and RULES[lemma.rule].words
            )
            if reached and isinstance(rest.step, Evident) and not place.denying:
                page.amend([since(page.reasons(rest.used, place)), "."])
            else:
                _node(page, rest, place)
        case _:
            _cut(page, node, place)


def _is_idle(node: Checked) -> bool:
    """Whether nothing later draws on what a step adds, as happens in a plan that is followed."""
    names = isinstance(node.step, Use) and node.step.lemma.rule == "witness"
    return len(node.below) == 1 and not names and node.formulas[0] not in _needs(node.below[0])


def _needs(node: Checked) -> frozenset[Atom]:
    if len(node.below) != 1:
        return frozenset().union(*map(_needs, node.below)) if node.below else node.used
    later = _needs(node.below[0])
    own = node.parts if node.formulas[0] in later else ()
    return later.union(*(_needs(part.refutation) for part in own))


def _use(page: Page, node: Checked, lemma: Lemma, place: Place) -> Place:
    [formula], universal = node.formulas, lemma.arguments[0]
    denial = negation(place.part.conclusion)
    if lemma.rule != "witness" or not isinstance(universal, Atom):
        if RULES[lemma.rule].words or lemma.rule.startswith("instance"):
            # Premises that are known go without saying.
            known = [x for x, origins in node.case.origins.items() if denial not in origins]
            spoken = {x for inner in node.below[0].nodes() for x in inner.formulas}
            formula = conjunction(*([x for x in conjuncts(formula) if x in spoken] or [formula]))
            options = [x for x in disjuncts(formula) if negation(x) not in known]
            gives = disjunction(*options) if options else formula
            said = page.stated(gives, place)
            words = [lead_in(page, place, lemma, gives), said, "."]
            page.say(RULES[lemma.rule].family, words, place)
            page.latest = gives
        return place
    spoken = (x for leaf in node.below[0].nodes() for x in leaf.formulas)
    if all(x.free.isdisjoint(witnesses(universal)) for x in spoken):
        return place
    if page.latest is negation(universal):
        place.named.update(own := witnesses(universal))
        page.amend([". Take such ", introduced(page.writer(place.known), own, "a"), "."])
        return place
    origins = node.case.origins.get(negation(universal), frozenset())
    if denial in origins:
        place = suppose_the_contrary(page, place, denial)
    said = page.chosen(universal, substitute(formula, {universal: FALSE}), place)
    reasons = page.reasons(origins, place)
    page.say("quantifiers", ["" if reasons else "So ", said, since(reasons), "."], place)
    return place


def _evident(page: Page, place: Place, used: frozenset[Atom]) -> None:
    goal = place.part.conclusion
    if negation(goal) in used or not used:
        said = typed(place.tree) if place.tree else page.stated(goal, place)
        if used - {negation(goal), *page.task.holds.assumptions}:
            said = [place.name, " follows"] if place.name else said
            words = ["Hence ", said, since(page.reasons(used))]
        else:
            reasons = page.reasons(used)
            because = (
                [" follows at once from ", listed(reasons)] if reasons else " holds term by term"
            )
            words = ["Once written out, ", said, because]
        page.say("normal-form", [words, "."], place)
    else:
        page.say("normal-form", "The assumptions rule this out.", place)


def _split(page: Page, node: Checked, place: Place) -> None:
    options = [
        (condition, below)
        for condition, below in zip(node.formulas, node.below, strict=True)
        if not Case.of(*place.known, condition).is_false
    ]
    for condition, below in options:
        if len(options) > 1:
            page.say("cases", ["Case ", page.stated(condition, place), "."], place)
        _node(page, below, (place.indented() if len(options) > 1 else place).knowing(condition))


def _cut(page: Page, node: Checked, place: Place) -> None:
    [formula], [rest] = node.formulas, node.below
    used = frozenset().union(*(part.refutation.used for part in node.parts))
    if negation(place.part.conclusion) in used:
        place = suppose_the_contrary(page, place, negation(place.part.conclusion))
    said = page.stated(formula, place)
    if any(conditions <= {*place.known} for conditions in page.shown.get(formula, ())):
        leaves = [leaf for part in node.parts for leaf in _leaves(part.refutation)]
        page.say("solver", ["As above, ", said, "."], place, *leaves)
    elif all(_is_plain(part.refutation) for part in node.parts):
        _by_arithmetic(page, said, node.parts, place)
    else:
        page.say("cases", ["We show that ", said, "."], place)
        _parts(page, node.parts, replace(place.indented(), name=None))
    if negation(place.part.conclusion) not in used:
        page.shown.setdefault(formula, []).append({x for x in place.known if x in used})
    _node(page, rest, place.knowing(formula))


def _leaves(node: Checked) -> list[Checked]:
    return [inner for inner in node.nodes() if inner.script]


def _is_plain(node: Checked) -> bool:
    """Whether no lemma in it needs telling."""
    used = (x.step.lemma for x in node.nodes() if isinstance(x.step, Use))
    if any(inner.parts for inner in node.nodes()) or any(x.rule != "witness" for x in used):
        return False
    return not any(lemma.gives for lemma, _ in node.lemmas())
