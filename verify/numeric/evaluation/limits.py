"""The exact limit of a rational function in a dimension."""

from __future__ import annotations

from functools import cache, reduce
from typing import Any, TypeAlias

from derive import language as L
from verify.numeric.errors import Divergent, Inexact, OverBudget, Undefined
from verify.numeric.evaluation.scope import Scope
from verify.numeric.numbers.arithmetic import Value
from verify.numeric.numbers.exact import polynomial, require_exact

_MAX_DEGREE = 4_000
_Ratio: TypeAlias = tuple[Any, Any]  # of two polynomials


def limit(scope: Scope, term: L.Limit) -> Value:
    @cache
    def ratio(part: L.Term) -> _Ratio:
        if term.variable not in part.parts:
            return polynomial([require_exact(scope[part])[0, 0]]), polynomial([1])
        match part:
            case L.Dimension():
                return polynomial([0, 1]), polynomial([1])
            case L.Negative(of):
                return -ratio(of)[0], ratio(of)[1]
            case L.Sum(terms):
                return reduce(_plus, map(ratio, terms))
            case L.Product(factors) if all(factor.shape.is_scalar for factor in factors):
                return reduce(_times, map(ratio, factors))
            case L.Inverse(of):
                return _reduced(*reversed(ratio(of)))
            case L.Power(base, L.Number(exponent)) if exponent.denominator == 1:
                return reduce(_times, [ratio(base)] * exponent.numerator, ratio(L.number(1)))
        raise Inexact(f"a limit is not of a rational function in {term.variable.name}")

    top, bottom = ratio(term.body)
    if top.degree() > bottom.degree():
        raise Divergent(term, top[top.degree()] / bottom[bottom.degree()] > 0)
    return scope.constant(top[bottom.degree()] / bottom[bottom.degree()])


def _plus(a: _Ratio, b: _Ratio) -> _Ratio:
    return _reduced(a[0] * b[1] + b[0] * a[1], a[1] * b[1])


def _times(a: _Ratio, b: _Ratio) -> _Ratio:
    return _reduced(a[0] * b[0], a[1] * b[1])


def _reduced(top: Any, bottom: Any) -> _Ratio:
    if bottom.is_zero():
        raise Undefined("a limit divides by zero")
    if top.degree() + bottom.degree() > _MAX_DEGREE:
        raise OverBudget("a limit has too high a degree")
    common = top.gcd(bottom)
    return top // common, bottom // common
