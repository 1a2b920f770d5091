"""The normal form against the plain evaluator, which shares nothing with it but the parser."""

import itertools
import random
import re
from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from prover.grammar import FILES, expression
from prover.reading import InfiniteError, Point, real

from gameproof.symbolic.exact.evaluator import outcome
from gameproof.symbolic.exact.values import Graph
from gameproof.symbolic.language.build import variable
from gameproof.symbolic.normal_form.definedness import Definedness
from gameproof.symbolic.normal_form.failures import UnsupportedError
from gameproof.symbolic.normal_form.logic import TRUE
from gameproof.symbolic.normal_form.text import Writer
from gameproof.symbolic.normal_form.translation import Translation


def translation_for(file):
    return Translation(file.actions, file.names.indices)


def assignment(point, file):
    players, values = range(point.players), {"N": point.players}
    values |= {members: point.size(members) for members in ("actions", "resources")}
    for name, declared in file.variables.items():
        if declared.parameters:
            continue
        value = point.value(translation_for(file).symbol(variable(name, declared.domain)))
        if declared.domain in ("graph", "digraph"):
            directed = declared.domain == "digraph"
            pairs = (itertools.permutations if directed else itertools.combinations)(players, 2)
            value = Graph(point.players, frozenset(p for p in pairs if value(*p)), directed)
        elif declared.domain == "set":
            value = frozenset(filter(value, players))
        elif declared.domain == "matrix":
            value = tuple(tuple(value(i, j) for j in players) for i in players)
        elif callable(value):
            value = value(0) if declared.domain == "action" else tuple(map(value, players))
        values[name] = value
    return values


def compare(seed):
    """Checks one random expression at a few points, and returns at how many it was defined."""
    rng = random.Random(seed)
    file, text = rng.choice(FILES), expression(rng, "number", rng.choice([2, 2, 3]))
    node, translation, compared = file.expression(text), translation_for(file), 0
    try:
        value, defined = translation.value(node), Definedness(translation)(node)
        for point in (Point((seed, n)) for n in range(3)):
            if not point.value(defined):
                continue
            found = real(point.value(value))
            if abs(found) < 1e12:
                near = Fraction(int(found * 10**12), 10**12)
                claim = file.claim(f"abs({text} - ({near})) < 1/10**9")
                verdict = outcome(claim.statement, assignment(point, file))
                assert verdict in ("holds", "undecided"), (text, near, assignment(point, file))
                compared += verdict == "holds"
    except UnsupportedError, InfiniteError:
        pass
    return compared


def test_normal_forms_have_the_value_of_the_tree():
    assert sum(compare(seed) for seed in range(250)) > 300


@settings(max_examples=60)
@given(st.integers())
@example(2429)  # An edge in an inner sum is no range for the `all` around it.
@example(441576214)  # A matrix's coefficient prints as a sum.
def test_a_printed_normal_form_reads_back(seed):
    rng = random.Random(seed)
    file, sort = rng.choice(FILES[:3]), rng.choice(["number", "vector", "matrix"])
    text = expression(rng, sort, 2)
    if any(word in text for word in ("connected", "tree", "limit", "**n", "prod", "log", "range")):
        return
    if re.search("iterate|fixpoint|dist|reaches|inv|resources", text):
        return
    try:
        value = Translation(file.actions).value(file.expression(text))
    except UnsupportedError:
        return
    again = Translation(file.actions).value(
        file.expression(Writer(file.variables).array(value, sort))
    )
    point = Point(seed)
    if len(file.actions) ** point.players <= 16:
        assert abs(point.value(value - again)) < 1e-30


@pytest.mark.parametrize(
    "identity",
    [
        "trace(A(G)**3) == 6 * triangles(G)",
        "v @ L(G) @ v == sum((v[k] - v[l])**2 for k, l in edges(G))",
        "sum(k for k in players) == N * (N - 1) / 2",
        "sum(1 for k in nbrs(G, i) if k < i) + sum(1 for k in nbrs(G, i) if k > i) == deg(G, i)",
        "sum(1 for b in profiles) == 2 * 2**(N - 1)",
        "var(sum(b) for b in profiles) == N / 4",
        "switch(a, 0, x) @ switch(a, 0, x) == sum(a) - a[0] + x",
    ],
)
def test_identities_need_no_solver(identity):
    assert Translation(FILES[0].actions).formula(FILES[0].expression(identity)) is TRUE
