"""What the evaluator asks of a number system. Every value is a matrix; a scalar is 1×1."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

Value: TypeAlias = Any  # each arithmetic has its own representation
Matrix: TypeAlias = Any  # a value of exact rationals


class ScalarFunction(NamedTuple):
    of_rational: Callable[[Fraction], Fraction | None]  # None where the value is irrational
    of_ball: Callable[[Any], Any]
    of_float: Callable[[float], float]
    derivative: Callable[[Arithmetic, Value], Value] | None = None


class Arithmetic(ABC):
    """Sums and negatives are Python's own operators, unless a subclass says otherwise."""

    @abstractmethod
    def constant(self, matrix: Matrix) -> Value: ...
    @abstractmethod
    def identity(self, size: int) -> Value: ...
    @abstractmethod
    def unit(self, rows: int, cols: int, row: int, col: int) -> Value:
        """A single 1 among zeros."""

    @abstractmethod
    def pi(self) -> Value: ...
    @abstractmethod
    def shape(self, a: Value) -> tuple[int, int]: ...
    @abstractmethod
    def multiply(self, a: Value, b: Value) -> Value:
        """The matrix product, or a scaling where a 1×1 factor does not fit."""

    @abstractmethod
    def hadamard(self, a: Value, b: Value) -> Value: ...
    @abstractmethod
    def transpose(self, a: Value) -> Value: ...
    @abstractmethod
    def trace(self, a: Value) -> Value: ...
    @abstractmethod
    def entry(self, a: Value, row: int, col: int) -> Value: ...
    @abstractmethod
    def gather(self, a: Value, rows: int, cols: int, picks: Sequence[int]) -> Value:
        """A matrix of the entries of `a` at `picks`. Both count row by row from 0, and -1 picks a zero."""

    @abstractmethod
    def block(self, grid: Sequence[Sequence[Value]]) -> Value: ...
    @abstractmethod
    def inverse(self, a: Value) -> Value: ...
    @abstractmethod
    def pseudo_inverse(self, a: Value) -> Value: ...
    @abstractmethod
    def determinant(self, a: Value) -> Value: ...
    @abstractmethod
    def rank(self, a: Value) -> int: ...
    @abstractmethod
    def root(self, a: Value) -> Value: ...
    @abstractmethod
    def log(self, a: Value) -> Value: ...
    @abstractmethod
    def exp(self, a: Value) -> Value: ...
    @abstractmethod
    def apply(self, function: ScalarFunction, a: Value) -> Value: ...

    def add(self, a: Value, b: Value) -> Value:
        return a + b

    def negate(self, a: Value) -> Value:
        return -a

    def inner(self, a: Value, b: Value) -> Value:
        rows, cols = self.shape(a)
        if rows < cols:  # the smaller of two products that have the same trace
            return self.trace(self.multiply(a, self.transpose(b)))
        product = self.multiply(self.transpose(a), b)
        return product if cols == 1 else self.trace(product)

    def power(self, a: Value, exponent: int) -> Value:
        """By repeated squaring, for an exponent of at least 1."""
        if exponent == 1:
            return a
        half = self.power(a, exponent // 2)
        square = self.multiply(half, half)
        return self.multiply(square, a) if exponent % 2 else square

    def real_power(self, a: Value, exponent: Value) -> Value:
        return self.exp(self.multiply(exponent, self.log(a)))

    def column(self, a: Value, col: int) -> Value:
        rows, cols = self.shape(a)
        return self.gather(a, rows, 1, range(col, rows * cols, cols))

    def vec(self, a: Value) -> Value:
        rows, cols = self.shape(a)
        if cols == 1:
            return a
        return self.gather(a, rows * cols, 1, [i * cols + j for j in range(cols) for i in range(rows)])

    def unvec(self, a: Value, rows: int, cols: int) -> Value:
        return self.gather(a, rows, cols, [j * rows + i for i in range(rows) for j in range(cols)])

    def diag(self, a: Value) -> Value:
        size, _ = self.shape(a)
        return self.gather(a, size, size, [i if i == j else -1 for i in range(size) for j in range(size)])

    def diagonal(self, a: Value) -> Value:
        size, _ = self.shape(a)
        return self.gather(a, size, 1, range(0, size * size, size + 1))

    def kronecker(self, a: Value, b: Value) -> Value:
        (m, n), (p, q) = self.shape(a), self.shape(b)
        left = [i // p * n + j // q for i in range(m * p) for j in range(n * q)]
        right = [i % p * q + j % q for i in range(m * p) for j in range(n * q)]
        return self.hadamard(self.gather(a, m * p, n * q, left), self.gather(b, m * p, n * q, right))
