"""Derivatives and limits. A derivative sees through definitions, and varies every entry freely."""

from __future__ import annotations

from derive.language.errors import LanguageError, ShapeError, Unsupported
from derive.language.shapes import SCALAR, Shape
from derive.language.terms import Dimension, Symbol, Term, require_scalar


class Derivative(Term):
    body: Term
    variable: Symbol

    def _check(self) -> None:
        if not isinstance(self.variable, Symbol):
            raise Unsupported(f"a derivative is taken in a plain symbol, not in {self.variable}")
        super()._check()


class Gradient(Derivative):
    """Of a scalar, with the shape of the variable; or of anything, in a scalar variable."""

    def _shape(self) -> Shape:
        body, variable = self.body.shape, self.variable.shape
        if not body.is_scalar and not variable.is_scalar:
            raise ShapeError(f"cannot take the gradient of {body} in {variable}")
        return variable if body.is_scalar else body


class Jacobian(Derivative):
    """Of a vector in a vector: row i is the derivative of entry i."""

    def _shape(self) -> Shape:
        body, variable = self.body.shape, self.variable.shape
        if not body.is_column or not variable.is_column:
            raise ShapeError(f"cannot take the Jacobian of {body} in {variable}")
        return Shape(body.rows, variable.rows)


class Hessian(Derivative):
    def _shape(self) -> Shape:
        body, variable = self.body.shape, self.variable.shape
        if not body.is_scalar or not variable.is_column:
            raise ShapeError(f"cannot take the Hessian of {body} in {variable}")
        return Shape(variable.rows, variable.rows)


class Limit(Term):
    """The limit of a scalar as a dimension grows, with every other symbol held fixed."""

    body: Term
    dimension: Dimension

    def _shape(self) -> Shape:
        if not isinstance(self.dimension, Dimension):
            raise LanguageError(f"a limit is taken as a dimension grows, and {self.dimension} is not one")
        for part in require_scalar(self.body, "a limit").parts:
            if isinstance(part, Term) and any(self.dimension.name in size.names for size in part.shape):
                raise Unsupported(f"the limit holds a {part.shape} term, which grows with {self.dimension}")
        return SCALAR
