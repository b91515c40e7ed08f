"""Cases, and the largest or smallest value over an index."""

from __future__ import annotations

from derive import language as L
from derive.language import ONE, SCALAR, Term
from derive.reader.formula.elaboration import entries, series
from derive.reader.formula.elaboration.context import Context, rule
from derive.reader.formula.errors import Unmodelled
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.typed import Typed, node


@rule("cases")
def _cases(context: Context, syntax: Syntax) -> Typed:
    condition, value, *rest = context.elaborate_parts(syntax)
    for other in rest:
        sizes = zip(context.shape(value), context.shape(other), strict=True)
        if any(a != b and not context.solver.unknowns(a, b) for a, b in sizes):
            raise Unmodelled("these cases differ in shape, or one is a set", syntax.span)
        context.require(other, value.shape, "one case is {} and another is {}", syntax.span)
    return node(
        lambda c, v, *others: L.Cases(c, v, others), value.shape, syntax.span, condition, value, *rest
    )


@rule("same position")
def _same_position(context: Context, syntax: Syntax) -> Typed:
    """The condition i = j is Kronecker's δ. Between letters that are no indices it is its part."""
    left, sign, right = syntax.script
    if not (entries.is_index(context, left) and entries.is_index(context, right)):
        return context.elaborate(syntax.parts[0])
    size = context.solver.unknown()

    def make(row: Term, col: Term) -> Term:
        delta = L.Entry(L.Identity(context.size_term(size)), row, col)
        return delta if sign.text == "=" else L.number(1) - delta

    return node(make, SCALAR, syntax.span, *(entries.position(context, item, size) for item in (left, right)))


@rule("indexed maximum", "indexed minimum")
def _extreme(context: Context, syntax: Syntax) -> Typed:
    (summed,) = syntax.parts
    total, index = series.over_range(context, summed, series.ends_of(context, summed))
    context.prefer_scalar(total, "a maximum or minimum", syntax.span)

    def check() -> None:
        if index.last is None:
            raise Unmodelled("a maximum or minimum is checked only over 1, …, n", syntax.span)

    context.state.defer(check)
    return node(lambda of: L.OPERATORS[syntax.kind](of.body, of.variable), SCALAR, syntax.span, total)


@rule("extreme of a list")
def _of_list(context: Context, syntax: Syntax) -> Typed:
    (listed,) = context.elaborate_parts(syntax)

    def check() -> None:
        if ONE not in context.solver.shape(listed.shape):
            raise Unmodelled("a maximum or minimum is checked only for scalars", syntax.span)

    def make(of: Term) -> Term:
        column = of if of.shape.is_column else of.T
        index = L.fresh(L.Index("i", L.size_term(column.shape.rows)), of)
        return L.OPERATORS[syntax.text](column[index], index)

    context.state.defer(check)
    return node(make, SCALAR, syntax.span, listed)
