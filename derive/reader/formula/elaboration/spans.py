"""A family that is used at shifted or numbered positions, such as x₀, xₖ₊₁ and xₙ.

Its members are the columns of one matrix, which spans all the positions that the step can reach.
"""

from __future__ import annotations

from functools import partial

from derive import language as L
from derive.language import ONE, SCALAR, Size, Term
from derive.reader.doubts import GAP, GUESS
from derive.reader.formula.elaboration import integers
from derive.reader.formula.elaboration.context import Context
from derive.reader.formula.elaboration.open_sizes import share_ranges
from derive.reader.formula.elaboration.state import Axis
from derive.reader.formula.errors import Unmodelled
from derive.reader.formula.typed import Typed, node


def new_axis(context: Context, name: str) -> Axis:
    axis = Axis(name, context.solver.unknown())
    context.state.defer(partial(_settle, context, axis))
    return axis


def placed(context: Context, axis: Axis, position: Typed, *, is_free: bool) -> Typed:
    """The column that holds the member at this position."""
    axis.positions.append(position)
    if (
        context.state.is_stating
        and (is_free or position.meanings)
        and not context.indices.keys() - {position.letter}
    ):
        axis.stated.append(position)

    def build(at: Term) -> Term:
        is_exact = not isinstance(at, L.Index) or (is_free and at.extent == context.solver.size(axis.columns))
        if not axis.shift and (is_exact or not axis.is_uneven):
            return at
        term: Term = integers.shifted(position, axis.shift).term
        return term

    return node(build, SCALAR, position.span, position)


def _settle(context: Context, axis: Axis) -> None:
    """An index with no stated range runs as far as its members exist."""
    state, solver, place = context.state, context.solver, axis.positions[0].span
    share_ranges(state, state.stated_ends)
    axis.shift = 1 - min(1, *map(integers.lowest, axis.positions))
    highs = [solver.size(integers.bounds(each)[1]) for each in axis.positions]
    known = [high for high in highs if not solver.unknowns(high)]
    is_bounded = any(high.names for high in known)
    last = _above([Size.of(1 - axis.shift), *(known if is_bounded else highs)])
    clash = solver.lazy_clash("this index does not fit", place)
    for unknown in dict.fromkeys(solver.unknowns(*highs)) if is_bounded else ():
        ours = [each for each, high in zip(axis.positions, highs, strict=True) if unknown in high.names]
        steps = [integers.gap(high, Size.of(unknown)).literal for high in highs if unknown in high.names]
        if None in steps:
            raise Unmodelled("it is not clear how far this index runs", place, r"write \sum_{i=1}^n")
        is_stated = any(each in axis.stated for each in ours)
        if is_stated and (axis.shift or any(steps)):
            start = (1 if axis.has_own_start else 1 - axis.shift) - min(step or 0 for step in steps)
            state.starts |= {size: start for _, size in state.ranges if solver.size(size) == Size.of(unknown)}
        if is_stated and axis.shift and not axis.has_own_start:
            state.doubt(GUESS, f"what is said of the {axis.name} is taken to hold of the first too", place)
        solver.equate([Size.of(unknown)], [last.plus(Size.of(-max(step or 0 for step in steps)))], clash)
    solver.equate([axis.columns], [last.plus(Size.of(axis.shift))], clash)
    ends = [tuple(map(solver.size, integers.bounds(each))) for each in axis.positions]
    axis.is_uneven = any(low != high and (low, high) != (ONE, last) for low, high in ends)
    reached = [tuple(map(solver.size, integers.bounds(each))) for each in axis.stated]
    if reached and axis.has_own_start:
        state.doubt(GAP, f"what is said of the {axis.name} may be meant of the first too", place)
    if reached and (all(high != last for _, high in reached) or any(low == high for low, high in reached)):
        state.doubt(GAP, f"what is said of one {axis.name} may be meant of more of them", place)


def _above(sizes: list[Size]) -> Size:
    """The least polynomial that is plainly at least each of them."""
    multiples: dict[tuple[str, ...], int] = {}
    for names, multiple in (part for size in sizes for part in size if part[0]):
        multiples[names] = max(multiple, multiples.get(names, 0))
    growth = Size().plus(Size(multiples.items()))
    return growth.plus(Size.of(max(map(integers.least, sizes)) - integers.least(growth)))
