"""Prints normal forms as a paper would: factored if that is shorter, with plain conditions."""

import itertools
import operator
import re
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import override

from ...symbolic.normal_form.factors import denominator_power, factors
from ...symbolic.normal_form.logic import negation, nonnegative, positive, zero
from ...symbolic.normal_form.notation import Group, groups, is_coefficient
from ...symbolic.normal_form.terms import (
    SUBSET,
    ZERO,
    Atom,
    N,
    Poly,
    add,
    atom,
    substitute,
    term,
)
from ...symbolic.normal_form.text import Writer, quotient, signed_sum
from ..kernel.cases import fixed_by

_MAX_FACTORED = 60
_MAX_SWITCHES = 4
_TESTS = {"<=": operator.le, ">": operator.gt, "==": operator.eq, "!=": operator.ne}
_PER_PLAYER = term([(N.atoms[0], -1)])


class ReadableWriter(Writer):
    """What it prints is right wherever the `known` formulas hold."""

    def __init__(self, taken: Collection[str], known: Sequence[Atom] = ()) -> None:
        super().__init__(taken)
        self._known, self._changes = known, [fixed_by(formula) for formula in known]
        self.per_player: Collection[Atom] = ()
        """The parameters that the user divides by N, as in `theta/N`."""

    @override
    def simplified[T: (Poly, Atom)](self, value: T) -> T:
        for changes in self._changes:
            value = substitute(value, changes)
        return value

    @override
    def is_nonnegative(self, poly: Poly) -> bool:
        bounds = (
            negation(x).args[0] * -1 if x.op == "not" else x.args[0]
            for x in self._known
            if "positive" in (x.op, negation(x).op)
        )
        return any(map(super().is_nonnegative, (poly, *(poly - bound for bound in bounds))))

    @override
    def poly(self, poly: Poly) -> str:
        text = super().poly(poly := self._with_maxima(self._with_ranges(poly)))
        return min(text, self._factored(poly) or text, key=len)

    @override
    def formula(self, formula: Atom) -> str:
        pair = formula.op == "and" and len(formula.args) == 2
        return super().formula((pair and equation_of(*formula.args)) or formula)

    @override
    def comparison(self, poly: Poly, sign: str) -> str:
        if text := self._in_logic(poly, sign):
            return text
        poly = self._with_maxima(self._with_ranges(poly))
        powers = poly.powers_of(N.atoms[0])
        linear = {*powers} == {0, 1} and not is_coefficient(poly)
        if linear and not powers[0].free.isdisjoint(self.per_player):
            poly *= _PER_PLAYER
        text, product = super().comparison(poly, sign), self._factored(poly * (1 / poly.content))
        if product is None or not (")**2" in product or ") * (" in product):
            return text
        if product.startswith("-"):
            product, sign = product[1:], sign.translate(str.maketrans("<>", "><"))
        return f"{product} {sign} 0" if len(product) < 1.1 * len(text) else text

    def _in_logic(self, poly: Poly, sign: str) -> str | None:
        """A comparison of indicators that holds, or fails, for just one choice of their values."""
        switches = poly.atoms
        if not (0 < len(switches) <= _MAX_SWITCHES and all(switch.boolean for switch in switches)):
            return None
        if len(switches) > 1 and not any(self._atom(x).startswith("(1 if ") for x in switches):
            return None
        rows: dict[bool, list[tuple[bool, ...]]] = {True: [], False: []}
        for row in itertools.product((False, True), repeat=len(switches)):
            on = {switch for switch, value in zip(switches, row, strict=True) if value}
            total = sum(c for monomial, c in poly.items if on.issuperset(dict(monomial)))
            rows[_TESTS[sign](total, 0)].append(row)
        for holds, joint in ((True, " and "), (False, " or ")):
            if len(rows[holds]) == 1:
                pairs = zip(switches, rows[holds][0], strict=True)
                text = joint.join(self._literal(switch, value == holds) for switch, value in pairs)
                return text if len(switches) == 1 else f"({text})"
        return None

    def _literal(self, switch: Atom, on: bool) -> str:
        if switch.op == "holds":
            return self.operand(switch.args[0] if on else negation(switch.args[0]))
        text = self._atom(switch)
        if not (text.startswith("(1 if ") and text.endswith(" else 0)")):
            return f"{text} == {int(on)}"
        if on:
            return text[6:-8]
        is_action = switch.op == "plays" and switch.args[0].data.domain != SUBSET
        return (
            " != ".join(text[6:-8].rsplit(" == ", 1))
            if is_action
            else text[6:-8].replace(" in ", " not in ", 1)
        )

    def _factored(self, poly: Poly) -> str | None:
        if not 1 < len(poly.terms) <= _MAX_FACTORED or is_coefficient(poly):
            return None
        below = denominator_power(poly)
        scale, parts = factors(poly * N**below)
        if len(parts) == 1 and parts[0][1] == 1:
            return None
        powers = []
        for part, n in parts:
            if below >= n and len(part.terms) > 1 and N.atoms[0] in part.atoms:
                part, below = part * _PER_PLAYER, below - n
            if part.as_atom and part.as_atom.op == "inverse":
                part, n = part.as_atom.args[0], -n
            text = Writer.poly(self, part)
            if text.startswith("-") or (scale < 0 and n % 2 and " - " in text):
                text, scale = Writer.poly(self, -part), scale * (-1) ** n
            powers.append((text if len(part.terms) == 1 and part.as_atom else f"({text})", n))
        powers.sort(key=lambda power: len(power[0]))
        return quotient(scale, [*powers, ("N", -below)])

    @override
    def terms(self, parts: Sequence[Group]) -> str:
        """With a coefficient that several terms share in front: `theta/N * (a[i] + a[j])`."""
        shared: dict[Group, list[Group]] = {}
        for scale, powers in parts:
            front = tuple(power for power in powers if is_coefficient(power[0]))
            rest = Group(Fraction(1), tuple(power for power in powers if power not in front))
            key = Group(scale, front) if front and rest.powers else Group(scale, powers)
            shared.setdefault(key, []).append(rest)
        texts = []
        for key, rests in shared.items():
            if len(rests) > 1:
                texts.append(f"{self._group(key)} * ({super().terms(rests)})")
            else:
                own = tuple(power for power in rests[0].powers if power not in key.powers)
                texts.append(self._group(Group(key.scale, (*key.powers, *own))))
        return signed_sum(texts)

    @override
    def _atom(self, factor: Atom) -> str:
        if factor.op == "written":
            return factor.data
        logs = [a for a in factor.args[0].atoms if a.op == "log"] if factor.op == "exp" else []
        if len(logs) == 1 and positive(logs[0].args[0]) in self._known:
            powers = factor.args[0].powers_of(logs[0])
            if {*powers} == {1}:
                texts = (self.poly(poly) for poly in (logs[0].args[0], powers[1]))
                return "**".join(text if text.isalnum() else f"({text})" for text in texts)
        if factor.op == "sum" and (parts := groups(factor.value))[0].powers != ((factor.value, 1),):
            text = self.terms(parts)  # In a divisor too, a sum may be a degree.
            return text if re.fullmatch(r"\w+\([^()]*\)", text) else f"({text})"
        return super()._atom(factor)

    @override
    def _binder(self, binder: Atom, clauses: str) -> str:
        text = super()._binder(binder, clauses)
        switch = binder.args[0].as_atom if isinstance(binder.args[0], Poly) else None
        if switch and switch.boolean and text.startswith("sum((1 if "):
            term = self._atom(switch)
            if text.startswith(f"sum({term} for "):
                return f"sum(1{text[len(term) + 4 : -1]} if {term[6:-8]})"
        return text

    def _with_ranges(self, poly: Poly) -> Poly:
        """The normal form has a sum from a to b as one to b less one to a."""
        sums = [factor for factor in poly.atoms if factor.op == "prefix"]
        for upper, lower in itertools.permutations(sums, 2):
            (body, stop), (other, start), scale = (
                upper.args,
                lower.args,
                poly.powers_of(upper).get(1),
            )
            paired = scale and body == other and poly.powers_of(lower).get(1) == -scale
            if (
                scale
                and paired
                and self.is_nonnegative((stop - start) * (1 / (stop - start).content))
            ):
                with self.binding(upper.bound):
                    ends = f"{self.poly(start)}, {self.poly(stop)}"
                    text = (
                        f"sum({self.poly(body)} for {self.name(upper.bound[0])} in range({ends}))"
                    )
                return self._with_ranges(
                    poly + scale * (written(text).value - upper.value + lower.value)
                )
        return poly

    def _with_maxima(self, poly: Poly) -> Poly:
        """Writes x times the indicator of x > 0 as max(0, x), and -max(-x) as min(x)."""
        for largest in (a for a in poly.atoms if a.op == "max" and a.args[1]):
            if all(c < 0 for _, c in largest.args[1].items):
                turned = atom("max", largest.args[0], -largest.args[1], bound=largest.bound)
                least = -written(f"min{self._atom(turned)[3:]}").value
                poly = add(part * least**n for n, part in poly.powers_of(largest).items())
        for switch in poly.atoms:
            if switch.op == "holds" and switch.args[0].op == "positive":
                x, powers = switch.args[0].args[0], poly.powers_of(switch)
                scale = powers[1].content
                if powers[1] in (x * scale, x * -scale):
                    largest = written(f"max(0, {self.poly(x * scale)})").value
                    poly = powers.get(0, ZERO) + (largest if powers[1] == x * scale else -largest)
                    return self._with_maxima(poly)
        return poly


def equation_of(left: Atom, right: Atom) -> Atom | None:
    """x == y, from x <= y and y <= x."""
    strict = negation(left)
    mirrored = strict.op == "positive" and right is nonnegative(strict.args[0])
    return zero(strict.args[0]) if mirrored else None


def written(text: str) -> Atom:
    """A factor that only prints."""
    return atom("written", data=text)
