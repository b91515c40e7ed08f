"""Named terms and functions. Each carries its own body, so a term needs no table to be understood."""

from __future__ import annotations

from derive.language.errors import LanguageError, ShapeError
from derive.language.node import Node, as_term
from derive.language.shapes import Shape
from derive.language.terms import Operand, Symbol, Term


class Defined(Term):
    """A name for `body`."""

    name: str
    body: Term

    def _shape(self) -> Shape:
        return self.body.shape


class Function(Node):
    name: str
    parameters: tuple[Symbol, ...]
    body: Term

    def _check(self) -> None:
        symbols = {parameter for parameter in self.parameters if isinstance(parameter, Symbol)}
        if len(symbols) != len(self.parameters):
            raise LanguageError(f"the parameters of {self.name} must be different plain symbols")

    def __call__(self, *arguments: Operand) -> Call:
        return Call(self, tuple(map(as_term, arguments)))


class Call(Term):
    """An expectation in the function's body binds its own random symbols: R(θ̂) is the risk on fresh noise."""

    function: Function
    arguments: tuple[Term, ...]

    def _shape(self) -> Shape:
        wanted = ", ".join(str(parameter.shape) for parameter in self.function.parameters)
        found = ", ".join(str(argument.shape) for argument in self.arguments)
        if wanted != found:
            raise ShapeError(f"{self.function.name} takes {wanted}, not {found}")
        return self.function.body.shape


class At(Term):
    """`body` where `variable` has `value`. The value is computed first: nothing in the body can bind it."""

    body: Term
    variable: Symbol
    value: Term

    def _shape(self) -> Shape:
        if not isinstance(self.variable, Symbol):
            raise LanguageError(f"only a plain symbol can be given a value, not {self.variable}")
        if self.variable.shape != self.value.shape:
            raise ShapeError(f"cannot put {self.value.shape} in the place of {self.variable.shape}")
        return self.body.shape
