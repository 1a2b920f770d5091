"""Sums, products, extremes and quantifiers. Each bound variable runs along an axis of its own."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ...symbolic.language.tree import Node
from . import logic, numbers, scalars
from .layout import BATCH, COLUMN, ROW, Array, along, gather, length, lifted, require_room, swapped
from .logic import FALSE, TRUE, UNDEFINED, Value, conjunction, negation, worst
from .numbers import ONE, ZERO, Exact, Number, choose, multiply, negate
from .scope import Scope

_OVER_LABELS = ("players", "nbrs", "edges", "profiles", "subsets", "graphs")
_SOME_INTEGERS = [Fraction(k) for k in (0, 1, -1, 2, -2, 3, 5, -7, 20)]
_SOME_REALS = [*_SOME_INTEGERS, *(Fraction(k, 8) for k in (4, -4, 1, -1, 2, 6, 7, 12))]


@dataclass(frozen=True)
class Loop:
    """The clauses of a generator, as far as they have been read."""

    scope: Scope
    axes: tuple[tuple[int, int], ...] = ()
    """Each axis and its length, outermost first."""
    active: Array | None = None
    """The condition that a place on those axes is in range and passes the filters."""
    over_labels: bool = False
    edges: tuple[tuple[int, int], ...] = ()
    """The pairs of axes that run over the edges of an undirected graph."""
    sampled: bool = False
    """Whether the axes hold only some values of an infinite range."""

    def binding(self, variable: Node, values: Number, count: int) -> Loop:
        axes = (*self.axes, (self.scope.next_axis, count))
        return replace(self, scope=self.scope.binding(variable, values, count), axes=axes)

    def keeping(self, test: Array) -> Loop:
        return replace(self, active=test if self.active is None else conjunction(self.active, test))


def all_profiles(scope: Scope) -> tuple[Number, int]:
    """Every profile along the next axis, the last player varying fastest; and their number."""
    actions, players, axis = scope.run.actions or (), scope.run.players, scope.next_axis
    count = len(actions) ** min(players, 64)
    require_room((count, players, *[1] * (-COLUMN - 1)))
    steps = len(actions) ** np.arange(players - 1, -1, -1)
    digits = along(np.arange(count), axis) // along(steps, COLUMN) % len(actions)
    return numbers.rearranged(numbers.rationals(actions, (-1,)), lambda x: x[digits]), count


def _binary_codes(scope: Scope, free: Array) -> tuple[Number, int]:
    """Every set, or every graph, along the next axis; and their number. `free` marks the bits."""
    count = 1 << min(int(free.sum()), 64)
    require_room((count, *free.shape, *[1] * BATCH))
    entries = np.zeros((count, *free.shape))
    entries[:, free] = np.arange(count)[:, None] >> np.arange(free.sum()) & 1
    entries = entries if len(free) == 1 else entries + entries.mT
    shape = (count, *[1] * (ROW - scope.next_axis - 1), *free.shape, *[1] * BATCH)
    return numbers.integers(entries.reshape(shape)), count


def _enter(loop: Loop, clause: Node) -> Loop:
    scope, players = loop.scope, loop.scope.run.players
    if clause.op == "where":
        return loop.keeping(scope.truth(clause.args[0]))
    values, variable, axis = clause.args[0], clause.args[1], scope.next_axis
    loop = replace(loop, over_labels=loop.over_labels or values.op in _OVER_LABELS)
    if values.op == "range":
        return _integer_range(loop, variable, [scope.value(bound) for bound in values.args])
    if values.op == "profiles" and scope.run.actions is not None:
        return loop.binding(variable, *all_profiles(scope))
    if values.op == "indices":
        count = scope.run.sizes[values.value]
        return loop.binding(variable, numbers.integers(along(np.arange(count), axis), count), count)
    if values.op == "graphs":
        return loop.binding(variable, *_binary_codes(scope, np.tri(players, dtype=bool) == 0))
    if values.op == "subsets":
        subsets, count = _binary_codes(scope, np.ones((1, players), bool))
        within = scope.value(values.args[0])
        inside = logic.every(logic.comparison("le", subsets, within.data), COLUMN)
        return loop.binding(variable, subsets, count).keeping(logic.flawed(inside, within.flaw))
    if values.op in ("actions", "profiles", "integers", "reals"):
        finite = scope.run.actions if values.op == "actions" else None
        listed = finite or (_SOME_INTEGERS if values.op == "integers" else _SOME_REALS)
        laid = numbers.rationals(listed, (-1, *[1] * (-axis - 1)))
        loop = replace(loop, sampled=loop.sampled or not finite)
        return loop.binding(variable, laid, len(listed))
    if values.op not in ("players", "nbrs", "edges"):
        raise NotImplementedError(f"the array evaluator has no rule for `{values.op}`")
    loop = loop.binding(variable, scope.each_player(axis), players)
    if values.op == "players":
        return loop
    graph = scope.value(values.args[0])
    joined = numbers.signs(graph.data)[2]
    if values.op == "nbrs":
        index, flaw = scope.index(values.args[1])
        row = swapped(gather(joined, ROW, index), COLUMN, axis)
        return loop.keeping(logic.flawed(logic.sure(row), worst([graph.flaw, flaw])))
    second = loop.scope.next_axis
    loop = loop.binding(clause.args[2], scope.each_player(second), players)
    joined = swapped(swapped(joined, ROW, axis), COLUMN, second)
    if values.args[0].sort == "graph":
        joined = joined & (along(np.arange(players), axis) < along(np.arange(players), second))
        loop = replace(loop, edges=(*loop.edges, (axis, second)))
    return loop.keeping(logic.flawed(logic.sure(joined), graph.flaw))


def _integer_range(loop: Loop, variable: Node, bounds: list[Value]) -> Loop:
    start, stop, step = (scalars.whole(bound.data)[0] for bound in bounds)
    flaw = worst(bound.flaw for bound in bounds)
    span, stride = numbers.aligned(scalars.whole(numbers.subtract(stop, start))[0], step)
    counts = -(-span.numerator // np.where(stride.numerator == 0, 1, stride.numerator))
    if flaw is not None:
        counts = np.where(flaw == logic.SOUND, counts, 0)
    count, axis = max(1, int(counts.max())), loop.scope.next_axis
    require_room((count, *lifted(counts, axis + 1).shape[axis + 1 :]))
    turns = along(np.arange(count), axis)
    values = numbers.add(start, multiply(step, numbers.integers(turns, count)))
    return loop.binding(variable, values, count).keeping(
        logic.flawed(logic.sure(turns < counts), flaw)
    )


def loop_of(scope: Scope, node: Node) -> Loop:
    loop = Loop(scope)
    for clause in node.args[1:]:
        loop = _enter(loop, clause)
    if scope.run.watch_labels and (loop.sampled or _in_doubt(loop.active)):
        scope.run.leave_unread(node)
    return loop


def _in_doubt(answers: Array | None) -> bool:
    return answers is not None and bool((answers & (answers - 1)).any())


def _watch_edges(node: Node, loop: Loop, body: Value | Array) -> None:
    """Note it unless each term and filter surely stays when the ends of its edge are exchanged."""
    run, clauses = loop.scope.run, node.args[1:]
    if not loop.edges or not run.watch_labels:
        return
    answers = [loop.scope.truth(c.args[0]) for c in clauses if c.op == "where"]
    values: list[Number] = []
    if isinstance(body, Value):
        values.append(body.data)
        answers.append(logic.flawed(logic.constant(TRUE), body.flaw))
    else:
        answers.append(body)
    ends = {v.value for c in clauses if c.args[0].op == "edges" for v in c.args[1:]}
    run.labels_mattered |= (
        any(c.op == "for" and c.args[0].free & ends for c in clauses)
        or any(map(_in_doubt, answers))
        or not all(_is_symmetric(x, *axes) for axes in loop.edges for x in (*values, *answers))
    )


def _is_symmetric(term: Number | Array, first: int, second: int) -> bool:
    if isinstance(term, numbers.Dual):
        return all(_is_symmetric(part, first, second) for part in (term.value, term.slope))
    if isinstance(term, numbers.Ball | numbers.Float):
        return length(term.middle, first) == length(term.middle, second) == 1
    array = term.numerator if isinstance(term, Exact) else term
    return bool((array == swapped(array, first, second)).all())


def quantified(scope: Scope, node: Node) -> Array:
    """`all`, or `any`, which is its mirror image."""
    loop = loop_of(scope, node)
    body = loop.scope.truth(node.args[0])
    _watch_edges(node, loop, body)
    answers = body if node.op == "all" else negation(body)
    if loop.active is not None:
        answers = logic.disjunction(negation(loop.active), answers)
    axes = tuple(axis for axis, _ in reversed(loop.axes) if length(answers, axis) > 1)
    if loop.over_labels and (undefined := answers & UNDEFINED).any():
        # Whichever of the two comes first is the answer, and that depends on the labels.
        both = undefined.any(axes) & (answers & FALSE).any(axes)
        scope.run.labels_mattered |= bool(both.any())
    for axis in axes:
        answers = logic.every(answers, axis)
    if loop.sampled:
        # Values that were not tried can make it false, or undefined.
        total = scope.run.is_total(node)
        answers = answers | FALSE if total else answers | FALSE | UNDEFINED
    return answers if node.op == "all" else negation(answers)


def reduced(scope: Scope, node: Node) -> Value:
    """`sum`, `prod`, `max`, `min`, `mean` or `variance`."""
    loop = loop_of(scope, node)
    body = loop.scope.value(node.args[0])
    _watch_edges(node, loop, body)
    flaw, counted = body.flaw, None
    if loop.active is not None:
        counted = loop.active == TRUE
        flaw = worst([logic.unless_answered(loop.active), logic.flaw_where(counted, flaw)])
    flaw = logic.worst_along(flaw, (axis for axis, _ in loop.axes))
    if node.op == "sum":
        return Value(_sum(body.data, counted, loop), flaw)
    if node.op == "prod":
        result = body.data if counted is None else choose(counted, body.data, ONE)
        for axis, count in loop.axes:
            result = numbers.product(result, axis, count)
        return Value(result, flaw)
    share = scalars.divide(ONE, _sum(ONE, counted, loop))
    if share.flaw is not None:
        # A filter in doubt may let something through.
        flaw = share.flaw if flaw is None else np.where(flaw == logic.SOUND, share.flaw, flaw)
    if node.op in ("max", "min"):
        sign = negate if node.op == "min" else lambda x: x
        return Value(sign(_maximum(sign(body.data), counted, loop)), flaw)
    mean = multiply(_sum(body.data, counted, loop), share.data)
    if node.op == "mean":
        return Value(mean, flaw)
    mean_square = multiply(_sum(multiply(body.data, body.data), counted, loop), share.data)
    return Value(numbers.subtract(mean_square, multiply(mean, mean)), flaw)


def _sum(terms: Number, counted: Array | None, loop: Loop) -> Number:
    if counted is None:
        return numbers.totals(terms, loop.axes)
    if not isinstance(numbers.primal(terms), Exact):
        # A product with 0 would keep an infinite radius.
        return numbers.totals(choose(counted, terms, ZERO), loop.axes)
    return numbers.contract(numbers.integers(counted), terms, loop.axes)


def _maximum(terms: Number, counted: Array | None, loop: Loop) -> Number:
    if counted is not None:
        lowest = negate(numbers.primal(terms))
        if isinstance(lowest, numbers.Float):
            lowest = numbers.Float(np.nan_to_num(lowest.middle, nan=-np.inf))
        for axis, _ in loop.axes:
            lowest = numbers.greatest(lowest, axis)
        terms = choose(counted, terms, negate(lowest))
    for axis, _ in loop.axes:
        terms = numbers.greatest(terms, axis)
    return terms
