"""The named operators of linear algebra."""

from __future__ import annotations

from functools import reduce

from derive.language.errors import ShapeError
from derive.language.shapes import ONE, SCALAR, Shape, Size
from derive.language.terms import Term, require_scalar, require_square


class PseudoInverse(Term):
    """The Moore–Penrose inverse, at any rank."""

    of: Term

    def _shape(self) -> Shape:
        return self.of.shape.T


class Trace(Term):
    of: Term

    def _shape(self) -> Shape:
        require_square(self.of, "a trace")
        return SCALAR


class Determinant(Term):
    of: Term

    def _shape(self) -> Shape:
        require_square(self.of, "a determinant")
        return SCALAR


class Rank(Term):
    of: Term


class Norm(Term):
    """The absolute value of a scalar, the Euclidean norm of a vector, the Frobenius norm of a matrix."""

    of: Term


class WeightedNorm(Term):
    """‖v‖_A, whose square is vᵀAv for any square A."""

    of: Term
    weight: Term

    def _shape(self) -> Shape:
        size = self.of.shape.rows
        if not self.of.shape.is_column or self.weight.shape != (size, size):
            raise ShapeError(f"cannot weigh the norm of {self.of.shape} by {self.weight.shape}")
        return SCALAR


class Inner(Term):
    """⟨A, B⟩ = tr(AᵀB)."""

    left: Term
    right: Term

    def _shape(self) -> Shape:
        if self.left.shape != self.right.shape:
            raise ShapeError(f"cannot take the inner product of {self.left.shape} and {self.right.shape}")
        return SCALAR


class Log(Term):
    of: Term

    def _shape(self) -> Shape:
        return require_scalar(self.of, "a logarithm").shape


class Exp(Term):
    of: Term

    def _shape(self) -> Shape:
        return require_scalar(self.of, "an exponential").shape


class Kronecker(Term):
    left: Term
    right: Term

    def _shape(self) -> Shape:
        left, right = self.left.shape, self.right.shape
        return Shape(left.rows.times(right.rows), left.cols.times(right.cols))


class Hadamard(Term):
    left: Term
    right: Term

    def _shape(self) -> Shape:
        if self.left.shape != self.right.shape:
            raise ShapeError(f"cannot multiply {self.left.shape} and {self.right.shape} entry by entry")
        return self.left.shape


class Vec(Term):
    """The columns, stacked."""

    of: Term

    def _shape(self) -> Shape:
        return Shape(self.of.shape.rows.times(self.of.shape.cols), ONE)


class Diag(Term):
    """The diagonal matrix that holds a vector."""

    of: Term

    def _shape(self) -> Shape:
        if not self.of.shape.is_column:
            raise ShapeError(f"a diagonal matrix is made of a column, not of {self.of.shape}")
        return Shape(self.of.shape.rows, self.of.shape.rows)


class Diagonal(Term):
    """The diagonal of a square matrix, as a vector."""

    of: Term

    def _shape(self) -> Shape:
        return Shape(require_square(self.of, "a diagonal").shape.rows, ONE)


class Block(Term):
    """A matrix written out in blocks or entries, row by row."""

    grid: tuple[tuple[Term, ...], ...]

    @property
    def heights(self) -> tuple[Size, ...]:
        return tuple(row[0].shape.rows for row in self.grid)

    @property
    def widths(self) -> tuple[Size, ...]:
        return tuple(block.shape.cols for block in self.grid[0])

    def _shape(self) -> Shape:
        if len({len(row) for row in self.grid}) != 1 or not self.grid[0]:
            raise ShapeError("the rows of a block matrix must hold the same number of blocks")
        for height, row in zip(self.heights, self.grid, strict=True):
            for width, block in zip(self.widths, row, strict=True):
                if block.shape != (height, width):
                    raise ShapeError(f"a block is {block.shape} where {Shape(height, width)} is needed")
        return Shape(reduce(Size.plus, self.heights), reduce(Size.plus, self.widths))
