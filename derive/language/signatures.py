"""Shape signatures: what an operator asks of its operands' shapes, and the shape that it gives.

A signature only states equations between sizes. Building a term checks them, and the reader solves them for
the sizes that a document leaves open.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Protocol, TypeAlias

from derive.language.errors import ShapeError
from derive.language.shapes import ONE, SCALAR, Shape, Size


class Unifier(Protocol):
    def resolved(self, shape: Shape) -> Shape:
        """The shape, as far as the equations so far determine it."""

    def equate(self, left: Sequence[Size], right: Sequence[Size], clash: str, *shapes: Shape) -> None:
        """The sizes are equal in pairs. If they cannot be, the error is `clash`, with a {} for each shape."""

    def partition(self, parts: Sequence[Size]) -> Size:
        """The height or the width of a matrix of blocks."""


class _Ground:
    """For shapes with no unknown sizes, where an equation just holds or fails."""

    def resolved(self, shape: Shape) -> Shape:
        return shape

    def equate(self, left: Sequence[Size], right: Sequence[Size], clash: str, *shapes: Shape) -> None:
        if tuple(left) != tuple(right):
            raise ShapeError(clash.format(*shapes))

    def partition(self, parts: Sequence[Size]) -> Size:
        return reduce(Size.plus, parts)


GROUND: Unifier = _Ground()

# From a unifier and the shapes of the operands, nested as the fields of the node are.
Signature: TypeAlias = Callable[..., Shape]


def signature(pattern: str, clash: str = "") -> Signature:
    """From a pattern such as `m×n, p×q → mp×nq`, in which a letter is the same size wherever it stands.

    `clash` is the error for operands that do not fit, with a {} for the shape of each.
    """
    operands, result = pattern.replace(" ", "").split("→")
    letters = ["1", *operands.replace(",", "×").split("×")]
    equations = [(letters.index(letter), k) for k, letter in enumerate(letters) if letters.index(letter) < k]
    rows, cols = ([letters.index(letter) for letter in side] for side in result.split("×"))

    def apply(unifier: Unifier, *shapes: Shape) -> Shape:
        sizes = [ONE]
        for shape in shapes[: len(letters) // 2]:
            sizes += shape
        if any(sizes[a] != sizes[b] for a, b in equations):
            unifier.equate([sizes[a] for a, _ in equations], [sizes[b] for _, b in equations], clash, *shapes)
        return Shape(
            reduce(Size.times, map(sizes.__getitem__, rows)), reduce(Size.times, map(sizes.__getitem__, cols))
        )

    return apply


def square(what: str, result: str) -> Signature:
    return signature(f"n×n → {result}", f"{what} needs a square matrix, not {{}}")


def scalar(what: str) -> Signature:
    return signature("1×1 → 1×1", f"{what} needs a scalar (1×1), not {{}}")


def same_shape(unifier: Unifier, first: Shape, *_: object) -> Shape:
    return first


def always_scalar(unifier: Unifier, *_: object) -> Shape:
    return SCALAR


def addition(unifier: Unifier, terms: Sequence[Shape]) -> Shape:
    for term in terms:
        if term != terms[0]:
            unifier.equate(terms[0], term, "cannot add {} and {}", terms[0], term)
    return terms[0]


def product_shape(left: Shape, right: Shape, unifier: Unifier = GROUND) -> Shape:
    """A scalar scales the other factor, whatever its shape."""
    if left == SCALAR:
        return right
    if right == SCALAR:
        return left
    if left.cols != right.rows:
        unifier.equate([left.cols], [right.rows], "cannot multiply {} by {}", left, right)
    return Shape(left.rows, right.cols)


def multiplication(unifier: Unifier, factors: Sequence[Shape]) -> Shape:
    return reduce(lambda a, b: product_shape(unifier.resolved(a), unifier.resolved(b), unifier), factors)


def blocks(unifier: Unifier, grid: Sequence[Sequence[Shape]]) -> Shape:
    if len({len(row) for row in grid}) != 1 or not grid[0]:
        raise ShapeError("the rows of a block matrix must hold the same number of blocks")
    heights, widths = [row[0].rows for row in grid], [block.cols for block in grid[0]]
    for height, row in zip(heights, grid, strict=True):
        for width, block in zip(widths, row, strict=True):
            if block != (wanted := Shape(height, width)):
                unifier.equate(block, wanted, "a block is {} where {} is needed", block, wanted)
    return Shape(unifier.partition(heights), unifier.partition(widths))
