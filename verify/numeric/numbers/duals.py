"""Dual numbers over any arithmetic: a value with its derivative along one direction.

They nest, which gives higher derivatives. A slope of None is zero.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

from verify.numeric.errors import Inexact, Undefined
from verify.numeric.numbers.arithmetic import Arithmetic, Matrix, ScalarFunction, Value
from verify.numeric.numbers.exact import matrix


class Duals(Arithmetic):
    def __init__(self, base: Arithmetic) -> None:
        self.base = base

    def slope(self, a: Value) -> Value:
        return self.base.constant(matrix(*self.shape(a))) if a[1] is None else a[1]

    def _linear(self, apply: Callable[..., Value], a: Value, *details: Any) -> Value:
        return apply(a[0], *details), None if a[1] is None else apply(a[1], *details)

    def _bilinear(self, apply: Callable[[Value, Value], Value], a: Value, b: Value) -> Value:
        left = None if a[1] is None else apply(a[1], b[0])
        right = None if b[1] is None else apply(a[0], b[1])
        return apply(a[0], b[0]), self._total(left, right)

    def _total(self, a: Value, b: Value) -> Value:
        return b if a is None else a if b is None else self.base.add(a, b)

    def constant(self, matrix: Matrix) -> Value:
        return self.base.constant(matrix), None

    def identity(self, size: int) -> Value:
        return self.base.identity(size), None

    def unit(self, rows: int, cols: int, row: int, col: int) -> Value:
        return self.base.unit(rows, cols, row, col), None

    def pi(self) -> Value:
        return self.base.pi(), None

    def shape(self, a: Value) -> tuple[int, int]:
        return self.base.shape(a[0])

    def add(self, a: Value, b: Value) -> Value:
        return self.base.add(a[0], b[0]), self._total(a[1], b[1])

    def negate(self, a: Value) -> Value:
        return self._linear(self.base.negate, a)

    def multiply(self, a: Value, b: Value) -> Value:
        return self._bilinear(self.base.multiply, a, b)

    def hadamard(self, a: Value, b: Value) -> Value:
        return self._bilinear(self.base.hadamard, a, b)

    def transpose(self, a: Value) -> Value:
        return self._linear(self.base.transpose, a)

    def trace(self, a: Value) -> Value:
        return self._linear(self.base.trace, a)

    def entry(self, a: Value, row: int, col: int) -> Value:
        return self._linear(self.base.entry, a, row, col)

    def gather(self, a: Value, rows: int, cols: int, picks: Sequence[int]) -> Value:
        return self._linear(self.base.gather, a, rows, cols, picks)

    def block(self, grid: Sequence[Sequence[Value]]) -> Value:
        values = [[part[0] for part in band] for band in grid]
        return self.base.block(values), self.base.block([list(map(self.slope, band)) for band in grid])

    def inverse(self, a: Value) -> Value:
        base = self.base
        value = base.inverse(a[0])
        return value, None if a[1] is None else base.negate(base.multiply(base.multiply(value, a[1]), value))

    def pseudo_inverse(self, a: Value) -> Value:
        """Differentiable only at full rank, where it is an ordinary inverse."""
        rows, cols = self.shape(a)
        if a[1] is None:
            return self.base.pseudo_inverse(a[0]), None
        if rows < cols:
            return self.transpose(self.pseudo_inverse(self.transpose(a)))
        self.rank(a)
        return self.multiply(self.inverse(self.multiply(self.transpose(a), a)), self.transpose(a))

    def determinant(self, a: Value) -> Value:
        base = self.base
        value = base.determinant(a[0])
        if a[1] is None:
            return value, None
        with suppress(Undefined):
            return value, base.multiply(value, base.trace(base.multiply(base.inverse(a[0]), a[1])))
        # At a singular matrix: the sum of the determinants with one row replaced by its slope.
        size, change = self.shape(a)[0], base.add(a[1], base.negate(a[0]))
        rows = (base.multiply(base.unit(size, size, k, k), change) for k in range(size))
        return value, reduce(base.add, (base.determinant(base.add(a[0], row)) for row in rows))

    def rank(self, a: Value) -> int:
        rank = self.base.rank(a[0])
        if a[1] is not None and rank < min(self.shape(a)):
            raise Undefined("the rank may jump here")
        return rank

    def root(self, a: Value) -> Value:
        """The slope S′ solves S S′ + S′ S = A′."""
        base, (size, _) = self.base, self.shape(a)
        value = base.root(a[0])
        if a[1] is None:
            return value, None
        one = base.identity(size)
        sylvester = base.add(base.kronecker(one, value), base.kronecker(value, one))
        return value, base.unvec(base.multiply(base.inverse(sylvester), base.vec(a[1])), size, size)

    def log(self, a: Value) -> Value:
        base = self.base
        return base.log(a[0]), None if a[1] is None else base.multiply(base.inverse(a[0]), a[1])

    def exp(self, a: Value) -> Value:
        value = self.base.exp(a[0])
        return value, None if a[1] is None else self.base.multiply(value, a[1])

    def apply(self, function: ScalarFunction, a: Value) -> Value:
        value = self.base.apply(function, a[0])
        if a[1] is None:
            return value, None
        if function.derivative is None:
            raise Inexact("the derivative of this function is not known")
        return value, self.base.multiply(function.derivative(self.base, a[0]), a[1])
