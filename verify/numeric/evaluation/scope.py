"""The evaluator: the value of an unfolded term, in any arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from math import prod
from typing import Any, NamedTuple

from derive import language as L
from derive.language.node import per_node
from verify.budget import spend
from verify.numeric.errors import Inexact, OverBudget, Undefined
from verify.numeric.evaluation.dependence import Inputs, Sizes
from verify.numeric.evaluation.laws import SymbolLaw
from verify.numeric.numbers.arithmetic import Arithmetic, Value
from verify.numeric.numbers.exact import (
    length,
    scalar,
    slowdown,
)

_MAX_TERMS = 20_000  # of a sum over a counter
_NODE_WORK = 8  # for the value of one term, with small matrices and short numbers


class Meaning(NamedTuple):
    evaluate: Callable[[Scope, Any], Value]
    weight: float = 1  # the work for each entry, where that of a sum is 1
    grows: bool = False  # whether the numbers can get much longer than those of the operands


def _unsupported(scope: Scope, term: L.Term) -> Value:
    raise Inexact(f"the numeric judge has no value for the operator {term.operator.name!r}")


UNSUPPORTED = Meaning(_unsupported)
MEANINGS: dict[type, Meaning] = {}  # filled by `meanings`


@dataclass
class Space:
    """What all the scopes of one example have in common. Different laws are independent."""

    sizes: Sizes
    inputs: Inputs
    laws: dict[L.Symbol, SymbolLaw] = field(default_factory=dict)
    # Estimates an expectation that no finite sum gives.
    sampler: Callable[[Scope, L.Expectation, Sequence[SymbolLaw]], Value] | None = None
    # Whether each value is charged to the budget. Values that claims share are charged by estimate instead.
    is_metered: bool = False

    def shape(self, term: L.Term) -> tuple[int, int]:
        rows, cols = term.shape
        return rows.at(self.sizes), cols.at(self.sizes)

    def laws_of(self, symbols: Sequence[L.Symbol]) -> list[SymbolLaw]:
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
                evaluate, _, grows = MEANINGS.get(type(term), UNSUPPORTED)
                value = evaluate(self, term)
                if self.space.is_metered:
                    spend(_work(value) if grows else _NODE_WORK)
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

    def at_each(self, indices: Sequence[L.Index | L.Counter]) -> Iterable[Scope]:
        """A scope for every position of the indices."""
        if not indices:
            return (self,)
        index, *others = indices
        positions = range(self.whole(index.start), self.whole(index.stop) + 1)
        if isinstance(index, L.Index):
            require_positive(len(positions))
        elif positions.stop - positions.start > _MAX_TERMS:
            raise OverBudget(f"{index.name} takes too many values")
        return (inner for position in positions for inner in self._at(index, position).at_each(others))

    def _at(self, index: L.Index | L.Counter, position: int) -> Scope:
        inner = self.bind({index: None})
        inner.positions = {**self.positions, index: position}
        return inner

    def whole(self, term: L.Term) -> int:
        """The value of an integer, which may hold indices and counters."""
        if isinstance(term, L.Running):
            return self.positions[term]
        if L.is_whole(term):
            return _as_size(term).at(self.space.sizes)
        values = [self.whole(child) for child in term.children]
        if isinstance(term, L.Negative):
            return -values[0]
        return sum(values) if isinstance(term, L.Sum) else prod(values)

    def constant(self, value: Any) -> Value:
        return self.arithmetic.constant(scalar(value))


def _work(value: Value) -> float:
    if (bits := length(value)) < 64:
        return _NODE_WORK
    while type(value) is tuple:
        value = value[0]
    return float(_NODE_WORK + value.nrows() * value.ncols() * slowdown(bits))


_as_size = per_node(L.as_size)


def require_positive(size: int) -> int:
    if size < 1:
        raise Undefined("a size is not positive")
    return size
