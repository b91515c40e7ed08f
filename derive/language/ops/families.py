"""Indexed families, such as x₁, …, xₙ, for which no matrix is declared."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from derive.language.errors import ShapeError
from derive.language.node import Node
from derive.language.ops.indexed import Column, Entry
from derive.language.ops.products import Kronecker
from derive.language.shapes import Shape, Size
from derive.language.terms import Product, Symbol, Term, identity, size_of, size_term
from derive.language.types import FamilyType


class Family(Node):
    """Unknown matrices of one shape, one for each position of the indices, which run up to `extents`."""

    name: str
    rows: Term
    cols: Term
    extents: tuple[Term, ...]
    tag: str = ""

    @property
    def type(self) -> FamilyType:
        return FamilyType(tuple(map(size_of, self.extents)), Shape(size_of(self.rows), size_of(self.cols)))

    def member(self, positions: Sequence[Term], label: str) -> Term:
        """The members are the columns, entries or blocks of one matrix, so the judges need no rule for them.

        A column is printed as `label` with a subscript.
        """
        extents, shape = self.type.extents, self.type.member
        if len(positions) != len(extents):
            raise ShapeError(f"{self.name} is {self.type}, and cannot take {len(positions)} indices")
        if len(extents) == 1 and shape.is_column:
            return Column(label, self._matrix(shape.rows, extents[0]), positions[0])
        if len(extents) == 2 and shape.is_scalar:
            return Entry(self._matrix(*extents), *positions)
        units: list[Term] = [Column("e", identity(n), at) for n, at in zip(extents, positions, strict=True)]
        selector = reduce(Kronecker, units if shape.is_column else [*units, identity(shape.cols)])
        return Product((self._matrix(shape.rows, selector.shape.rows), selector))

    def _matrix(self, rows: Size, cols: Size) -> Term:
        return Symbol(self.name, size_term(rows), size_term(cols), self.tag)
