"""A product of matrices as a sum over its inner index, so that an induction can shorten that sum too."""

from __future__ import annotations

from collections.abc import Collection
from functools import cache
from itertools import count
from typing import Any, cast

from derive import language as L
from derive.language import Size, Statement, Term

_CLOSED = (L.Entry, L.Column, L.Derivative, L.Iterate)


def with_sums(statement: Statement, dimensions: Collection[L.Dimension]) -> Statement:
    """xᵀy as Σᵢ xᵢyᵢ, and the same for ‖x‖² and tr A, where the size holds one of the dimensions."""
    names, serials = {dimension.name for dimension in dimensions}, count()

    def index(size: Size) -> L.Index | None:
        is_wanted = size.is_positive and not names.isdisjoint(size.names)
        return L.fresh(L.Index(f"i_{{{next(serials)}}}", L.size_term(size)), statement) if is_wanted else None

    def inner(left: Term, right: Term) -> Term | None:
        if left.shape.cols != right.shape.rows or not (i := index(left.shape.cols)):
            return None
        return L.IndexedSum(L.Column("a", visit(left), i) * L.Column("b", visit(right).T, i).T, i)

    def opened(node: L.Node) -> Term | None:
        match node:
            case L.Product(factors):
                for at in range(1, len(factors)):
                    if (halves := _halves(factors, at)) and (total := inner(*halves)) is not None:
                        return total
            case L.Inner(left, right) if left.shape.is_column:
                return inner(left.T, right)
            case L.Power(L.Norm(of), L.Number(2)) if of.shape.is_column:
                return inner(of.T, of)
            case L.Trace(of) if i := index(of.shape.rows):
                return L.IndexedSum(L.Entry(visit(of), i, i), i)
        return None

    @cache
    def visit(node: Any) -> Any:
        if isinstance(node, _CLOSED) or not isinstance(node, Term | Statement):
            return node
        total = opened(node)
        return node.map(visit) if total is None else total

    return cast(Statement, visit(statement))


def _halves(factors: tuple[Term, ...], at: int) -> tuple[Term, Term] | None:
    try:
        return L.Product(factors[:at]), L.Product(factors[at:])
    except L.ShapeError:  # as for the tail c·u·A of a product in which c is 1×1 only with what precedes it
        return None
