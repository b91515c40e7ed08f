"""The evaluator: the value of an unfolded term, in any arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from typing import Any

from derive import language as L
from derive.language.node import per_node
from verify.budget import spend
from verify.numeric.errors import Inexact, Undefined
from verify.numeric.evaluation.dependence import Curvature, Inputs, Sizes
from verify.numeric.evaluation.expectations import expectation
from verify.numeric.evaluation.laws import Law
from verify.numeric.evaluation.limits import limit
from verify.numeric.numbers.arithmetic import Arithmetic, Matrix, Value
from verify.numeric.numbers.duals import Duals
from verify.numeric.numbers.exact import (
    EXACT,
    as_rational,
    is_zero,
    length,
    matrix,
    require_exact,
    scalar,
    slowdown,
    unit,
)

_NODE_WORK = 8  # for the value of one term, with small matrices and short numbers
_GROWING = frozenset([L.Product, L.Power, L.Inverse, L.PseudoInverse, L.Determinant, L.Expectation])
_MAX_SHARED_FACTORS = 8


@dataclass
class Space:
    """What all the scopes of one example have in common. Different laws are independent."""

    sizes: Sizes
    inputs: Inputs
    laws: dict[L.Symbol, Law] = field(default_factory=dict)
    # Estimates an expectation that no finite sum gives.
    sampler: Callable[[Scope, L.Expectation, Sequence[Law]], Value] | None = None
    # Whether each value is charged to the budget. Values that claims share are charged by estimate instead.
    is_metered: bool = False

    def shape(self, term: L.Term) -> tuple[int, int]:
        rows, cols = term.shape
        return rows.at(self.sizes), cols.at(self.sizes)

    def laws_of(self, symbols: Sequence[L.Symbol]) -> list[Law]:
        return list(dict.fromkeys(map(self.laws.__getitem__, symbols)))


class Scope:
    """Values of some variables. A term is computed once, in the outermost scope that determines it."""

    __slots__ = ("arithmetic", "bound", "branches", "inputs", "parent", "positions", "space", "values")

    def __init__(
        self, space: Space, arithmetic: Arithmetic, values: Mapping[Any, Value], parent: Scope | None = None
    ) -> None:
        self.space, self.inputs, self.arithmetic, self.parent = space, space.inputs, arithmetic, parent
        self.values: dict[L.Node, Value] = dict(values)
        self.bound = tuple(values)
        self.positions: Mapping[L.Term, int] = parent.positions if parent else {}
        self.branches: dict[object, Any] = {}  # inner scopes, and whatever else is worth keeping

    def __getitem__(self, term: L.Term) -> Value:
        value = self.values.get(term)
        if value is None:
            parent = self.parent
            if parent is None or not self.inputs[term].isdisjoint(self.bound):
                value = _RULES[type(term)](self, term)
                if self.space.is_metered:
                    spend(_work(value) if type(term) in _GROWING else _NODE_WORK)
            elif parent.arithmetic is self.arithmetic:
                value = parent[term]
            else:  # a dual number that does not move
                value = parent[term], None
            self.values[term] = value
        return value

    def outermost(self, variables: Set[L.Variable]) -> Scope:
        """The outermost scope in which the variables have the values that they have here."""
        if self.parent is None or not variables.isdisjoint(self.bound):
            return self
        return self.parent.outermost(variables)

    def bind(self, values: Mapping[Any, Value]) -> Scope:
        return Scope(self.space, self.arithmetic, values, self)

    def at_each(self, indices: Sequence[L.Index]) -> Iterable[Scope]:
        """A scope for every position of the indices."""
        if not indices:
            return (self,)
        index, *others = indices
        positions = range(1, _positive(index.extent.at(self.space.sizes)) + 1)
        return (inner for position in positions for inner in self._at(index, position).at_each(others))

    def _at(self, index: L.Index, position: int) -> Scope:
        inner = self.bind({index: None})
        inner.positions = {**self.positions, index: position}
        return inner

    def whole(self, term: L.Term) -> int:
        return self.positions.get(term) or _as_size(term).at(self.space.sizes)

    def constant(self, value: Any) -> Value:
        return self.arithmetic.constant(scalar(value))


def _work(value: Value) -> float:
    if (bits := length(value)) < 64:
        return _NODE_WORK
    while type(value) is tuple:
        value = value[0]
    return float(_NODE_WORK + value.nrows() * value.ncols() * slowdown(bits))


_as_size = per_node(L.as_size)
_is_whole = per_node(L.is_whole)


@per_node
def _as_matrix(number: L.Number) -> Matrix:
    return scalar(as_rational(number.value))


def _positive(size: int) -> int:
    if size < 1:
        raise Undefined("a size is not positive")
    return size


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
    if not _is_whole(term.exponent):
        return arithmetic.real_power(base, scope[term.exponent])
    exponent = scope.whole(term.exponent)
    if exponent == 0:
        return arithmetic.identity(arithmetic.shape(base)[0])
    return arithmetic.power(base if exponent > 0 else arithmetic.inverse(base), abs(exponent))


def _position(scope: Scope, term: L.Term, size: int) -> int:
    if (position := scope.whole(term)) > size:
        raise Undefined(f"there is no position {position}")
    return position - 1


def _entry(scope: Scope, term: L.Entry) -> Value:
    of = scope[term.of]
    rows, cols = scope.arithmetic.shape(of)
    return scope.arithmetic.entry(of, _position(scope, term.row, rows), _position(scope, term.col, cols))


def _column(scope: Scope, term: L.Column) -> Value:
    of = scope[term.of]
    return scope.arithmetic.column(of, _position(scope, term.col, scope.arithmetic.shape(of)[1]))


def _each(scope: Scope, term: L.IndexedSum | L.IndexedProduct) -> Iterator[Value]:
    return (inner[term.body] for inner in scope.at_each([term.index]))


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
    rows, cols = map(_positive, scope.space.shape(term))
    filled = matrix(rows, cols, [entry] * (rows * cols)) if entry else matrix(rows, cols)
    return scope.arithmetic.constant(filled)


def _undrawn(scope: Scope, symbol: L.Symbol) -> Value:
    """A condition can ask for the outcome of a symbol while its law is still being built."""
    raise Inexact(f"{symbol.name} has no value yet")


_RULES: dict[type, Callable[[Scope, Any], Value]] = {
    L.Symbol: _undrawn,
    L.Number: lambda s, t: s.arithmetic.constant(_as_matrix(t)),
    L.Pi: lambda s, t: s.arithmetic.pi(),
    L.Dimension: lambda s, t: s.constant(s.space.sizes[t.name]),
    L.Index: lambda s, t: s.constant(s.positions[t]),
    L.Zeros: lambda s, t: _filled(s, t, 0),
    L.Ones: lambda s, t: _filled(s, t, 1),
    L.Identity: lambda s, t: s.arithmetic.identity(_positive(s.whole(t.size))),
    L.Sum: _sum,
    L.Negative: lambda s, t: s.arithmetic.negate(s[t.of]),
    L.Product: _product,
    L.Power: _power,
    L.Inverse: lambda s, t: s.arithmetic.inverse(s[t.of]),
    L.Root: lambda s, t: s.arithmetic.root(s[t.of]),
    L.Transpose: lambda s, t: s.arithmetic.transpose(s[t.of]),
    L.PseudoInverse: lambda s, t: s.arithmetic.pseudo_inverse(s[t.of]),
    L.Trace: lambda s, t: s.arithmetic.trace(s[t.of]),
    L.Determinant: lambda s, t: s.arithmetic.determinant(s[t.of]),
    L.Rank: lambda s, t: s.constant(s.arithmetic.rank(s[t.of])),
    L.Norm: lambda s, t: s.arithmetic.root(s.arithmetic.inner(s[t.of], s[t.of])),
    L.Inner: lambda s, t: s.arithmetic.inner(s[t.left], s[t.right]),
    L.Log: lambda s, t: s.arithmetic.log(s[t.of]),
    L.Exp: lambda s, t: s.arithmetic.exp(s[t.of]),
    L.Kronecker: lambda s, t: s.arithmetic.kronecker(s[t.left], s[t.right]),
    L.Hadamard: lambda s, t: s.arithmetic.hadamard(s[t.left], s[t.right]),
    L.Vec: lambda s, t: s.arithmetic.vec(s[t.of]),
    L.Diag: lambda s, t: s.arithmetic.diag(s[t.of]),
    L.Diagonal: lambda s, t: s.arithmetic.diagonal(s[t.of]),
    L.Block: lambda s, t: s.arithmetic.block([[s[part] for part in band] for band in t.grid]),
    L.Entry: _entry,
    L.Column: _column,
    L.IndexedSum: lambda s, t: reduce(s.arithmetic.add, _each(s, t)),
    L.IndexedProduct: lambda s, t: reduce(s.arithmetic.multiply, _each(s, t)),
    L.At: lambda s, t: s.bind({t.variable: s[t.value]})[t.body],
    L.Gradient: lambda s, t: s.arithmetic.block(_slopes(s, t)),
    L.Jacobian: lambda s, t: s.arithmetic.block([[slope for (slope,) in _slopes(s, t)]]),
    L.Expectation: expectation,
    L.Limit: limit,
    Curvature: _curvature,
}
