"""Sines and cosines, brought down to those of single monomials."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from derive.kernel import Letter, Polynomial, constant, cosine, from_terms, pi, sine
from derive.language import SCALAR
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import projections, signs

MAX_MULTIPLE = 6
_HALF = Fraction(1, 2)


def _pythagoras(angle: Polynomial) -> Lemma:
    """sin² a + cos² a − 1 = 0, from cos(a − a) = 1."""
    turned = infer("sine_odd", angle).times(sine(angle)) - infer("cosine_even", angle).times(cosine(angle))
    return turned - infer("cosine_sum", angle, -angle)


def of_angle(search: Search, part: Letter) -> Iterator[Lemma]:
    (angle,) = part.arguments
    monomial, c = next(iter(angle.terms.items()))
    term, step = (from_terms(SCALAR, {monomial: k}) for k in (c, Fraction(1, c.denominator)))
    right = pi().scaled(_HALF)
    if len(angle) > 1:
        yield from _split(term, angle - term)
    elif c < 0:
        yield from (infer(rule, -angle) for rule in ("sine_odd", "cosine_even"))
    elif 1 < c.numerator <= MAX_MULTIPLE:
        yield from _split(step, angle - step)
    elif angle == pi():
        yield from _split(right, right)
    elif angle == right:
        yield (one := infer("right_angle"))
        yield projections.zero_by_square(
            cosine(right), _pythagoras(right) - one.times(sine(right) + constant(1))
        )
    else:
        yield _pythagoras(angle)
        yield from _split(angle, angle) if c.denominator % 2 == 0 else ()


def _split(first: Polynomial, second: Polynomial) -> Iterator[Lemma]:
    return (infer(rule, first, second) for rule in ("sine_sum", "cosine_sum"))


def bounds(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """1 ± sin a is half of (1 ± sin a)² + cos² a, and so for the cosine."""
    angles = (part.arguments[0] for kind in ("sin", "cos") for part in search.within(goal, kind))
    for angle in dict.fromkeys(angles):
        for own, other in ((sine(angle), cosine(angle)), (cosine(angle), sine(angle))):
            for side in (own, -own):
                yield infer(
                    "added", signs.square(constant(1) + side), signs.square(other), -_pythagoras(angle)
                )
