"""The work that an example takes, estimated from the terms and the sizes alone.

It does not depend on the clock or on what is cached, so that verdicts repeat. A unit is about a microsecond.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from math import inf, prod
from typing import NamedTuple, TypeAlias

from derive import language as L
from derive.language.node import per_node
from verify.numeric.evaluation.dependence import Curvature, Inputs, Sizes, most_values
from verify.numeric.evaluation.quadratic_programs import is_searched
from verify.numeric.evaluation.scope import MEANINGS, UNSUPPORTED

# How many points the law of the symbols needs for a term: to average it, or (None) to visit every outcome.
Points: TypeAlias = Callable[[tuple[L.Symbol, ...], "L.Term | None", Sizes], float]

_PER_NODE = 3.0
_PER_ENTRY = 0.2
_TYPICAL_SIZE = 6
_SEARCH = 15  # evaluations that a search for a better point is worth, for each entry
_MAX_SIDE = 4096  # of any matrix, so that a square of that side, made on the way, still fits in memory


class _Loop(NamedTuple):
    variables: tuple[L.Variable, ...]
    length: L.Size | None = None  # otherwise the number of points of a law
    averaged: L.Term | None = None


class Cost:
    def __init__(self, nodes: Iterable[L.Node], inputs: Inputs, points: Points) -> None:
        self._points = points
        self._nodes: Counter[tuple[_Loop, ...]] = Counter()
        self._sides: set[L.Size] = set()
        self._entries: dict[tuple[tuple[_Loop, ...], L.Shape], float] = defaultdict(float)
        seen = set()

        def visit(node: L.Node, loops: tuple[_Loop, ...]) -> None:
            while loops and inputs[node].isdisjoint(loops[-1].variables):
                loops = loops[:-1]
            if (node, loops) in seen:
                return
            seen.add((node, loops))
            self._nodes[loops] += max(1, len(node.children) - 1) * (3 if isinstance(node, L.Root) else 1)
            self._sides.update(node.shape if isinstance(node, L.Term) else ())
            if isinstance(node, L.Term) and not isinstance(node, L.Symbol):
                weight = MEANINGS.get(type(node), UNSUPPORTED).weight
                shape = node.of.shape if isinstance(node, L.Determinant | L.Rank) else node.shape
                self._entries[loops, shape] += weight * (1 + _growth(node) / 8)
            elif isinstance(node, L.Property) or (isinstance(node, L.Relation) and node.is_order):
                side = node.of if isinstance(node, L.Property) else node.lhs
                self._entries[loops, side.shape] += 8 * (1 + _growth(side) / 8)
            inner = loops + _loops(node, inputs)
            for child in (node.body,) if isinstance(node, L.Derivative) else node.children:
                if isinstance(node, L.At) and child is node.value:
                    visit(child, loops)
                elif not isinstance(node, L.Symbol):
                    visit(child, inner)

        for node in nodes:
            visit(node, ())

    def at(self, sizes: Sizes, *, in_floats: bool = False) -> float:
        def count(loop: _Loop) -> float:
            if loop.length is not None:
                return max(1, loop.length.at(sizes)) * (3 if isinstance(loop.variables[0], L.Symbol) else 1)
            symbols = tuple(v for v in loop.variables if isinstance(v, L.Symbol))
            if in_floats and loop.averaged is None:  # only a few outcomes are visited
                return 2
            return self._points(symbols, loop.averaged, sizes)

        if any(side.at(sizes) > _MAX_SIDE for side in self._sides):
            return inf
        repeats = {loops: prod(map(count, loops)) for loops in self._nodes}
        total = _PER_NODE * sum(nodes * repeats[loops] for loops, nodes in self._nodes.items())
        for (loops, (height, width)), weight in self._entries.items():
            rows, cols = height.at(sizes), width.at(sizes)
            work = weight * repeats[loops] * rows * cols * (1 + min(rows, cols) / 16) * _PER_ENTRY
            total += work / 400 if in_floats else work
        return total


def _loops(node: L.Node, inputs: Inputs) -> tuple[_Loop, ...]:
    """What the children of a node are evaluated over."""
    match node:
        case L.Series(_, index) | L.Iterate(_, index):
            return (_Loop((index,), most_values(index)),)
        case L.Derivative(_, variable):
            return (_Loop((variable,), variable.shape.rows.times(variable.shape.cols)),)
        case Curvature(_, left, right):
            return (_Loop((left, right), L.Size.of(2)),)
        case L.Optimum(_, variable):
            entries = variable.shape.rows.times(variable.shape.cols)
            is_exact = not is_searched(node, inputs)
            return (
                _Loop((variable,), entries if is_exact else entries.plus(L.ONE).times(L.Size.of(_SEARCH))),
            )
        case L.At(_, variable):
            return (_Loop((variable,), L.ONE),)
        case L.Expectation(of, given):
            averaged = tuple(symbol for symbol in inputs.random_in(of) if symbol not in given)
            conditioning = (_Loop(averaged, L.ONE),) if given else ()
            return (*conditioning, _Loop(averaged, None, of)) if averaged else ()
        case L.Relation() | L.Property():
            positions = tuple(_Loop((index,), most_values(index)) for index in L.free_indices(node))
            return positions + ((_Loop(random),) if (random := inputs.random_in(node)) else ())
    return ()


@per_node
def _growth(node: L.Node) -> float:
    """Roughly how many times the digits of the symbols the value has."""
    children = [_growth(child) for child in node.children]
    match node:
        case L.Symbol() | L.Dimension():
            return 1
        case L.Number():
            return (node.value.numerator * node.value.denominator).bit_length() / 8
        case L.Term() if node.operator.linearity is L.Linearity.MULTILINEAR:
            growth = sum(children)
        case L.Power(_, exponent):
            value = L.constant_value(exponent)
            growth = children[0] * (
                _TYPICAL_SIZE ** max(1, min(children[1], 9)) if value is None else abs(value)
            )
        case L.Determinant() | L.IndexedProduct() | L.Iterate():
            growth = children[0] * _TYPICAL_SIZE / 2
        case L.Inverse(of) | L.PseudoInverse(of) if not of.shape.is_scalar:
            growth = children[0] + _TYPICAL_SIZE
        case L.Root(of) if not of.shape.is_scalar:
            growth = children[0] + 4 * _TYPICAL_SIZE
        case L.At():
            growth = children[0] + children[2]
        case _:
            growth = max(children, default=0)
    return float(min(growth, 1e30))


@per_node
def word_length(node: L.Node) -> int:
    """The longest product of square matrices. Identities of that degree can hold up to half its size."""
    children = [word_length(child) for child in node.children]
    match node:
        case L.Symbol():
            return int(node.shape.is_square and not node.shape.is_scalar)
        case L.Product():
            return sum(children)
        case L.Power(_, L.Number(exponent)):
            return children[0] * int(exponent)
    return max(children, default=0)
