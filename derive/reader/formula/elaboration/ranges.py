"""The variable of a sum or product, from the ends of its range."""

from __future__ import annotations

from dataclasses import replace

from derive import language as L
from derive.language import ONE, SCALAR, Size, Term
from derive.reader.formula.elaboration import integers
from derive.reader.formula.elaboration.context import Context
from derive.reader.formula.errors import Unmodelled
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.typed import Typed, uses_of
from derive.reader.tokens import Span


def end(context: Context, syntax: Syntax) -> Typed:
    """A first or last value. A letter in it stands for one number, so it is no free index beside it."""
    state, free = context.state, context.free_indices
    found = integers.integer(context, syntax)
    letters = {meaning.name.key for meaning in found.meanings}
    if free is state.free_indices:
        state.discoveries.note_counts(letters)

    def check() -> None:
        if free and not letters.isdisjoint(free):
            raise Unmodelled("a range that depends on a free index is not checked", syntax.span)

    if free is not None and free is not state.free_indices:
        state.defer(check)
    return found


def variable(context: Context, letter: str, first: Typed, last: Typed, span: Span) -> Typed:
    """An index, if it runs over all the positions that it picks from. Otherwise it is a counter."""
    state, solver = context.state, context.solver
    (low, highest_start), (lowest_stop, high) = integers.bounds(first), integers.bounds(last)
    is_natural = any(map(L.Natural.before, high.names))
    is_position = low.is_positive and not is_natural and any(multiple > 0 for _, multiple in high)
    is_whole = is_position and low == highest_start == ONE and lowest_stop == high
    among = high
    if lowest_stop != high:  # up to an outer index, and so among the same positions
        outer = [index.last for index in context.indices.values() if index.last is not None]
        among = next((size for size in outer if integers.gap(size, high).literal in (0, 1)), high)

    def build() -> Term:
        size = solver.size(high)
        extents = (n for known in state.families.values() for family in known for n in family.extents)
        sizes = (*state.seen_sizes, *state.picked_sizes, *extents)
        if is_whole and (size.is_positive or size in map(solver.size, sizes)):
            return L.Index(letter, L.size_term(size))
        return L.Counter(letter, first.term, last.term)

    if is_whole:
        state.ranges.append((letter, high))
    uses = uses_of([first, last])
    return Typed(
        SCALAR, build, span, uses, letter=letter, last=among if is_position else None, bounds=(low, high)
    )


def open_end(context: Context, size: Size, span: Span) -> Typed:
    """A last value that the rest of the step may still have to show."""
    return replace(integers.exactly(size, span), build=lambda: context.size_term(size))
