"""Finite sums that give the exact mean of a polynomial under a normal law."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from math import comb, factorial, prod

from verify.numeric.numbers.arithmetic import Matrix
from verify.numeric.numbers.exact import EXACT, Rational, eye, matrix, polynomial, rational, scalar


def cubature(
    mean: Matrix, directions: Sequence[tuple[Rational, Matrix]], order: int
) -> list[tuple[Matrix, Matrix]]:
    """Signed weights and points, exact up to degree 2·order + 1. A direction is a variance and a column."""
    if not directions or order == 0:
        return [(eye(1), mean)]
    variances, columns = zip(*directions, strict=True)
    axes = EXACT.block([columns])
    return [(weight, mean + axes * steps) for weight, steps in _grid(variances, order)]


@lru_cache(maxsize=1024)
def cubature_size(variables: int, order: int) -> int:
    """The number of whole points whose coordinates add up to at most `order` in absolute value."""
    return sum(2**k * comb(variables, k) * comb(order, k) for k in range(min(variables, order) + 1))


@lru_cache(maxsize=64)
def _grid(variances: tuple[Rational, ...], order: int) -> list[tuple[Matrix, Matrix]]:
    """Stirling's interpolation formula on whole points, averaged over independent centred normals."""
    # A term of the formula is a product of central differences along some axes; and its total order.
    terms: list[tuple[tuple[tuple[int, int], ...], int]] = [((), 0)]
    for axis in range(len(variances)):
        terms += [((*axes, (axis, k)), used + k) for axes, used in terms for k in range(1, order - used + 1)]
    weights: dict[tuple[tuple[int, int], ...], Rational] = defaultdict(rational)
    for axes, _ in terms:
        stencils = [[(axis, *at) for at in _difference(variances[axis], k)] for axis, k in axes]
        for picks in product(*stencils):
            point = tuple((axis, step) for axis, step, _ in picks if step)
            weights[point] += prod(weight for _, _, weight in picks)
    return [(scalar(weight), _column(point, len(variances))) for point, weight in weights.items() if weight]


def _column(entries: Sequence[tuple[int, int]], size: int) -> Matrix:
    column = matrix(size, 1)
    for row, entry in entries:
        column[row, 0] = entry
    return column


@lru_cache(maxsize=512)
def _difference(variance: Rational, order: int) -> list[tuple[int, Rational]]:
    """The central difference δ^(2·order), times the mean of its coefficient z²(z² − 1)…/(2·order)!."""
    in_squares = prod((polynomial([-k * k, 1]) for k in range(order)), start=polynomial([1]))
    moments = (c * variance**k * prod(range(1, 2 * k, 2)) for k, c in enumerate(in_squares.coeffs()))
    factor = sum(moments, rational(0)) / factorial(2 * order)
    return [(k - order, factor * (-1) ** k * comb(2 * order, k)) for k in range(2 * order + 1)]
