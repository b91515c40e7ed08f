"""The scalar functions beyond log and exp, each for all three number systems at once."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from verify.numeric.errors import OverBudget
from verify.numeric.numbers.arithmetic import Arithmetic, ScalarFunction, Value
from verify.numeric.numbers.exact import as_rational, scalar

_MAX_FACTORIAL = 2_000


def _reciprocal_factorial(x: Fraction) -> Fraction | None:
    if x.denominator > 1:
        return None
    if x > _MAX_FACTORIAL:
        raise OverBudget("a factorial has too many digits")
    return Fraction(1, math.factorial(int(x) - 1)) if x > 0 else Fraction(0)


def _reciprocal_gamma(x: float) -> float:
    if x > 0:
        return math.exp(-math.lgamma(x))
    return 0.0 if x == int(x) else math.sin(math.pi * x) / math.pi * math.exp(min(math.lgamma(1 - x), 709))


def _normal_cdf(ball: Any) -> Any:
    return (-ball / type(ball)(2).sqrt()).erfc() / 2


def _normal_density(arithmetic: Arithmetic, x: Value) -> Value:
    def times(number: Fraction | int, value: Value) -> Value:
        return arithmetic.multiply(arithmetic.constant(scalar(as_rational(number))), value)

    height = arithmetic.inverse(arithmetic.root(times(2, arithmetic.pi())))
    return arithmetic.multiply(height, arithmetic.exp(times(Fraction(-1, 2), arithmetic.multiply(x, x))))


RECIPROCAL_GAMMA = ScalarFunction(_reciprocal_factorial, lambda ball: ball.rgamma(), _reciprocal_gamma)
NORMAL_CDF = ScalarFunction(
    lambda x: None if x else Fraction(1, 2),
    _normal_cdf,
    lambda x: math.erfc(-x / 2**0.5) / 2,
    _normal_density,
)
SINE: ScalarFunction = ScalarFunction(
    lambda x: None if x else x, lambda ball: ball.sin(), math.sin, lambda a, x: a.apply(COSINE, x)
)
COSINE: ScalarFunction = ScalarFunction(
    lambda x: None if x else x + 1, lambda ball: ball.cos(), math.cos, lambda a, x: a.negate(a.apply(SINE, x))
)
ARCTANGENT = ScalarFunction(
    lambda x: None if x else x,
    lambda ball: ball.atan(),
    math.atan,
    lambda a, x: a.inverse(a.add(a.identity(1), a.multiply(x, x))),
)
