"""lim, with the way in which its variable approaches a point."""

from derive.reader.formula.errors import Unmodelled
from derive.reader.formula.parsing.cursor import Cursor
from derive.reader.formula.parsing.items import Items, split, texts, unbraced
from derive.reader.formula.parsing.names import take_subscript
from derive.reader.formula.parsing.syntax import Syntax

ARROWS = {r"\to": "≠", r"\downarrow": ">", r"\searrow": ">", r"\uparrow": "<", r"\nearrow": "<"}
_SIDES = {"+": ">", "-": "<"}


def limit(parser: Cursor) -> Syntax:
    """The parts are the body, the variable and the point. The text is the side, or "∞" or "-∞"."""
    sign, marks = parser.take(), parser.take_scripts()
    below = take_subscript(marks)
    variable, *points = split(below, *ARROWS)
    if marks or len(points) != 1 or not (variable and points[0]) or "," in texts(below):
        parser.at = len(parser.items)
        raise Unmodelled("this kind of limit is not checked", parser.since(sign.span))
    body = parser.parse_up_to(_body_end(parser, below))
    point, side = _with_side(unbraced(points[0]), ARROWS[below[len(variable)].text])
    parts = (parser.parse(each, sign.span) for each in (variable, point) if each)
    return Syntax("limit", parser.since(sign.span), (body, *parts), side)


def _body_end(parser: Cursor, below: Items) -> int:
    """In lim a + c lim b, the first limit ends before the summand that takes the same limit again."""
    end = len(parser.items)
    for at in range(parser.at + 1, len(parser.items)):
        if parser.texts[at] in ("+", "-"):
            end = at
        elif parser.texts[at : at + 2] == (r"\lim", "_"):
            return end if texts(parser.items[at + 1].items) == texts(below) else len(parser.items)
    return len(parser.items)


def is_infinity(items: Items) -> bool:
    return texts(unbraced(items)) in ((r"\infty",), ("+", r"\infty"))


def _with_side(point: Items, side: str) -> tuple[Items, str]:
    if is_infinity(point) or texts(point) == ("-", r"\infty"):
        return (), "-∞" if point[0].text == "-" else "∞"
    mark = texts(point[-1].items) if point[-1].text in ("^", "_") else texts(point[-1:])
    return (point[:-1], _SIDES[mark[0]]) if point[1:] and mark in (("+",), ("-",)) else (point, side)
