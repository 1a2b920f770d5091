"""The lines of a derivation. Each is checked before it is kept, or another is built on it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import sympy

from ...symbolic.derive import printers
from ...symbolic.derive.expressions import Expression, NoNotationError, Notation
from ...symbolic.language.claims import ClaimFile
from ...symbolic.language.names import is_built_in
from ...symbolic.language.tree import Formula, Variable
from ...symbolic.normal_form.failures import UnsupportedError
from .examiner import OWN, Agreement, Check, DoubtError, Examiner
from .normal_forms import NormalForms

_ANSWERS = ("payoff", "cross_derivative", "four_cycle", "potential", "total")


@dataclass(frozen=True)
class Line:
    """One derived formula, or the reason why it is withheld."""

    key: str
    title: str
    left: str
    """What it is a formula for, in LaTeX."""
    expression: Expression = None
    text: str = ""
    latex: str = ""
    claim_text: str | None = None
    """None if the file gives another meaning to a built-in name in it."""
    by_sympy: bool = False
    agreement: Agreement | None = None
    withheld: str = ""

    @property
    def is_proved(self) -> bool:
        return self.agreement is not None and self.agreement.proved

    @property
    def is_step(self) -> bool:
        """Whether it only leads to an answer."""
        return not (self.key in _ANSWERS or self.key.startswith(("moment", "cumulant", "log_z")))


class Sheet:
    def __init__(self, file: ClaimFile, payoff: Formula) -> None:
        self.file, self.payoff = file, payoff
        leading = {each.value: Variable(each.domain) for each in payoff.parameters[:-2]}
        variables = {**payoff.variables, **leading}
        graphs = {x: v.domain == "digraph" for x, v in variables.items() if "graph" in v.domain}
        self.notation = Notation({*variables, *file.definitions, *file.indices.values()}, graphs)
        own = {"i": "player", "j": "player", "a": "profile", "beta": "real"}
        own |= {"x": "action", "y": "action"}
        names = {letter: self.notation.claim(letter) for letter in own}
        self.names, self.beta = names, sympy.Symbol(names["beta"])
        # A `limit` may bind a variable of the file, which is then not among the payoff's own.
        others = {x: sort for x, sort in file.variables.items() if not is_built_in(x)}
        added = {names[x]: Variable(own[x]) for x in own}
        self.examiner = Examiner(file, payoff, others | variables | added)
        self.forms = NormalForms(payoff, names["i"], names["j"], names["a"], self.notation.taken)
        self.actions = (
            tuple(map(sympy.Rational, file.actions)) if isinstance(file.actions, tuple) else ()
        )
        self.lines: dict[str, Line] = {}

    def _spelt(self, text: str) -> str:
        """`{i}` is the player's name and so on, and `$U` the payoff or an earlier formula."""
        return text.format(**self.names).replace("$", OWN)

    def add(
        self,
        head: str,
        title: str,
        left: str,
        proposal: Expression | Callable[[], str],
        *checks: Sequence[str],
        defined: Sequence[str] = (),
        is_guess: bool = False,
    ) -> Line:
        """Check and keep a formula that sympy derived, or that the normal form can propose.

        `head` is its key, with its parameters. A check is what it is a formula for, what is shown
        for that, and any conditions. What sympy did not derive is shown only if it is proved.
        """
        key, *parameters = re.findall(r"\w+", head)
        by_sympy = isinstance(proposal, sympy.Basic)
        try:
            expression: Any = proposal if by_sympy else self._proposed(proposal)
            terms = map(self.claim_text, expression.args if expression.is_Add else [expression])
            self.examiner.define(key, [self.names[x] for x in parameters], list(terms))
            spelt = (list(map(self._spelt, check)) for check in checks)
            defined = list(map(self._spelt, defined))
            found = [self.examiner.agreement(Check(x, y, given, defined)) for x, y, *given in spelt]
            if (is_guess or not by_sympy) and not all(each.proved for each in found):
                raise DoubtError("it was not proved to hold wherever the payoff is defined")
        except DoubtError as doubt:
            self.lines[key] = Line(key, title, left, withheld=str(doubt))
            return self.lines[key]
        text = self.claim_text(expression)
        hidden = any(
            map(self.file.names.declares, filter(is_built_in, re.findall(r"(\w+)\(", text)))
        )
        agreement = Agreement(
            min(each.points for each in found),
            all(each.in_arrays for each in found),
            all(each.proved for each in found),
        )
        texts = printers.one_line(expression, self.beta), printers.latex(expression, self.beta)
        self.lines[key] = Line(
            key, title, left, expression, *texts, None if hidden else text, by_sympy, agreement
        )
        return self.lines[key]

    def claim_text(self, expression: Expression) -> str:
        return printers.claim_text(expression, self.beta, self.notation)

    def _proposed(self, proposal: Callable[[], str]) -> Expression:
        try:
            return self.notation.expression(self.examiner.read(proposal()))
        except (UnsupportedError, NoNotationError) as error:
            raise DoubtError(str(error)) from None

    def resting_on(self, lines: Sequence[Line], key: str, title: str, left: str) -> Line | None:
        """The line, if it is known already, or has to be withheld since one of these is."""
        for line in lines:
            if line.withheld:
                self.lines.setdefault(key, Line(key, title, left, withheld=f"so is {line.title}"))
        return self.lines.get(key)
