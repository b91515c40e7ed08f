"""Letters for the values of an abstract function and of its derivatives. Each is 0 where it has none."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import cast

from derive.kernel.core.polynomials import Letter, Polynomial, _letter, _LetterKind, single, substituted
from derive.kernel.core.propositions import require
from derive.language import SCALAR, AbstractFunction, Differentiated, Shape

Label = tuple[str, int]  # the function's name with its type, and the order of the derivative


def label_of(function: AbstractFunction | Differentiated) -> Label:
    if isinstance(function, AbstractFunction):
        return f"{function.name}: {function.type}", 0
    name, order = label_of(function.of)
    return name, order + 1


def application(label: Label, shape: Shape, arguments: Sequence[Polynomial]) -> Polynomial:
    return single(_letter(_APPLICATION, label, shape, tuple(arguments), ()))


def smoothness(label: Label) -> Polynomial:
    """1 if this derivative is continuously differentiable everywhere, and else 0."""
    return single(_letter(_SMOOTHNESS, label, SCALAR, (), ()))


def differentiated(part: Letter) -> tuple[Polynomial, Polynomial]:
    """The derivative in a scalar, or the gradient, at the same place; and the smoothness that it takes."""
    require(part.kind == "application" and part.base is part, "the value of a function is needed")
    (name, order), (argument, *others) = cast(Label, part.label), part.arguments
    is_gradient = part.shape.is_scalar and argument.shape.is_column
    require(not others and (is_gradient or argument.shape.is_scalar), "this derivative is no matrix")
    shape = argument.shape if is_gradient else part.shape
    return application((name, order + 1), shape, [argument]), smoothness((name, order))


def undifferentiated(part: Letter) -> Polynomial | None:
    """The value whose derivative this is, if it is one."""
    if part.kind != "application" or not cast(Label, part.label)[1]:
        return None
    (name, order), is_gradient = cast(Label, part.label), not part.arguments[0].shape.is_scalar
    if is_gradient and part.base.shape != part.arguments[0].shape:
        return None
    return application((name, order - 1), SCALAR if is_gradient else part.base.shape, part.arguments)


def at_other_arguments(part: Letter, arguments: Sequence[Polynomial]) -> Polynomial:
    require(part.kind == "application" and part.base is part, "the value of a function is needed")
    return application(cast(Label, part.label), part.shape, arguments)


def _rebuilt(old: Letter, values: Mapping[Letter, Polynomial]) -> Polynomial:
    return at_other_arguments(old, [substituted(each, values) for each in old.arguments])


def _is_hessian(part: Letter) -> bool:
    """A continuous second derivative in a column is symmetric, by Schwarz's theorem."""
    return cast(Label, part.label)[1] == 2 and not part.arguments[0].shape.is_scalar


_APPLICATION = _LetterKind("application", _rebuilt, is_symmetric=_is_hessian)
_SMOOTHNESS = _LetterKind("smoothness")
