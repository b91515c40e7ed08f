"""Intervals with rational ends. Each result encloses the true value, and stays exact while it is short."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from math import factorial, isqrt

from derive.language import Unsupported

_DOWN, _UP = (Context(prec=60, rounding=way) for way in (ROUND_FLOOR, ROUND_CEILING))
_EXACT_BITS, _MOST_BITS = 2_000, 40_000
_PI = Fraction("3.14159265358979323846264338327950288419716939937510")


@dataclass(frozen=True, slots=True)
class Interval:
    low: Fraction
    high: Fraction

    def __add__(self, other: Interval) -> Interval:
        return _short(self.low + other.low, self.high + other.high)

    def __neg__(self) -> Interval:
        return Interval(-self.high, -self.low)

    def __sub__(self, other: Interval) -> Interval:
        return self + -other

    def __mul__(self, other: Interval) -> Interval:
        corners = [a * b for a in {self.low, self.high} for b in {other.low, other.high}]
        return _short(min(corners), max(corners))

    def __truediv__(self, other: Interval) -> Interval:
        _need(other.is_nonzero, "a divisor")
        return self * Interval(1 / other.high, 1 / other.low)

    @property
    def is_nonzero(self) -> bool:
        return self.low > 0 or self.high < 0

    @property
    def exact(self) -> Fraction:
        _need(self.low == self.high, "a whole number")
        return self.low


def point(value: Fraction | int) -> Interval:
    return Interval(Fraction(value), Fraction(value))


ZERO, ONE, PI = point(0), point(1), Interval(_PI, _PI + Fraction(1, 10**50))


def _need(condition: bool, what: str) -> None:
    if not condition:
        raise Unsupported(f"{what} could not be enclosed")


def _decimal(value: Fraction, context: Context) -> Decimal:
    return context.divide(value.numerator, value.denominator)


def _short(low: Fraction, high: Fraction) -> Interval:
    bits = [(end.numerator.bit_length(), end.denominator.bit_length()) for end in (low, high)]
    _need(max(map(max, bits)) < _MOST_BITS, "a huge number")
    if max(map(min, bits)) < (_EXACT_BITS if low == high else _EXACT_BITS // 4):
        return Interval(low, high)
    return Interval(Fraction(_decimal(low, _DOWN)), Fraction(_decimal(high, _UP)))


def _increasing(function: Callable[[Decimal], Decimal], x: Interval) -> Interval:
    """The module `decimal` rounds exp, ln and sqrt correctly, so the next number outward is a bound."""
    low, high = function(_decimal(x.low, _DOWN)), function(_decimal(x.high, _UP))
    return Interval(Fraction(low and _DOWN.next_minus(low)), Fraction(high and _UP.next_plus(high)))


def exp(x: Interval) -> Interval:
    _need(max(-x.low, x.high) < 10_000, "an exponential")
    return ONE if x == ZERO else _increasing(_DOWN.exp, x)


def log(x: Interval) -> Interval:
    _need(x.low > 0, "a logarithm")
    return _increasing(_DOWN.ln, x)


def sqrt(x: Interval) -> Interval:
    _need(x.low >= 0, "a root")
    root = Fraction(isqrt(x.low.numerator), isqrt(x.low.denominator))
    return point(root) if root**2 == x.low == x.high else _increasing(_DOWN.sqrt, x)


def reciprocal_gamma(x: Interval) -> Interval:
    """At multiples of 1/2, with Γ(n + 1/2) = (2n)! √π / (4ⁿ n!)."""
    n, rest = divmod(x.exact, 1)
    _need(n < 2_000 and (rest == 0 or (2 * rest == 1 and n >= 0)), "the gamma function")
    if rest:
        return point(Fraction(4**n * factorial(n), factorial(2 * n))) / sqrt(PI)
    return point(Fraction(1, factorial(n - 1))) if n > 0 else ZERO


def normal_cdf(x: Interval) -> Interval:
    return Interval(_cdf_at(x.low).low, _cdf_at(x.high).high)


def _cdf_at(x: Fraction) -> Interval:
    """Φ(x) = 1/2 + φ(x) Σ x²ᵏ⁺¹/(2k + 1)!!. From k = x² on, each term is at most half the one before."""
    if x < 0:
        return ONE - _cdf_at(-x)
    if x > 9:
        return Interval(_cdf_at(Fraction(9)).low, Fraction(1))
    square, total, term = point(x * x), ZERO, point(x)
    for k in range(1, 60 + 3 * int(x * x)):
        total, term = total + term, term * square / point(2 * k + 1)
    total += Interval(Fraction(0), 2 * term.high)
    return point(Fraction(1, 2)) + total * exp(point(-x * x / 2)) / sqrt(point(2) * PI)
