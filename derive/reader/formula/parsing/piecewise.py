r"""The `cases` environment, and the largest or smallest value over an index, as in `\max_i x_i`."""

from __future__ import annotations

from dataclasses import replace

from derive.reader.formula.errors import Unmodelled, Unreadable
from derive.reader.formula.parsing import events, scripts
from derive.reader.formula.parsing.cursor import Cursor
from derive.reader.formula.parsing.items import (
    Item,
    ItemKind,
    Items,
    leaves,
    letters,
    numeral,
    split,
    texts,
    unbracketed,
)
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import INDEX_LETTERS, OPTIMA, SERIES, SIGNS

_EXTREMES = {
    r"\max": "indexed maximum", "max": "indexed maximum", r"\sup": "indexed maximum",
    r"\min": "indexed minimum", "min": "indexed minimum", r"\inf": "indexed minimum",
}  # fmt: skip
_LEADS = ("if", "for", "when", "whenever", ",", ":", ";")
_ELSE = ("otherwise", "else", "elsewhere", "ow", "o.w", "o/w")
_OPPOSITES = {frozenset(pair) for pair in (("=", r"\neq"), ("<", r"\ge"), (">", r"\le"))}


def cases(parser: Cursor, item: Item) -> Syntax:
    """The parts of a node are a condition, its value, and what holds otherwise, if anything does."""
    rows = [[cell.items for cell in row.items if cell.items] for row in item.items[0].items]
    if len(rows) < 2 or any(len(row) < 2 for row in rows):
        raise Unmodelled("these cases are not read", item.span, "give each a value, an & and a condition")
    conditions = [_bare(tuple(each for cell in row[1:] for each in cell)) for row in rows]
    try:
        values = [parser.parse(row[0], item.span) for row in rows]
        is_else = "".join(texts(conditions[-1])).lower() in _ELSE
        is_complete = is_else or (len(rows) == 2 and _are_opposite(*conditions))
        rest: tuple[Syntax, ...] = (values.pop(),) if is_complete else ()
        for value, condition in reversed([*zip(values, conditions, strict=False)]):
            rest = (Syntax("cases", item.span, (_condition(parser, condition, item), value, *rest)),)
    except Unreadable as error:
        raise Unmodelled(f"these cases are not read: {error.message}", item.span) from None
    return rest[0]


def _bare(condition: Items) -> Items:
    """Without its leading word and its punctuation."""
    condition = tuple(item for item in condition if item.text != "$")
    if texts(condition[:2]) == ("i", "f"):
        condition = condition[2:]
    while condition and condition[0].text.lower() in _LEADS:
        condition = condition[1:]
    while texts(condition[-1:]) in ((".",), (",",), (";",)):
        condition = condition[:-1]
    return unbracketed(condition)


def _are_opposite(first: Items, second: Items) -> bool:
    signs = [[text for text in texts(each) if text in SIGNS] for each in (first, second)]
    sides = [[[*map(_spelled, side)] for side in split(each, *SIGNS)] for each in (first, second)]
    is_plain = all(len(each) == 1 for each in signs) and "," not in texts(first)
    return is_plain and sides[0] == sides[1] and frozenset(signs[0] + signs[1]) in _OPPOSITES


def _spelled(item: Item) -> tuple[object, ...]:
    return (item.text, *map(_spelled, item.items))


def _condition(parser: Cursor, items: Items, whole: Item) -> Syntax:
    if texts(items[1:2]) in (("=",), (r"\neq",)) and len(letters(items)) == 2 == len(items) - 1:
        return Syntax(
            "same position", whole.span, (events.indicator_of(parser, items, whole.span),), script=items
        )
    if not any(text in SIGNS or text == r"\in" for text in texts(items)):
        raise Unreadable("a condition is no relation", whole.span)
    return events.indicator_of(parser, items, whole.span)


def extreme(parser: Cursor) -> Syntax | None:
    """None unless the subscript names an index. The part of the node is a sum with the same range."""
    start = parser.at
    kind, ahead = _EXTREMES.get(parser.texts[start]), parser.fork(start + 1)
    marks = ahead.take_scripts()
    if kind and not marks and (found := _of_list(ahead, kind)):
        parser.at = ahead.at
        return scripts.applied(parser, found, parser.take_scripts())
    if not kind or texts(marks) not in (("_",), ("_", "^")) or not ahead.sees_factor:
        return None
    below, above = _as_in_a_sum(marks[0].items), marks[1:]
    index = next(iter(letters(below)), "")
    end = _body_end(ahead, index)
    body = parser.items[ahead.at : end]
    is_bare = len(below) == 1
    if index not in _subscripts(body) or index in letters(_unscripted(body)):
        return None
    if is_bare and (index not in INDEX_LETTERS or parser.texts[start] in (r"\sup", r"\inf")):
        return None
    span = parser.items[start].span
    head = (Item(ItemKind.SIGN, r"\sum", span), replace(marks[0], items=below), *above)
    try:
        series = parser.parse((*head, *numeral("1", span)), span)
    except Unreadable:
        return None
    if (
        series.kind != "series"
        or series.parts[0].kind != "number"
        or (series.script and not series.parts[1:])
    ):
        return None
    parser.at = ahead.at
    term = parser.parse_up_to(end)
    span = parser.since(span)
    return Syntax(kind, span, (replace(series, span=span, parts=(term, *series.parts[1:]), source=()),))


def _of_list(parser: Cursor, kind: str) -> Syntax | None:
    r"""`\max(x_1, \dots, x_n)`."""
    bracket = parser.next
    if not (bracket and bracket.text in ("(", r"\{") and {",", r"\dots"} <= {*texts(bracket.items)}):
        return None
    try:
        listed = parser.parse((replace(bracket, text="["),), bracket.span)
    except Unreadable:
        return None
    parser.take()
    return Syntax("extreme of a list", bracket.span, (listed,), kind)


def _as_in_a_sum(below: Items) -> Items:
    r"""`i = 1, \dots, n`, `i \in \{1, \dots, n\}` and `i \le n` become `1 \le i \le n`."""
    if not below[2:]:
        return below
    index, sign, *rest = below
    listed = rest[0].items if (sign.text, *texts(rest)) == (r"\in", r"\{") else tuple(rest)
    parts = [part for part in split(listed, ",", ":", r"\dots") if part]
    is_run = r"\dots" in texts(listed) or ":" in texts(listed)
    at_most = replace(sign, text=r"\le")
    if sign.text in ("=", r"\in") and is_run and [*map(texts, parts[:-1])] in ([("1",)], [("1",), ("2",)]):
        return (*parts[0], at_most, index, at_most, *parts[-1])
    if sign.text == r"\le" and index.kind is ItemKind.LETTER and r"\le" not in texts(rest):
        return (*numeral("1", sign.span), at_most, *below)
    return below


def _body_end(parser: Cursor, index: str) -> int:
    """After the next term, and any later terms that use the index. A new operator may be a new factor."""
    items, end = parser.items, parser.term_end(parser.at)
    for at in range(parser.at + 1, end):
        if items[at].text in (*OPTIMA, *SERIES) and items[at - 1].kind is not ItemKind.SCRIPT:
            rebinds = texts(items[at + 1 : at + 2]) == ("_",) and index in letters(items[at + 1].items)
            if rebinds or index not in _subscripts(items[at:end]):
                return at - (items[at - 1].text in (r"\cdot", r"\times"))
    last = end
    while last < len(items):
        term = items[last : (last := parser.term_end(last))]
        if any(leaf.text in (*OPTIMA, *SERIES) for leaf in leaves(term)):
            break
        end = last if index in _subscripts(term) else end
    return end


def _subscripts(items: Items) -> set[str]:
    found = ({*letters(item.items)} if item.text == "_" else _subscripts(item.items) for item in items)
    return set[str]().union(*found)


def _unscripted(items: Items) -> Items:
    kept = (item for item in items if item.kind is not ItemKind.SCRIPT)
    return tuple(each for item in kept for each in (_unscripted(item.items) if item.items else (item,)))
