"""The evaluator: the value of an unfolded term, in any arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from typing import Any

from derive import language as L
from derive.language.node import per_node
from verify.numeric.arithmetic import Arithmetic, Value
from verify.numeric.dependence import Curvature, Inputs, Sizes
from verify.numeric.duals import Duals
from verify.numeric.errors import Undefined
from verify.numeric.exact import EXACT, eye, is_zero, matrix, require_exact, scalar, unit
from verify.numeric.expectations import expectation
from verify.numeric.laws import Law
from verify.numeric.limits import limit

_MAX_SHARED_FACTORS = 8


@dataclass
class Space:
    """What all the scopes of one example have in common. Different laws are independent."""

    sizes: Sizes
    inputs: Inputs
    laws: dict[L.Symbol, Law] = field(default_factory=dict)
    # Estimates an expectation that no finite sum gives.
    sampler: Callable[[Scope, L.Expectation, Sequence[Law]], Value] | None = None

    def shape(self, term: L.Term) -> tuple[int, int]:
        rows, cols = term.shape
        return rows.at(self.sizes), cols.at(self.sizes)

    def laws_of(self, symbols: Sequence[L.Symbol]) -> list[Law]:
        return list(dict.fromkeys(self.laws[symbol] for symbol in symbols))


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
        self.branches: dict[object, Any] = {}  # inner scopes that are worth keeping

    def __call__(self, term: L.Term) -> Value:
        value = self.values.get(term)
        if value is None:
            parent = self.parent
            if parent is None or not self.inputs[term].isdisjoint(self.bound):
                value = _RULES[type(term)](self, term)
            else:
                value = parent(term) if parent.arithmetic is self.arithmetic else (parent(term), None)
            self.values[term] = value
        return value

    def bind(self, values: Mapping[Any, Value]) -> Scope:
        return Scope(self.space, self.arithmetic, values, self)

    def at_each(self, indices: Sequence[L.Index]) -> Iterator[Scope]:
        """A scope for every position of the indices."""
        if not indices:
            yield self
            return
        if (extent := indices[0].extent.at(self.space.sizes)) < 1:
            raise Undefined("a size is not positive")
        for position in range(1, extent + 1):
            inner = self.bind({indices[0]: None})
            inner.positions = {**self.positions, indices[0]: position}
            yield from inner.at_each(indices[1:])

    def whole(self, term: L.Term) -> int:
        return self.positions.get(term) or _as_size(term).at(self.space.sizes)

    def constant(self, value: Any) -> Value:
        return self.arithmetic.constant(scalar(value))


_as_size = per_node(L.as_size)
_is_whole = per_node(L.is_whole)


@per_node
def _grouped(term: L.Product) -> tuple[L.Term, ...]:
    """All but the last factor as a term of its own, so that its value is shared."""
    *first, last = term.factors
    return (L.Product(tuple(first)), last) if 1 < len(first) < _MAX_SHARED_FACTORS else term.factors


def _product(scope: Scope, term: L.Product) -> Value:
    return reduce(scope.arithmetic.multiply, map(scope, _grouped(term)))


def _inner(scope: Scope, term: L.Inner) -> Value:
    return scope.arithmetic.inner(scope(term.left), scope(term.right))


def _power(scope: Scope, term: L.Power) -> Value:
    arithmetic, base = scope.arithmetic, scope(term.base)
    if not _is_whole(term.exponent):
        return arithmetic.real_power(base, scope(term.exponent))
    exponent = scope.whole(term.exponent)
    if exponent == 0:
        return arithmetic.constant(eye(arithmetic.shape(base)[0]))
    return arithmetic.power(base if exponent > 0 else arithmetic.inverse(base), abs(exponent))


def _position(scope: Scope, term: L.Term, size: int) -> int:
    if (position := scope.whole(term)) > size:
        raise Undefined(f"there is no position {position}")
    return position - 1


def _entry(scope: Scope, term: L.Entry) -> Value:
    of = scope(term.of)
    rows, cols = scope.arithmetic.shape(of)
    return scope.arithmetic.entry(of, _position(scope, term.row, rows), _position(scope, term.col, cols))


def _column(scope: Scope, term: L.Column) -> Value:
    of = scope(term.of)
    return scope.arithmetic.column(of, _position(scope, term.col, scope.arithmetic.shape(of)[1]))


def _each(scope: Scope, term: L.IndexedSum | L.IndexedProduct) -> Iterator[Value]:
    return (inner(term.body) for inner in scope.at_each([term.index]))


def _slopes(scope: Scope, term: L.Derivative) -> list[list[Value]]:
    """The derivative of the body in each entry of the variable."""
    arithmetic, point = scope.arithmetic, scope(term.variable)
    duals, (rows, cols) = Duals(arithmetic), arithmetic.shape(point)

    def slope(row: int, col: int) -> Value:
        moving = {term.variable: (point, arithmetic.constant(unit(rows, cols, row, col)))}
        return duals.slope(Scope(scope.space, duals, moving, scope)(term.body))

    return [[slope(row, col) for col in range(cols)] for row in range(rows)]


def _curvature(scope: Scope, term: Curvature) -> Value:
    """A mixed second difference along each row of the covariance."""
    covariance, total = require_exact(scope(term.covariance)), matrix(*scope.space.shape(term))
    for k in range(covariance.nrows()):
        pick = unit(covariance.nrows(), 1, k, 0)
        if is_zero(row := covariance.transpose() * pick):
            continue
        left = EXACT.unvec(pick, *scope.space.shape(term.left))
        right = EXACT.unvec(row, *scope.space.shape(term.right))
        for i, j in product((0, 1), repeat=2):
            moved = {term.right: scope(term.right), term.left: scope(term.left) + left * i}
            moved[term.right] += right * j
            total += scope.bind(moved)(term.body) * (-1) ** (i + j)
    return total


def _filled(scope: Scope, term: L.Term, entry: int) -> Value:
    rows, cols = scope.space.shape(term)
    if min(rows, cols) < 1:
        raise Undefined("a size is not positive")
    filled = matrix(rows, cols, [entry] * (rows * cols)) if entry else matrix(rows, cols)
    return scope.arithmetic.constant(filled)


def _identity(scope: Scope, term: L.Identity) -> Value:
    if (size := scope.whole(term.size)) < 1:
        raise Undefined("a size is not positive")
    return scope.arithmetic.constant(eye(size))


_RULES: dict[type, Callable[[Scope, Any], Value]] = {
    L.Number: lambda s, t: s.constant(t.value),
    L.Pi: lambda s, t: s.arithmetic.pi(),
    L.Dimension: lambda s, t: s.constant(s.space.sizes[t.name]),
    L.Index: lambda s, t: s.constant(s.positions[t]),
    L.Zeros: lambda s, t: _filled(s, t, 0),
    L.Ones: lambda s, t: _filled(s, t, 1),
    L.Identity: _identity,
    L.Sum: lambda s, t: reduce(s.arithmetic.add, map(s, t.terms)),
    L.Negative: lambda s, t: s.arithmetic.negate(s(t.of)),
    L.Product: _product,
    L.Power: _power,
    L.Inverse: lambda s, t: s.arithmetic.inverse(s(t.of)),
    L.Root: lambda s, t: s.arithmetic.root(s(t.of)),
    L.Transpose: lambda s, t: s.arithmetic.transpose(s(t.of)),
    L.PseudoInverse: lambda s, t: s.arithmetic.pseudo_inverse(s(t.of)),
    L.Trace: lambda s, t: s.arithmetic.trace(s(t.of)),
    L.Determinant: lambda s, t: s.arithmetic.determinant(s(t.of)),
    L.Rank: lambda s, t: s.constant(s.arithmetic.rank(s(t.of))),
    L.Norm: lambda s, t: s.arithmetic.root(s.arithmetic.inner(s(t.of), s(t.of))),
    L.Inner: _inner,
    L.Log: lambda s, t: s.arithmetic.log(s(t.of)),
    L.Exp: lambda s, t: s.arithmetic.exp(s(t.of)),
    L.Kronecker: lambda s, t: s.arithmetic.kronecker(s(t.left), s(t.right)),
    L.Hadamard: lambda s, t: s.arithmetic.hadamard(s(t.left), s(t.right)),
    L.Vec: lambda s, t: s.arithmetic.vec(s(t.of)),
    L.Diag: lambda s, t: s.arithmetic.diag(s(t.of)),
    L.Diagonal: lambda s, t: s.arithmetic.diagonal(s(t.of)),
    L.Block: lambda s, t: s.arithmetic.block([list(map(s, band)) for band in t.grid]),
    L.Entry: _entry,
    L.Column: _column,
    L.IndexedSum: lambda s, t: reduce(s.arithmetic.add, _each(s, t)),
    L.IndexedProduct: lambda s, t: reduce(s.arithmetic.multiply, _each(s, t)),
    L.At: lambda s, t: s.bind({t.variable: s(t.value)})(t.body),
    L.Gradient: lambda s, t: s.arithmetic.block(_slopes(s, t)),
    L.Jacobian: lambda s, t: s.arithmetic.block([[slope for (slope,) in _slopes(s, t)]]),
    L.Expectation: expectation,
    L.Limit: limit,
    Curvature: _curvature,
}
