"""A row or a column of a matrix that is written with dots, as the sum of its cells at their places."""

from __future__ import annotations

from dataclasses import replace

from derive import language as L
from derive.language import ONE, Shape, Size, Term
from derive.reader.formula.elaboration import entries, integers, matrices, ranges, series
from derive.reader.formula.elaboration.context import Context, rule
from derive.reader.formula.elaboration.families import MAX_WRITTEN_OUT
from derive.reader.formula.errors import Unmodelled
from derive.reader.formula.parsing.dots import COLUMN
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.typed import Typed, node


@rule("spread")
def _spread(context: Context, syntax: Syntax) -> Typed:
    """The parts are the cell and then, unless all cells are the same, the ends of its index."""
    solver, span, is_column = context.solver, syntax.span, syntax.text == COLUMN
    ends = [ranges.end(context, part) for part in syntax.parts[1:]]
    values = [integers.bounds(end) for end in ends]
    if any(low != high for low, high in values):
        raise Unmodelled("the length of this run changes with an index", span)
    first = values[0][0] if ends else ONE
    count = integers.gap(values[1][0], first).plus(ONE) if ends else solver.unknown(is_wide=True)

    def cell_at(index: Typed) -> Typed:
        return replace(context, indices={**context.indices, syntax.named.letter: index}).elaborate(
            syntax.parts[0]
        )

    if first.literal is not None and 0 < (count.literal or 0) < MAX_WRITTEN_OUT:
        cells = [cell_at(entries.numbered(first.literal + k, span)) for k in range(count.literal or 0)]
        return matrices.block(context, [[cell] for cell in cells] if is_column else [cells], span)
    if ends:
        index = series.variable(context, syntax, (ends[0], ends[1]))
    else:
        index = entries.new_index(context, syntax.named.letter, count, span)
        context.state.open_sizes.append((count, span))
    context.state.picked_sizes.append(count)
    cell = cell_at(index)
    along, across = cell.shape if is_column else cell.shape.T
    if solver.is_wide(along):
        raise Unmodelled("blocks that are stacked with dots are not checked", span)
    solver.equate([along], [ONE], solver.lazy_clash("this cell does not fit", span))

    def build(value: Term, at: Term) -> Term:
        shift = integers.gap(ONE, first)
        place = L.Sum((at, L.size_term(shift))) if shift != Size() else at
        unit = L.Column("e", L.identity(solver.size(count)), place)
        return L.IndexedSum(L.Product((unit, value) if is_column else (value, unit.T)), at)

    return node(build, Shape(count, across) if is_column else Shape(across, count), span, cell, index)
