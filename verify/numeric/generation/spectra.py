"""Bounds on the spectrum of a symmetric matrix as Loewner orders, which are met by construction."""

from __future__ import annotations

from derive import language as L

_SYMMETRIC = ("symmetric", "positive definite", "positive semidefinite", "diagonal")


def with_orders(given: tuple[L.Statement, ...]) -> tuple[L.Statement, ...]:
    """Each statement, or one that says just the same: λₘₐₓ(A) ≤ c is A ⪯ cI."""
    symmetric = {each.of for each in given if isinstance(each, L.Property) and each.quality in _SYMMETRIC}

    def as_order(statement: L.Statement) -> L.Statement:
        if not (isinstance(statement, L.Relation) and statement.is_order):
            return statement
        sign = "≻" if statement.is_strict else "⪰"
        match [side.body if isinstance(side, L.Defined) else side for side in statement.descending]:
            case [L.SmallestEigenvalue(of), bound] if of in symmetric and of not in bound.parts:
                return L.Relation(of, sign, bound * L.identity(of.shape.rows))
            case [bound, L.LargestEigenvalue(of)] if of in symmetric and of not in bound.parts:
                return L.Relation(bound * L.identity(of.shape.rows), sign, of)
        return statement

    return tuple(map(as_order, given)) if symmetric else given
