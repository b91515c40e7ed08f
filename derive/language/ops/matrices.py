"""The operators of one matrix, and matrices made of blocks."""

from __future__ import annotations

import sympy

from derive.language.operator import (
    DISCONTINUOUS,
    SMOOTH,
    Linearity,
    Operator,
    everywhere,
    irregular,
    prefix,
    superscript,
)
from derive.language.shapes import Size
from derive.language.signatures import always_scalar, blocks, signature, square
from derive.language.terms import Term


class PseudoInverse(Term):
    """The Moore–Penrose inverse, at any rank."""

    of: Term

    operator = Operator(
        name="pseudo-inverse",
        spelling=superscript("+", "+"),
        signature=signature("m×n → n×m"),
        domain=everywhere,
        smoothness=DISCONTINUOUS,
    )


class Trace(Term):
    of: Term

    operator = Operator(
        name="trace",
        spelling=prefix("tr", r"\operatorname{tr}", read="tr Tr trace Trace"),
        signature=square("a trace", "1×1"),
        domain=everywhere,
        smoothness=SMOOTH,
        linearity=Linearity.LINEAR,
        sympy=sympy.Trace,
    )


class Determinant(Term):
    of: Term

    operator = Operator(
        name="determinant",
        spelling=prefix("det", r"\det", read=r"\det det Det"),
        signature=square("a determinant", "1×1"),
        domain=everywhere,
        smoothness=SMOOTH,
        sympy=sympy.Determinant,
    )


class Rank(Term):
    of: Term

    operator = Operator(
        name="rank",
        spelling=prefix("rank", r"\operatorname{rank}", read="rank Rank rk"),
        signature=always_scalar,
        domain=everywhere,
        smoothness=DISCONTINUOUS,
    )


class Vec(Term):
    """The columns, stacked."""

    of: Term

    operator = Operator(
        name="vec",
        spelling=prefix("vec", r"\operatorname{vec}", read="vec Vec"),
        signature=signature("m×n → mn×1"),
        domain=everywhere,
        smoothness=SMOOTH,
        linearity=Linearity.LINEAR,
    )


class Diag(Term):
    """The diagonal matrix that holds a vector."""

    of: Term

    operator = Operator(
        name="diag",
        spelling=prefix("diag", r"\operatorname{diag}", read="diag Diag"),
        signature=signature("n×1 → n×n", "a diagonal matrix needs a scalar or a column, not {}"),
        domain=everywhere,
        smoothness=SMOOTH,
        linearity=Linearity.LINEAR,
        sympy=sympy.DiagMatrix,
    )


class Diagonal(Term):
    """The diagonal of a square matrix, as a vector. The reader tells it from Diag by the operand's shape."""

    of: Term

    operator = Operator(
        name="diagonal",
        spelling=prefix("diag", r"\operatorname{diag}", read=""),
        signature=square("a diagonal", "n×1"),
        domain=everywhere,
        smoothness=SMOOTH,
        linearity=Linearity.LINEAR,
        sympy=sympy.DiagonalOf,
    )


class Block(Term):
    """A matrix written out in blocks or entries, row by row."""

    grid: tuple[tuple[Term, ...], ...]

    operator = Operator(
        name="block",
        spelling=irregular(),
        signature=blocks,
        domain=everywhere,
        smoothness=SMOOTH,
        linearity=Linearity.ADDITIVE,
    )

    @property
    def heights(self) -> tuple[Size, ...]:
        return tuple(row[0].shape.rows for row in self.grid)

    @property
    def widths(self) -> tuple[Size, ...]:
        return tuple(block.shape.cols for block in self.grid[0])
