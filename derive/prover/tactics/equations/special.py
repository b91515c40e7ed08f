"""Equations between values of the gamma function, and of the normal distribution function."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from derive.kernel import Letter, constant
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import signs

MAX_SHIFT = 12
_HALF = constant(Fraction(1, 2))


def of_gamma(search: Search, part: Letter) -> Iterator[Lemma]:
    """The recurrence, from this argument to each other one that differs by a whole number."""
    (argument,) = part.arguments
    others = [other.arguments[0] for other in search.known("rgamma") if other != part]
    for other in (*others, _HALF, constant(1)):
        gap = (other - argument).terms
        shift = Fraction(gap.get(((), ()), 0))
        if len(gap) == bool(shift) and shift.denominator == 1 and abs(shift) <= MAX_SHIFT:
            steps = range(int(shift)) if shift > 0 else range(int(shift), 0)
            yield from (infer("gamma_recurrence", argument + constant(step)) for step in steps)
            yield from [infer("gamma_half")] * (other == _HALF)
    if sign := signs.positive(search, argument, effort=1):
        yield infer("invertible", infer("gamma_sign", sign))


def of_cdf(search: Search, part: Letter) -> Iterator[Lemma]:
    yield infer("cdf_reflection", *part.arguments)
    yield infer("cdf_sign", *part.arguments)
    yield infer("cdf_sign", -part.arguments[0])
