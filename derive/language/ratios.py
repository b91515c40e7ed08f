"""A statistic as a ratio: which of its factors are fixed, and which stand above and below the line."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from derive.language.ops.products import Inner, Norm
from derive.language.terms import Inverse, Negative, Number, Power, Product, Root, Term, number

IsFixed = Callable[[Term], bool]

_HALF = Fraction(1, 2)


class Ratio(NamedTuple):
    """scale · above / below, or with the root of `below`. Without a random divisor `below` is None."""

    scale: Term
    above: Term
    below: Term | None = None
    is_root: bool = False


def as_ratio(term: Term, is_fixed: IsFixed) -> Ratio | None:
    """Of an unfolded scalar, wherever it is defined."""
    exponents: dict[Term, Fraction] = defaultdict(Fraction)
    fixed = []
    for base, exponent in _factors(term, Fraction(1), is_fixed):
        if is_fixed(base):
            fixed.append(_raised(base, exponent))
        else:
            exponents[base] += exponent
    above = [_raised(base, exponent) for base, exponent in exponents.items() if exponent > 0]
    match [(base, exponent) for base, exponent in exponents.items() if exponent < 0]:
        case []:
            return Ratio(product_of(fixed), product_of(above))
        case [(below, exponent)] if exponent in (-1, -_HALF):
            return Ratio(product_of(fixed), product_of(above), below, exponent != -1)
        case [(below, exponent)] if exponent == -2:
            return Ratio(product_of(fixed), product_of(above), _raised(below, -exponent))
    return None


def product_of(factors: list[Term]) -> Term:
    return Product(tuple(factors)) if factors[1:] else factors[0] if factors else number(1)


def _factors(term: Term, exponent: Fraction, is_fixed: IsFixed) -> Iterator[tuple[Term, Fraction]]:
    """`exponent` is whole. Nothing is taken out of a root, as that would need the signs of its factors."""
    match term:
        case _ if is_fixed(term):
            yield term, exponent
        case Negative(of):
            yield number(-1), exponent
            yield from _factors(of, exponent, is_fixed)
        case Inverse(of):
            yield from _factors(of, -exponent, is_fixed)
        case Power(base, Number(power)) if power.denominator == 1:
            yield from _factors(base, exponent * power, is_fixed)
        case Product(factors):
            for factor in (each for each in factors if each.shape.is_scalar):
                yield from _factors(factor, exponent, is_fixed)
            if arrays := [each for each in factors if not each.shape.is_scalar]:
                yield product_of(arrays), exponent
        case Norm(of):
            yield Inner(of, of), exponent / 2
        case Root(of):
            inner = as_ratio(of, is_fixed)
            if inner and inner.below is not None and not inner.is_root and is_fixed(inner.above):
                yield Product((Inverse(inner.scale), inner.below)), -exponent / 2  # √(n/S) is 1/√(S/n)
            else:
                yield of, exponent / 2
        case _:
            yield term, exponent


def _raised(base: Term, exponent: Fraction) -> Term:
    base = Root(base) if exponent.denominator == 2 else base
    base = Inverse(base) if exponent < 0 else base
    return base if abs(exponent.numerator) == 1 else Power(base, number(abs(exponent.numerator)))
