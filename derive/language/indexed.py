"""Indices, the entries and columns that they pick, and sums and products over them."""

from __future__ import annotations

from typing import Any

from derive.language.errors import LanguageError, ShapeError, Unsupported
from derive.language.shapes import ONE, SCALAR, Shape, Size
from derive.language.terms import Number, Term, as_size, is_whole, require_scalar, size_of, size_term


class Index(Term):
    """A position from 1 to `size`. Left free, it means every position."""

    name: str
    size: Term

    @classmethod
    def _canonical(cls, *fields: Any) -> tuple[Any, ...]:
        name, size = fields
        return name, size_term(size_of(size))

    @property
    def extent(self) -> Size:
        return size_of(self.size)


class Entry(Term):
    """`row` and `col` are each an index, a number from 1, or the last position. A vector's `col` is 1."""

    of: Term
    row: Term
    col: Term

    def _shape(self) -> Shape:
        _require_position(self.row, self.of.shape.rows, self.of.shape)
        _require_position(self.col, self.of.shape.cols, self.of.shape)
        return SCALAR


class Column(Term):
    """A column of `of`, written `name` with a subscript. The row xᵢᵀ of X is the column xᵢ of Xᵀ."""

    name: str
    of: Term
    col: Term

    def _shape(self) -> Shape:
        _require_position(self.col, self.of.shape.cols, self.of.shape)
        return Shape(self.of.shape.rows, ONE)


class IndexedSum(Term):
    body: Term
    index: Index

    def _shape(self) -> Shape:
        _require_index(self.index)
        return self.body.shape


class IndexedProduct(Term):
    body: Term
    index: Index

    def _shape(self) -> Shape:
        _require_index(self.index)
        return require_scalar(self.body, "a product over an index").shape


def _require_index(term: Term) -> None:
    if not isinstance(term, Index):
        raise LanguageError(f"a sum or product runs over an index, not over {term}")


def _require_position(position: Term, size: Size, within: Shape) -> None:
    if isinstance(position, Index):
        if position.extent != size:
            raise ShapeError(f"{position.name} runs to {position.extent}, not to {size} as in {within}")
    elif isinstance(position, Number) and position.value.denominator == 1:
        if not 1 <= position.value <= (size.literal or position.value):
            raise ShapeError(f"{within} has no position {position.value}; positions count from 1")
    elif not is_whole(position) or as_size(position) != size:
        raise Unsupported("a position must be an index, a number, or the last one")
