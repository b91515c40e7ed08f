"""Limits and infinite sums of formulas. Those of a sequence or function that is not defined stay whole."""

from __future__ import annotations

from dataclasses import replace

from derive import language as L
from derive.language import SCALAR, Size, Term
from derive.language.ops.limits import INFINITY, moves
from derive.reader.formula.elaboration import functions, integers, ranges, symbols
from derive.reader.formula.elaboration.context import Context, rule
from derive.reader.formula.elaboration.state import blamed
from derive.reader.formula.errors import Unmodelled
from derive.reader.formula.parsing.items import ItemKind
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.typed import Typed, node

_COUNTS = frozenset("kmnNtT")


@rule("limit")
def _limit(context: Context, syntax: Syntax) -> Typed:
    body_syntax, letter, *points = syntax.parts
    if letter.kind != "symbol" or letter.named.key in context.indices:
        raise Unmodelled("the variable of this limit is not read", syntax.span)
    meaning, side = context.table.meaning(letter.named, context.when), syntax.text
    is_counted = not meaning.is_declared and letter.named.key in _COUNTS
    if side == "∞" and not meaning.definition and (meaning.is_dimension or is_counted):
        context.state.discoveries.note_counts({letter.named.key})
        variable, body = integers.integer(context, letter), context.elaborate(body_syntax)
    else:
        varying, outside = functions.varied(context, letter)
        context.require_scalar(outside, "the variable of a limit", letter.span)
        inner = context.binding(varying)
        variable, body = symbols.variable(inner, varying, letter.span), inner.elaborate(body_syntax)
        functions.check_dependence(context, varying, body, "the limit")
    _require_formula(context, syntax, body, letter.named.key)
    at = [context.elaborate(point) for point in points]
    for point in at:
        context.require_scalar(point, "the point of a limit", point.span)

    def build(of: Term, written: Term, *point: Term) -> Term:
        (moving,) = L.dimensions_of(written) or L.free_symbols(written)
        sizes = (size for part in of.parts if isinstance(part, Term) for size in part.shape)
        if not moves(of, moving) or any(moving.name in size.names for size in sizes):
            error = Unmodelled(f"it is not read how this changes with {letter.span.text}", syntax.span)
            raise blamed(error, syntax.source)
        if isinstance(moving, L.Symbol) and point:
            return L.Limit.at(of, moving, point[0], side)
        return L.Limit(L.substitute(of, {moving: -moving}) if side == "-∞" else of, moving)

    return node(build, body.shape, syntax.span, body, variable, *at)


@rule("infinite series")
def _infinite_series(context: Context, syntax: Syntax) -> Typed:
    """The parts are the body and the first value of the index."""
    letter, span, first = syntax.named.letter, syntax.span, ranges.end(context, syntax.parts[1])
    name = letter + "'" * sum(outer.letter.rstrip("'") == letter for outer in context.indices.values())
    last = Size.of(INFINITY.name)
    counter = node(lambda start: L.Counter(name, start, INFINITY), SCALAR, span, first)
    counter = replace(counter, letter=name, bounds=(integers.bounds(first)[0], last))
    for part in (part for part in syntax.parts[0].walk() if part.kind == "symbol" and not part.named.is_bare):
        if letter in part.named.script_letters and not context.lexicon.is_declared(part.named):
            raise Unmodelled("the sum of a sequence that is not defined is not checked", span)
    body = replace(context, indices={**context.indices, letter: counter}).elaborate(syntax.parts[0])
    _require_formula(context, syntax, body, letter)
    return node(L.Limit.of_series, body.shape, span, body, counter)


def _require_formula(context: Context, syntax: Syntax, body: Typed, letter: str) -> None:
    """An estimate, a sample or a value of an unknown function changes in ways that its name does not show."""
    for meaning in (m for m in body.meanings if not m.definition and m.name.key != letter):
        name = meaning.name
        is_plain = name.head.kind is ItemKind.LETTER and (meaning.is_declared or not name.above)
        is_random = meaning.is_random or meaning.seems_random
        is_hidden = name.is_opaque or letter in name.script_letters or not (is_plain or meaning.is_declared)
        if is_hidden or (is_random and _is_bare(syntax.parts[0])):
            raise Unmodelled(f"it is not read how {name.latex} changes with {letter}", syntax.span)
        is_data = name.is_capital or name.is_bold  # as the X of XᵀX/n
        if syntax.text == "∞" and letter in _COUNTS and is_data and not meaning.is_declared:
            raise Unmodelled(f"it is not read how {name.latex} changes with {letter}", syntax.span)


def _is_bare(body: Syntax) -> bool:
    """Whether no moment is taken, so that convergence could be meant in several senses."""
    return not any(part.kind in ("expectation", "variance", "covariance") for part in body.walk())
