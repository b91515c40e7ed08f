"""Integers such as n − 1 and k + 1, as the ends of a range and as positions, with bounds on their values."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce

from derive import language as L
from derive.language import ONE, SCALAR, Size, Term
from derive.reader.formula.elaboration import symbols
from derive.reader.formula.elaboration.context import Context
from derive.reader.formula.errors import Unmodelled, Unreadable
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import INDEX_LETTERS
from derive.reader.formula.typed import Bounds, Typed, node
from derive.reader.tokens import Span

MINUS_ONE = Size.of(-1)


def integer(context: Context, syntax: Syntax) -> Typed:
    """A letter in it is an index of a sum around it, or else a dimension."""
    span = syntax.span
    if (value := syntax.whole_number) is not None:
        return exactly(Size.of(value), span)
    if syntax.kind in ("symbol", "power"):
        return _letter(context, syntax)
    if syntax.kind not in ("bracket", "negative", "sum", "product", "dots"):
        raise Unmodelled(f"{span.text} is not read as a whole number", span)
    parts = [integer(context, part) for part in syntax.parts]
    ends = [bounds(part) for part in parts]
    if syntax.kind == "bracket":
        return parts[0]
    if syntax.kind == "negative":
        return replace(node(L.Negative, SCALAR, span, *parts), bounds=_times(ends[0], (MINUS_ONE,) * 2, span))
    if syntax.kind == "sum":
        low, high = (reduce(Size.plus, side) for side in zip(*ends, strict=True))
        return replace(node(lambda *terms: L.Sum(terms), SCALAR, span, *parts), bounds=(low, high))
    product = node(lambda *factors: L.Product(factors), SCALAR, span, *parts)
    return replace(product, bounds=reduce(lambda a, b: _times(a, b, span), ends))


def _letter(context: Context, syntax: Syntax) -> Typed:
    names = [part.named for part in syntax.walk() if part.kind == "symbol"]
    index = context.indices.get(names[0].key) if syntax.kind == "symbol" else None
    if index and not index.role:
        return index
    if any(leaf.text in context.indices for name in names for leaf in name.leaves):
        raise Unmodelled(f"{syntax.span.text} changes with an index in a way that is not read", syntax.span)
    try:
        size, uses = symbols.size(context, syntax)
    except Unreadable as error:
        raise Unmodelled(error.message, syntax.span) from None
    return replace(exactly(size, syntax.span), uses=uses)


def exactly(size: Size, span: Span) -> Typed:
    return Typed(SCALAR, lambda: symbols.whole_term(size), span, bounds=(size, size))


def shifted(typed: Typed, shift: int) -> Typed:
    """With no shift it is still a sum, and so no index: an index must run over all that it picks from."""

    def build(term: Term) -> Term:
        return L.Sum((term,)) if not shift else term + shift if shift > 0 else term - -shift

    low, high = (end.plus(Size.of(shift)) for end in bounds(typed))
    return replace(node(build, SCALAR, typed.span, typed), bounds=(low, high), letter=typed.letter)


def bounds(typed: Typed) -> Bounds:
    return typed.bounds or (ONE, typed.last or ONE)


def literal(typed: Typed) -> int | None:
    low, high = bounds(typed)
    return low.literal if low == high else None


def least(size: Size) -> int:
    """Its value where every dimension is 1."""
    return sum(multiple for _, multiple in size)


def lowest(position: Typed) -> int:
    """The first position that it surely reaches. That n − 1 is a position may be a condition on n."""
    low = bounds(position)[0]
    is_sure = all(map(L.Natural.before, low.names)) and all(k > 0 for names, k in low if names)
    return least(low) if is_sure else 1


def _times(left: Bounds, right: Bounds, span: Span) -> Bounds:
    for (low, high), (factor, same) in ((left, right), (right, left)):
        if factor == same and (low == high or factor.plus(ONE).is_positive):
            return low.times(factor), high.times(factor)
        if factor == same and factor.literal is not None:
            return high.times(factor), low.times(factor)
    raise Unmodelled("a product of indices is not read as a position or a bound", span)


def gap(larger: Size, smaller: Size) -> Size:
    return larger.plus(MINUS_ONE.times(smaller))


def is_nonnegative(size: Size) -> bool:
    return size.plus(ONE).is_positive


def is_inside(context: Context, position: Typed, size: Size) -> bool:
    """Whether the author can mean a position up to the size. In Σᵢ₌₁ᵐ xᵢ with x in ℝᵈ, xᵢ is no entry."""
    solver = context.solver
    high, size = solver.size(bounds(position)[1]), solver.size(size)
    if solver.unknowns(high, size) or lowest(position) < 1:
        return False
    spare = gap(size, high)
    if is_nonnegative(spare) or INDEX_LETTERS.issuperset(high.names):
        return spare.literal is None or spare.literal >= 0
    related = (
        {dimension.name for dimension in L.dimensions_of(cached.typed.term)}
        for cached in context.table.hypotheses().values()
        if cached.typed and not L.free_symbols(cached.typed.term)
    )
    return bool(spare.names) and any(names.issuperset(spare.names) for names in related)
