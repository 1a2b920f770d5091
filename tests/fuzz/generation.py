"""Claim number k, the same on every run: from the grammar, a law, or a law with one change."""

import itertools
import random
import re
from dataclasses import replace
from pathlib import Path

from fuzz.brute_force import Case, points
from fuzz.grammar import Grammar, Scope
from fuzz.meaning import Real, Undefined
from fuzz.wide_grammar import WideGrammar


def laws_in(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.rpartition(": ") for line in lines if line and not line.startswith("#")]


LAWS = {Grammar: laws_in("laws.txt"), WideGrammar: laws_in("wide_laws.txt")}
CHANGES = [
    (r" <= ", [" < ", " == "]),
    (r" >= ", [" > ", " == "]),
    (r" > ", [" >= ", " != "]),
    (r" < ", [" <= "]),
    (r" \+ ", [" - "]),
    (r"(?<!players) - ", [" + "]),
    (r"(?<![\w.])[0-4](?![\w.])", ["0", "1", "2", "3"]),
    (r"\bN\b", ["(N - 1)", "(N + 1)", "min(N, 3)"]),
    (r"\bi\b", ["j", "0"]),
    (r"\bj\b", ["i"]),
    (r"\bK\(", ["J("]),
    (r"\(u, v\)", ["(v, u)", "(u, u)"]),
    (r"\ball\(", ["any("]),
    (r"\bany\(", ["all("]),
    (r"\bmax\(", ["min("]),
    (r"\bmean\(", ["sum("]),
    (r"\bnot ", [""]),
    (r"\bL\(G\)", ["A(G)"]),
    (r"\bnbrs\(G, \w\)", ["players"]),
    (r"\bconnected\(", ["regular(", "bipartite("]),
    (r"\bdeg\(G, ", ["deg(H, "]),
    (r" \| ", [" & ", " - "]),
    (r" & ", [" | "]),
    (r"\bC\b", ["E", "players"]),
    (r"\blambda_max\b", ["lambda_min", "spectral_radius"]),
    (r"\bremove_edge\b", ["add_edge"]),
    (r"\bcoarse_correlated\b", ["correlated"]),
    (r"\breals\b", ["integers"]),
    (r"\bG\b", ["H"]),
    (r"\bt\b(?=[^,)])", ["r"]),
    (r"[^;]+; ", [""]),
    (r"[^;]+; ", [""]),
]


def law(grammar):
    allowed = {"": True, "finite": grammar.finite, "undirected": not grammar.directed}
    return grammar.rng.choice([text for needs, _, text in LAWS[type(grammar)] if allowed[needs]])


def mutant(grammar):
    text, rng = law(grammar), grammar.rng
    places = [(match, options) for old, options in CHANGES for match in re.finditer(old, text)]
    if not places:
        return text
    match, options = rng.choice(places)
    new = rng.choice([option for option in options if option != match[0]])
    return text[: match.start()] + new + text[match.end() :]


def free_form(grammar):
    return grammar.condition(Scope(("i", "j")), 2)


def fitted(case, grammar):
    """A bound that is tight on the cases with up to three players: true, or false only later."""
    quantity = grammar.number(Scope(("i", "j")), 2)
    known, values = replace(case, says=quantity).trimmed(), []
    for point in itertools.chain(*(points(known, size, grammar.rng) for size in (1, 2, 3))):
        try:
            if all(known.evaluate(text, point) for text in known.given):
                values.append(known.evaluate(quantity, point))
        except Undefined:
            continue
    values = [value for value in values if not isinstance(value, Real)] or [0]
    return grammar.rng.choice([f"{quantity} <= {max(values)}", f"{quantity} >= {min(values)}"])


def generate(number):
    rng = random.Random(number)
    grammar = (Grammar if number % 8 == 7 else WideGrammar)(rng)
    extra = (grammar.assumption(Scope(("i",)), 0),) if rng.random() < 0.25 else ()
    case = Case("", extra, grammar.variables, grammar.definitions(), grammar.actions)
    (source,) = rng.choices([law, mutant, free_form, fitted], [35, 42, 11, 12])
    *given, says = (fitted(case, grammar) if source is fitted else source(grammar)).split(";")
    return replace(case, says=says.strip(), given=(*extra, *map(str.strip, given))).trimmed()
