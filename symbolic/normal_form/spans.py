"""What one `for` clause runs over, and the sum, maximum or `all` along it."""

from collections.abc import Sequence
from dataclasses import dataclass

from . import logic, sums
from .failures import UnsupportedError
from .functions import alternating, exp, log
from .logic import TRUE, conjunction, exists, for_all, indicator
from .sums import total
from .terms import ONE, PLAYER, ZERO, Atom, N, Poly, add, fresh, product, substitute


@dataclass(frozen=True)
class Span:
    """The values that one `for` clause gives to its variables."""

    variables: tuple[Atom, ...]
    guard: Atom = TRUE
    listed: Sequence[Poly | Atom] | None = None
    """Every value of the one variable, when they are few and known."""
    bounds: tuple[Poly, Poly] | None = None
    """For a range in steps of 1, its start and stop."""

    def each(self, body: Atom) -> Atom:
        """The formula that the body holds throughout."""
        body = logic.implication(self.guard, body)
        # A function's values at switched profiles are matched best with the action left open.
        arrays = (arg for part in body.inside if part.op == "apply" for arg in part.args)
        switches = any(isinstance(x, Atom) and self.variables[0] in x.inside for x in arrays)
        if self.listed is None or (switches and self.variables[0].kind == "action"):
            return for_all(self.variables, body)
        return conjunction(*(substitute(body, {self.variables[0]: x}) for x in self.listed))

    def total(self, body: Poly) -> Poly:
        if self.listed is not None:
            return add(substitute(body, {self.variables[0]: x}) for x in self.listed)
        if self.variables[0].kind != "integer":
            return total(self.variables, indicator(self.guard) * body)
        if self.bounds is None:
            raise UnsupportedError("a sum runs over a long range in steps other than 1")
        start, stop = self.bounds
        [k] = fresh([PLAYER], body)
        if all(end in (ZERO, N) or end.is_player or (end - 1).is_player for end in self.bounds):
            return total(
                [k], substitute(indicator(self.guard) * body, {self.variables[0]: k.value})
            )
        if start.is_constant:  # So that sums from 0 and from 1 get one form.
            body = substitute(body, {self.variables[0]: self.variables[0].value + start})
            start, stop = ZERO, stop - start
        ends = [sums.prefix(self.variables, body, end) for end in (start, stop)]
        return indicator(logic.nonnegative(stop - start)) * (ends[1] - ends[0])

    def product(self, body: Poly) -> Poly:
        if self.listed is not None:
            return product(substitute(body, {self.variables[0]: x}) for x in self.listed)
        # The logarithm of an unknown function, such as a chance that may be 0, is of little use.
        unknown = any(factor.op == "apply" for factor in body.atoms)
        if unknown and [variable.is_index for variable in self.variables] == [True]:
            return sums.product_over(self.variables, logic.choice(self.guard, body, ONE))
        return self.product_by_logarithms(body)

    def product_by_logarithms(self, body: Poly) -> Poly:
        negatives = self.total(indicator(logic.positive(-body)))
        sign = indicator(self.each(logic.nonzero(body))) * alternating(negatives)
        return sign * exp(self.total(log(body)))

    def maximum(self, present: Atom, body: Poly) -> tuple[Atom, Poly]:
        """Whether there is a value with the condition `present`, and the largest of them."""
        present = conjunction(self.guard, present)
        if self.listed is None:
            return exists(self.variables, present), sums.maximum(self.variables, present, body)
        some, best = logic.FALSE, ZERO
        for value in self.listed:
            there = substitute(present, {self.variables[0]: value})
            new = substitute(body, {self.variables[0]: value})
            best = logic.choice(there, logic.choice(some, logic.greatest(best, new), new), best)
            some = logic.disjunction(some, there)
        return some, best
