"""Integrals: the limits, the body and the differential, which may stand first, last or above a fraction."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from derive.reader.formula.errors import Unmodelled, Unreadable
from derive.reader.formula.parsing import wholes
from derive.reader.formula.parsing.cursor import ADDITIVE, TIMES, Cursor
from derive.reader.formula.parsing.items import Item, ItemKind, Items, numeral, split, texts, unbraced
from derive.reader.formula.parsing.leibniz import is_derivative_fraction, spelled_out
from derive.reader.formula.parsing.names import HEADS, Name, take_subscript
from derive.reader.formula.parsing.syntax import Syntax

_FOLDS = {r"\int": 1, r"\iint": 2, r"\iiint": 3}
_REALS = (r"\mathbb{R}", r"\Re")
_POSITIVE = (("+",), (">", "0"), (r"\ge", "0"), ("+", "+"))


def integral(parser: Cursor) -> Syntax:
    """The parts are the body and the two ends of the range, or the body and the size of a space.

    The text is "unstated" if no range is written. What is not understood stays whole.
    """
    start = parser.at
    try:
        return _integral(parser)
    except Unreadable:
        parser.at = start
        return wholes.operated(parser)


def _integral(parser: Cursor) -> Syntax:
    sign, marks = parser.take(), parser.take_scripts()
    folds = _FOLDS.get(sign.text, 0)
    if not folds or (folds > 1 and marks):
        raise Unmodelled("this range is not read")
    body, names = _body(parser, folds)
    span = parser.since(sign.span)
    syntax, (kind, ends) = parser.parse(body, span), _range(parser, marks, names[0])
    for name in names:
        syntax = Syntax("integral", span, (syntax, *ends), kind, name)
    return syntax


def _body(parser: Cursor, folds: int) -> tuple[Items, list[Name]]:
    """The integrand and the variables, the innermost first. The parser moves past them."""
    rest = parser.items[parser.at :]
    if texts(rest[:1]) == ("{",) and _differentials(parser, inside := unbraced(rest[:1])):
        body, names, length = _split(parser, inside, folds)
        if length < len(inside):
            raise Unmodelled("the braces hold more than the integral")
        parser.take()
    else:
        body, names, length = _split(parser, rest, folds)
        parser.at += length
    body = body[:-1] if body and body[-1].text in TIMES else body
    is_headless = not body or body[0].text in ("/", *TIMES)
    return (*numeral("1", names[0].head.span) * is_headless, *body), names


def _split(parser: Cursor, items: Items, folds: int) -> tuple[Items, list[Name], int]:
    """As `_body`, with the number of items that the integral takes."""
    found = _differentials(parser, items)
    signs = [at for at, item in enumerate(items) for _ in range(_FOLDS.get(item.text, 0))]
    if len(found) > len(signs) + folds:
        raise Unmodelled("a d may be a factor")
    # Each inner sign takes a differential first.
    own = [each for k, each in enumerate(found) if k >= sum(at < each[0] for at in signs)][:folds]
    if len(own) < folds or any(_own(items, at) for at, _, _ in own[1:]):
        raise Unmodelled("the differential is missing")
    at, end, names = own[0][0], own[-1][1], [name for _, _, name in own]
    if any(before[1] != after[0] for before, after in pairwise(own)):
        raise Unmodelled("the differentials stand apart")
    if fraction := _own(items, at):
        is_first = not at or all(item.kind is ItemKind.SIGN for item in items[:at])
        last = _term_end(parser, items, at) if is_first else end
        return (*items[:at], fraction, *items[end:last]), names, last
    if at or texts(items[end : end + 1]) in ((), ("+",), ("-",)):
        return items[:at], names, end
    last = _term_end(parser, items, end)
    return items[end:last], names, last


def _term_end(parser: Cursor, items: Items, start: int) -> int:
    return type(parser)(parser.lexicon, parser.choose, items).term_end(start)


def _differentials(parser: Cursor, items: Items) -> list[tuple[int, int, Name]]:
    """Where each dx starts and ends, and its x."""
    found: list[tuple[int, int, Name]] = []
    for at, item in enumerate(items):
        if found and at < found[-1][1]:
            continue
        if top := _numerator(item):
            inner = _differentials(parser, top)
            found += [(at, at + 1, name) for _, end, name in inner[-1:] if end == len(top)]
        elif item.text == "{" and (inner := _differentials(parser, item.items)):
            found += [(at, at + 1, name) for start, end, name in inner if end - start == len(item.items)]
        elif differential := _differential(parser, items[at:]):
            found.append((at, at + differential[0], differential[1]))
    return found


def _differential(parser: Cursor, items: Items) -> tuple[int, Name] | None:
    """The length of the dx that the items start with, and its x. The n of dⁿx only recalls the size."""
    head = spelled_out(items[:1])
    spelt = (*head, *items[1:])
    if texts(spelt[:1]) != ("d",):
        return None
    start = 1 + (texts(spelt[1:2]) == ("^",))
    if start == len(spelt) or spelt[start].kind not in HEADS or spelt[start].text == "d":
        return None
    name, scripts, end = parser.lexicon.name_at(spelt, start)
    is_measure = texts(spelt[end : end + 1]) == ("(",) and parser.lexicon.lone_names(spelt[end])
    if scripts or is_measure:
        raise Unmodelled("only a plain variable is integrated over")
    return end - (len(head) - 1), name


def _numerator(item: Item) -> Items:
    is_fraction = item.text == r"\frac" and item.kind is ItemKind.COMMAND and not is_derivative_fraction(item)
    return spelled_out(item.items[0].items) if is_fraction else ()


def _own(items: Items, at: int) -> Item | None:
    """The fraction at this place, without the differential that ends its numerator."""
    if not (top := _numerator(fraction := items[at])):
        return None
    cut = max(k for k, item in enumerate(top) if texts(spelled_out((item,))[:1]) == ("d",))
    rest = top[:cut]
    if not rest or rest[-1].text in (*ADDITIVE, *TIMES):
        rest += numeral("1", fraction.span)
    return replace(fraction, items=(replace(fraction.items[0], items=rest), *fraction.items[1:]))


def _range(parser: Cursor, marks: list[Item], name: Name) -> tuple[str, tuple[Syntax, ...]]:
    below = unbraced(take_subscript(marks))
    if texts(marks) not in ((), ("^",)):
        raise Unmodelled("this mark on an integral is not read")
    head, *tail = split(below, "=", r"\in")
    is_named = (lone := parser.lexicon.lone_name(head)) is not None and lone.key == name.key
    below = unbraced(tail[0]) if is_named and len(tail) == 1 else below
    if marks:
        return "", (end_of_range(parser, below), end_of_range(parser, unbraced(marks[0].items)))
    if not below or (is_named and not tail):
        return "unstated", ()
    span = below[0].span
    if below[0].text in _REALS and len(below) <= 2:
        script = below[1] if below[1:] else None
        if script is None or texts(script.items) in _POSITIVE:
            lower = parser.parse(numeral("0", span), span) if script else Syntax("infinity", span, text="-")
            return "", (lower, Syntax("infinity", span, text="+"))
        if script.text == "^":
            return "space", (parser.parse(script.items, span),)
    if len(below) == 1 and below[0].kind is ItemKind.GROUP and below[0].text[0] in "([":
        ends = split(below[0].items, ",")
        if len(ends) == 2:
            return "", (end_of_range(parser, ends[0]), end_of_range(parser, ends[1]))
    raise Unmodelled("this range is not read")


def end_of_range(parser: Cursor, items: Items) -> Syntax:
    if not items:
        raise Unmodelled("a limit is missing")
    if texts(items) in ((r"\infty",), ("+", r"\infty"), ("-", r"\infty")):
        return Syntax("infinity", items[-1].span, text="-" if items[0].text == "-" else "+")
    return parser.parse(items, items[0].span)
