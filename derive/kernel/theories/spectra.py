"""Letters for the spectrum of a matrix, and for its exponential and logarithm. All are total.

The eigenvectors of a symmetric matrix are one fixed choice of an orthonormal basis, in the order of the
eigenvalues. No axiom speaks of either letter for any other matrix. The logarithm of a matrix that is not
positive definite is 0.
"""

from __future__ import annotations

from derive.kernel.core.polynomials import Polynomial, constant, eye, zero
from derive.kernel.theories.functions import _applied, _function, _square, exp, log, up_to_transpose
from derive.language import ONE, Shape


def eigenvalues(matrix: Polynomial) -> Polynomial:
    """A column, largest first."""
    column = Shape(_square(matrix).shape.rows, ONE)
    return matrix if column.is_scalar else _applied(_EIGENVALUES, matrix, column)


def eigenvectors(matrix: Polynomial) -> Polynomial:
    return constant(1) if _square(matrix).shape.is_scalar else _applied(_EIGENVECTORS, matrix, matrix.shape)


def matrix_exp(matrix: Polynomial) -> Polynomial:
    if _square(matrix).shape.is_scalar:
        return exp(matrix)
    if not matrix:
        return eye(matrix.shape.rows)
    return up_to_transpose(matrix, lambda m: _applied(_EXP, m, m.shape))


def matrix_log(matrix: Polynomial) -> Polynomial:
    if _square(matrix).shape.is_scalar:
        return log(matrix)
    return zero(matrix.shape) if matrix == eye(matrix.shape.rows) else _applied(_LOG, matrix, matrix.shape)


_EIGENVALUES = _function("eig", eigenvalues, is_symmetric=lambda _: False)
_EIGENVECTORS = _function("basis", eigenvectors, is_symmetric=lambda _: False)
_EXP = _function("expm", matrix_exp)
_LOG = _function("logm", matrix_log, is_symmetric=lambda _: True)
