"""The unknowns of one solver query, and what is known about them apart from the claim."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from typing import Any

from ....symbolic.exact.reals import Real
from ....symbolic.exact.values import Graph
from . import terms
from .terms import Scalar, Term, Truth, UnsupportedError, both, compared, either, negated

_BOUND = "bound"
_MAX_APPLICATIONS = 3000


def flattened(value: Any) -> Iterator[Scalar]:
    if isinstance(value, tuple):
        for entry in value:
            yield from flattened(entry)
    elif isinstance(value, Graph):
        yield from (
            int(pair in value.edges) for pair in itertools.product(range(value.nodes), repeat=2)
        )
    elif isinstance(value, frozenset):
        yield sum(1 << player for player in value)
    else:
        yield value


@dataclass(frozen=True)
class Application:
    function: str
    arguments: tuple[Any, ...]
    value: Term


class Letters:
    """Their names are ours, so nothing that a user typed reaches a solver."""

    def __init__(self) -> None:
        self.sorts: dict[str, str] = {}
        self.facts: list[Truth] = []
        self.applications: dict[tuple[str, ...], Application] = {}
        self._roots: dict[tuple[str, int], Term] = {}
        self.constants: dict[str, Real] = {}
        self._with_letters: list[Application] = []
        self._serials = itertools.count()

    def unknown(self, *, whole: bool = False) -> Term:
        name = f"v{next(self._serials)}"
        self.sorts[name] = "Int" if whole else "Real"
        return terms.atom(f"(to_real {name})" if whole else name, linear=not whole)

    def bound(self, *, whole: bool = False) -> tuple[tuple[str, str], Term]:
        """A letter for a quantifier or a derivative: its declaration, and itself."""
        name = f"{_BOUND}{next(self._serials)}_"
        return (name, "Int" if whole else "Real"), terms.atom(
            f"(to_real {name})" if whole else name
        )

    def root(self, x: Scalar, degree: int) -> Term:
        """The root that is not negative. Of a negative number it is arbitrary."""
        key = _outside_binders(x), degree
        if key not in self._roots:
            root = self._roots[key] = self.unknown()
            is_root = both(compared("ge", root, 0), compared("eq", prod([root] * degree), x))
            self.facts.append(either(compared("lt", x, 0), is_root))
        return self._roots[key]

    def constant(self, number: Real) -> Term:
        """A letter for an irrational number, of which a solver would know nothing."""
        letter = self.unknown()
        self.constants[letter.text] = number
        return letter

    def applied(self, function: str, arguments: tuple[Any, ...]) -> Term:
        """An unknown for each application, equal wherever the arguments are (Ackermann)."""
        entries = list(flattened(arguments))
        key = (function, *map(_outside_binders, entries))
        if key not in self.applications:
            new = Application(function, arguments, self.unknown())
            symbolic = any(isinstance(entry, Term) for entry in entries)
            for old in self.applications.values() if symbolic else self._with_letters:
                if old.function == function:
                    pairs = zip(entries, flattened(old.arguments), strict=True)
                    same = both(*(compared("eq", x, y) for x, y in pairs))
                    self.facts.append(either(negated(same), compared("eq", new.value, old.value)))
            self._with_letters += [new] * symbolic
            self.applications[key] = new
            if len(self.facts) + len(self.applications) > _MAX_APPLICATIONS:
                raise UnsupportedError
        return self.applications[key].value

    def script(self, goal: Truth) -> str:
        """A whole SMT-LIB script that is satisfiable if the goal is."""
        assertions = [
            f"(assert {terms.text(fact)})" for fact in (*self.facts, goal) if fact is not True
        ]
        body = "\n".join(assertions)
        if "Int" in self.sorts.values() or "to_real" in body or " Int)" in body:
            logic = "ALL"
        elif terms.is_linear(goal, *self.facts):
            logic = "QF_LRA"
        else:
            logic = "NRA" if "(exists" in body else "QF_NRA"
        declarations = (f"(declare-const {name} {sort})" for name, sort in self.sorts.items())
        return "\n".join([f"(set-logic {logic})", *declarations, body, "(check-sat)", ""])


def _outside_binders(x: Scalar) -> str:
    """The text of a number, which an unknown can stand for only if no binder's letter is in it."""
    if _BOUND in (written := terms.text(x)):
        raise UnsupportedError
    return written
