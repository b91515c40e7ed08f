"""From unfolded terms to polynomials, and from statements to facts. It is exact where the provisos hold."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from derive import language as L
from derive.kernel.core.polynomials import (
    Letter,
    Polynomial,
    constant,
    eye,
    from_size,
    product,
    single,
    substituted,
    symbol,
    total,
    trace,
    zero,
)
from derive.kernel.core.propositions import (
    Fact,
    HasLaw,
    IndependentEntries,
    IndependentGroups,
    IndependentSymbols,
    Normal,
    Proposition,
    equation,
)
from derive.kernel.core.sealing import memoized
from derive.kernel.theories import (
    applications,
    entrywise,
    functions,
    integrals,
    ranges,
    recurrences,
    selectors,
    special,
    spectra,
    sums,
)
from derive.kernel.theories.differentials import Adjugate, explicit
from derive.kernel.theories.expectations import expectation, of_sample
from derive.kernel.theories.indicators import unit_step
from derive.kernel.theories.limits import limit

Random = tuple[L.Symbol, ...]  # the symbols that are random


@dataclass(frozen=True, slots=True)
class Lowerer:
    """Lowers the operands of a term."""

    random: Random

    def __call__(self, term: L.Term) -> Polynomial:
        return lower(term, self.random)


Lowering = Callable[[Any, Lowerer], Polynomial]


@memoized(1 << 12)
def lower(term: L.Term, random: Random) -> Polynomial:
    return LOWERINGS.get(type(term), unsupported)(term, Lowerer(random))


def letter_of(term: L.Symbol, random: Random) -> Letter:
    return symbol(term.name, term.tag, term.shape, term in random)


def unsupported(term: L.Term, low: Lowerer) -> Polynomial:
    raise L.Unsupported(f"the prover has no rule for {term}")


def _of_operands(function: Callable[..., Polynomial]) -> Lowering:
    """The lowering that applies a function to the lowered operands."""
    return lambda term, low: function(*map(low, term.children))


def _power(term: L.Power, low: Lowerer) -> Polynomial:
    if L.is_whole(term.exponent):
        return functions.whole_power(low(term.base), L.as_size(term.exponent))
    if L.is_integer(term.exponent):
        return ranges.counted_power(low(term.base), term.exponent)
    return functions.real_power(low(term.base), low(term.exponent))


def _kronecker(term: L.Kronecker, low: Lowerer) -> Polynomial:
    if isinstance(left := term.left, L.Kronecker):
        return low(L.Kronecker(left.left, L.Kronecker(left.right, term.right)))
    return sums.kronecker(low(left), low(term.right))


def _block(term: L.Block, low: Lowerer) -> Polynomial:
    placed = (
        selectors.injection(term.heights, i) * low(block) * selectors.injection(term.widths, j).T
        for i, row in enumerate(term.grid)
        for j, block in enumerate(row)
    )
    return total(term.shape, placed)


def _entry(term: L.Entry, low: Lowerer) -> Polynomial:
    rows, cols = term.of.shape
    return _position(term.row, rows).T * low(term.of) * _position(term.col, cols)


def _over_index(fold: Callable[[Polynomial, Letter], Polynomial]) -> Lowering:
    def lowering(term: L.Series, low: Lowerer) -> Polynomial:
        if isinstance(index := term.variable, L.Index):
            with suppress(L.Unsupported):  # unless the index is also a number
                body = low(term.body)
                return (
                    body if index.extent == L.ONE else fold(body, selectors.index(index.name, index.extent))
                )
        return ranges.over_range(term, low)

    return lowering


def _expectation(term: L.Expectation, low: Lowerer) -> Polynomial:
    return unsupported(term, low) if term.over else expectation(low(term.of), map(low, term.given))


def _integrand(
    term: L.Integral, low: Callable[[L.Term], Polynomial]
) -> tuple[Polynomial, Letter, integrals.Limit, integrals.Limit]:
    lower, upper = (None if end is None else low(end) for end in (term.lower, term.upper))
    return low(term.body), next(low(term.variable).letters()), lower, upper


def _limit(term: L.Limit, low: Lowerer) -> Polynomial:
    """A rational function of a dimension needs no side condition. For the others see `limit_rules`."""
    if not (isinstance(term.variable, L.Dimension) and term.shape.is_scalar) or term.series:
        return unsupported(term, low)
    return limit(low(term.body), next(low(term.variable).letters()))


def _at(term: L.At, low: Lowerer) -> Polynomial:
    if term.variable in low.random:
        return unsupported(term, low)
    return substituted(low(term.body), {letter_of(term.variable, low.random): low(term.value)})


# The kernel's meaning of each operator. One that is not listed is refused as unsupported, also a subclass.
LOWERINGS: Mapping[type[L.Term], Lowering] = MappingProxyType(
    {
        L.Number: lambda term, _: constant(term.value),
        L.Pi: lambda *_: functions.pi(),
        L.Dimension: lambda term, _: from_size(L.Size.of(term.name)),
        L.Symbol: lambda term, low: single(letter_of(term, low.random)),
        L.Zeros: lambda term, _: zero(term.shape),
        L.Identity: lambda term, _: eye(term.shape.rows),
        L.Ones: lambda term, _: selectors.ones(term.shape.rows) * selectors.ones(term.shape.cols).T,
        L.Sum: lambda term, low: total(term.shape, map(low, term.terms)),
        L.Negative: _of_operands(lambda of: -of),
        L.Product: _of_operands(product),
        L.Power: _power,
        L.Transpose: _of_operands(lambda of: of.T),
        L.Inverse: _of_operands(functions.pseudo_inverse),
        L.PseudoInverse: _of_operands(functions.pseudo_inverse),
        L.Root: _of_operands(functions.root),
        L.Trace: _of_operands(trace),
        L.Determinant: _of_operands(functions.determinant),
        Adjugate: _of_operands(functions.adjugate),
        L.Rank: _of_operands(lambda of: trace(of * functions.pseudo_inverse(of))),
        L.Norm: _of_operands(lambda of: functions.root(trace(of.T * of))),
        L.Inner: _of_operands(lambda left, right: trace(left.T * right)),
        L.Log: _of_operands(functions.log),
        L.Exp: _of_operands(functions.exp),
        L.ReciprocalGamma: _of_operands(special.reciprocal_gamma),
        L.NormalCdf: _of_operands(special.normal_cdf),
        L.Sine: _of_operands(entrywise.sine),
        L.Cosine: _of_operands(entrywise.cosine),
        L.Arctangent: _of_operands(entrywise.arctangent),
        L.LargestEntry: _of_operands(entrywise.largest),
        L.Cases: lambda term, low: low(term.blended),
        L.Eigenvalues: _of_operands(spectra.eigenvalues),
        L.MatrixExp: _of_operands(spectra.matrix_exp),
        L.MatrixLog: _of_operands(spectra.matrix_log),
        L.UnitStep: _of_operands(unit_step),
        L.Kronecker: _kronecker,
        L.Hadamard: _of_operands(sums.hadamard),
        L.Vec: _of_operands(sums.stacked_columns),
        L.Diag: _of_operands(sums.diagonal_matrix),
        L.Diagonal: _of_operands(sums.diagonal_vector),
        L.Block: _block,
        L.Entry: _entry,
        L.Column: lambda term, low: low(term.of) * _position(term.col, term.of.shape.cols),
        L.IndexedSum: _over_index(lambda body, index: sums.summed(body, [index])),
        L.IndexedProduct: _over_index(sums.multiplied),
        L.Expectation: _expectation,
        L.Iterate: recurrences.iterate,
        L.Previous: unsupported,  # it has a value only in its recurrence
        L.At: _at,
        L.Gradient: lambda term, low: low(explicit(term, low.random)),
        L.Jacobian: lambda term, low: low(explicit(term, low.random)),
        L.Limit: _limit,
        L.Excess: unsupported,  # an expansion gives it its value
        L.Rounded: unsupported,  # an enclosure proves it
        L.Index: unsupported,  # as a number; as a position it is a unit vector
        L.Counter: lambda term, _: from_size(ranges.size_at(term)),
        L.Application: lambda term, low: applications.application(
            applications.label_of(term.function), term.shape, [*map(low, term.arguments)]
        ),
        L.Integral: lambda term, low: integrals.integral(*_integrand(term, low)),
    }
)


def _position(term: L.Term, size: L.Size) -> Polynomial:
    """The unit vector at an index or a whole number."""
    if isinstance(term, L.Index) and size != L.ONE:
        return single(selectors.index(term.name, size))
    return constant(1) if isinstance(term, L.Index) else selectors.unit_at(ranges.size_at(term), size)


@memoized(1 << 12)
def lower_statement(
    statement: L.Statement, random: Random, pinned: tuple[L.Index | L.Counter, ...]
) -> tuple[Fact, ...]:
    """What follows from a statement. A relation or a property gives one fact, which says just the same."""
    if any(isinstance(each, L.Counter) for each in (*L.free_indices(statement), *pinned)):
        raise L.Unsupported(f"the prover has no rule for {statement} at each value of a counter")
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
        case L.Relation(sign="<" | "≤" | ">" | "≥" | "≺" | "⪯" | "≻" | "⪰"):
            larger, smaller = map(low, statement.descending)
            return (Proposition(">" if statement.is_strict else "≥", larger - smaller),)
        case L.Relation(sign=sign):
            raise L.Unsupported(f"the prover has no rule for {sign}")
        case L.Property(of, quality):
            return (_property(low(of), quality),)
        case L.Gaussian(of, mean, covariance):
            return _normal(low(of), low(mean), low(covariance), constant(1))
        case L.GaussianRows(of, mean, covariance):
            rows = of.shape.rows
            return _normal(low(of), selectors.ones(rows) * low(mean).T, eye(rows), low(covariance))
        case L.Convergent(L.Integral() as integral):
            return (equation(integrals.convergence(*_integrand(integral, low)), constant(1)),)
        case L.Distributed(of, law) if not pins and set(random).isdisjoint(L.free_symbols(law)):
            return _named(low(of), law, low)
        case L.Differentiable(function):
            return (Proposition(">", applications.smoothness(applications.label_of(function))),)
        case L.InClass(constants=constants):
            return tuple(Proposition("≥", low(each)) for each in constants)
        case L.UncorrelatedSample(of):
            return tuple(map(equation, of_sample(letter_of(of, random))))
        case L.IID(of):
            return (IndependentEntries(letter_of(of, random)),)
        case L.IndependentGiven(given=known) if all(isinstance(term, L.Symbol) for term in known):
            groups = ([each for each in group if isinstance(each, L.Symbol)] for group in statement.fields)
            left, right, given = (frozenset(letter_of(each, random) for each in group) for group in groups)
            return IndependentGroups(left, right, given), IndependentGroups(right, left, given)
        case L.Independent(terms):
            # That f(x) is independent of z says nothing of x.
            symbols = (term for term in terms if isinstance(term, L.Symbol))
            return (IndependentSymbols(frozenset(letter_of(term, random) for term in symbols)),)
    return ()


def _property(matrix: Polynomial, quality: str) -> Proposition:
    identity = eye(matrix.shape.rows)
    match quality:
        case "symmetric":
            return equation(matrix.T, matrix)
        case "positive definite":
            return Proposition(">", matrix)
        case "positive semidefinite":
            return Proposition("≥", matrix)
        case "invertible":
            return equation(matrix * functions.pseudo_inverse(matrix), identity)
        case "orthogonal":
            return equation(matrix.T * matrix, identity)
        case "idempotent":
            return equation(matrix * matrix, matrix)
        case "diagonal":
            return equation(matrix, sums.diagonal_part(matrix))
    raise L.Unsupported(f"the prover has no rule for being {quality}")


def _named(value: Polynomial, law: L.Law, low: Callable[[L.Term], Polynomial]) -> tuple[Fact, ...]:
    """The law, and which values it takes."""
    if law.family == "categorical":
        return (
            equation(value * value.T, sums.diagonal_matrix(value)),
            equation(selectors.ones(value.shape.rows).T * value, constant(1)),
            equation(expectation(value), low(law.parameters[0])),
        )
    lowest, highest, is_discrete = law.support
    gaps = [value - low(lowest)] if lowest is not None else []
    gaps += [low(highest) - value] if highest is not None else []
    bounds = (Proposition("≥" if is_discrete else ">", gap) for gap in gaps)
    return (HasLaw(value, law), *bounds, *[equation(value * value, value)] * (law.family == "Bernoulli"))


def _normal(value: Polynomial, mean: Polynomial, rows: Polynomial, cols: Polynomial) -> tuple[Fact, ...]:
    """The first two moments of any normal value, and the law itself of a plain symbol."""
    if mean.random() or rows.random() or cols.random():
        return ()
    centred = value - mean
    facts: tuple[Fact, ...] = (
        Proposition("≥", rows),
        Proposition("≥", cols),
        equation(expectation(centred)),
        equation(expectation(centred * centred.T), trace(cols) * rows),
    )
    symbols = (part for part in value.random() if value == single(part))
    turned = (part for part in value.random() if value.T == single(part) != value)
    laws = (Normal(part, mean.T, cols, rows) for part in turned)
    return (*facts, *(Normal(part, mean, rows, cols) for part in symbols), *laws)
