"""Irreducible factors of a normal form, with its atoms taken as independent unknowns."""

from fractions import Fraction

lazy from flint import fmpz_mpoly_ctx

from .terms import Poly, add, product, remembered, term

_MAX_TERMS = 400


@remembered
def factors(poly: Poly) -> tuple[Fraction, tuple[tuple[Poly, int], ...]]:
    """A rational and some powers whose product is the polynomial, which has no 1/N."""
    alone = any(poly.solved_for(unknown) is not None for unknown in poly.atoms)
    if alone or poly.is_constant or len(poly.terms) > _MAX_TERMS:
        return Fraction(1), ((poly, 1),)
    ring = fmpz_mpoly_ctx.get(("x", len(poly.atoms)), "lex")
    coefficients = {
        tuple(dict(monomial).get(unknown, 0) for unknown in poly.atoms): int(c / poly.content)
        for monomial, c in poly.items
    }
    scale, found = ring.from_dict(coefficients).factor()

    def monomial_of(exponents: tuple[int, ...]) -> Poly:
        pairs = zip(poly.atoms, map(int, exponents), strict=True)
        return product(term([(unknown, n)]) for unknown, n in pairs if n)

    parts = (
        (add(monomial_of(exponents) * int(c) for exponents, c in factor.to_dict().items()), int(n))
        for factor, n in found
    )
    return int(scale) * poly.content, tuple(sorted(parts, key=lambda part: part[0].rank))


def denominator_power(poly: Poly) -> int:
    """The highest power of 1/N."""
    return -min((n for monomial in poly.terms for _, n in monomial if n < 0), default=0)
