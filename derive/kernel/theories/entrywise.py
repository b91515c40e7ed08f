"""Letters for the sine, the cosine, the inverse tangent and the largest entry of a column. All are total."""

from __future__ import annotations

from derive.kernel.core.polynomials import Polynomial, constant
from derive.kernel.theories.functions import _applied, _function, _scalar
from derive.language import ShapeError


def sine(scalar: Polynomial) -> Polynomial:
    return _applied(_SINE, scalar) if _scalar(scalar) else scalar


def cosine(scalar: Polynomial) -> Polynomial:
    return _applied(_COSINE, scalar) if _scalar(scalar) else constant(1)


def arctangent(scalar: Polynomial) -> Polynomial:
    return _applied(_ARCTANGENT, scalar) if _scalar(scalar) else scalar


def largest(column: Polynomial) -> Polynomial:
    if not column.shape.is_column:
        raise ShapeError(f"a column is needed, not {column.shape}")
    if not column:
        return constant(0)
    return column if column.shape.is_scalar else _applied(_LARGEST, column)


_SINE = _function("sin", sine)
_COSINE = _function("cos", cosine)
_ARCTANGENT = _function("arctan", arctangent)
_LARGEST = _function("largest", largest, is_symmetric=lambda _: True)
