"""Deciding a statement about numbers by interval arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import reduce
from operator import add, mul
from typing import TypeAlias, TypeVar

from derive import language as L
from derive.kernel.theories import intervals
from derive.kernel.theories.intervals import ONE, ZERO, Interval, point
from derive.language.ops.rounding import rounded_in
from derive.session import stop_if_cancelled

Grid: TypeAlias = list[list[Interval]]
Member = TypeVar("Member")

_MOST_STEPS = 30_000
_FUNCTIONS: dict[type, Callable[[Interval], Interval]] = {
    L.Exp: intervals.exp,
    L.Log: intervals.log,
    L.Root: intervals.sqrt,
    L.ReciprocalGamma: intervals.reciprocal_gamma,
    L.NormalCdf: intervals.normal_cdf,
}


class NoNumber(L.Unsupported):
    def __init__(self, term: L.Term) -> None:
        super().__init__(f"the prover has no number for {term}")
        self.term = term


class Enclosures:
    """Of unfolded terms. `values` holds terms that are known to equal others."""

    def __init__(self, values: Mapping[L.Term, L.Term]) -> None:
        self.steps = 0
        self._values, self._known = dict(values), dict[L.Term, Grid]()

    def holds(self, statement: L.Statement) -> bool:
        """False if the intervals do not show it."""
        if (rounded := rounded_in(statement)) and rounded.digits:
            pairs = zip(_entries(self[rounded.like]), rounded.bounds, strict=True)
            return all(low <= x.low and x.high <= high for x, (low, high) in pairs)
        match statement:
            case L.Property(of, "invertible"):
                return self._eliminated(self[of])[0].is_nonzero
            case L.Relation(lhs, "=" | "≠" as sign, rhs):
                gaps = _entries(self[lhs - rhs])
                return all(x == ZERO for x in gaps) if sign == "=" else any(x.is_nonzero for x in gaps)
            case L.Relation(lhs) if lhs.shape.is_scalar:
                larger, smaller = statement.descending
                least = self._scalar(larger - smaller).low
                return least > 0 if statement.is_strict else least >= 0
        return False

    def __getitem__(self, term: L.Term) -> Grid:
        if term not in self._known:
            self._spend(5)
            # A value is taken out while in use, since x = 2x − 1 would lead back to x.
            self._known[term] = self[self._values.pop(term)] if term in self._values else self._of(term)
        return self._known[term]

    def _spend(self, steps: int) -> None:
        stop_if_cancelled()
        self.steps += steps
        if self.steps > _MOST_STEPS:
            raise L.TooLarge("the computation is too long to be proved")

    def _scalar(self, term: L.Term) -> Interval:
        return self[term][0][0]

    def _whole(self, term: L.Term) -> int:
        if (value := self._scalar(term).exact).denominator > 1:
            raise L.Unsupported(f"{term} is not whole")
        return int(value)

    def _filled(self, term: L.Term, entry: Callable[[int, int], int]) -> Grid:
        rows, cols = (self._whole(L.size_term(size)) for size in term.shape)
        if min(rows, cols) < 1:
            raise NoNumber(term)
        self._spend(rows * cols)
        return [[point(entry(i, j)) for j in range(cols)] for i in range(rows)]

    def _of(self, term: L.Term) -> Grid:
        if type(term) in _FUNCTIONS and term.shape.is_scalar:
            self._spend(400 if isinstance(term, L.NormalCdf) else 20)
            return [[_FUNCTIONS[type(term)](self._scalar(term.fields[0]))]]
        match term:
            case L.Number(value):
                return [[point(value)]]
            case L.Pi():
                return [[intervals.PI]]
            case L.Zeros() | L.Ones():
                return self._filled(term, lambda i, j: isinstance(term, L.Ones))
            case L.Identity():
                return self._filled(term, lambda i, j: i == j)
            case L.Block(grid):
                bands = (zip(*map(self.__getitem__, band), strict=True) for band in grid)
                return [[x for piece in pieces for x in piece] for band in bands for pieces in band]
            case L.Negative(of):
                return [[-x for x in row] for row in self[of]]
            case L.Transpose(of):
                return _transposed(self[of])
            case L.Sum(terms):
                return reduce(_plus, map(self.__getitem__, terms))
            case L.Product(factors):
                return reduce(self._times, map(self.__getitem__, factors))
            case L.Inverse(of) | L.PseudoInverse(of) if of.shape.is_square:
                return self._eliminated(self[of])[1]
            case L.PseudoInverse(of):  # at full column rank
                return self[L.Product((L.Inverse(L.Product((of.T, of))), of.T))]
            case L.Determinant(of):
                return [[self._eliminated(self[of])[0]]]
            case L.Trace(of):
                return [[reduce(add, (row[k] for k, row in enumerate(self[of])))]]
            case L.Inner(left, right):
                return [[reduce(add, map(mul, _entries(self[left]), _entries(self[right])))]]
            case L.Norm(of):
                square = self._scalar(L.Inner(of, of))
                return [[intervals.sqrt(Interval(max(square.low, ZERO.low), square.high))]]
            case L.Power(base, exponent):
                return self._power(self[base], self._scalar(exponent))
            case L.Entry(of, row, col):
                at = L.Entry(of, *(L.number(self._whole(each)) for each in (row, col)))
                return (
                    self[at] if at is not term else [[_at(_at(self[of], self._whole(row)), self._whole(col))]]
                )
            case L.Column(_, of, col):
                return [[_at(row, self._whole(col))] for row in self[of]]
            case L.IndexedSum(body, over) | L.IndexedProduct(body, over):
                values = range(self._whole(over.start), self._whole(over.stop) + 1)
                if values:
                    members = (self[L.substitute(body, {over: L.number(k)})] for k in values)
                    return reduce(_plus if isinstance(term, L.IndexedSum) else self._times, members)
        raise NoNumber(term)

    def _times(self, a: Grid, b: Grid) -> Grid:
        self._spend(len(a) * len(b) * len(b[0]))
        if len(a[0]) != len(b):  # one of them is a scalar
            ((scale,),), other = (a, b) if len(a) == len(a[0]) == 1 else (b, a)
            return [[scale * x for x in row] for row in other]
        return [[reduce(add, map(mul, row, col)) for col in _transposed(b)] for row in a]

    def _power(self, base: Grid, exponent: Interval) -> Grid:
        if exponent.low != exponent.high or exponent.low.denominator > 1:
            if len(base) > 1:
                raise L.Unsupported("the exponent of a matrix could not be enclosed")
            return [[intervals.exp(exponent * intervals.log(base[0][0]))]]
        power, result = int(exponent.low), _identity(len(base))
        base = self._eliminated(base)[1] if power < 0 else base
        for bit in f"{abs(power):b}":
            result = self._times(result, result)
            result = self._times(result, base) if bit == "1" else result
        return result

    def _eliminated(self, a: Grid) -> tuple[Interval, Grid]:
        """The determinant and the inverse, if there is a pivot in each column."""
        size, determinant = len(a), ONE
        self._spend(2 * size**3)
        rows = [row + unit for row, unit in zip(a, _identity(size), strict=True)]
        for k in range(size):
            at = next((i for i in range(k, size) if rows[i][k].is_nonzero), k)
            rows[k], rows[at] = rows[at], rows[k]
            pivot = [x / rows[k][k] for x in rows[k]]
            determinant *= rows[k][k] if at == k else -rows[k][k]
            rows = [[x - row[k] * p for x, p in zip(row, pivot, strict=True)] for row in rows]
            rows[k] = pivot
        return determinant, [row[size:] for row in rows]


def _at(members: list[Member], position: int) -> Member:
    if not 1 <= position <= len(members):
        raise L.Unsupported(f"there is no position {position}")
    return members[position - 1]


def _entries(a: Grid) -> list[Interval]:
    return [x for row in a for x in row]


def _transposed(a: Grid) -> Grid:
    return list(map(list, zip(*a, strict=True)))


def _plus(a: Grid, b: Grid) -> Grid:
    return [list(map(add, *rows)) for rows in zip(a, b, strict=True)]


def _identity(size: int) -> Grid:
    return [[ONE if i == j else ZERO for j in range(size)] for i in range(size)]
