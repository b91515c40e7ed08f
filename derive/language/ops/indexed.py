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
    Running,
    Statement,
    Term,
    is_at_least,
    is_integer,
    nonempty,
    number,
    relation,
    size_of,
    size_term,
)


class Index(Running):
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

    @property
    def start(self) -> Term:
        return number(1)

    @property
    def stop(self) -> Term:
        return self.size


class Counter(Running):
    """An integer from `start` to `stop`, which may hold outer indices and counters. There may be none."""

    name: str
    start: Term
    stop: Term

    operator = leaf("counter", always_scalar)

    def _check(self) -> None:
        if not is_integer(self.start) or not is_integer(self.stop):
            raise Unsupported(f"{self.name} must run between whole numbers, not {self.start} and {self.stop}")

    @property
    def extent(self) -> Size:
        """An index stands for every position of a matrix, and no rule for that may take a counter."""
        raise Unsupported(f"{self.name} does not run over the positions of a matrix")


def _within(position: Term, size: Size) -> Iterator[Statement]:
    """x₃ needs n ≥ 3."""
    if not isinstance(position, Index):
        if not is_at_least(position, 1):
            yield relation(position, "≥", 1)
        if not is_at_least(size_term(size) - position, 0):
            yield relation(size_term(size), "≥", position)


class Entry(Term):
    """`row` and `col` are integers from 1, such as i, 2 or k + 1. A vector's `col` is 1."""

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


class Series(Term, Binder[Term, Index | Counter]):
    """A sum or a product over an index or a counter. Over no value at all, it is 0 or 1."""

    def _check(self) -> None:
        if not isinstance(self.variable, Index | Counter):
            raise LanguageError(f"a sum or product runs over an index, not over {self.variable}")


def _has_range(series: Series) -> Iterator[Statement]:
    """A range may be empty, as from 1 to 0. It may not run backwards, which authors read in two ways."""
    over = series.variable
    if isinstance(over, Index):
        yield from nonempty(over.extent)
    elif not is_at_least(over.stop - over.start, -1):
        yield relation(over.stop + 1, "≥", over.start)


class IndexedSum(Series):
    operator = Operator(
        name="indexed sum",
        spelling=binder("∑", r"\sum"),
        signature=same_shape,
        domain=_has_range,
        smoothness=SMOOTH,
        linearity=Linearity.LINEAR,
    )


class IndexedProduct(Series):
    operator = Operator(
        name="indexed product",
        spelling=binder("∏", r"\prod"),
        signature=scalar("a product over an index"),
        domain=_has_range,
        smoothness=SMOOTH,
    )


def _require_position(position: Term, size: Size, within: Shape) -> None:
    if isinstance(position, Index):
        if position.extent != size:
            raise ShapeError(f"{position.name} runs to {position.extent}, not to {size} as in {within}")
    elif isinstance(position, Number) and position.value.denominator == 1:
        if not 1 <= position.value <= (size.literal or position.value):
            raise ShapeError(f"{within} has no position {position.value}; positions count from 1")
    elif not is_integer(position):
        raise Unsupported(f"a position must be a whole number, unlike {position}")
