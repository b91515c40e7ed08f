"""The words in which a Python module writes mathematics."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

from derive import language as L
from derive.language import (
    ONE,
    At,
    Defined,
    Dimension,
    Function,
    Index,
    Operand,
    Relation,
    Statement,
    Symbol,
    Term,
    as_term,
    number,
    size_term,
)
from derive.language.conversion import as_size_term
from derive.language.errors import Unsupported
from derive.language.names import as_name
from derive.language.terms import beside

Operands: TypeAlias = "Operand | Sequence[Operand]"


def dimensions(names: str) -> tuple[Dimension, ...]:
    """`n, d = dimensions("n d")`."""
    return tuple(dimension(name) for name in names.replace(",", " ").split())


def dimension(name: str) -> Dimension:
    return Dimension(as_name(name))


def scalar(name: str) -> Symbol:
    return matrix(name, 1, 1)


def vector(name: str, size: Operand) -> Symbol:
    return matrix(name, size, 1)


def matrix(name: str, rows: Operand, cols: Operand) -> Symbol:
    return Symbol(as_name(name), as_size_term(rows), as_size_term(cols))


def index(name: str, size: Operand) -> Index:
    return Index(as_name(name), as_size_term(size))


def define(name: str, body: Operand) -> Defined:
    return Defined(as_name(name), as_term(body))


def function(name: str, parameters: Operands, body: Operand) -> Function:
    return Function(as_name(name), tuple(map(_symbol, _several(parameters))), as_term(body))


def eye(size: Operand) -> Term:
    return L.Identity(as_size_term(size))


def ones(rows: Operand, cols: Operand = 1) -> Term:
    return L.Ones(as_size_term(rows), as_size_term(cols))


def zeros(rows: Operand, cols: Operand = 1) -> Term:
    return L.Zeros(as_size_term(rows), as_size_term(cols))


def frac(numerator: Operand, denominator: Operand) -> Term:
    return as_term(numerator) / denominator


def _unary(node: Callable[[Term], Term]) -> Callable[[Operand], Term]:
    return lambda of: node(as_term(of))


def _binary(node: Callable[[Term, Term], Term]) -> Callable[[Operand, Operand], Term]:
    return lambda left, right: node(as_term(left), as_term(right))


pi = L.Pi()
inv = _unary(L.Inverse)
sqrt = _unary(L.Root)
pinv = _unary(L.PseudoInverse)
tr = _unary(L.Trace)
det = _unary(L.Determinant)
rank = _unary(L.Rank)
log = _unary(L.Log)
exp = _unary(L.Exp)
vec = _unary(L.Vec)
diag = _unary(L.Diag)
diagonal_of = _unary(L.Diagonal)
inner = _binary(L.Inner)
kron = _binary(L.Kronecker)
hadamard = _binary(L.Hadamard)


def norm(of: Operand, weight: Operand | None = None) -> Term:
    if weight is None:
        return L.Norm(as_term(of))
    return L.WeightedNorm(as_term(of), as_term(weight))


def block(grid: Sequence[Sequence[Operand]]) -> Term:
    return L.Block(tuple(tuple(map(as_term, row)) for row in grid))


def column(of: Operand, position: Operand, name: str = "c") -> Term:
    return L.Column(as_name(name), as_term(of), as_term(position))


def row(of: Operand, position: Operand, name: str = "x") -> Term:
    """The row, written as the column xᵢ."""
    return column(as_term(of).T, position, name)


def sum_over(over: Index, body: Operand) -> Term:
    return L.IndexedSum(as_term(body), over)


def product_over(over: Index, body: Operand) -> Term:
    return L.IndexedProduct(as_term(body), over)


def E(of: Operand, given: Operands = (), over: Operands = ()) -> Term:
    return L.Expectation(as_term(of), _several(given), _several(over))


def Var(of: Operand, given: Operands = (), over: Operands = ()) -> Term:
    return L.Variance(as_term(of), _several(given), _several(over))


def Cov(left: Operand, right: Operand, given: Operands = (), over: Operands = ()) -> Term:
    return L.Covariance(as_term(left), as_term(right), _several(given), _several(over))


def gradient(body: Operand, variable: Operand) -> Term:
    return L.Gradient(as_term(body), _symbol(variable))


def jacobian(body: Operand, variable: Operand) -> Term:
    return L.Jacobian(as_term(body), _symbol(variable))


def hessian(body: Operand, variable: Operand) -> Term:
    return L.Hessian(as_term(body), _symbol(variable))


def at(body: Operand, variable: Operand, value: Operand) -> Term:
    return At(as_term(body), _symbol(variable), beside(as_term(variable), value))


def limit(body: Operand, growing: Dimension) -> Term:
    return L.Limit(as_term(body), growing)


def equal(lhs: Operand, rhs: Operand) -> Relation:
    return L.relation(lhs, "=", rhs)


def unequal(lhs: Operand, rhs: Operand) -> Relation:
    return L.relation(lhs, "≠", rhs)


def _having(quality: str) -> Callable[[Operand], Statement]:
    return lambda of: L.Property(as_term(of), quality)


symmetric = _having("symmetric")
positive_definite = _having("positive definite")
positive_semidefinite = _having("positive semidefinite")
invertible = _having("invertible")
orthogonal = _having("orthogonal")
idempotent = _having("idempotent")
diagonal = _having("diagonal")


def random(symbol: Operand) -> Statement:
    return L.Random(_symbol(symbol))


def iid(symbol: Operand) -> Statement:
    return L.IID(_symbol(symbol))


def independent(*symbols: Operand) -> Statement:
    return L.Independent(_several(symbols))


def gaussian(of: Operand, mean: Operand, covariance: Operand) -> Statement:
    return L.Gaussian(as_term(of), beside(as_term(of), mean), as_term(covariance))


def gaussian_rows(of: Operand, mean: Operand, covariance: Operand) -> Statement:
    size = as_term(of).shape.cols
    one_row = number(0) if size == ONE else zeros(size_term(size))
    return L.GaussianRows(as_term(of), beside(one_row, mean), as_term(covariance))


def _several(operands: Operands) -> tuple[Term, ...]:
    return tuple(map(as_term, operands if isinstance(operands, list | tuple) else [operands]))


def _symbol(operand: Operand) -> Symbol:
    symbol = as_term(operand)
    if not isinstance(symbol, Symbol):
        raise Unsupported(f"a plain symbol is needed here, not {symbol}")
    return symbol
