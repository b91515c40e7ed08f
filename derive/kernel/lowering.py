"""From unfolded terms to polynomials, and from statements to facts. It is exact where the provisos hold."""

from __future__ import annotations

from functools import lru_cache

from derive import language as L
from derive.kernel import functions, selectors, sums
from derive.kernel.differentials import Adjugate, explicit
from derive.kernel.expectations import expectation
from derive.kernel.facts import Fact, IndependentEntries, IndependentSymbols, Knowledge, Normal, equation
from derive.kernel.limits import limit
from derive.kernel.polynomials import (
    Letter,
    Polynomial,
    constant,
    counted,
    eye,
    product,
    single,
    substituted,
    symbol,
    total,
    trace,
    zero,
)

Random = tuple[L.Symbol, ...]  # the symbols that are random

_FUNCTIONS: dict[type, functions.Function] = {
    L.Negative: lambda of: -of,
    L.Transpose: lambda of: of.T,
    L.Inverse: functions.pseudo_inverse,
    L.PseudoInverse: functions.pseudo_inverse,
    L.Root: functions.root,
    L.Trace: trace,
    L.Determinant: functions.determinant,
    Adjugate: functions.adjugate,
    L.Rank: lambda of: trace(of * functions.pseudo_inverse(of)),
    L.Norm: lambda of: functions.root(trace(of.T * of)),
    L.Log: functions.log,
    L.Exp: functions.exp,
    L.Vec: sums.stacked_columns,
    L.Diag: sums.diagonal_matrix,
    L.Diagonal: lambda of: sums.flattened(sums.diagonal_part(of) * selectors.ones(of.shape.rows)),
}


def letter_of(term: L.Symbol, random: Random) -> Letter:
    return symbol((term.name, term.tag), term.shape, term in random)


@lru_cache(maxsize=1 << 14)
def lower(term: L.Term, random: Random) -> Polynomial:
    def low(part: L.Term) -> Polynomial:
        return lower(part, random)

    match term:
        case _ if type(term) in _FUNCTIONS:
            return _FUNCTIONS[type(term)](low(term.of))
        case L.Number(value):
            return constant(value)
        case L.Pi():
            return functions.pi()
        case L.Dimension(name):
            return counted(L.Size.of(name))
        case L.Symbol():
            return single(letter_of(term, random))
        case L.Zeros():
            return zero(term.shape)
        case L.Identity():
            return eye(term.shape.rows)
        case L.Ones():
            return selectors.ones(term.shape.rows) * selectors.ones(term.shape.cols).T
        case L.Sum(terms):
            return total(term.shape, map(low, terms))
        case L.Product(factors):
            return product(*map(low, factors))
        case L.Power(base, exponent) if L.is_whole(exponent):
            return functions.whole_power(low(base), L.as_size(exponent))
        case L.Power(base, exponent):
            return functions.real_power(low(base), low(exponent))
        case L.Inner(left, right):
            return trace(low(left).T * low(right))
        case L.Kronecker(L.Kronecker(first, second), third):
            return low(L.Kronecker(first, L.Kronecker(second, third)))
        case L.Kronecker(left, right):
            return sums.kronecker(low(left), low(right))
        case L.Hadamard(left, right):
            return sums.hadamard(low(left), low(right))
        case L.Block(grid):
            placed = (
                selectors.injection(term.heights, i) * low(block) * selectors.injection(term.widths, j).T
                for i, row in enumerate(grid)
                for j, block in enumerate(row)
            )
            return total(term.shape, placed)
        case L.Entry(of, row, col):
            return _position(row, of.shape.rows).T * low(of) * _position(col, of.shape.cols)
        case L.Column(_, of, col):
            return low(of) * _position(col, of.shape.cols)
        case L.IndexedSum(body, index) | L.IndexedProduct(body, index) if index.extent == L.ONE:
            return low(body)
        case L.IndexedSum(body, index):
            return sums.summed(low(body), [selectors.index(index.name, index.extent)])
        case L.IndexedProduct(body, index):
            return sums.multiplied(low(body), selectors.index(index.name, index.extent))
        case L.Expectation(of, given, ()):
            return expectation(low(of), map(low, given))
        case L.At(body, variable, argument) if variable not in random:
            return substituted(low(body), {letter_of(variable, random): low(argument)})
        case L.Gradient() | L.Jacobian():
            return low(explicit(term, random))
        case L.Limit(body, dimension):
            return limit(low(body), next(low(dimension).letters()))
    raise L.Unsupported(f"the prover has no rule for {term}")


def _position(term: L.Term, size: L.Size) -> Polynomial:
    """The unit vector at an index, a number, or the last position."""
    if isinstance(term, L.Index) and size != L.ONE:
        return single(selectors.index(term.name, size))
    if isinstance(term, L.Number):
        return selectors.unit(int(term.value), size)
    return selectors.unit(size.literal or "last", size)


@lru_cache(maxsize=1 << 12)
def meaning(
    statement: L.Statement, random: Random, pinned: tuple[L.Index, ...] = ()
) -> tuple[Knowledge, ...]:
    """What follows from a statement. A relation or a property gives one fact, which says just the same."""
    pins = {
        selectors.index(i.name, i.extent): single(selectors.index(i.name, i.extent, pinned=True))
        for i in pinned
        if i.extent != L.ONE
    }

    def low(term: L.Term) -> Polynomial:
        return substituted(lower(term, random), pins)

    match statement:
        case L.Relation(lhs, "=", rhs):
            return (equation(low(lhs), low(rhs)),)
        case L.Relation(lhs, "≠", rhs):
            gap = low(lhs) - low(rhs)
            return (_property(gap if gap.shape.is_scalar else trace(gap.T * gap), "invertible"),)
        case L.Relation():
            larger, smaller = map(low, statement.descending)
            return (Fact(">" if statement.is_strict else "≥", larger - smaller),)
        case L.Property(of, quality):
            return (_property(low(of), quality),)
        case L.Gaussian(of, mean, covariance):
            return _normal(low(of), low(mean), low(covariance), constant(1))
        case L.GaussianRows(of, mean, covariance):
            rows = of.shape.rows
            return _normal(low(of), selectors.ones(rows) * low(mean).T, eye(rows), low(covariance))
        case L.IID(of):
            return (IndependentEntries(letter_of(of, random)),)
        case L.Independent(terms):
            # That f(x) is independent of z says nothing of x.
            symbols = (term for term in terms if isinstance(term, L.Symbol))
            return (IndependentSymbols(frozenset(letter_of(term, random) for term in symbols)),)
    return ()


def _property(matrix: Polynomial, quality: str) -> Fact:
    identity = eye(matrix.shape.rows)
    match quality:
        case "symmetric":
            return equation(matrix.T, matrix)
        case "positive definite":
            return Fact(">", matrix)
        case "positive semidefinite":
            return Fact("≥", matrix)
        case "invertible":
            return equation(matrix * functions.pseudo_inverse(matrix), identity)
        case "orthogonal":
            return equation(matrix.T * matrix, identity)
        case "idempotent":
            return equation(matrix * matrix, matrix)
        case "diagonal":
            return equation(matrix, sums.diagonal_part(matrix))
    raise L.Unsupported(f"the prover has no rule for being {quality}")


def _normal(value: Polynomial, mean: Polynomial, rows: Polynomial, cols: Polynomial) -> tuple[Knowledge, ...]:
    """The first two moments of any normal value, and the law itself of a plain symbol."""
    if mean.random() or rows.random() or cols.random():
        return ()
    centred = value - mean
    facts: tuple[Knowledge, ...] = (
        Fact("≥", rows),
        Fact("≥", cols),
        equation(expectation(centred)),
        equation(expectation(centred * centred.T), trace(cols) * rows),
    )
    symbols = (part for part in value.random() if value == single(part))
    return (*facts, *(Normal(part, mean, rows, cols) for part in symbols))
