"""Polynomials of one scalar or column, with their derivatives written out."""

from __future__ import annotations

from collections.abc import Callable
from math import perm

from derive import language as L
from derive.language import SCALAR, Shape, Term


def derivatives(
    x: L.Symbol, result: Shape, coefficient: Callable[[Shape], Term], *, degree: int, is_round: bool
) -> list[Term]:
    """The value, then each derivative. In a column the degree is at most 3, and 2 for a map to columns.

    A round one is curved alike in all directions but one, and so is often convex.
    """
    if x.shape.is_scalar:
        weights = [coefficient(result) for _ in range(degree + 1)]

        def derivative(order: int) -> Term:
            terms = [
                L.Product((L.number(perm(k, order)), *[x] * (k - order), weights[k]))
                for k in range(order, degree + 1)
            ]
            return L.Sum(tuple(terms)) if terms else L.zeros(result)

        return [derivative(order) for order in range(degree + 2)]
    level, square = coefficient(result), Shape(x.shape.rows, x.shape.rows)
    if not result.is_scalar:
        linear, along, bend = (
            coefficient(Shape(result.rows, x.shape.rows)),
            coefficient(x.shape),
            coefficient(result),
        )
        height = L.Inner(along, x)
        return [level + linear * x + height * height * bend, linear + 2 * height * (bend * along.T)]
    slope = coefficient(x.shape)
    if is_round:
        along = coefficient(x.shape)
        hessian = coefficient(SCALAR) * L.identity(x.shape.rows) + coefficient(SCALAR) * (along * along.T)
    else:
        hessian = (half := coefficient(square)) + half.T
    found = [level + L.Inner(slope, x) + L.Inner(x, hessian * x) / 2, slope + hessian * x, hessian]
    if degree < 3:
        return found
    height = L.Inner(along := coefficient(x.shape), x)
    cubic = (height**3, 3 * height**2 * along, 6 * height * (along * along.T))
    return [each + more for each, more in zip(found, cubic, strict=True)]
