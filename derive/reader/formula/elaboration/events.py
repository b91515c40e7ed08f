"""Events, indicators and the events that a moment is given."""

from __future__ import annotations

from collections.abc import Sequence

from derive import language as L
from derive.language import SCALAR, Event, Term
from derive.language.terms import LOEWNER_ORDERS, SCALAR_ORDERS
from derive.reader.formula.elaboration import symbols
from derive.reader.formula.elaboration.arithmetic import require_alike
from derive.reader.formula.elaboration.context import Context, rule
from derive.reader.formula.errors import Unmodelled, Unreadable
from derive.reader.formula.parsing.event_marks import is_event
from derive.reader.formula.parsing.events import indicator_of
from derive.reader.formula.parsing.items import Items, extent, split
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.results import Usage
from derive.reader.formula.typed import Typed, node, uses_of


@rule("event")
def _relation(context: Context, syntax: Syntax) -> Typed:
    left, right = context.elaborate_parts(syntax)
    sign, span = syntax.text, syntax.span
    if sign in LOEWNER_ORDERS or any(
        part.inner.name and part.inner.name.key in context.indices for part in syntax.parts
    ):
        raise Unmodelled("this event is not read", span)
    require_alike(context, left, right, "an event compares {} with {}")
    if sign in SCALAR_ORDERS:
        context.prefer_scalar(left, f"the order {sign}", span)
    context.state.event_subjects.append(max(left, right, key=_how_random))
    return node(lambda a, b: L.Relation(a, sign, b), SCALAR, span, left, right)


def _how_random(side: Typed) -> tuple[bool, ...]:
    """The random side of an event is known by a statement, by a capital, or else by having a symbol."""
    names = [meaning.name for meaning in side.meanings if not meaning.is_dimension]
    return side.is_random, any(name.is_capital for name in names), bool(names)


@rule("named event")
def _named(context: Context, syntax: Syntax) -> Typed:
    (name,) = context.elaborate_parts(syntax)
    is_value = any(m.definition or m.is_dimension or Usage.ARRAY in m.usage for m in name.meanings[:1])
    is_value |= any(m.is_declared and Usage.EVENT not in m.usage for m in name.meanings[:1])
    if is_value or name.role not in ("symbol", "member"):
        raise Unmodelled(f"{syntax.span.text} is not known to be an event", syntax.span)
    context.require_scalar(name, "the name of an event", syntax.span)
    context.state.event_subjects.append(name)
    context.state.has_random = True
    return node(L.NamedEvent, SCALAR, syntax.span, name)


@rule("past")
def _past(context: Context, syntax: Syntax) -> Typed:
    """x_{1:t} is one symbol. The members that a step names are measurable for it."""
    found = symbols.value(context, context.table.first(syntax.named), syntax.span)
    context.require_scalar(found, "a condition", syntax.span)
    return found


def independent_given(context: Context, parts: Sequence[Items]) -> Typed:
    """Given an event, only the probabilities on that event factor."""
    if len(parts) == 3 and all(is_event(part, context.lexicon.is_event) for part in parts):
        span, parser = extent(parts[0]), context.parser()
        a, b, c = (context.elaborate(indicator_of(parser, part, span)) for part in parts)
        return node(_factoring, SCALAR, span, a, b, c)
    groups = [[context.read(each) for each in split(part, ",")] for part in parts]
    if any(context.lexicon.is_event(m.name) for typed in groups[-1] for m in typed.meanings):
        raise Unreadable("independence given an event is read only of events", groups[0][0].span)
    members = [typed for group in groups for typed in group]
    context.state.moments += members

    def build() -> L.Statement:
        return L.IndependentGiven(*(tuple(typed.term for typed in group) for group in groups))

    return Typed(SCALAR, build, members[0].span, uses_of(members))


def _factoring(a: L.Indicator, b: L.Indicator, c: L.Indicator) -> L.Relation:
    both, given = L.Indicator(L.Intersection((a.event, b.event))), (L.Observed(c),)
    return L.Relation(L.Probability(both, given), "=", L.Probability(a, given) * L.Probability(b, given))


@rule("complement")
def _complement(context: Context, syntax: Syntax) -> Typed:
    return node(L.Complement, SCALAR, syntax.span, *context.elaborate_parts(syntax))


@rule("union", "intersection")
def _junction(context: Context, syntax: Syntax) -> Typed:
    kind = L.Union if syntax.kind == "union" else L.Intersection
    return node(lambda *events: kind(events), SCALAR, syntax.span, *context.elaborate_parts(syntax))


@rule("indexed event")
def _indexed(context: Context, syntax: Syntax) -> Typed:
    """Its part is the sum of the indicators."""
    is_union = syntax.text == "union"

    def build(total: Term) -> Event:
        match total:
            case L.IndexedSum(L.Indicator(event), index, where):
                return (L.IndexedUnion if is_union else L.IndexedIntersection)(event, index, where)
            case L.Indicator(event):
                return event
            case L.Sum(terms):
                return (L.Union if is_union else L.Intersection)(tuple(map(build, terms)))
        raise Unmodelled("the range of this event is not read", syntax.span)

    return node(build, SCALAR, syntax.span, *context.elaborate_parts(syntax))
