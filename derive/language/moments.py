"""Expectations, variances and covariances.

Each conditions on the terms in `given`. A subscript, as in E_ε, goes in `over`: it conditions on the
step's other random symbols, except those that the subscript is defined from.
"""

from __future__ import annotations

from derive.language.errors import ShapeError
from derive.language.shapes import Shape
from derive.language.terms import Term


class Expectation(Term):
    of: Term
    given: tuple[Term, ...] = ()
    over: tuple[Term, ...] = ()

    def _shape(self) -> Shape:
        return self.of.shape


class Variance(Term):
    """Of a vector, its covariance matrix."""

    of: Term
    given: tuple[Term, ...] = ()
    over: tuple[Term, ...] = ()

    def _shape(self) -> Shape:
        return _covariance_shape(self.of, self.of)


class Covariance(Term):
    """E[(x − Ex)(z − Ez)ᵀ]."""

    left: Term
    right: Term
    given: tuple[Term, ...] = ()
    over: tuple[Term, ...] = ()

    def _shape(self) -> Shape:
        return _covariance_shape(self.left, self.right)


Moment = Expectation | Variance | Covariance


def _covariance_shape(left: Term, right: Term) -> Shape:
    for term in (left, right):
        if not term.shape.is_column:
            raise ShapeError(f"a variance or covariance needs scalars or columns, not {term.shape}")
    return Shape(left.shape.rows, right.shape.rows)
