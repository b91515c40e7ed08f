"""The letter for the unit step, by which every indicator is defined."""

from __future__ import annotations

from fractions import Fraction

from derive.kernel.core.polynomials import Polynomial, constant
from derive.kernel.theories.functions import _applied, _function, _scalar


def unit_step(scalar: Polynomial) -> Polynomial:
    """A positive number in front makes no difference, so it is divided out."""
    terms = _scalar(scalar).terms
    if not any(atoms for atoms, _ in terms):
        return constant(int(sum(terms.values()) > 0))
    leading = abs(Fraction(terms[max(terms)]))
    return _applied(_UNIT_STEP, scalar.scaled(1 / leading))


_UNIT_STEP = _function("step", unit_step)
