"""Random arguments for any trusted rule, chosen by the annotations and names of its parameters."""

import inspect
from functools import cache

from prover.grammar import FILES

from gameproof.symbolic.language.build import variable
from gameproof.symbolic.normal_form.functions import array
from gameproof.symbolic.normal_form.logic import indicator
from gameproof.symbolic.normal_form.terms import PLAYER, N, Poly, rank_of, size_of, symbol
from gameproof.symbolic.normal_form.translation import Translation, indices_of
from gameproof.verify.kernel.sorts import fits

# fmt: off
TEXTS = {
    "player": ["i", "j", "0", "i", "j", "N - 1", "n", "1"],
    "number": [
        "0", "1", "2", "t", "n", "N", "i", "r", "-n", "v[i]", "a[i]", "1 - a[i]", "t * v[j]", "1/2",
        "v[i] - v[j]", "adj(G, i, j)", "adj(D, i, j) * v[j]", "deg(G, i) - 1", "sum(a)", "len(S)",
        "a @ A(G) @ a", "exp(t * a[i])", "log(2 + t)", "sqrt(t)", "t // 2", "2**n", "t**(n + 1)",
        "1 / v[i]", "v[n]", "a[n]", "max(v[k] for k in nbrs(G, i))", "n * n - t", "f(i, a[i])",
        "1 / len(actions)", "exp(1)", "log(3)", "sum(f(i, k) for k in range(n))", "dist(G, i, j)",
        "dist(D, i, 0)", "(1 if i in S else 0)", "(t * t - 1) / t", "exp(t) - exp(n)",
        "f(i, a[i])**2 / sum(f(i, y)**2 for y in actions)", "iterate(mix, v, n)[n]",
        "exp(t * sum(a))", "f(i, sum(a)) * a[j]",
    ],
    "vector": [
        "v", "a", "ones", "zeros", "indicator(S)", "switch(a, i, x)", "unit(i)", "A(G) @ v",
        "indicator(spread(S))", "indicator(flip(S))", "indicator(S & nbrs(G, i))", "2 * a",
    ],
    "matrix": [
        "G", "G", "D", "D", "B", "add_edge(G, i, j)", "remove_edge(G, i, j)", "add_edge(D, i, j)",
        "remove_edge(D, i, j)", "isolate(G, i)", "complement(G)", "induced(D, S)", "A(G) + eye",
        "outer(unit(i), ones) + outer(ones, unit(i))", "outer(ones, ones) - eye",
    ],
    "condition": [
        "v[i] >= 0", "v[i] == v[j]", "a[i] == a[j]", "t > 0", "i in S", "i != j", "n * n >= n",
        "sum(a) <= n", "len(S) > 0", "i not in S", "a[0] == 0", "reaches(D, j, i)", "v >= 0",
        "2**n > n", "n < 2", "a[i] == 0 or v[i] > t", "all(1 / v[k] < t for k in players)",
        "all(b[i] <= sum(b) for b in profiles)", "all(len(C) >= t for C in subsets(S))",
        "all(size(F) >= n for F in graphs)", "all(f(k, y) >= 0 for k in players for y in actions)",
        "all(f(i, q) < 2 for q in resources)", "all(v[k] >= v[l] for k, l in edges(D))",
    ],
}
# fmt: on
PLAYERS = ("source", "target", "middle", "tail", "head", "player")
CONSTANTS = {"str": ["exp", "log", "2", "3"], "int": [-1, 0, 1, 2], "bool": [False, True]}


@cache
def pools(position):
    """Terms of each kind, for one of the files."""
    file = FILES[position]
    of = Translation(file.actions, file.names.indices)

    def term(text):
        node = file.expression(text)
        if node.sort == "condition":
            return of.formula(node)
        return (
            array(indices, of.value(node)) if (indices := indices_of(node.sort)) else of.value(node)
        )

    found = {kind: [*map(term, texts)] for kind, texts in TEXTS.items()}
    declared = ((name, x.domain) for name, x in file.variables.items() if not x.parameters)
    found["variable"] = [of.symbol(variable(*pair)) for pair in declared]
    found["variable"] += [symbol(name, PLAYER) for name in "ij"]
    found["number"] += [size_of("resources"), N, *map(indicator, found["condition"][:6])]
    inside = {
        part
        for x in (*found["number"], *found["condition"])
        for part in x.inside
        if part.free <= x.free
    }
    found["factor"] = sorted((part for part in inside if part.is_number), key=rank_of)
    return found


def _drawn(name, annotation, pool, rng):
    text = getattr(annotation, "__name__", "") if "[" not in str(annotation) else ""
    arrays = pool["matrix"] if name in ("graph", "smaller", "larger", "matrix") else pool["vector"]
    numbers = pool["player"] if name in PLAYERS else pool["number"]
    numbers = [N, size_of("resources"), N - 1] if name == "size" else numbers
    options = {
        **CONSTANTS,
        "Variable": pool["variable"],
        "Formula": pool["condition"],
        "Array": arrays,
        "Atom": pool["factor"],
        Poly.__name__: numbers,
    }
    if text in options:
        return rng.choice(options[text])
    kinds = [pool["variable"], pool["condition"], pool["player"], pool["number"], pool["vector"]]
    for _ in range(50):
        values = rng.choices(rng.choice([*kinds, pool["matrix"]]), k=rng.choice([0, 1, 1, 1, 2, 2]))
        for value in (tuple(values), *values):
            if fits(value, annotation):
                return value
    return ()


def arguments_for(lemma, rng):
    pool = pools(rng.randrange(len(FILES)))
    parameters = inspect.signature(lemma).parameters.values()
    return tuple(_drawn(each.name, each.annotation, pool, rng) for each in parameters)
