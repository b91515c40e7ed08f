"""Γ(x), B(a, b), Φ(x), n!, binomials, max(a, b) and Euler's e, and when these letters mean them."""

import re
from dataclasses import replace

from derive.reader.formula.errors import Unmodelled
from derive.reader.formula.meanings import NO_USAGE
from derive.reader.formula.parsing.cursor import Cursor
from derive.reader.formula.parsing.items import Item, Items, letters, split, texts, unbraced
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.scripts import applied
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import SIGNS, UPRIGHT
from derive.reader.formula.results import Usage

_FUNCTIONS = {
    r"\Gamma": ("gamma", 1),
    "B": ("beta function", 2),
    r"\Phi": ("normal distribution function", 1),
}
_EXTREMES = {r"\max": "maximum", "max": "maximum", r"\min": "minimum", "min": "minimum"}
_NO_ARGUMENT = frozenset({*SIGNS, ";", ":", r"\mid", r"\in", r"\dots"})
_EULER = re.compile(
    r"_1\^e|\\(pi|log|ln) e(?![_'])|\\ln\(e\)|e\^\{-|\\lim|\\infty|!|\\binom|/e(?![_'])|\}\{e(\^\w)?\}"
)


def special_at(lexicon: Lexicon, items: Items, start: int) -> str:
    """The operator that a letter and its bracket stand for here, or "". Γ, B and Φ are often matrices."""
    head = items[start]
    if head.text not in _FUNCTIONS or texts(items[start + 1 : start + 2]) != ("(",):
        return ""
    (kind, count), name, inside = _FUNCTIONS[head.text], Name(head), items[start + 1].items
    usage = lexicon.table.usage.get(name.key, NO_USAGE)
    if name.is_bold or lexicon.is_known(name) or name.key in lexicon.values or Usage.ARRAY in usage:
        return ""
    if len(split(inside, ",")) != count or not _NO_ARGUMENT.isdisjoint(texts(inside)):
        return ""
    is_likely = kind == "gamma" and Usage.VALUE not in usage and bool(lexicon.context)
    return kind if is_likely or Usage.SPECIAL in usage else ""


def special_function(parser: Cursor) -> Syntax | None:
    """The text of the node is "unnamed" if the document does not say what the letter is."""
    if not (kind := special_at(parser.lexicon, parser.items, parser.at)):
        return None
    head, bracket = parser.take(), parser.take()
    is_named = Usage.SPECIAL in parser.lexicon.table.usage.get(head.text, NO_USAGE)
    arguments = parser.listed(bracket.items, bracket.span)
    syntax = Syntax(kind, parser.since(head.span), arguments, "" if is_named else "unnamed")
    return applied(parser, syntax, parser.take_scripts())


def extreme(parser: Cursor) -> Syntax | None:
    r"""`\max(a, b, c)`. With a subscript it is an optimum over a set, and is not read here."""
    kind, bracket = _EXTREMES.get(parser.texts[parser.at]), parser.items[parser.at + 1 : parser.at + 2]
    if not kind or texts(bracket) not in (("(",), ("[",), (r"\{",), ("{",)):
        return None
    inside = unbraced(bracket)
    inside = inside[0].items if texts(inside) in (("(",), ("[",), (r"\{",)) else inside
    if "," not in texts(inside) or not _NO_ARGUMENT.isdisjoint(texts(inside)):
        return None
    head, _ = parser.take(), parser.take()
    syntax, *others = parser.listed(inside, head.span)
    for other in others:
        syntax = Syntax(kind, parser.since(head.span), (syntax, other))
    return applied(parser, syntax, parser.take_scripts())


def factorial(parser: Cursor, of: Syntax) -> Syntax:
    mark = parser.take()
    source, start, end = mark.span
    if parser.sees("!"):
        parser.take()
        raise Unmodelled("double factorials are not checked", mark.span)
    if source.text[start - 1 : end + 1] == " !=":
        raise Unmodelled("!= may mean ≠", mark.span)
    if of.kind == "log" and [part.kind for part in of.parts] == ["symbol"]:  # log n! is log(n!)
        inner = Syntax("factorial", parser.since(of.parts[0].span), of.parts)
        return replace(of, parts=(inner,), span=parser.since(of.span), source=())
    if of.kind not in ("symbol", "number", "zeros", "bracket", "entry", "bars"):  # as in log(n)!
        raise Unmodelled("it is not clear what this is the factorial of", mark.span, "add brackets")
    return applied(parser, Syntax("factorial", parser.since(of.span), (of,)), parser.take_scripts())


def binomial(parser: Cursor, item: Item) -> Syntax:
    top, bottom = (parser.parse(part.items, item.span) for part in item.items)
    are_numbers = not letters(item.items)
    if are_numbers and not (top.whole_number or 0) >= (bottom.whole_number or 0) + (
        bottom.whole_number is None
    ):
        raise Unmodelled("this may be a column, and no binomial coefficient", item.span)
    return Syntax("binomial", item.span, (top, bottom))


def is_euler(lexicon: Lexicon, name: Name) -> bool:
    """Whether an undeclared e with no telling exponent is Euler's number. It is often an error term."""
    if name.font == UPRIGHT:
        return True
    usage = lexicon.table.usage.get(name.key, NO_USAGE)
    if usage & (Usage.ARRAY | Usage.RANDOM):
        return False
    return Usage.SPECIAL in usage or bool(_EULER.search(lexicon.spelling))
