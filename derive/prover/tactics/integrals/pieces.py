"""An integral before it is a letter, and its parts."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from math import isqrt
from typing import NamedTuple

from derive.kernel import (
    HALF_LINE,
    SPACE,
    Letter,
    Limit,
    Polynomial,
    constant,
    domain_of,
    from_word,
    integral,
    single,
)
from derive.prover.engine.search import Search
from derive.prover.tactics.integrals.pointwise import HALF, ONE, ZERO, coefficients, over


class Integrand(NamedTuple):
    body: Polynomial
    x: Letter
    lower: Limit
    upper: Limit

    @classmethod
    def on_domain(cls, body: Polynomial, point: Letter) -> Integrand:
        domain = domain_of(point)
        return cls(
            body, point, None if domain == SPACE else ZERO, None if domain in (SPACE, HALF_LINE) else ONE
        )

    @property
    def letter(self) -> Letter:
        return next(integral(*self).letters())


def kink(search: Search, whole: Integrand) -> tuple[Letter, Polynomial] | None:
    """An absolute value or a step, and the linear function under it."""
    x = whole.x
    for part in search.within(whole.body, "step"):
        is_averaged = part.random and not whole.body.random()
        if len(coefficients(part.arguments[0], x) or ()) == 2 and not is_averaged:
            return part, part.arguments[0]
    for part in reversed(search.within(whole.body, "root")):
        powers = coefficients(part.arguments[0], x) if part.shape.is_scalar and x in part.leaves else None
        if powers and len(powers) == 3 and (rate := _square_root(powers[2])):
            (atoms, _), c = max(rate.terms.items())
            with suppress(ValueError):
                inside = rate * single(x) + over(powers[1], *atoms).scaled(HALF / c)
                if inside * inside == part.arguments[0]:
                    return part, inside
    return None


def _square_root(value: Polynomial) -> Polynomial | None:
    """Of one monomial that is plainly a square."""
    if len(value) != 1 or (c := Fraction(value.terms[value.monomial])) < 0:
        return None
    half = constant(Fraction(isqrt(c.numerator), isqrt(c.denominator))) * from_word(value.monomial[0][::2])
    return half if half * half == value else None
