"""Indices, the entries and columns that they pick, and sums and products over them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from derive.language.binder import Binder
from derive.language.errors import LanguageError, ShapeError, Unsupported
from derive.language.operator import SMOOTH, Linearity, Operator, binder, irregular, leaf
from derive.language.shapes import Shape, Size
from derive.language.signatures import always_scalar, same_shape, scalar, signature
from derive.language.terms import (
    Number,
    Statement,
    Term,
    as_size,
    is_whole,
    nonempty,
    relation,
    size_of,
    size_term,
)


class Index(Term):
    """A position from 1 to `size`. Left free, it means every position."""

    name: str
    size: Term

    operator = leaf("index", always_scalar)

    @classmethod
    def _canonical(cls, *fields: Any) -> tuple[Any, ...]:
        name, size = fields
        return name, size_term(size_of(size))

    @property
    def extent(self) -> Size:
        return size_of(self.size)


def _within(position: Term, size: Size) -> Iterator[Statement]:
    """x₃ needs n ≥ 3."""
    if isinstance(position, Number) and not size.plus(Size.of(1 - int(position.value))).is_positive:
        yield relation(size_term(size), "≥", position)


class Entry(Term):
    """`row` and `col` are each an index, a number from 1, or the last position. A vector's `col` is 1."""

    of: Term
    row: Term
    col: Term

    operator = Operator(
        name="entry",
        spelling=irregular(),
        signature=always_scalar,
        domain=lambda at: (*_within(at.row, at.of.shape.rows), *_within(at.col, at.of.shape.cols)),
        smoothness=SMOOTH,
        linearity=Linearity.LINEAR,
    )

    def _check(self) -> None:
        _require_position(self.row, self.of.shape.rows, self.of.shape)
        _require_position(self.col, self.of.shape.cols, self.of.shape)


class Column(Term):
    """A column of `of`, written `name` with a subscript. The row xᵢᵀ of X is the column xᵢ of Xᵀ."""

    name: str
    of: Term
    col: Term

    operator = Operator(
        name="column",
        spelling=irregular(),
        signature=signature("m×n → m×1"),
        domain=lambda at: _within(at.col, at.of.shape.cols),
        smoothness=SMOOTH,
        linearity=Linearity.LINEAR,
    )

    def _check(self) -> None:
        _require_position(self.col, self.of.shape.cols, self.of.shape)


class Series(Term, Binder[Term, Index]):
    """A sum or a product over an index."""

    def _check(self) -> None:
        if not isinstance(self.variable, Index):
            raise LanguageError(f"a sum or product runs over an index, not over {self.variable}")


class IndexedSum(Series):
    operator = Operator(
        name="indexed sum",
        spelling=binder("∑", r"\sum"),
        signature=same_shape,
        domain=lambda series: nonempty(series.variable.extent),
        smoothness=SMOOTH,
        linearity=Linearity.LINEAR,
    )


class IndexedProduct(Series):
    operator = Operator(
        name="indexed product",
        spelling=binder("∏", r"\prod"),
        signature=scalar("a product over an index"),
        domain=lambda series: nonempty(series.variable.extent),
        smoothness=SMOOTH,
    )


def _require_position(position: Term, size: Size, within: Shape) -> None:
    if isinstance(position, Index):
        if position.extent != size:
            raise ShapeError(f"{position.name} runs to {position.extent}, not to {size} as in {within}")
    elif isinstance(position, Number) and position.value.denominator == 1:
        if not 1 <= position.value <= (size.literal or position.value):
            raise ShapeError(f"{within} has no position {position.value}; positions count from 1")
    elif not is_whole(position) or as_size(position) != size:
        raise Unsupported("a position must be an index, a number, or the last one")
