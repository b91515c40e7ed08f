"""The words in which a Python module writes mathematics. The examples assume `from derive import *`."""

from __future__ import annotations

from collections.abc import Sequence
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
from derive.language.ops.limits import INFINITY
from derive.language.terms import beside

Operands: TypeAlias = "Operand | Sequence[Operand]"
Conditions: TypeAlias = "Operand | L.Event | Sequence[Operand | L.Event]"


def dimensions(names: str) -> tuple[Dimension, ...]:
    """Several dimensions, from names between spaces or commas.

    >>> dimensions("n d")
    (n, d)
    """
    return tuple(dimension(name) for name in names.replace(",", " ").split())


def dimension(name: str) -> Dimension:
    """A size that stands for any positive integer which the statements allow.

    >>> dimension("n") > dimension("d")
    n > d
    """
    return Dimension(as_name(name))


def natural(name: str) -> L.Natural:
    """A whole number from 0, where a dimension starts at 1.

    >>> natural("k") <= dimension("n")
    k ≤ n
    """
    return L.Natural.named(as_name(name))


def counter(name: str, start: Operand, stop: Operand) -> L.Counter:
    """The variable of a sum or product over any range of whole numbers, both ends included.

    >>> k = counter("k", 0, dimension("n") - 1)
    >>> sum_over(k, 2**k).variable.stop
    n − 1
    """
    return L.Counter(as_name(name), as_term(start), as_term(stop))


def scalar(name: str) -> Symbol:
    """A real number. A name is a letter, a word as SymPy spells it, or LaTeX.

    >>> scalar("sigma") ** 2
    σ²
    """
    return matrix(name, 1, 1)


def vector(name: str, size: Operand) -> Symbol:
    """A column.

    >>> vector("thetahat", dimension("d"))
    θ̂
    """
    return matrix(name, size, 1)


def matrix(name: str, rows: Operand, cols: Operand) -> Symbol:
    """A real matrix, whose sizes are numbers, dimensions or polynomials in those.

    >>> print(matrix("X", *dimensions("n d")).T.shape)
    d×n
    """
    return Symbol(as_name(name), as_size_term(rows), as_size_term(cols))


def index(name: str, size: Operand) -> Index:
    """A position from 1 to `size`. Outside a sum or product it means "for every position".

    >>> vector("x", 3)[index("i", 3)] > 0
    xᵢ > 0
    """
    return Index(as_name(name), as_size_term(size))


def define(name: str, body: Operand) -> Defined:
    """A name for a term. It is printed as the name, and checked as the body.

    >>> X = matrix("X", 3, 2)
    >>> define("G", X.T * X) ** 2
    G²
    """
    return Defined(as_name(name), as_term(body))


def function(name: str, parameters: Operands, body: Operand) -> Function:
    """A named function of one symbol, or of a list of them.

    >>> x = vector("x", 2)
    >>> function("f", x, norm(x) ** 2)(2 * x)
    f(2x)
    """
    return Function(as_name(name), tuple(map(_symbol, _several(parameters))), as_term(body))


def eye(size: Operand) -> Term:
    """The identity matrix.

    >>> eye(dimension("n"))
    Iₙ
    """
    return L.Identity(as_size_term(size))


def ones(rows: Operand, cols: Operand = 1) -> Term:
    """A column or a matrix of ones.

    >>> ones(3).T * vector("x", 3)
    𝟏₃ᵀx
    """
    return L.Ones(as_size_term(rows), as_size_term(cols))


def zeros(rows: Operand, cols: Operand = 1) -> Term:
    """A column or a matrix of zeros.

    >>> print(zeros(3, 2).shape)
    3×2
    """
    return L.Zeros(as_size_term(rows), as_size_term(cols))


def frac(numerator: Operand, denominator: Operand) -> Term:
    """An exact quotient, where Python's `1 / 3` would round.

    >>> frac(1, 3) * scalar("a")
    (1/3)a
    """
    return as_term(numerator) / denominator


pi = L.Pi()


def inv(of: Operand) -> Term:
    """The inverse, or the reciprocal of a scalar. That it exists becomes a proviso.

    >>> inv(matrix("A", 2, 2))
    A⁻¹
    """
    return L.Inverse(as_term(of))


def sqrt(of: Operand) -> Term:
    """The positive semidefinite square root, of a scalar or a matrix.

    >>> sqrt(matrix("A", 2, 2))
    A^(1/2)
    """
    return L.Root(as_term(of))


def pinv(of: Operand) -> Term:
    """The Moore–Penrose inverse, which always exists.

    >>> pinv(matrix("X", 3, 2))
    X⁺
    """
    return L.PseudoInverse(as_term(of))


def tr(of: Operand) -> Term:
    """The trace of a square matrix.

    >>> tr(matrix("A", 2, 2))
    tr(A)
    """
    return L.Trace(as_term(of))


def det(of: Operand) -> Term:
    """The determinant of a square matrix.

    >>> det(matrix("A", 2, 2))
    det(A)
    """
    return L.Determinant(as_term(of))


def rank(of: Operand) -> Term:
    """The rank of a matrix.

    >>> equal(rank(matrix("X", 3, 2)), 2)
    rank(X) = 2
    """
    return L.Rank(as_term(of))


def log(of: Operand) -> Term:
    """The natural logarithm of a positive scalar.

    >>> log(det(matrix("A", 2, 2)))
    log(det(A))
    """
    return L.Log(as_term(of))


def exp(of: Operand) -> Term:
    """The exponential of a scalar.

    >>> exp(-scalar("a"))
    exp(−a)
    """
    return L.Exp(as_term(of))


def vec(of: Operand) -> Term:
    """The columns of a matrix, stacked into one.

    >>> print(vec(matrix("X", 3, 2)).shape)
    6×1
    """
    return L.Vec(as_term(of))


def diag(of: Operand) -> Term:
    """The diagonal matrix with the entries of a column.

    >>> print(diag(vector("x", 2)).shape)
    2×2
    """
    return L.Diag(as_term(of))


def diagonal_of(of: Operand) -> Term:
    """The diagonal of a square matrix, as a column.

    >>> print(diagonal_of(matrix("A", 2, 2)).shape)
    2×1
    """
    return L.Diagonal(as_term(of))


def inner(left: Operand, right: Operand) -> Term:
    """The inner product xᵀz, or tr(AᵀB) for matrices.

    >>> inner(vector("x", 2), vector("z", 2))
    ⟨x, z⟩
    """
    return L.Inner(as_term(left), as_term(right))


def kron(left: Operand, right: Operand) -> Term:
    """The Kronecker product.

    >>> kron(matrix("A", 2, 2), matrix("X", 3, 2))
    A ⊗ X
    """
    return L.Kronecker(as_term(left), as_term(right))


def hadamard(left: Operand, right: Operand) -> Term:
    """The entrywise product.

    >>> hadamard(vector("x", 2), vector("z", 2))
    x ∘ z
    """
    return L.Hadamard(as_term(left), as_term(right))


def norm(of: Operand, weight: Operand | None = None) -> Term:
    """The absolute value, Euclidean norm or Frobenius norm. With a weight A it is √(xᵀAx).

    >>> norm(vector("x", 2), matrix("A", 2, 2)) ** 2
    ‖x‖²_A
    """
    if weight is None:
        return L.Norm(as_term(of))
    return L.WeightedNorm(as_term(of), as_term(weight))


def block(grid: Sequence[Sequence[Operand]]) -> Term:
    """A block matrix, from its rows of blocks.

    >>> print(block([[matrix("A", 2, 2), vector("x", 2)]]).shape)
    2×3
    """
    return L.Block(tuple(tuple(map(as_term, row)) for row in grid))


def column(of: Operand, position: Operand, name: str = "c") -> Term:
    """The column at a position, counted from 1, and printed under `name`.

    >>> column(matrix("X", 3, 2), index("j", 2))
    cⱼ
    """
    return L.Column(as_name(name), as_term(of), as_term(position))


def row(of: Operand, position: Operand, name: str = "x") -> Term:
    """The row at a position, counted from 1, and written as the column xᵢ.

    >>> row(matrix("X", 3, 2), index("i", 3)).T
    xᵢᵀ
    """
    return column(as_term(of).T, position, name)


def sum_over(over: Index | L.Counter, body: Operand) -> Term:
    """The sum over all values of an index or a counter. A counter may run to `infinity`.

    >>> x, i = vector("x", 3), index("i", 3)
    >>> sum_over(i, x[i] ** 2)
    ∑ᵢ xᵢ²
    """
    if isinstance(over, L.Counter) and over.stop is INFINITY:
        return L.Limit.of_series(as_term(body), over)
    return L.IndexedSum(as_term(body), over)


def product_over(over: Index | L.Counter, body: Operand) -> Term:
    """The product of a scalar over all values of an index or a counter.

    >>> x, i = vector("x", 3), index("i", 3)
    >>> product_over(i, x[i])
    ∏ᵢ xᵢ
    """
    if isinstance(over, L.Counter) and over.stop is INFINITY:
        raise Unsupported("infinite products are not checked")
    return L.IndexedProduct(as_term(body), over)


def E(of: Operand, given: Conditions = (), over: Operands = ()) -> Term:
    """The expectation: conditional on the terms and events `given`, or only `over` some random symbols.

    >>> E(vector("x", 2), given=vector("z", 2))
    E[x ∣ z]
    >>> E(scalar("y"), given=equal(scalar("X"), scalar("x")))
    E[y ∣ X = x]
    """
    return L.Expectation(as_term(of), as_conditions(given), _several(over))


def Var(of: Operand, given: Conditions = (), over: Operands = ()) -> Term:
    """The variance, or the covariance matrix of a column. `given` and `over` are as for `E`.

    >>> equal(Var(vector("x", 2)), eye(2))
    Var[x] = I₂
    """
    return L.Variance(as_term(of), as_conditions(given), _several(over))


def Cov(left: Operand, right: Operand, given: Conditions = (), over: Operands = ()) -> Term:
    """E[(x − Ex)(z − Ez)ᵀ]. `given` and `over` are as for `E`.

    >>> Cov(vector("x", 2), vector("z", 2))
    Cov(x, z)
    """
    return L.Covariance(as_term(left), as_term(right), as_conditions(given), _several(over))


def gradient(body: Operand, variable: Operand) -> Term:
    """The derivative of a scalar. It has the shape of the variable.

    >>> x = vector("x", 2)
    >>> gradient(norm(x) ** 2, x)
    ∇ₓ ‖x‖²
    """
    return L.Gradient(as_term(body), _symbol(variable))


def jacobian(body: Operand, variable: Operand) -> Term:
    """The derivative of a column by a column, with a row for each entry of the body.

    >>> x = vector("x", 2)
    >>> print(jacobian(matrix("X", 3, 2) * x, x).shape)
    3×2
    """
    return L.Jacobian(as_term(body), _symbol(variable))


def hessian(body: Operand, variable: Operand) -> Term:
    """The matrix of the second derivatives of a scalar by a column.

    >>> x = vector("x", 2)
    >>> hessian(norm(x) ** 2, x)
    ∇ₓ² ‖x‖²
    """
    return L.Hessian(as_term(body), _symbol(variable))


def at(body: Operand, variable: Operand, value: Operand) -> Term:
    """The body at a value of the variable, which is put in after differentiating.

    >>> x = vector("x", 2)
    >>> at(gradient(norm(x) ** 2, x), x, 0)
    ∇ₓ ‖x‖²|_(x=0)
    """
    return At(as_term(body), _symbol(variable), beside(as_term(variable), value))


def limit(body: Operand, variable: Operand, to: Operand | None = None, *, side: str = "") -> Term:
    """The limit as a dimension or a scalar grows, or as a scalar tends to a point. `side` is "+" or "-".

    >>> n, t = dimension("n"), scalar("t")
    >>> limit(1 / n, n), limit(t * log(t), t, 0, side="+")
    (lim_(n→∞) 1/n, lim_(t→0⁺) t log(t))
    """
    if side not in ("", "+", "-") or (side and to is None):
        raise L.LanguageError('the side of a point is "+" or "-"')
    if to is None:
        return L.Limit(as_term(body), as_term(variable))
    return L.Limit.at(as_term(body), _symbol(variable), as_term(to), {"+": ">", "-": "<", "": "≠"}[side])


def equal(lhs: Operand, rhs: Operand) -> Relation:
    """An equation. Python's `==` only tells whether two terms are written alike.

    >>> equal(matrix("A", 2, 2) * vector("x", 2), 0)
    Ax = 0
    """
    return L.relation(lhs, "=", rhs)


def unequal(lhs: Operand, rhs: Operand) -> Relation:
    """The statement that two terms differ in some entry.

    >>> unequal(vector("x", 2), 0)
    x ≠ 0
    """
    return L.relation(lhs, "≠", rhs)


def symmetric(of: Operand) -> Statement:
    """The statement Aᵀ = A.

    >>> symmetric(matrix("A", 2, 2))
    A is symmetric
    """
    return L.Property(as_term(of), "symmetric")


def positive_definite(of: Operand) -> Statement:
    """The statement that A is symmetric, with xᵀAx > 0 for x ≠ 0.

    >>> positive_definite(matrix("A", 2, 2))
    A is positive definite
    """
    return L.Property(as_term(of), "positive definite")


def positive_semidefinite(of: Operand) -> Statement:
    """The statement that A is symmetric, with xᵀAx ≥ 0.

    >>> positive_semidefinite(matrix("A", 2, 2))
    A is positive semidefinite
    """
    return L.Property(as_term(of), "positive semidefinite")


def invertible(of: Operand) -> Statement:
    """The statement that a square matrix has full rank.

    >>> invertible(matrix("A", 2, 2))
    A is invertible
    """
    return L.Property(as_term(of), "invertible")


def orthogonal(of: Operand) -> Statement:
    """The statement AᵀA = I, of a square matrix.

    >>> orthogonal(matrix("A", 2, 2))
    A is orthogonal
    """
    return L.Property(as_term(of), "orthogonal")


def idempotent(of: Operand) -> Statement:
    """The statement A² = A, which does not include symmetry.

    >>> idempotent(matrix("A", 2, 2))
    A is idempotent
    """
    return L.Property(as_term(of), "idempotent")


def diagonal(of: Operand) -> Statement:
    """The statement that a square matrix is zero off its diagonal.

    >>> diagonal(matrix("A", 2, 2))
    A is diagonal
    """
    return L.Property(as_term(of), "diagonal")


def random(symbol: Operand) -> Statement:
    """The statement that a symbol is random, with any law that the other statements allow.

    >>> random(vector("x", 2))
    x is random
    """
    return L.Random(_symbol(symbol))


def iid(symbol: Operand) -> Statement:
    """The statement that the entries of a symbol are independent, and have the same law.

    >>> iid(vector("x", 2))
    entries of x are i.i.d.
    """
    return L.IID(_symbol(symbol))


def independent(*symbols: Operand | L.NamedEvent) -> Statement:
    """The statement that random symbols are mutually independent.

    >>> independent(vector("x", 2), vector("z", 2))
    x, z are independent
    """
    return L.Independent(_several([each.of if isinstance(each, L.NamedEvent) else each for each in symbols]))


def gaussian(of: Operand, mean: Operand, covariance: Operand) -> Statement:
    """The statement that a scalar or a column is normal.

    >>> gaussian(vector("x", 2), 0, eye(2))
    x ~ N(0, I₂)
    """
    return L.Gaussian(as_term(of), beside(as_term(of), mean), as_term(covariance))


def gaussian_rows(of: Operand, mean: Operand, covariance: Operand) -> Statement:
    """The statement that the rows of a matrix are independent, with the same normal law.

    >>> gaussian_rows(matrix("X", 3, 2), 0, eye(2))
    rows of X are i.i.d. N(0, I₂)
    """
    size = as_term(of).shape.cols
    one_row = number(0) if size == ONE else zeros(size_term(size))
    return L.GaussianRows(as_term(of), beside(one_row, mean), as_term(covariance))


def as_conditions(given: Conditions) -> tuple[Term, ...]:
    listed = given if isinstance(given, list | tuple) else [given]
    return tuple(
        L.Observed(L.Indicator(each)) if isinstance(each, L.Event) else as_term(each) for each in listed
    )


def _several(operands: Operands) -> tuple[Term, ...]:
    return tuple(map(as_term, operands if isinstance(operands, list | tuple) else [operands]))


def _symbol(operand: Operand) -> Symbol:
    symbol = as_term(operand)
    if not isinstance(symbol, Symbol):
        raise Unsupported(f"a plain symbol is needed here, not {symbol}")
    return symbol
