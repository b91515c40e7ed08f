"""Differentials. dX is an unknown of the shape of X, and d of a formula is its derivative along all those."""

from __future__ import annotations

from derive import language as L
from derive.language import Term
from derive.language.printing import latex
from derive.language.provisos import moments_in
from derive.reader.formula import ambiguities
from derive.reader.formula.elaboration import symbols
from derive.reader.formula.elaboration.context import Context, rule
from derive.reader.formula.errors import Unmodelled, Unreadable
from derive.reader.formula.parsing.items import Item, ItemKind
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.wholes import whole
from derive.reader.formula.typed import Typed, node
from derive.reader.tokens import Span

_STEP = L.Symbol("t", L.number(1), L.number(1), "along the differentials")


@rule("differential")
def _differential(context: Context, syntax: Syntax) -> Typed:
    (of,), span = context.elaborate_parts(syntax), syntax.span
    written = syntax.parts[0].inner
    if (
        written.kind in ("symbol", "whole")
        and of.role in ("symbol", "member")
        and not any(meaning.definition for meaning in of.meanings[:1])
    ):
        return _of_symbol(context, written.named, of, span)
    moving = [meaning for meaning in of.meanings if not (meaning.definition or meaning.is_dimension)]
    if not moving or context.varying or context.state.members.intersection(moving):
        raise Unmodelled("this differential is not checked", span)
    shown = [meaning for meaning in moving if _seems_to_move(context, meaning.name)]
    if shown and shown != moving and context.choose(ambiguities.CONSTANTS):
        moving = shown
    values = [symbols.value(context, meaning, span) for meaning in moving]
    changes = [_of_symbol(context, m.name, value, span) for m, value in zip(moving, values, strict=True)]

    def build(body: Term, *terms: Term) -> Term:
        if moments_in(body):
            raise Unreadable("the differential of a moment is not checked", span)
        moved = {x: x + _STEP * dx for x, dx in zip(terms[: len(values)], terms[len(values) :], strict=True)}
        along = L.At(L.Gradient(L.substitute(body, moved), _STEP), _STEP, L.number(0))
        return L.Defined(rf"\mathrm{{d}}({latex(body)})", along)

    return node(build, of.shape, span, of, *values, *changes)


def _of_symbol(context: Context, name: Name, value: Typed, span: Span) -> Typed:
    change = context.elaborate(whole((Item(ItemKind.LETTER, "d", span), *name.items)))
    context.require(change, value.shape, "the differential is {} where {} is needed", span)
    return change


def _seems_to_move(context: Context, name: Name) -> bool:
    """Its differential is written, or that of a next letter: U and V play like parts, unlike A and X."""
    written = context.lexicon.differentiated
    is_latin = len(name.key) == 1
    neighbours = {chr(ord(name.key) + step) for step in (-1, 1)} if is_latin else set()
    return name.is_opaque or name.key in written or not neighbours.isdisjoint(written)
