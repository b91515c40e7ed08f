"""The statement that a function is in a class, or has a minimiser or a subgradient."""

from __future__ import annotations

from collections.abc import Sequence

from derive import language as L
from derive.language import SCALAR
from derive.reader.formula.elaboration import applications
from derive.reader.formula.elaboration.context import Context
from derive.reader.formula.elaboration.state import ElaborationState
from derive.reader.formula.meanings import SymbolInfo
from derive.reader.formula.parsing.items import Items, extent
from derive.reader.formula.typed import Typed, node

POINTS = {"minimiser": L.Minimiser, "subgradient": L.Subgradient}
FORMS = (*L.FUNCTION_CLASSES, *POINTS, "bounded below by")


def general_points(state: ElaborationState, claim: L.Claim | None) -> list[SymbolInfo]:
    """The undeclared symbols that need no declaration, in a bound on a function of a stated class.

    They are its minimiser, its slopes, and one point that stands on both sides. Two points may be related.
    """
    shaping = [each for each in claim.given if isinstance(each, L.Shaping)] if claim else []
    if not (claim and shaping and isinstance(step := claim.statement, L.Relation) and step.is_order):
        return []
    described = {
        *L.free_symbols(
            *(each.fields[1] for each in shaping if isinstance(each, L.Minimiser | L.Subgradient))
        )
    }
    for each in claim.given:
        match each:
            case L.Relation(L.Expectation(L.Symbol() as of), "=", L.Application(L.Differentiated())):
                described.add(of)
    left, right = ({*L.free_symbols(claim.unfold(side))} for side in step.descending)
    names = {symbol.name for symbol in described}
    others = [meaning for meaning in state.undeclared if meaning.name.latex not in names]
    points = {symbol.name for symbol in left & right if not symbol.shape.is_scalar}
    return [*state.undeclared] if not others[1:] and {m.name.latex for m in others} <= points else []


def supposed(context: Context, form: str, parts: Sequence[Items]) -> Typed:
    """The first part names the function. The others are its constant, or else points of its domain."""
    name = context.lexicon.lone_name(parts[0])
    assert name is not None  # the statement has declared it
    of, others = applications.function(context, name, extent(parts[0])), [*map(context.read, parts[1:])]
    for each in others:
        shape = applications.parameter(context, name) if form in POINTS else SCALAR
        context.require(each, shape, "this is {} where {} is needed", each.span)
    if form in POINTS:
        return node(POINTS[form], SCALAR, of.span, of, *others)
    if form not in L.FUNCTION_CLASSES:
        return node(L.LowerBound, SCALAR, of.span, of, *others)
    return node(lambda f, *constants: L.InClass(f, form, constants), SCALAR, of.span, of, *others)
