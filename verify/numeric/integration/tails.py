"""A bound on the integral of a formula near w = 0 or w = ∞, from how fast each of its parts grows there.

With w = exp(±s), everything is bounded for all s ≥ `start` at once.
"""

from __future__ import annotations

from functools import reduce
from typing import Any, NamedTuple

from verify.numeric.integration.formulas import Expression
from verify.numeric.numbers.exact import Rational, ball, rational
from verify.numeric.numbers.special import NORMAL_CDF

_ZERO = rational(0)
_MAX_RATE = 1_000


class _Unbounded(Exception):
    """No bound is known, which does not show that there is none."""


class _Growth(NamedTuple):
    """At each s, the value is c · exp(rate · s) · s^order · exp(exponent), for some c in `factor`."""

    factor: Any
    rate: Rational = _ZERO
    order: Rational = _ZERO
    exponent: _Growth | None = None  # it is unbounded, and has no exponent of its own

    @property
    def scale(self) -> tuple[Rational, Rational]:
        return self.rate, self.order


def tail_bound(body: Expression, direction: int, start: int) -> Any | None:
    """An upper bound on ∫ |body| dw beyond s = start ≥ 1. The direction is 1 for w → ∞, and −1 for w → 0."""
    tail = _Tail(direction, start)
    try:
        height, decay = tail.envelope(tail.times(tail.growth(body), _Growth(ball(1), rational(direction))))
    except _Unbounded:
        return None
    return ball(0) if height.is_zero() else (height / decay).upper() if decay > 0 else None


def _up_to(height: Any) -> Any:
    return ball(0).union(height)


class _Tail:
    def __init__(self, direction: int, start: int) -> None:
        self.direction, self.start = direction, ball(start)

    def growth(self, formula: Expression) -> _Growth:
        parts = [self.growth(part) for part in formula.parts]
        match formula.kind:
            case "polynomial":
                terms = (
                    _Growth(ball(c), rational(self.direction * sum(k))) for k, c in formula.detail.terms()
                )
                return reduce(self.plus, terms, _Growth(ball(0)))
            case "ball":
                return _Growth(formula.detail)
            case "sum":
                return self.plus(*parts)
            case "product":
                return self.times(*parts)
            case "power":
                return self.power(parts[0], formula.detail)
            case "exp":
                return self.exp(parts[0])
            case "log":
                return self.log(parts[0])
            case "abs":
                return parts[0]._replace(factor=abs(parts[0].factor))
            case "step":
                sign = parts[0].factor
                return _Growth(ball(1) if sign > 0 else ball(0) if sign < 0 else _up_to(1))
        (of,) = parts
        if formula.detail is NORMAL_CDF and of.scale > (0, 0):
            if not of.factor < 0:
                return _Growth(_up_to(1))
            square = self.times(_Growth(ball(-0.5)), self.times(of, of))  # Φ(z) ≤ exp(−z²/2) for z ≤ 0
            return self.times(_Growth(_up_to(1)), self.exp(square))
        return _Growth(formula.detail.of_ball(self.values(of)))

    def envelope(self, a: _Growth) -> tuple[Any, Any]:
        """A height and a decay, so that |a| ≤ height · exp(−decay · (s − start))."""
        start = self.start
        level = a.rate * start + a.order * start.log()
        slope = a.rate + max(a.order, _ZERO) / start
        if (exponent := a.exponent) is not None:
            top, (rate, order) = exponent.factor.upper(), exponent.scale
            # A negative multiple of a convex function lies below its tangent.
            is_concave = top < 0 and (order == 0 or order >= 1)
            if not is_concave and exponent.scale != (0, 1):
                raise _Unbounded
            value = top * (rate * start + order * start.log()).exp()
            level, slope = level + value, slope + value * (rate + order / start)
        return (a.factor.abs_upper() * level.exp()).upper(), (-slope).lower()

    def values(self, a: _Growth) -> Any:
        """A ball that holds every value."""
        if a.scale == (0, 0) and a.exponent is None:
            return a.factor
        height, decay = self.envelope(a._replace(factor=ball(1)))
        if not decay >= 0:
            raise _Unbounded
        return a.factor * _up_to(height)

    def plus(self, a: _Growth, b: _Growth) -> _Growth:
        if a.factor.is_zero() or b.factor.is_zero():
            return b if a.factor.is_zero() else a
        for large, small in ((a, b), (b, a)):
            try:
                ratio = self.times(small, self.power(large._replace(factor=ball(1)), rational(-1)))
                return large._replace(factor=large.factor + self.values(ratio))
            except _Unbounded:
                continue
        if a.exponent is None and b.exponent is None:
            raise _Unbounded
        return self.plus(self._flattened(a), self._flattened(b))

    def _flattened(self, a: _Growth) -> _Growth:
        """A weaker bound, with no exponent."""
        if a.exponent is None:
            return a
        height, decay = self.envelope(a)
        whole = _MAX_RATE if decay > _MAX_RATE else decay.floor().unique_fmpz()
        if whole is None:
            raise _Unbounded
        return _Growth(ball(0, (height * (whole * self.start).exp()).upper()), -rational(whole))

    def times(self, a: _Growth, b: _Growth) -> _Growth:
        factor, exponent = a.factor * b.factor, a.exponent or b.exponent
        if a.exponent and b.exponent:
            merged = self.exp(self.plus(a.exponent, b.exponent))
            factor, exponent = factor * merged.factor, merged.exponent
        return _Growth(factor, a.rate + b.rate, a.order + b.order, exponent)

    def power(self, a: _Growth, exponent: Rational) -> _Growth:
        if exponent.q == 1 and exponent >= 0:
            factor = reduce(lambda x, y: x * y, [a.factor] * int(exponent.p), ball(1))
        elif a.factor > 0 or (exponent.q == 1 and a.factor < 0):
            factor = a.factor ** (int(exponent.p) if exponent.q == 1 else ball(exponent))
        else:
            raise _Unbounded
        inner = a.exponent and a.exponent._replace(factor=a.exponent.factor * exponent)
        return _Growth(factor, a.rate * exponent, a.order * exponent, inner)

    def exp(self, a: _Growth) -> _Growth:
        if a.factor.is_zero():
            return _Growth(ball(1))
        if a.exponent is None and a.scale > (0, 0):
            return _Growth(ball(1), exponent=a)
        return _Growth(self.values(a).exp())

    def log(self, a: _Growth) -> _Growth:
        if not a.factor > 0:
            raise _Unbounded
        multiple = a.rate + a.order * _up_to(ball(0.375))  # of s, as 0 ≤ log s ≤ s/e
        total = self.plus(_Growth(a.factor.log()), _Growth(multiple, order=rational(1)))
        return self.plus(total, a.exponent) if a.exponent else total
