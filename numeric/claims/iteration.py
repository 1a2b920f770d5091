"""`iterate` and `fixpoint`. A point that has not settled after some steps is left unknown."""

from dataclasses import replace

import numpy as np

from ...symbolic.language.tree import Node
from . import logic, numbers, scalars
from .logic import FALSE, TRUE, Value
from .numbers import Exact, Number
from .scope import Scope

_MOST_ITERATIONS = 400
_SPARE_STEPS = 12
"""Beyond one for each player, which is all that a cascade needs."""


def _step(scope: Scope, node: Node, last: Number) -> Value:
    following = replace(scope, values={**scope.values, node.args[0].value: last}).value(
        node.args[1]
    )
    if isinstance(following.data, Exact) and following.data.bound > 1 << 20:
        return Value(numbers.tightened(following.data), following.flaw)
    return following


def iterate(scope: Scope, node: Node) -> Value:
    start, times = map(scope.value, node.args[2:])
    count = scalars.whole(times.data)[0].numerator
    own = [logic.unless_true(logic.sure(count >= 0)), logic.unknown_where(count > _MOST_ITERATIONS)]
    data, flaw = start.data, logic.inherited(logic.worst(own), [start.flaw, times.flaw])
    for turn in range(int(np.where(count > _MOST_ITERATIONS, 0, count).max())):
        following, going = _step(scope, node, data), count > turn
        data = following.data if going.all() else numbers.choose(going, following.data, data)
        flaw = logic.inherited(logic.flaw_where(going, following.flaw), [flaw])
    return Value(data, flaw)


def fixpoint(scope: Scope, node: Node) -> Value:
    start = scope.value(node.args[2])
    data, flaw, going = start.data, start.flaw, np.ones(1, bool)
    for _ in range(scope.run.players + _SPARE_STEPS):
        following = _step(scope, node, data)
        same = logic.equal_entries(data, following.data)
        own = logic.inherited(logic.unless_answered(same), [following.flaw])
        flaw = logic.inherited(logic.flaw_where(going, own), [flaw])
        going = going & (same == FALSE) & (True if flaw is None else flaw == logic.SOUND)
        if not going.any():
            return Value(data, flaw)
        data = numbers.choose(same == TRUE, data, following.data)
    scope.run.leave_unread(node)
    return Value(data, logic.inherited(logic.unknown_where(going), [flaw]))
