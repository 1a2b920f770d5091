"""Small changes to a statement, and a hunt for a point at which the plain evaluator rejects it."""

import itertools
from dataclasses import replace
from fractions import Fraction

from gameproof.symbolic.exact.evaluator import outcome
from gameproof.symbolic.exact.values import FunctionTable, Graph
from gameproof.symbolic.language import build

SWAPS = [
    ("lt", "le", "gt", "ge", "eq", "ne"),
    ("add", "sub"),
    ("and", "or"),
    ("all", "any"),
    ("sum", "mean", "max", "min", "prod"),
    ("greatest", "least"),
    ("exp", "log", "sqrt", "abs"),
]
UNGUARDED = ("at", "adj", "deg", "nbrs", "range", "switch", "entry", "everyone")
NUMBERS = [0, 0, 1, 1, 2, -1, -2, 3, *map(Fraction, ("1/2", "1/2", "1/3", "-1/2", "3/2"))]


def variants(node):
    """What may stand in a node's place."""
    if node.op in ("number", "N"):
        return [build.arithmetic("add", "number", node, build.number(step)) for step in (1, -1)]
    if node.args and node.args[0].sort not in ("number", "condition"):
        return []
    others = [op for ops in SWAPS if node.op in ops for op in ops if op != node.op]
    if node.op in ("eq", "ne") and node.args[0].sort == "condition":
        others = [op for op in others if op in ("eq", "ne")]
    return [replace(node, op=op) for op in others]


def mutants(node):
    yield from variants(node)
    for place, arg in enumerate(node.args):
        # An index that is typed as 0 has no guard that would catch another number.
        if node.op not in UNGUARDED or arg.args:
            for new in mutants(arg):
                yield replace(node, args=(*node.args[:place], new, *node.args[place + 1 :]))


def mutated(statement, rng):
    """The statement with one assumption less, or with one operation or constant changed."""
    given = list(statement.given)
    if given and rng.random() < 0.5:
        place = rng.randrange(len(given))
        given[place : place + 1] = rng.choice([[], *([new] for new in mutants(given[place]))])
        return replace(statement, given=tuple(given))
    return replace(statement, says=rng.choice([*mutants(statement.says)] or [statement.says]))


def random_value(variable, size, actions, rng):
    entries = {"player": range(size), "integer": range(-2, 5), "real": NUMBERS}
    entries["action"] = actions or NUMBERS
    vectors = {"vector": "real", "integer-vector": "integer", "profile": "action"}
    if variable.domain in entries:
        return rng.choice(entries[variable.domain])
    if variable.domain in vectors:
        values = rng.choices(entries[vectors[variable.domain]], k=rng.choice([1, 4, 4]))
        return tuple(rng.choices(values, k=size))
    if variable.domain == "set":
        return frozenset(k for k in range(size) if rng.random() < 0.5)
    if variable.domain == "matrix":
        return tuple(tuple(rng.choices(NUMBERS, k=size)) for _ in range(size))
    if variable.domain == "mixed":
        return FunctionTable(tuple(((k, rng.choice(actions)), 1) for k in range(size)))
    if variable.domain == "function":
        keys = (
            tuple(
                random_value(replace(variable, domain=sort), size, actions, rng) for sort in sorts
            )
            for sorts in [variable.parameters] * 20
        )
        return FunctionTable(tuple({key: rng.choice(NUMBERS) for key in keys}.items()))
    directed = variable.domain == "digraph"
    pairs = (itertools.permutations if directed else itertools.combinations)(range(size), 2)
    return Graph(size, frozenset(pair for pair in pairs if rng.random() < 0.6), directed)


def counterexample(statement, rng, tries=25, outcomes=("fails", "undefined")):
    """A small point at which the statement is false or undefined."""
    for size in rng.choices([1, 2, 2, 3, 3], k=tries):
        point = {name: rng.randint(1, 3) for name in statement.sizes}
        actions = range(point["actions"]) if "actions" in point else statement.actions
        for name, variable in statement.variables.items():
            point[name] = random_value(variable, size, actions, rng)
        if outcome(statement, {"N": size, **point}) in outcomes:
            return {"N": size, **point}
    return None
