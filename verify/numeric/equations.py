"""Solving for one symbol: by moving terms across, or by exact linear algebra where it occurs linearly."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from derive import language as L
from verify.numeric.arithmetic import Matrix
from verify.numeric.errors import Stuck
from verify.numeric.exact import Rational, matrix, require_exact
from verify.numeric.scope import Scope
from verify.numeric.truth import indices_of


def isolate(symbol: L.Symbol, lhs: L.Term, rhs: L.Term) -> L.Term | None:
    """The symbol in terms of the rest, if it stands once and only in sums and transposes."""
    if symbol in L.free_symbols(rhs):
        lhs, rhs = rhs, lhs
    if symbol in L.free_symbols(rhs) or L.free_indices(lhs, rhs):
        return None
    match lhs:
        case L.Symbol():
            return rhs
        case L.Negative(of):
            return isolate(symbol, of, -rhs)
        case L.Transpose(of):
            return isolate(symbol, of, rhs.T)
        case L.Sum(terms):
            k = next(k for k, term in enumerate(terms) if symbol in L.free_symbols(term))
            return isolate(symbol, terms[k], L.Sum((rhs, *map(L.Negative, terms[:k] + terms[k + 1 :]))))
    return None


def difference(relation: L.Relation) -> L.Term:
    larger, smaller = relation.descending
    return L.Sum((larger, L.Negative(smaller)))


def coordinates(rows: int, cols: int, qualities: frozenset[str]) -> list[list[tuple[int, int]]]:
    """The positions that each unknown fills."""
    if "diagonal" in qualities:
        return [[(k, k)] for k in range(rows)]
    if "symmetric" in qualities:
        return [[(i, j), (j, i)] for i in range(rows) for j in range(i, rows)]
    return [[(i, j)] for i in range(rows) for j in range(cols)]


def projector(
    scope: Scope, symbol: L.Symbol, qualities: frozenset[str], vanishing: Sequence[L.Term]
) -> Callable[[Matrix], Matrix]:
    """A map that changes as few entries of a candidate as it must, to make affine terms vanish."""
    rows, cols = scope.space.shape(symbol)
    unknowns = coordinates(rows, cols, qualities)

    def assemble(values: Sequence[tuple[list[tuple[int, int]], Rational]]) -> Matrix:
        result = matrix(rows, cols)
        for positions, value in values:
            for position in positions:
                result[position] = value
        return result

    def residual(value: Matrix) -> list[Rational]:
        inner = scope.bind({symbol: value})
        parts = (at(term) for term in vanishing for at in inner.at_each(indices_of(term)))
        return [x for part in parts for x in require_exact(part).entries()]

    offset = matrix([residual(matrix(rows, cols))])
    images = matrix([residual(assemble([(positions, 1)])) for positions in unknowns])
    count = len(unknowns)
    slopes = images - matrix(count, 1, [1] * count) * offset
    system, rank = matrix([*slopes.tolist(), offset.entries()]).transpose().rref()
    pivots = [next(k for k in range(row, count + 1) if system[row, k]) for row in range(rank)]
    if count in pivots:
        raise Stuck

    def project(candidate: Matrix) -> Matrix:
        values = [candidate[positions[0]] for positions in unknowns]
        excess = system * matrix(count + 1, 1, [*values, 1])
        for row, pivot in enumerate(pivots):
            values[pivot] -= excess[row, 0]
        return assemble(list(zip(unknowns, values, strict=True)))

    return project
