"""Letters for integrals, and the points at which their bodies are compared.

A *point* is a variable that no statement can mention, so a fact holds for each of its values. It ranges over
a whole space, over (0, ∞) or over (0, 1), and `on_range` moves any integral to one of these.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import count
from typing import cast

from derive.kernel.core.polynomials import (
    Letter,
    Polynomial,
    _letter,
    _LetterKind,
    constant,
    single,
    substituted,
)
from derive.kernel.core.propositions import require
from derive.language import SCALAR, Shape

SPACE, HALF_LINE, UNIT_INTERVAL = "space", "half line", "unit interval"

Limit = Polynomial | None  # None is infinite
_POINT = _LetterKind("point", overrides=lambda point: {"leaves": frozenset([point])})


def fresh_point(domain: str, shape: Shape, taken: Iterable[Letter]) -> Letter:
    require(domain == SPACE or (domain in (HALF_LINE, UNIT_INTERVAL) and shape == SCALAR), "no such domain")
    require(type(domain) is str and shape.is_column, "a point is a scalar or a column")
    avoided = frozenset(taken)
    points = (_letter(_POINT, (domain, serial), shape, (), ()) for serial in count())
    return next(point for point in points if point not in avoided)


def domain_of(point: Letter) -> str:
    require(point.kind == "point" and point.base is point, "a point is needed")
    return cast(tuple[str, int], point.label)[0]


def leaves_of(*parts: Limit) -> frozenset[Letter]:
    return frozenset().union(*(part.leaves() for part in parts if part is not None))


def range_point(body: Polynomial, x: Letter, lower: Limit, upper: Limit) -> Letter:
    """The point that `on_range` uses."""
    domain = (UNIT_INTERVAL, HALF_LINE, SPACE)[(lower, upper).count(None)]
    return fresh_point(domain, x.shape, (body.leaves() - {x}) | leaves_of(lower, upper))


def position(point: Letter, lower: Limit, upper: Limit) -> Polynomial:
    """It runs once through the range as the point runs through its domain."""
    if lower is None:
        return single(point) if upper is None else upper - single(point)
    return lower + single(point) * (constant(1) if upper is None else upper - lower)


def on_range(body: Polynomial, x: Letter, lower: Limit, upper: Limit, point: Letter) -> Polynomial:
    """The body whose integral over the point's domain is that of `body` over x, from `lower` to `upper`."""
    require(x.kind in ("point", "symbol") and x.base is x, "an integral runs over a variable")
    require(domain_of(point) == domain_of(range_point(body, x, lower, upper)), "the point has another domain")
    require(point not in (body.leaves() - {x}) | leaves_of(lower, upper), "the point is not fresh")
    require(point.shape == x.shape, "the point has another shape")
    require(
        all(end is None or end.shape == x.shape == SCALAR for end in (lower, upper)), "a limit is a scalar"
    )
    moved = substituted(body, {x: position(point, lower, upper)})
    return moved if lower is None or upper is None else (upper - lower) * moved


def integral(body: Polynomial, x: Letter, lower: Limit, upper: Limit) -> Polynomial:
    """Zero where it does not exist. Here x is bound in the body, and not in the limits."""
    return _closed(_INTEGRAL, body, x, lower, upper)


def convergence(body: Polynomial, x: Letter, lower: Limit, upper: Limit) -> Polynomial:
    """1 if the body is absolutely integrable over the range, and else 0."""
    return _closed(_CONVERGENCE, body, x, lower, upper)


def opened(part: Letter) -> tuple[Polynomial, Letter, Limit, Limit]:
    """The body, the variable and the limits of either kind of letter."""
    x, *are_finite = cast(tuple[Letter, bool, bool], part.label)
    body, *limits = part.arguments
    lower, upper = (limits.pop(0) if is_finite else None for is_finite in are_finite)
    return body, x, lower, upper


def _closed(kind: _LetterKind, body: Polynomial, x: Letter, lower: Limit, upper: Limit) -> Polynomial:
    """The variable gets a standard name, so that integrals that differ only in it are one letter."""
    require(
        x.kind in ("point", "symbol") and x.base is x and not x.random, "an integral runs over a variable"
    )
    require(
        all(end is None or end.shape == x.shape == SCALAR for end in (lower, upper)), "a limit is a scalar"
    )
    bound = fresh_point(SPACE, x.shape, (body.leaves() - {x}) | leaves_of(lower, upper))
    arguments = (substituted(body, {x: single(bound)}), *(end for end in (lower, upper) if end is not None))
    shape = body.shape if kind is _INTEGRAL else SCALAR
    return single(_letter(kind, (bound, lower is not None, upper is not None), shape, arguments, ()))


def _rebuilt(old: Letter, values: Mapping[Letter, Polynomial]) -> Polynomial:
    body, x, *limits = opened(old)
    inner = fresh_point(SPACE, x.shape, {*values, *leaves_of(body, *values.values())})
    lower, upper = (None if end is None else substituted(end, values) for end in limits)
    return _closed(old._kind, substituted(body, {**values, x: single(inner)}), inner, lower, upper)


def _without_variable(part: Letter) -> dict[str, frozenset[Letter]]:
    return {"leaves": leaves_of(*part.arguments) - {opened(part)[1]}}


_INTEGRAL = _LetterKind("integral", _rebuilt, overrides=_without_variable)
_CONVERGENCE = _LetterKind("convergence", _rebuilt, overrides=_without_variable)
