"""NumPy float64. The last two axes of an array are the matrix; any before them hold samples."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from verify.numeric.errors import Undefined
from verify.numeric.numbers.arithmetic import Arithmetic, Matrix, ScalarFunction, Value
from verify.numeric.numbers.exact import is_exact

RANK_TOLERANCE = 1e-11  # singular values below this share of the largest count as zero


class Floats(Arithmetic):
    def constant(self, matrix: Matrix) -> Value:
        if not is_exact(matrix):
            return np.array([[float(x) for x in row] for row in matrix.tolist()])
        numerators, denominator = matrix.numer_denom()
        scale = int(denominator)
        entries = [int(x) / scale for x in numerators.entries()]
        return np.array(entries).reshape(matrix.nrows(), matrix.ncols())

    def identity(self, size: int) -> Value:
        return np.eye(size)

    def unit(self, rows: int, cols: int, row: int, col: int) -> Value:
        result = np.zeros((rows, cols))
        result[row, col] = 1
        return result

    def pi(self) -> Value:
        return np.array([[np.pi]])

    def shape(self, a: Value) -> tuple[int, int]:
        return a.shape[-2], a.shape[-1]

    def multiply(self, a: Value, b: Value) -> Value:
        return a @ b if a.shape[-1] == b.shape[-2] != 1 else a * b

    def hadamard(self, a: Value, b: Value) -> Value:
        return a * b

    def transpose(self, a: Value) -> Value:
        return a.mT

    def trace(self, a: Value) -> Value:
        return a.trace(axis1=-2, axis2=-1)[..., None, None]

    def entry(self, a: Value, row: int, col: int) -> Value:
        return a[..., row, col, None, None]

    def column(self, a: Value, col: int) -> Value:
        return a[..., col, None]

    def gather(self, a: Value, rows: int, cols: int, picks: Sequence[int]) -> Value:
        samples = a.shape[:-2]
        entries = np.concatenate([a.reshape(*samples, -1), np.zeros((*samples, 1))], axis=-1)
        return entries[..., list(picks)].reshape(*samples, rows, cols)

    def block(self, grid: Sequence[Sequence[Value]]) -> Value:
        if samples := np.broadcast_shapes(*{part.shape[:-2] for band in grid for part in band}):
            grid = [[np.broadcast_to(part, samples + part.shape[-2:]) for part in band] for band in grid]
        return np.concatenate([np.concatenate(band, axis=-1) for band in grid], axis=-2)

    def inverse(self, a: Value) -> Value:
        try:
            return np.linalg.inv(a)
        except np.linalg.LinAlgError:
            raise Undefined("a matrix is singular") from None

    def pseudo_inverse(self, a: Value) -> Value:
        return np.linalg.pinv(_finite(a), rtol=RANK_TOLERANCE)

    def determinant(self, a: Value) -> Value:
        return np.linalg.det(a)[..., None, None]

    def rank(self, a: Value) -> int:
        ranks = np.linalg.matrix_rank(_finite(a), rtol=RANK_TOLERANCE)
        if ranks.min() != ranks.max():
            raise Undefined("a rank differs between samples")
        return int(ranks.max())

    def root(self, a: Value) -> Value:
        values, vectors = np.linalg.eigh(_finite(a))
        floor = RANK_TOLERANCE * np.abs(values).max(axis=-1, keepdims=True)
        if (values < -floor).any() or (np.abs(a - a.mT) > 1e3 * floor[..., None]).any():
            raise Undefined("a root is taken of something that is not positive semidefinite")
        return vectors * np.sqrt(np.where(values > floor, values, 0))[..., None, :] @ vectors.mT

    def log(self, a: Value) -> Value:
        if not (a > 0).all():
            raise Undefined("a logarithm is taken of something that is not positive")
        return np.log(a)

    def exp(self, a: Value) -> Value:
        return np.exp(a)

    def apply(self, function: ScalarFunction, a: Value) -> Value:
        return np.vectorize(function.of_float, otypes=[float])(_finite(a))


def _finite(a: Value) -> Value:
    if not np.isfinite(a).all():
        raise Undefined("a value overflows")
    return a


FLOATS = Floats()
