"""Bounds on a spectrum as Loewner orders, which are met by construction."""

from __future__ import annotations

from derive import language as L

_SYMMETRIC = ("symmetric", "positive definite", "positive semidefinite", "diagonal")


def with_orders(given: tuple[L.Statement, ...]) -> tuple[L.Statement, ...]:
    """Each statement, or others that say just the same: λₘₐₓ(A) ≤ c is A ⪯ cI."""
    symmetric = {each.of for each in given if isinstance(each, L.Property) and each.quality in _SYMMETRIC}

    def as_orders(statement: L.Statement) -> list[L.Statement]:
        if not (isinstance(statement, L.Relation) and statement.is_order):
            return [statement]
        sign = "≻" if statement.is_strict else "⪰"
        match [side.body if isinstance(side, L.Defined) else side for side in statement.descending]:
            case [L.SmallestEigenvalue(of), bound] if of in symmetric and of not in bound.parts:
                return [L.Relation(of, sign, bound * L.identity(of.shape.rows))]
            case [bound, L.LargestEigenvalue(of)] if of in symmetric and of not in bound.parts:
                return [L.Relation(bound * L.identity(of.shape.rows), sign, of)]
            case [bound, L.OperatorNorm(of) | L.LargestSingularValue(of)] if of not in bound.parts:
                return [bound >= 0, L.Relation(bound**2 * L.identity(of.shape.cols), sign, of.T * of)]
        return [statement]

    return tuple(each for statement in given for each in as_orders(statement))


def is_between_multiples(matrix: L.Symbol, bounds: list[L.Relation]) -> bool:
    """Whether they are μI ⪯ A and A ⪯ LI."""
    sides = [bound.descending for bound in bounds]
    ends = [side for pair in sides for side in pair if side is not matrix]
    is_enclosed = {larger is matrix for larger, _ in sides} == {True, False} and len(ends) == 2
    arrays = (part for end in ends for part in L.free_symbols(end) if not part.shape.is_scalar)
    return is_enclosed and not matrix.shape.is_scalar and next(arrays, None) is None
