"""Named terms and functions. A definition carries its own body, so a term needs no table to be understood."""

from __future__ import annotations

from collections.abc import Sequence

from derive.language.errors import LanguageError, ShapeError
from derive.language.node import Node
from derive.language.operator import SMOOTH, Operator, Precedence, Smoothness, everywhere, irregular
from derive.language.shapes import Shape
from derive.language.signatures import Unifier, same_shape
from derive.language.terms import Operand, Statement, Symbol, Term, as_term, size_of
from derive.language.types import FunctionType


class Defined(Term):
    """A name for `body`."""

    name: str
    body: Term

    operator = Operator(
        name="defined",
        spelling=irregular(),
        signature=same_shape,
        domain=everywhere,
        smoothness=SMOOTH,
        definition=lambda defined: defined.body,
    )


class Function(Node):
    name: str
    parameters: tuple[Symbol, ...]
    body: Term

    @property
    def type(self) -> FunctionType:
        return FunctionType(tuple(parameter.shape for parameter in self.parameters), self.body.shape)

    def _check(self) -> None:
        symbols = {parameter for parameter in self.parameters if isinstance(parameter, Symbol)}
        if len(symbols) != len(self.parameters):
            raise LanguageError(f"the parameters of {self.name} must be different plain symbols")

    def __call__(self, *arguments: Operand) -> Call:
        return Call(self, tuple(map(as_term, arguments)))


class AbstractFunction(Node):
    """A function of which only the type is known. Each parameter and the result is a pair of sizes."""

    name: str
    parameters: tuple[tuple[Term, ...], ...]
    result: tuple[Term, ...]

    @property
    def type(self) -> FunctionType:
        *parameters, result = (Shape(*map(size_of, pair)) for pair in (*self.parameters, self.result))
        return FunctionType(tuple(parameters), result)

    def __call__(self, *arguments: Operand) -> Application:
        return Application(self, tuple(map(as_term, arguments)))


class Differentiated(Node):
    """In the first parameter: f′ in a scalar, and else the gradient of a scalar or the Jacobian.

    The Jacobian of a gradient is the Hessian.
    """

    of: AbstractFunction | Differentiated

    def _check(self) -> None:
        first, result = self.of.type.parameters[0], self.of.type.result
        if not (first.is_scalar or result.is_scalar or (first.is_column and result.is_column)):
            raise ShapeError(f"the derivative of {self.of.type} is no matrix")

    @property
    def name(self) -> str:
        if self.of.type.parameters[0].is_scalar:
            return self.of.name + "'"
        if isinstance(self.of, Differentiated):
            return rf"\nabla^2 {self.of.of.name}"
        return rf"\nabla {self.of.name}" if self.of.type.result.is_scalar else f"J_{{{self.of.name}}}"

    @property
    def type(self) -> FunctionType:
        parameters, result = self.of.type.parameters, self.of.type.result
        if (first := parameters[0]).is_scalar:
            return self.of.type
        return FunctionType(parameters, first if result.is_scalar else Shape(result.rows, first.rows))

    def __call__(self, *arguments: Operand) -> Application:
        return Application(self, tuple(map(as_term, arguments)))


class Differentiable(Statement):
    """The function has a continuous derivative everywhere. This is the proviso of writing one."""

    of: AbstractFunction | Differentiated


def has_derivatives(function: AbstractFunction | Differentiated) -> list[Statement]:
    if isinstance(function, AbstractFunction):
        return []
    return [*has_derivatives(function.of), Differentiable(function.of)]


def _application(unifier: Unifier, function: FunctionType, arguments: Sequence[Shape]) -> Shape:
    found = ", ".join(["{}"] * len(arguments))
    clash = f"{function} cannot take {found}"
    if len(arguments) != len(function.parameters):
        raise ShapeError(clash.format(*arguments))
    for argument, parameter in zip(arguments, function.parameters, strict=True):
        unifier.equate(argument, parameter, clash, *arguments)
    return function.result


class Call(Term):
    """An expectation in the function's body binds its own random symbols: R(θ̂) is the risk on fresh noise.

    Its domain and its smoothness are those of the body, with the arguments written in.
    """

    function: Function
    arguments: tuple[Term, ...]

    operator = Operator(
        name="call", spelling=irregular(), signature=_application, domain=everywhere, smoothness=SMOOTH
    )


class Application(Term):
    """The value of an abstract function, which is total and need not even be continuous."""

    function: AbstractFunction | Differentiated
    arguments: tuple[Term, ...]

    operator = Operator(
        name="application",
        spelling=irregular(),
        signature=_application,
        domain=lambda value: has_derivatives(value.function),
        smoothness=Smoothness(False, differentiable_where=lambda value: [Differentiable(value.function)]),
    )


def _substitution(unifier: Unifier, body: Shape, variable: Shape, value: Shape) -> Shape:
    unifier.equate(value, variable, "cannot put {} in the place of {}", value, variable)
    return body


class At(Term):
    """`body` where `variable` has `value`. The value is computed first: nothing in the body can bind it."""

    body: Term
    variable: Symbol
    value: Term

    operator = Operator(
        name="at",
        spelling=irregular(Precedence.INFIX),
        signature=_substitution,
        domain=everywhere,
        smoothness=SMOOTH,
    )

    def _check(self) -> None:
        if not isinstance(self.variable, Symbol):
            raise LanguageError(f"only a plain symbol can be given a value, not {self.variable}")
