"""Derivatives. A derivative sees through definitions, and varies every entry freely."""

from __future__ import annotations

from derive.language.errors import Unsupported
from derive.language.operator import (
    SMOOTH,
    Operator,
    Precedence,
    everywhere,
    irregular,
)
from derive.language.shapes import SCALAR, Shape
from derive.language.signatures import Unifier, signature
from derive.language.terms import Symbol, Term


class Derivative(Term):
    """It exists where the operators in its body are smooth, which `provisos` reads off their declarations."""

    body: Term
    variable: Symbol

    def _check(self) -> None:
        if not isinstance(self.variable, Symbol):
            raise Unsupported(f"a derivative is taken in a plain symbol, not in {self.variable}")


def _gradient(unifier: Unifier, body: Shape, variable: Shape) -> Shape:
    if unifier.resolved(body).is_scalar:
        return variable
    unifier.equate(variable, SCALAR, "cannot take the gradient of {} in {}", body, variable)
    return body


class Gradient(Derivative):
    """Of a scalar, with the shape of the variable; or of anything, in a scalar variable."""

    operator = Operator(
        name="gradient",
        spelling=irregular(Precedence.OPEN),
        signature=_gradient,
        domain=everywhere,
        smoothness=SMOOTH,
    )


class Jacobian(Derivative):
    """Of a vector in a vector: row i is the derivative of entry i."""

    operator = Operator(
        name="jacobian",
        spelling=irregular(Precedence.FACTOR),
        signature=signature("m×1, n×1 → m×n", "cannot take the Jacobian of {} in {}"),
        domain=everywhere,
        smoothness=SMOOTH,
    )


class Hessian(Derivative):
    operator = Operator(
        name="hessian",
        spelling=irregular(Precedence.OPEN),
        signature=signature("1×1, n×1 → n×n", "cannot take the Hessian of {} in {}"),
        domain=everywhere,
        smoothness=SMOOTH,
        definition=lambda of: Jacobian(Gradient(of.body, of.variable), of.variable),
    )
