"""Letters for 1/Γ and for the normal distribution function Φ. Both are total."""

from __future__ import annotations

from fractions import Fraction
from math import factorial

from derive.kernel.core.polynomials import Polynomial, constant
from derive.kernel.theories.functions import _applied, _function, _scalar

_MAX_FACTORIAL = 200


def reciprocal_gamma(scalar: Polynomial) -> Polynomial:
    terms = _scalar(scalar).terms
    value = terms.get(((), ()), 0)
    if len(terms) == bool(value) and value.denominator == 1 and value <= _MAX_FACTORIAL:
        return constant(Fraction(1, factorial(int(value) - 1)) if value > 0 else 0)
    return _applied(_RECIPROCAL_GAMMA, scalar)


def normal_cdf(scalar: Polynomial) -> Polynomial:
    return _applied(_NORMAL_CDF, scalar) if _scalar(scalar) else constant(Fraction(1, 2))


_RECIPROCAL_GAMMA = _function("rgamma", reciprocal_gamma)
_NORMAL_CDF = _function("cdf", normal_cdf)
