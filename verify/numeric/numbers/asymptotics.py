"""Asymptotic expansions as n grows, with exact or ball matrices for coefficients and a bound on the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from math import factorial, prod
from typing import Any, NamedTuple

from verify.numeric.errors import Indeterminate, Undefined
from verify.numeric.numbers.arithmetic import Value
from verify.numeric.numbers.exact import EXACT, as_rational, ball, eye, is_exact, is_zero, scalar

_MOST_EXACT_TERMS = 40
_NEGLIGIBLE = Fraction(1, 10**9)  # a base that stands for "smaller than any that occurs"


class Scale(NamedTuple):
    """e^(rate·n) · baseⁿ · n^power · (log n)^logs."""

    rate: Fraction | int = 0
    base: Fraction | int = 1
    power: Fraction | int = 0
    logs: Fraction | int = 0

    def times(self, other: Scale) -> Scale:
        return Scale(
            self.rate + other.rate, self.base * other.base, self.power + other.power, self.logs + other.logs
        )

    def to_the(self, exponent: Fraction | int) -> Scale:
        if self.base != 1 and exponent.denominator > 1:
            raise Indeterminate
        base = Fraction(self.base) ** int(exponent) if self.base != 1 else 1
        return Scale(self.rate * exponent, base, self.power * exponent, self.logs * exponent)


ONE, N, LOG = Scale(), Scale(power=1), Scale(logs=1)


@lru_cache(maxsize=1 << 12)
def rank(scale: Scale) -> tuple[float, Fraction | int, Fraction | int]:
    """Larger for a scale that grows faster. Exponentials too near to be told apart are refused."""
    growth = 0.0 if scale[:2] == (0, 1) else float(_growth(scale))
    if scale[:2] != (0, 1) and abs(growth) < 1e-9:
        raise Indeterminate
    return growth, scale.power, scale.logs


def _growth(scale: Scale) -> Any:
    return ball(as_rational(scale.base)).log() + as_rational(scale.rate)


def as_fraction(value: Value) -> Fraction | None:
    return Fraction(int(value[0, 0].p), int(value[0, 0].q)) if is_exact(value) else None


def number(value: Fraction | int) -> Value:
    return scalar(as_rational(value))


class Expansion(NamedTuple):
    terms: dict[Scale, Value]  # the fastest first
    error: Scale | None = None  # the rest is O(error); with None there is no rest

    @property
    def size(self) -> Scale | None:
        """The whole is O(size). None for an exact zero."""
        return next(iter(self.terms), self.error)


def constant(value: Value) -> Expansion:
    return Expansion({} if is_zero(value) else {ONE: value})


class Expansions:
    """The operations. `order` is the number of terms of a Taylor series that are kept."""

    def __init__(self, order: int) -> None:
        self.order = order

    def collected(self, terms: Iterable[tuple[Scale, Value]], *errors: Scale | None) -> Expansion:
        total: dict[Scale, Value] = {}
        for scale, value in terms:
            total[scale] = total[scale] + value if scale in total else value
        error = max(filter(None, errors), key=rank, default=None)
        scales = (
            s for s, value in total.items() if not (is_zero(value) or (error and rank(s) <= rank(error)))
        )
        kept, most = sorted(scales, key=rank, reverse=True), self.order + 1 if error else _MOST_EXACT_TERMS
        return Expansion({scale: total[scale] for scale in kept[:most]}, kept[most] if kept[most:] else error)

    def add(self, a: Expansion, b: Expansion) -> Expansion:
        return self.collected((*a.terms.items(), *b.terms.items()), a.error, b.error)

    def mapped(self, linear: Callable[[Value], Value], a: Expansion) -> Expansion:
        return self.collected(((scale, linear(value)) for scale, value in a.terms.items()), a.error)

    def multiply(
        self, a: Expansion, b: Expansion, times: Callable[[Value, Value], Value] = EXACT.multiply
    ) -> Expansion:
        terms = ((s.times(t), times(x, y)) for s, x in a.terms.items() for t, y in b.terms.items())
        errors = (one.error and other.size and one.error.times(other.size) for one, other in ((a, b), (b, a)))
        return self.collected(terms, *errors)

    def _taylor(self, coefficient: Callable[[int], Fraction], small: Expansion, size: int = 1) -> Expansion:
        if small.size and rank(small.size) >= rank(ONE):
            raise Indeterminate
        power, terms, errors = constant(eye(size)), list[tuple[Scale, Value]](), []
        for k in range(self.order):
            terms += ((scale, value * as_rational(coefficient(k))) for scale, value in power.terms.items())
            errors.append(power.error)
            power = self.multiply(power, small)
        return self.collected(terms, power.size, *errors)

    def _factored(self, a: Expansion) -> tuple[Scale, Value, Expansion]:
        """s, c and ε with a = s·c·(1 + ε)."""
        if not a.terms:
            raise Indeterminate if a.error else Undefined("a limit divides by zero")
        (scale, lead), *rest = a.terms.items()
        if not abs(lead.det()) > 0:
            raise Indeterminate
        reciprocal = Expansion({scale.to_the(-1): EXACT.inverse(lead)})
        return scale, lead, self.multiply(reciprocal, Expansion(dict(rest), a.error))

    def inverse(self, a: Expansion, size: int = 1) -> Expansion:
        if size > 1 and a.terms and not abs(next(iter(a.terms.values())).det()) > 0:
            determinant, adjugate = self.determinant_and_adjugate(a, size)
            return self.multiply(self.inverse(determinant), adjugate)
        scale, lead, small = self._factored(a)
        geometric = self._taylor(lambda k: Fraction((-1) ** k), small, size)
        return self.multiply(geometric, Expansion({scale.to_the(-1): EXACT.inverse(lead)}))

    def determinant_and_adjugate(self, a: Expansion, size: int) -> tuple[Expansion, Expansion]:
        """By Faddeev and LeVerrier, which never divides by an entry."""
        adjugate, determinant = Expansion({}), constant(eye(1))
        for k in range(1, size + 1):
            product = self.mapped(EXACT.negate, self.multiply(a, adjugate))
            adjugate = self.add(product, self.multiply(determinant, constant(eye(size))))
            traced = self.mapped(EXACT.trace, self.multiply(a, adjugate))
            determinant = self.multiply(traced, constant(number(Fraction(1, k))))
        return determinant, adjugate

    def root(self, a: Expansion) -> Expansion:
        if not a.size:
            return a
        (scale, lead, small), half = self._factored(a), Fraction(1, 2)
        binomial = self._taylor(
            lambda k: prod((half - j for j in range(k)), start=Fraction(1)) / factorial(k), small
        )
        return self.multiply(binomial, Expansion({scale.to_the(half): EXACT.root(lead)}))

    def log(self, a: Expansion) -> Expansion:
        scale, lead, small = self._factored(a)
        if scale.logs:
            raise Indeterminate
        slope = EXACT.log(number(scale.base)) + number(scale.rate)
        large = self.collected([(N, slope), (LOG, number(scale.power)), (ONE, EXACT.log(lead))])
        return self.add(
            large, self._taylor(lambda k: Fraction((-1) ** (k + 1), k) if k else Fraction(0), small)
        )

    def exp(self, a: Expansion) -> Expansion:
        rest = dict(a.terms)
        rate, power, level = (rest.pop(scale, number(0)) for scale in (N, LOG, ONE))
        small, exact_rate, exact_power = Expansion(rest, a.error), as_fraction(rate), as_fraction(power)
        if exact_rate is None or exact_power is None or (small.size and rank(small.size) >= rank(ONE)):
            return self.vanishing(a)
        large = Expansion({Scale(exact_rate, 1, exact_power): EXACT.exp(level)})
        return self.multiply(large, self._taylor(lambda k: Fraction(1, factorial(k)), small))

    def vanishing(self, exponent: Expansion) -> Expansion:
        """A bound on the exponential of something that falls at least as fast as −log n."""
        scale, lead = next(iter(exponent.terms.items()), (ONE, number(0)))
        if rank(scale) < rank(LOG) or not lead[0, 0] < 0:
            raise Indeterminate
        half = Fraction(float(lead[0, 0])).limit_denominator(10**6) / 2
        if not lead[0, 0] < as_rational(half):
            raise Indeterminate
        if rank(scale) >= rank(N):
            return Expansion({}, Scale(rate=half) if scale == N else Scale(base=_NEGLIGIBLE))
        return Expansion({}, Scale(power=half if scale == LOG else -50))
