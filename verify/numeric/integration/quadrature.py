"""The integral of a formula in one variable, as a ball that surely holds it.

The range is cut at kinks. A tail, or an end where the formula is singular, is integrated in the logarithm of
the distance, and what is left of it is bounded. So a value also shows that the integral exists.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from verify.budget import spend
from verify.numeric.errors import Inexact
from verify.numeric.integration.closed_forms import closed_form
from verify.numeric.integration.formulas import Expression, Formulas, times
from verify.numeric.integration.tails import tail_bound
from verify.numeric.numbers.exact import (
    Rational,
    ball,
    complex_ball,
    complex_polynomial,
    polynomial,
    precisely,
    rational,
)

_BITS = 128
_TOLERANCE = 1e-23  # a little below the width at which a difference counts as nearly zero
_RELATIVE_TOLERANCE = 1e-32
_MAX_EVALUATIONS = 4_000  # for one piece
_STARTS = (1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128, 256, 512, 1024, 4096)  # of a tail, in the logarithm
_NEAR = 2.0**-30
_NODE_WORK, _BOUND_WORK = 2, 25
NO_VALUE = "an integral may not exist, or has no value that can be vouched for"

_Function = Callable[[Any, bool], Any]  # of a complex ball; if it must be analytic there and is not, infinite


def value_of(constant: Expression) -> Any:
    """A rational or a ball."""
    if (number := constant.number) is not None:
        return number
    return _finite(_compiled(constant)(complex_ball(0), False))


def integrate(arithmetic: Formulas, body: Expression, x: int, lower: Any | None, upper: Any | None) -> Any:
    """A limit is a rational, a ball, or None if it is infinite."""
    if any(type(limit) is ball for limit in (lower, upper)):
        # From an irrational limit, go to a rational point nearby.
        near = [_nearby(limit) if type(limit) is ball else limit for limit in (lower, upper)]
        total = integrate(arithmetic, body, x, *near)
        for start, end in ((lower, near[0]), (near[1], upper)):
            total += 0 if start is end else _quadrature(_compiled(body), body.size, start, end)
        return total
    if lower is not None and upper is not None and lower >= upper:
        return rational(0) if lower == upper else -integrate(arithmetic, body, x, upper, lower)
    return sum(_smooth(arithmetic, piece, x, a, b) for piece, a, b in _pieces(arithmetic, body, lower, upper))


def _nearby(limit: Any) -> Rational:
    if (whole := (limit.mid() * 2**20).floor().unique_fmpz()) is None:
        raise Inexact(NO_VALUE)
    return rational(whole, 2**20)


def _pieces(
    arithmetic: Formulas, body: Expression, lower: Rational | None, upper: Rational | None
) -> Iterator[tuple[Expression, Rational | None, Rational | None]]:
    """Cut where the polynomial under an absolute value or a step changes sign, if that is at rationals."""
    for kink in _kinks(body):
        inside = _univariate(kink.parts[0])
        roots = [root for root, _ in inside.roots()] if inside.degree() > 0 else []
        if inside.degree() > 1 and len(roots) < sum(z.imag.contains(0) for z, _ in inside.complex_roots()):
            continue
        cuts = sorted(r for r in roots if (lower is None or r > lower) and (upper is None or r < upper))
        for a, b in pairwise([lower, *cuts, upper]):
            point = (
                (a + b) / 2 if a is not None and b is not None else b - 1 if b is not None else (a or 0) + 1
            )
            sign = 1 if inside(point) > 0 else -1
            value = (
                times(arithmetic.scalar(sign), kink.parts[0])
                if kink.kind == "abs"
                else arithmetic.scalar(int(sign > 0))
            )
            spend(_BOUND_WORK * body.size)
            yield from _pieces(arithmetic, _replaced(body, kink, value), a, b)
        return
    yield body, lower, upper


def _kinks(formula: Expression) -> Iterator[Expression]:
    for part in formula.parts:
        yield from _kinks(part)
    if formula.kind in ("abs", "step") and formula.parts[0].kind == "polynomial":
        yield formula


def _replaced(formula: Expression, old: Expression, new: Expression) -> Expression:
    return new if formula is old else formula.mapped(lambda part: _replaced(part, old, new))


def _univariate(formula: Expression) -> Any:
    terms = {sum(powers): c for powers, c in formula.detail.terms()}
    return polynomial([terms.get(k, 0) for k in range(max(terms, default=0) + 1)])


def _smooth(
    arithmetic: Formulas, body: Expression, x: int, lower: Rational | None, upper: Rational | None
) -> Any:
    limits = (None if limit is None else arithmetic.scalar(limit) for limit in (lower, upper))
    if (known := closed_form(arithmetic, body, [x], *limits)) is not None:
        return value_of(known)
    function, gens = _compiled(body), arithmetic.ring.gens()

    def outwards(origin: Rational, scale: Rational, direction: int) -> Any:
        """Over x = origin + scale · w, for w from 1 to ∞ or to 0."""
        moved = body.composed([origin + scale * gen if k == x else gen for k, gen in enumerate(gens)])
        return _to_the_end(moved, direction) * abs(scale)

    def is_regular(at: Rational) -> bool:
        return bool(function(complex_ball(ball(at) + ball(0, _NEAR), ball(0, _NEAR)), True).is_finite())

    total: Any = rational(0)
    if lower is None:
        origin = rational(0) if upper is None else min(upper, rational(0))
        total, lower = total + outwards(origin, rational(-1), 1), origin - 1
    if upper is None:
        origin = max(lower, rational(0))
        total, upper = total + outwards(origin, rational(1), 1), origin + 1
    half = (upper - lower) / 2
    if not is_regular(lower):
        total, lower = total + outwards(lower, half, -1), lower + half
    if not is_regular(upper):
        total, upper = total + outwards(upper, -half, -1), upper - half
    return total + _quadrature(function, body.size, lower, upper) if lower < upper else total


def _to_the_end(body: Expression, direction: int) -> Any:
    """The integral between w = 1 and w = ∞ or w = 0, in the variable s = |log w|."""
    for start in _STARTS:
        spend(_BOUND_WORK * body.size)
        with precisely(_BITS):
            rest = tail_bound(body, direction, start)
        if rest is not None and rest < _TOLERANCE:
            break
    else:
        raise Inexact(NO_VALUE)
    function = _compiled(body, in_logarithm=True)

    def in_logarithm(s: Any, analytic: bool) -> Any:
        point = s if direction > 0 else -s
        return function(point, analytic) * point.exp()

    return _quadrature(in_logarithm, body.size, 0, start) + ball(0, rest)


def _quadrature(function: _Function, size: int, lower: Any, upper: Any) -> Any:
    evaluations = 0

    def counted(z: Any, analytic: bool) -> Any:
        nonlocal evaluations
        evaluations += 1
        return function(z, analytic)

    with precisely(_BITS):
        options = {"abs_tol": _TOLERANCE, "rel_tol": _RELATIVE_TOLERANCE, "eval_limit": _MAX_EVALUATIONS}
        value = complex_ball.integral(
            counted, complex_ball(lower), complex_ball(upper), use_heap=True, **options
        )
    spend(_NODE_WORK * size * evaluations)
    return _finite(value)


def _finite(value: Any) -> Any:
    if not value.is_finite():
        raise Inexact(NO_VALUE)
    return value.real


def _compiled(formula: Expression, *, in_logarithm: bool = False) -> _Function:
    """A root or logarithm is infinite on its branch cut, so an integrand that is not real gives no value.

    `in_logarithm` makes it a function of log w. Then log wᵏ is k log w, which has no cut.
    """

    def log(of: Expression) -> _Function:
        if in_logarithm and of.kind == "polynomial" and len(of.detail) == 1:
            ((powers, c),) = of.detail.terms()
            if c > 0:
                offset, degree = complex_ball(c).log(), int(sum(powers))
                return lambda z, _: z * degree + offset
        inner = visit(of)
        return lambda z, analytic: inner(z, analytic).log(analytic=True)

    def visit(part: Expression) -> _Function:
        detail = part.detail
        if part.kind == "ball" or part.number is not None:
            constant = complex_ball(detail if part.kind == "ball" else part.number)
            return lambda *_: constant
        if part.kind == "polynomial":
            values = complex_polynomial(_univariate(part))
            return (lambda z, _: values(z.exp())) if in_logarithm else lambda z, _: values(z)
        if part.kind == "log":
            return log(part.parts[0])
        if part.kind == "power" and detail.q > 1:
            logarithm, exponent = log(part.parts[0]), complex_ball(detail)
            return lambda z, analytic: (logarithm(z, analytic) * exponent).exp()
        f, g = visit(part.parts[0]), visit(part.parts[1]) if part.parts[1:] else None
        match part.kind:
            case "sum" if g:
                return lambda z, analytic: f(z, analytic) + g(z, analytic)
            case "product" if g:
                return lambda z, analytic: f(z, analytic) * g(z, analytic)
            case "power":
                whole = int(detail.p)
                return lambda z, analytic: f(z, analytic) ** whole
            case "exp":
                return lambda z, analytic: f(z, analytic).exp()
            case "abs":
                return lambda z, analytic: f(z, analytic).real_abs(analytic=analytic)
            case "step":
                return lambda z, analytic: f(z, analytic).real_heaviside(analytic=analytic)
        return lambda z, analytic: detail.of_ball(f(z, analytic))

    return visit(formula)
