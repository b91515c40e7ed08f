"""What each operator means to the numeric judge, in any arithmetic."""

from __future__ import annotations

from functools import reduce
from itertools import product

from derive import language as L
from derive.language.node import per_node
from verify.numeric.errors import Inexact, Undefined
from verify.numeric.evaluation import spectra
from verify.numeric.evaluation.dependence import Curvature
from verify.numeric.evaluation.expectations import expectation
from verify.numeric.evaluation.indicators import unit_step
from verify.numeric.evaluation.integrals import integral
from verify.numeric.evaluation.limits import limit
from verify.numeric.evaluation.piecewise import cases, largest_entry
from verify.numeric.evaluation.quadratic_programs import optimum_value
from verify.numeric.evaluation.recurrences import iterate
from verify.numeric.evaluation.rounding import rounded
from verify.numeric.evaluation.scope import MEANINGS, UNSUPPORTED, Meaning, Scope, require_positive
from verify.numeric.numbers.arithmetic import Matrix, Value
from verify.numeric.numbers.duals import Duals
from verify.numeric.numbers.exact import EXACT, as_rational, is_zero, matrix, require_exact, scalar, unit
from verify.numeric.numbers.special import ARCTANGENT, COSINE, NORMAL_CDF, RECIPROCAL_GAMMA, SINE

_MAX_SHARED_FACTORS = 8
_OPTIMA = (L.Infimum, L.Supremum, L.LeastValue, L.GreatestValue, L.ArgMin, L.ArgMax)


@per_node
def _as_matrix(number: L.Number) -> Matrix:
    return scalar(as_rational(number.value))


@per_node
def _grouped(term: L.Product) -> tuple[L.Term, tuple[L.Term, ...]]:
    """A head and the factors after it. All but the last factor make one term, so that its value is shared."""
    factors = term.factors
    if 2 < len(factors) <= _MAX_SHARED_FACTORS:
        return L.Product(factors[:-1]), factors[-1:]
    return factors[0], factors[1:]


def _product(scope: Scope, term: L.Product) -> Value:
    head, rest = _grouped(term)
    value = scope[head]
    for factor in rest:
        value = scope.arithmetic.multiply(value, scope[factor])
    return value


def _sum(scope: Scope, term: L.Sum) -> Value:
    value = scope[term.terms[0]]
    for summand in term.terms[1:]:
        value = scope.arithmetic.add(value, scope[summand])
    return value


def _power(scope: Scope, term: L.Power) -> Value:
    arithmetic, base = scope.arithmetic, scope[term.base]
    if not L.is_integer(term.exponent):
        return arithmetic.real_power(base, scope[term.exponent])
    exponent = scope.whole(term.exponent)
    if exponent == 0:
        return arithmetic.identity(arithmetic.shape(base)[0])
    return arithmetic.power(base if exponent > 0 else arithmetic.inverse(base), abs(exponent))


def _position(scope: Scope, term: L.Term, size: int) -> int:
    if not 1 <= (position := scope.whole(term)) <= size:
        raise Undefined(f"there is no position {position}")
    return position - 1


def _entry(scope: Scope, term: L.Entry) -> Value:
    of = scope[term.of]
    rows, cols = scope.arithmetic.shape(of)
    return scope.arithmetic.entry(of, _position(scope, term.row, rows), _position(scope, term.col, cols))


def _column(scope: Scope, term: L.Column) -> Value:
    of = scope[term.of]
    return scope.arithmetic.column(of, _position(scope, term.col, scope.arithmetic.shape(of)[1]))


def _series(scope: Scope, term: L.Series) -> Value:
    is_sum = isinstance(term, L.IndexedSum)
    if values := [inner[term.body] for inner in scope.at_each([term.variable])]:
        return reduce(scope.arithmetic.add if is_sum else scope.arithmetic.multiply, values)
    if scope.whole(term.variable.stop) + 1 < scope.whole(term.variable.start):
        raise Undefined("a range runs backwards")
    return _filled(scope, term, 0 if is_sum else 1)


def _slopes(scope: Scope, term: L.Derivative) -> list[list[Value]]:
    """The derivative of the body in each entry of the variable."""
    arithmetic, point = scope.arithmetic, scope[term.variable]
    duals, (rows, cols) = Duals(arithmetic), arithmetic.shape(point)

    def slope(row: int, col: int) -> Value:
        moving = {term.variable: (point, arithmetic.unit(rows, cols, row, col))}
        return duals.slope(Scope(scope.space, duals, moving, scope)[term.body])

    return [[slope(row, col) for col in range(cols)] for row in range(rows)]


def _curvature(scope: Scope, term: Curvature) -> Value:
    """A mixed second difference along each row of the covariance."""
    covariance, total = require_exact(scope[term.covariance]), matrix(*scope.space.shape(term))
    for k in range(covariance.nrows()):
        pick = unit(covariance.nrows(), 1, k, 0)
        if is_zero(row := covariance.transpose() * pick):
            continue
        left = EXACT.unvec(pick, *scope.space.shape(term.left))
        right = EXACT.unvec(row, *scope.space.shape(term.right))
        for i, j in product((0, 1), repeat=2):
            moved = {term.right: scope[term.right], term.left: scope[term.left] + left * i}
            moved[term.right] += right * j
            total += scope.bind(moved)[term.body] * (-1) ** (i + j)
    return total


def _filled(scope: Scope, term: L.Term, entry: int) -> Value:
    rows, cols = map(require_positive, scope.space.shape(term))
    filled = matrix(rows, cols, [entry] * (rows * cols)) if entry else matrix(rows, cols)
    return scope.arithmetic.constant(filled)


def _undrawn(scope: Scope, symbol: L.Symbol) -> Value:
    """A condition can ask for the outcome of a symbol while its law is still being built."""
    raise Inexact(f"{symbol.name} has no value yet")


_TABLE: dict[type, Meaning] = {
    L.Symbol: Meaning(_undrawn),
    L.Number: Meaning(lambda s, t: s.arithmetic.constant(_as_matrix(t))),
    L.Pi: Meaning(lambda s, t: s.arithmetic.pi()),
    L.Dimension: Meaning(lambda s, t: s.constant(s.space.sizes[t.name])),
    L.Index: Meaning(lambda s, t: s.constant(s.positions[t])),
    L.Counter: Meaning(lambda s, t: s.constant(s.positions[t])),
    L.Zeros: Meaning(lambda s, t: _filled(s, t, 0)),
    L.Ones: Meaning(lambda s, t: _filled(s, t, 1)),
    L.Identity: Meaning(lambda s, t: s.arithmetic.identity(require_positive(s.whole(t.size)))),
    L.Sum: Meaning(_sum),
    L.Negative: Meaning(lambda s, t: s.arithmetic.negate(s[t.of])),
    L.Product: Meaning(_product, grows=True),
    L.Power: Meaning(_power, weight=4, grows=True),
    L.Inverse: Meaning(lambda s, t: s.arithmetic.inverse(s[t.of]), weight=4, grows=True),
    L.Root: Meaning(lambda s, t: s.arithmetic.root(s[t.of]), weight=60),
    L.Transpose: Meaning(lambda s, t: s.arithmetic.transpose(s[t.of])),
    L.PseudoInverse: Meaning(lambda s, t: s.arithmetic.pseudo_inverse(s[t.of]), weight=10, grows=True),
    L.Trace: Meaning(lambda s, t: s.arithmetic.trace(s[t.of])),
    L.Determinant: Meaning(lambda s, t: s.arithmetic.determinant(s[t.of]), weight=4, grows=True),
    L.Rank: Meaning(lambda s, t: s.constant(s.arithmetic.rank(s[t.of])), weight=4),
    L.Norm: Meaning(lambda s, t: s.arithmetic.root(s.arithmetic.inner(s[t.of], s[t.of]))),
    L.Inner: Meaning(lambda s, t: s.arithmetic.inner(s[t.left], s[t.right])),
    L.Log: Meaning(lambda s, t: s.arithmetic.log(s[t.of])),
    L.Exp: Meaning(lambda s, t: s.arithmetic.exp(s[t.of])),
    L.ReciprocalGamma: Meaning(
        lambda s, t: s.arithmetic.apply(RECIPROCAL_GAMMA, s[t.of]), weight=60, grows=True
    ),
    L.NormalCdf: Meaning(lambda s, t: s.arithmetic.apply(NORMAL_CDF, s[t.of]), weight=60),
    L.Sine: Meaning(lambda s, t: s.arithmetic.apply(SINE, s[t.of])),
    L.Cosine: Meaning(lambda s, t: s.arithmetic.apply(COSINE, s[t.of])),
    L.Arctangent: Meaning(lambda s, t: s.arithmetic.apply(ARCTANGENT, s[t.of])),
    L.Cases: Meaning(cases),
    L.LargestEntry: Meaning(largest_entry),
    L.Eigenvalues: Meaning(lambda s, t: spectra.eigenvalues(s.arithmetic, s[t.of]), weight=60),
    L.MatrixExp: Meaning(lambda s, t: spectra.exponential(s.arithmetic, s[t.of]), weight=60),
    L.MatrixLog: Meaning(lambda s, t: spectra.logarithm(s.arithmetic, s[t.of]), weight=60),
    L.UnitStep: Meaning(unit_step),
    L.Kronecker: Meaning(lambda s, t: s.arithmetic.kronecker(s[t.left], s[t.right]), weight=10),
    L.Hadamard: Meaning(lambda s, t: s.arithmetic.hadamard(s[t.left], s[t.right]), weight=4),
    L.Vec: Meaning(lambda s, t: s.arithmetic.vec(s[t.of]), weight=4),
    L.Diag: Meaning(lambda s, t: s.arithmetic.diag(s[t.of]), weight=4),
    L.Diagonal: Meaning(lambda s, t: s.arithmetic.diagonal(s[t.of])),
    L.Block: Meaning(lambda s, t: s.arithmetic.block([[s[of] for of in row] for row in t.grid]), weight=4),
    L.Entry: Meaning(_entry),
    L.Column: Meaning(_column),
    L.IndexedSum: Meaning(_series),
    L.IndexedProduct: Meaning(_series),
    L.At: Meaning(lambda s, t: s.bind({t.variable: s[t.value]})[t.body]),
    L.Gradient: Meaning(lambda s, t: s.arithmetic.block(_slopes(s, t))),
    L.Jacobian: Meaning(lambda s, t: s.arithmetic.block([[slope for (slope,) in _slopes(s, t)]])),
    L.Expectation: Meaning(expectation, grows=True),
    L.Rounded: Meaning(rounded),
    L.Limit: Meaning(limit, weight=1_500),
    L.Excess: Meaning(limit, weight=1_500),
    **dict.fromkeys(_OPTIMA, Meaning(optimum_value, weight=100)),
    L.Iterate: Meaning(iterate, grows=True),
    L.Previous: UNSUPPORTED,  # its recurrence gives it a value
    L.Application: UNSUPPORTED,
    L.Integral: Meaning(integral, weight=1_500),
    Curvature: Meaning(_curvature),
}
MEANINGS.update(_TABLE)
