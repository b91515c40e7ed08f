"""Derivatives and limits. A derivative sees through definitions, and varies every entry freely."""

from __future__ import annotations

from derive.language.binder import Binder
from derive.language.errors import LanguageError, Unsupported
from derive.language.operator import (
    DISCONTINUOUS,
    SMOOTH,
    Operator,
    Precedence,
    binder,
    everywhere,
    irregular,
)
from derive.language.shapes import SCALAR, Shape
from derive.language.signatures import Unifier, scalar, signature
from derive.language.terms import Dimension, Symbol, Term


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


class Limit(Term, Binder[Term, Dimension]):
    """The limit of a scalar as a dimension grows, with every other symbol held fixed."""

    operator = Operator(
        name="limit",
        spelling=binder("lim", r"\lim"),
        signature=scalar("a limit"),
        domain=everywhere,  # neither judge gives a value to a limit that does not exist
        smoothness=DISCONTINUOUS,  # nx² / (1 + nx²) tends to 1, but to 0 at x = 0
    )

    def _check(self) -> None:
        if not isinstance(self.variable, Dimension):
            raise LanguageError(f"a limit is taken as a dimension grows, and {self.variable} is not one")
        for part in self.body.parts:
            if isinstance(part, Term) and any(self.variable.name in size.names for size in part.shape):
                raise Unsupported(f"the limit holds a {part.shape} term, which grows with {self.variable}")
