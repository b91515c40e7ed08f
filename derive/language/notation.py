"""The words in which a Python module writes mathematics."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

import sympy

from derive.language import calculus, indexed, moments, operators, statements, terms
from derive.language.definitions import At, Defined, Function
from derive.language.errors import LanguageError, Unsupported
from derive.language.indexed import Index
from derive.language.node import as_term
from derive.language.shapes import ONE
from derive.language.statements import Relation, Statement
from derive.language.terms import Dimension, Operand, Symbol, Term, beside, number, size_term

Operands: TypeAlias = "Operand | Sequence[Operand]"


def as_name(name: str) -> str:
    """A name in LaTeX. Plain words are spelt as SymPy spells them: `theta_0` is θ₀ and `betahat` is β̂."""
    if not isinstance(name, str) or not name.strip():
        raise LanguageError(f"a name is a letter, a word or LaTeX, unlike {name!r}")
    is_latex = len(name) == 1 or "\\" in name or "{" in name
    spelt: str = name if is_latex else sympy.latex(sympy.Symbol(name))
    return f"\\mathrm{{{spelt}}}" if spelt.isalpha() and len(spelt) > 1 else spelt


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
    return Symbol(as_name(name), _size(rows), _size(cols))


def index(name: str, size: Operand) -> Index:
    return Index(as_name(name), _size(size))


def define(name: str, body: Operand) -> Defined:
    return Defined(as_name(name), as_term(body))


def function(name: str, parameters: Operands, body: Operand) -> Function:
    return Function(as_name(name), tuple(map(_symbol, _several(parameters))), as_term(body))


def eye(size: Operand) -> Term:
    return terms.Identity(_size(size))


def ones(rows: Operand, cols: Operand = 1) -> Term:
    return terms.Ones(_size(rows), _size(cols))


def zeros(rows: Operand, cols: Operand = 1) -> Term:
    return terms.Zeros(_size(rows), _size(cols))


def frac(numerator: Operand, denominator: Operand) -> Term:
    return as_term(numerator) / denominator


def _unary(node: Callable[[Term], Term]) -> Callable[[Operand], Term]:
    return lambda of: node(as_term(of))


def _binary(node: Callable[[Term, Term], Term]) -> Callable[[Operand, Operand], Term]:
    return lambda left, right: node(as_term(left), as_term(right))


pi = terms.Pi()
inv = _unary(terms.Inverse)
sqrt = _unary(terms.Root)
pinv = _unary(operators.PseudoInverse)
tr = _unary(operators.Trace)
det = _unary(operators.Determinant)
rank = _unary(operators.Rank)
log = _unary(operators.Log)
exp = _unary(operators.Exp)
vec = _unary(operators.Vec)
diag = _unary(operators.Diag)
diagonal_of = _unary(operators.Diagonal)
inner = _binary(operators.Inner)
kron = _binary(operators.Kronecker)
hadamard = _binary(operators.Hadamard)


def norm(of: Operand, weight: Operand | None = None) -> Term:
    if weight is None:
        return operators.Norm(as_term(of))
    return operators.WeightedNorm(as_term(of), as_term(weight))


def block(grid: Sequence[Sequence[Operand]]) -> Term:
    return operators.Block(tuple(tuple(map(as_term, row)) for row in grid))


def column(of: Operand, position: Operand, name: str = "c") -> Term:
    return indexed.Column(as_name(name), as_term(of), as_term(position))


def row(of: Operand, position: Operand, name: str = "x") -> Term:
    """The row, written as the column xᵢ."""
    return column(as_term(of).T, position, name)


def sum_over(over: Index, body: Operand) -> Term:
    return indexed.IndexedSum(as_term(body), over)


def product_over(over: Index, body: Operand) -> Term:
    return indexed.IndexedProduct(as_term(body), over)


def E(of: Operand, given: Operands = (), over: Operands = ()) -> Term:
    return moments.Expectation(as_term(of), _several(given), _several(over))


def Var(of: Operand, given: Operands = (), over: Operands = ()) -> Term:
    return moments.Variance(as_term(of), _several(given), _several(over))


def Cov(left: Operand, right: Operand, given: Operands = (), over: Operands = ()) -> Term:
    return moments.Covariance(as_term(left), as_term(right), _several(given), _several(over))


def gradient(body: Operand, variable: Operand) -> Term:
    return calculus.Gradient(as_term(body), _symbol(variable))


def jacobian(body: Operand, variable: Operand) -> Term:
    return calculus.Jacobian(as_term(body), _symbol(variable))


def hessian(body: Operand, variable: Operand) -> Term:
    return calculus.Hessian(as_term(body), _symbol(variable))


def at(body: Operand, variable: Operand, value: Operand) -> Term:
    return At(as_term(body), _symbol(variable), beside(as_term(variable), value))


def limit(body: Operand, growing: Dimension) -> Term:
    return calculus.Limit(as_term(body), growing)


def equal(lhs: Operand, rhs: Operand) -> Relation:
    return statements.relation(lhs, "=", rhs)


def unequal(lhs: Operand, rhs: Operand) -> Relation:
    return statements.relation(lhs, "≠", rhs)


def _having(quality: str) -> Callable[[Operand], Statement]:
    return lambda of: statements.Property(as_term(of), quality)


symmetric = _having("symmetric")
positive_definite = _having("positive definite")
positive_semidefinite = _having("positive semidefinite")
invertible = _having("invertible")
orthogonal = _having("orthogonal")
idempotent = _having("idempotent")
diagonal = _having("diagonal")


def random(symbol: Operand) -> Statement:
    return statements.Random(_symbol(symbol))


def iid(symbol: Operand) -> Statement:
    return statements.IID(_symbol(symbol))


def independent(*symbols: Operand) -> Statement:
    return statements.Independent(_several(symbols))


def gaussian(of: Operand, mean: Operand, covariance: Operand) -> Statement:
    return statements.Gaussian(as_term(of), beside(as_term(of), mean), as_term(covariance))


def gaussian_rows(of: Operand, mean: Operand, covariance: Operand) -> Statement:
    size = as_term(of).shape.cols
    one_row = number(0) if size == ONE else zeros(size_term(size))
    return statements.GaussianRows(as_term(of), beside(one_row, mean), as_term(covariance))


def _size(size: Operand) -> Term:
    from derive.language.conversion import as_size_term

    return as_size_term(size)


def _several(operands: Operands) -> tuple[Term, ...]:
    return tuple(map(as_term, operands if isinstance(operands, list | tuple) else [operands]))


def _symbol(operand: Operand) -> Symbol:
    symbol = as_term(operand)
    if not isinstance(symbol, Symbol):
        raise Unsupported(f"a plain symbol is needed here, not {symbol}")
    return symbol
