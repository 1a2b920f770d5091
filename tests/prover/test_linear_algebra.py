"""The rules on matrices against the exact evaluator, and the prover on true and false claims."""

import inspect
import itertools
import math
import random
from fractions import Fraction
from functools import cache

import pytest
import sympy

from gameproof import loads
from gameproof.symbolic.exact.evaluator import outcome
from gameproof.symbolic.normal_form.logic import TRUE, disjuncts, negation, positive, zero
from gameproof.symbolic.normal_form.terms import MATRIX, REAL, VECTOR, substitute, symbol
from gameproof.symbolic.normal_form.text import Writer
from gameproof.verify.findings import NoProof, Proof
from gameproof.verify.kernel.checker import all_rules
from gameproof.verify.kernel.rules.matrices import dot
from gameproof.verify.prover import prove as proving

FILE = loads("""
actions = "[0, inf)"
[variables]
G = "graph"
H = "graph"
D = "digraph"
M = "matrix"
a = "profile"
b = "profile"
u = "vector"
v = "vector"
x = "vector"
i = "player"
s = "real"
t = "real"
[define]
"U(G, i, a)" = "a[i] - a[i]**2 / 2 - t * a[i] * sum(a[j] for j in nbrs(G, i))"
"katz(G)" = "inv(eye - t * A(G)) @ ones"
""")
M, U, V, X = symbol("M", MATRIX), *(symbol(name, VECTOR) for name in "uvx")
S, T = (symbol(name, REAL).value for name in "st")
ARGUMENTS = {"matrix": [M], "left": [False, True], "rank": [S], "later": [T], "scale": [S]}
ARGUMENTS |= {"value": [T], "other": [V]}
RULES = [
    rule.lemma
    for rule in all_rules().values()
    if rule.lemma.__module__.rpartition(".")[2] in ("matrices", "spectra")
]


@cache
def matrices():
    """Each with its eigenvectors on both sides, if all are rational. Many are singular."""
    rng, found = random.Random(0), []
    for size, low, symmetric in itertools.product((1, 2, 2, 3, 3), (0, -2), (0, 1)):
        for rational in (True, True, False):
            while True:
                matrix = sympy.Matrix(size, size, lambda *_, low=low: rng.randint(low, 2))
                matrix += matrix.T * symmetric
                roots = matrix.charpoly().ground_roots()
                if (splits := sum(roots.values()) == size) or not rational:
                    break
            shifted = (x - root * sympy.eye(size) for x in (matrix, matrix.T) for root in roots)
            vectors = [vector for x in shifted for vector in x.nullspace()]
            found.append((matrix, vectors, splits))
    return found


def exact(vector):
    return tuple(Fraction(int(entry.p), int(entry.q)) for entry in vector)


@cache
def statement_of(formula):
    return FILE.claim(Writer({*"Muvxst"}).formula(formula)).statement


def truth(formula, point, candidates):
    """True, False, or None where the language leaves it undefined."""
    if formula.op == "not":
        inner = truth(formula.args[0], point, candidates)
        return None if inner is None else not inner
    if formula.op == "and":
        values = (truth(part, point, candidates) for part in formula.args)
    elif formula.op == "all" and formula.bound[0].kind == "vector":
        # All else that is said of a unit vector holds of its multiples.
        body = substitute(formula.args[0], {formula.bound[0]: X})
        body = substitute(body, {zero(dot(X, X) - 1): positive(dot(X, X))})
        values = (truth(body, {**point, "x": exact(x)}, ()) for x in candidates)
    else:
        return {"holds": True, "fails": False}.get(outcome(statement_of(formula), point))
    undefined = False
    for value in values:
        if value is False:
            return False
        undefined |= value is None
    return None if undefined else True


@pytest.mark.parametrize("lemma", RULES, ids=lambda lemma: lemma.__name__)
def test_a_rule_holds_of_small_matrices(lemma):
    rng, applied = random.Random(lemma.__name__), 0
    choices = [
        (1, -1) if parameter.annotation is int else ARGUMENTS.get(name, [U])
        for name, parameter in inspect.signature(lemma).parameters.items()
    ]
    for args, (matrix, own, splits) in itertools.product(itertools.product(*choices), matrices()):
        formula, size = lemma(*args), matrix.rows
        needs_witness = any(v.kind == "vector" for x in formula.inside for v in x.bound)
        if needs_witness and not splits:
            continue
        plain = [sympy.Matrix([rng.randint(-1, 2) for _ in range(size)]) for _ in range(2)]
        u, v = (rng.choice([*own, *plain]) for _ in range(2))
        s, t = (rng.choice([1, 1, size, 2, 0, -1, Fraction(3, 2)]) for _ in range(2))
        if rng.random() < 0.3 and any(u):
            t = s * exact([u.dot(matrix * u) / u.dot(u)])[0]
        rows = tuple(exact(matrix.row(k)) for k in range(size))
        point = {"N": size, "M": rows, "u": exact(u), "v": exact(v), "s": s, "t": t}
        across = (p * q.dot(u) - q * p.dot(u) for p, q in itertools.combinations(own, 2))
        candidates = [*own, *(-x for x in own), *across] if needs_witness else []
        assert truth(formula, point, candidates), (args, point)
        premises = [negation(part) for part in disjuncts(formula)[:1] if part is not formula]
        applied += all(truth(x, point, candidates) for x in premises or [TRUE])
    assert applied >= 5


def proof_of(line):
    given, _, says = line.rpartition("|-")
    claim = FILE.claim(says.strip(), [text.strip() for text in given.split(";") if text.strip()])
    return proving.prove(claim.statement, math.inf)


# Each true claim has a false twin, which lacks one side condition or is a little too strong.
TWINS = [
    ("t > 0; t * lambda_max(A(G)) < 1 |- katz(G) >= 1", "< 1 |-", "<= 1 |-"),
    (
        "stochastic(M); 0 < t < 1 |- sum(u @ inv(eye - t * M)) * (1 - t) == sum(u)",
        "t * M",
        "t * transpose(M)",
    ),
    ("M >= 0; u > 0; M @ u <= t * u |- spectral_radius(M) <= t", "u > 0", "u >= 0"),
    ("t > 0; t * lambda_min(A(G)) > -1; nash(G, a); nash(G, b) |- a == b", "> -1", ">= -1"),
    ("G <= H |- lambda_max(A(G)) <= lambda_max(A(H))", "_max", "_min"),
    ("N > 1; connected(G) |- eig(L(G), N - 1) > 0", "N > 1;", ""),
    ("symmetric(M) |- lambda_max(M) >= M[i, i]", "symmetric(M)", ""),
    ("spectral_radius(A(D)) < 1 |- det(eye + A(D)) != 0", "< 1", "<= 1"),
    ("det(M) != 0 |- inv(M) @ (M @ u) == u", "(M @ u)", "(u @ M)"),
]


@pytest.mark.parametrize(("line", "old", "new"), TWINS)
def test_a_claim_is_proved_and_its_false_twin_is_not(line, old, new, monkeypatch):
    assert isinstance(proof_of(line), Proof)
    monkeypatch.setattr(proving, "TOTAL_WORK", 1500)
    assert isinstance(proof_of(line.replace(old, new)), NoProof)
