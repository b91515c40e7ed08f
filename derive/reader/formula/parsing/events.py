r"""Events, with the probabilities, indicators and conditions that hold them: `P(A \cup B)`, `1\{x > t\}`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from derive.reader.formula.errors import Unmodelled, Unreadable
from derive.reader.formula.parsing import event_marks as marks, scripts
from derive.reader.formula.parsing.cursor import Cursor
from derive.reader.formula.parsing.items import (
    Item,
    ItemKind,
    Items,
    extent,
    letters,
    numeral,
    split,
    texts,
    unbraced,
)
from derive.reader.formula.parsing.names import take_subscript
from derive.reader.formula.parsing.syntax import Syntax, combined, symbol
from derive.reader.formula.parsing.vocabulary import SIGNS
from derive.reader.tokens import Span

_CONNECTIVES = {"or": r"\cup", "and": r"\cap"}
_INTERVALS = {"(": "><", "[": "≥≤", "(]": ">≤", "[)": "≥<"}
_EXTREMES = {r"\max": ">≥", "max": ">≥", r"\min": "<≤", "min": "<≤"}  # the signs that one member can meet
_REVERSED = str.maketrans("<>≤≥", "><≥≤")
_OVER_INDEX = {
    r"\bigcup": "union", r"\cup": "union", r"\exists": "union",
    r"\bigcap": "intersection", r"\cap": "intersection", r"\forall": "intersection",
}  # fmt: skip


def indicator(parser: Cursor) -> Syntax | None:
    """The indicator that starts here, with its event in a bracket or in a subscript."""
    head, following = parser.items[parser.at], parser.items[parser.at + 1 : parser.at + 2]
    if head.text not in marks.INDICATORS or texts(following) not in (("_",), ("(",), ("[",), (r"\{",)):
        return None
    if not marks.is_event(following[0].items, parser.lexicon.is_event):
        return None
    parser.at += 2
    if (
        following[0].text in ("_", r"\{")
        and parser.sees("(")
        and parser.lexicon.lone_names(parser.items[parser.at])
    ):
        parser.take()
        raise Unmodelled("the indicator function of a set is not checked", head.span)
    found = indicator_of(parser, following[0].items, parser.since(head.span))
    if (
        found.parts[0].kind == "event"
        and found.parts[0].text in "<>≤≥"
        and parser.texts[parser.start - 1] == r"\circ"
    ):
        found = Syntax("mask", found.span, (found,))
    return scripts.applied(parser, found, parser.take_scripts())


def indicator_of(parser: Cursor, items: Items, span: Span) -> Syntax:
    try:
        return Syntax("indicator", span, (_event(parser, items, span),))
    except Unreadable as error:
        raise Unmodelled(error.message, error.span) from None


def _event(parser: Cursor, items: Items, span: Span) -> Syntax:
    items = tuple(map(_as_sign, unbraced(items)))
    if not items:
        raise Unreadable("an event is missing here", span)
    span, first = extent(items), items[0]
    if first.text in (r"\exists", r"\forall"):
        return _quantified(parser, items)
    signs = {item.text for item, after in pairwise(items) if item.kind is ItemKind.SIGN and after.text != "_"}
    kinds = {"union": marks.UNIONS, "intersection": marks.INTERSECTIONS[1:], "difference": marks.DIFFERENCES}
    used = ["intersection"] if "," in signs else [k for k, own in kinds.items() if signs.intersection(own)]
    is_covered = "," not in signs and first.text in _OVER_INDEX
    if used[1:] or (used and is_covered):
        raise Unreadable("it is not clear which operation on events comes first", span, "add brackets")
    if used:
        separators = (",",) if "," in signs else kinds[used[0]]
        parts = [_event(parser, part, span) for part in split(items, *separators)]
        if used == ["difference"]:
            parts[1:] = (Syntax("complement", part.span, (part,)) for part in parts[1:])
        return combined("union" if used == ["union"] else "intersection", parts)
    if first.text in _OVER_INDEX:
        return _over_index(parser, items, _OVER_INDEX[first.text], lambda rest: _event(parser, rest, span))
    if first.text in marks.NEGATIONS:
        return Syntax("complement", span, (_event(parser, items[1:], span),))
    if signs.intersection(marks.RELATIONS):
        return _relations(parser, items)
    if marks.is_complement(items[-1]):
        return Syntax("complement", span, (_event(parser, items[:-1], span),))
    if first.text == r"\bar":
        return Syntax("complement", span, (_event(parser, (*first.items, *items[1:]), span),))
    if len(items) == 1 and first.kind is ItemKind.GROUP and first.text in marks.BRACKETS:
        return _event(parser, first.items, span)
    if (name := marks.lone_name(items)) and name.letter != r"\Omega":
        return Syntax("named event", span, (symbol(name, span),))
    raise Unreadable("this event is not read", span)


def _as_sign(item: Item) -> Item:
    is_word = item.kind is ItemKind.WORD and item.text in _CONNECTIVES
    return replace(item, kind=ItemKind.SIGN, text=_CONNECTIVES[item.text]) if is_word else item


def _relations(parser: Cursor, items: Items) -> Syntax:
    """`a < x ≤ b` is two events, and so is `x ∈ (a, b]`."""
    signs = [item.text for item in items if item.kind is ItemKind.SIGN and item.text in marks.RELATIONS]
    sides, span = split(items, *signs), extent(items)
    if not all(sides) or r"\infty" in (text for side in sides for text in texts(side)):
        raise Unreadable("this event is not read", span)
    if all(sign in SIGNS for sign in signs):
        links = zip(sides, signs, sides[1:], strict=False)
        return combined("intersection", [_compared(parser, a, SIGNS[sign], b) for a, sign, b in links])
    interval = sides[-1][0]
    ends = split(interval.items, ",")
    if signs[1:] or sides[1][1:] or interval.text not in _INTERVALS or len(ends) != 2 or not all(ends):
        raise Unreadable("membership is read only in an interval", span)
    bounds = [
        (s, end)
        for s, end in zip(_INTERVALS[interval.text], ends, strict=True)
        if r"\infty" not in texts(end)
    ]
    if not bounds:
        raise Unreadable("this event is not read", span)
    inside = combined("intersection", [_compared(parser, sides[0], sign, end) for sign, end in bounds])
    return inside if signs == [r"\in"] else Syntax("complement", span, (inside,))


def _compared(parser: Cursor, left: Items, sign: str, right: Items) -> Syntax:
    """The largest of many exceeds t just if one of them does, and stays below just if all do."""
    span = extent((*left, *right))
    if _is_extreme(right) and not _is_extreme(left):
        left, sign, right = right, sign.translate(_REVERSED), left
    if _is_extreme(left) and sign in "<>≤≥":
        index = next(leaf.text for leaf in left[1].items if leaf.kind is ItemKind.LETTER)
        if index not in letters(right):
            kind = "union" if sign in _EXTREMES[left[0].text] else "intersection"
            return _over_index(parser, left, kind, lambda rest: _compared(parser, rest, sign, right))
    return Syntax("event", span, (parser.parse(left, span), parser.parse(right, span)), sign)


def _is_extreme(side: Items) -> bool:
    return side[0].text in _EXTREMES and texts(side[1:2]) == ("_",) and bool(letters(side[1].items))


def _quantified(parser: Cursor, items: Items) -> Syntax:
    r"""`\exists j \le m : event`, as `\bigcup_{j \le m} event`."""
    cut = next((at for at, item in enumerate(items) if item.text in (":", ",")), 1)
    below = Item(ItemKind.SCRIPT, "_", items[0].span, items[1:cut])
    whole, span = (items[0], below, *items[cut + 1 :]), extent(items)
    return _over_index(parser, whole, _OVER_INDEX[items[0].text], lambda rest: _event(parser, rest, span))


def _over_index(parser: Cursor, items: Items, kind: str, event: Callable[[Items], Syntax]) -> Syntax:
    """A series whose term is the indicator of the event, so that its range is read as that of a sum is."""
    end = next((at for at, item in enumerate(items) if at and item.kind is not ItemKind.SCRIPT), len(items))
    scripts_, span = list(items[1:end]), extent(items)
    if end == len(items) or not scripts_:
        raise Unreadable("the range of this event is not read", span)
    below = take_subscript(scripts_)
    if texts(below[1:2]) == (r"\le",) and texts(below).count(r"\le") == 1:
        below = (*numeral("1", span), below[1], *below)
    head = (Item(ItemKind.SIGN, r"\sum", span), Item(ItemKind.SCRIPT, "_", span, below), *scripts_)
    series = parser.parse((*head, *numeral("1", span)), span)
    if series.kind != "series" or series.parts[0].kind != "number":
        raise Unreadable("the range of this event is not read", span)
    term = Syntax("indicator", span, (event(items[end:]),))
    return Syntax("indexed event", span, (replace(series, parts=(term, *series.parts[1:]), source=()),), kind)
