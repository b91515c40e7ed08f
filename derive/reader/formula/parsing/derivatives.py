"""The ways to write a derivative: ∇, a fraction of ∂ or d, a slash, and the bar of an evaluation."""

from collections.abc import Sequence
from itertools import pairwise

from derive.reader.formula import ambiguities
from derive.reader.formula.errors import Unmodelled, Unreadable
from derive.reader.formula.parsing import increments, operands, scripts
from derive.reader.formula.parsing.cursor import Cursor
from derive.reader.formula.parsing.items import (
    Item,
    ItemKind,
    Items,
    extent,
    fraction,
    split,
    texts,
    unbraced,
)
from derive.reader.formula.parsing.leibniz import halves, is_derivative_fraction
from derive.reader.formula.parsing.names import HEADS, Name, take_subscript, transposes
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import EVALUATION, UPRIGHT

STARTS = (r"\nabla", r"\partial", "d", r"\frac")
_LONGEST_NUMERATOR = 8  # items before the slash of ∂f/∂x


def derivative(parser: Cursor) -> Syntax | None:
    """The derivative that starts here, if one does."""
    start, item = parser.at, parser.items[parser.at]
    if item.text == r"\nabla" or parser.ahead(2) == (r"\partial", "_"):
        return _nabla(parser)
    quotient = parser.take() if is_derivative_fraction(item) else _slashed(parser)
    if quotient is None:
        return None
    top, bottom = halves(quotient)
    if _is_factor(parser, top[0], bottom[1:]):
        parser.at = start
        return None
    marks = [part for part in top[1:2] if part.kind is ItemKind.SCRIPT]
    order, body = _order(marks), top[1 + len(marks) :]
    below = _variables(bottom, order)
    variables = [parser.parse(part, quotient.span) for part in below]
    if body and _arguments_follow(parser, body, below[0]):
        body = (*body, parser.take())
    return _derived(parser, item, "∂" * order, variables, parser.parse(body, item.span) if body else None)


def _arguments_follow(parser: Cursor, body: Items, variable: Items) -> bool:
    """Whether a bracket lists the variable after a bare name, as in ∂f/∂x (x, y)."""
    is_name = body[0].kind in HEADS and all(item.kind is ItemKind.SCRIPT for item in body[1:])
    if not (is_name and parser.sees("(")):
        return False
    return texts(variable) in map(texts, split(parser.items[parser.at].items, ","))


def _nabla(parser: Cursor) -> Syntax:
    sign = parser.take()
    is_doubled = parser.sees(r"\nabla")
    parser.at += is_doubled
    marks = parser.take_scripts()
    below = take_subscript(marks)
    order = _order(marks, is_doubled=is_doubled)
    variables = [parser.parse(part, sign.span) for part in split(below, ",") if below]
    if len(variables) == 1 and variables[0].kind == "product":
        variables = list(variables[0].parts)
    syntax = _derived(parser, sign, "∇" * order, variables, None)
    if len(variables) > order:
        raise Unmodelled("a gradient in several variables is not read", extent(below))
    return syntax


def _is_factor(parser: Cursor, d: Item, rest_below: Items) -> bool:
    """Whether the d of this fraction is the declared symbol, as in dσ²/(dn)."""
    lexicon = parser.lexicon
    if d.text == r"\partial" or d.font == UPRIGHT or not lexicon.is_declared(Name(d)):
        return False
    variable = lexicon.lone_name(tuple(item for item in rest_below if item.text != "^"))
    is_size = variable is None or lexicon.table.meaning(variable, lexicon.when).is_dimension
    return is_size or bool(parser.choose(ambiguities.PLAIN_D))


def _slashed(parser: Cursor) -> Item | None:
    r"""Take `\partial f / \partial x` as a fraction."""
    items, start = parser.items, parser.at
    mark, *following = parser.ahead(_LONGEST_NUMERATOR)
    if mark not in (r"\partial", "d") or "/" not in following or following[0] == "_":
        return None
    slash = start + 1 + following.index("/")
    ahead = parser.fork(slash + 1)
    while ahead.sees(mark) and ahead.at + 1 < len(items) and items[ahead.at + 1].kind in HEADS:
        ahead.at += 2
        ahead.take_scripts()
    if ahead.at == slash + 1 or parser.term_end(start) < slash:
        return None
    parser.at = ahead.at
    return fraction((items[start:slash], items[slash + 1 : ahead.at]), extent(items[start : ahead.at]))


def _order(marks: Sequence[Item], *, is_doubled: bool = False) -> int:
    if [texts(mark.items) for mark in marks] not in ([], [("2",)]) or (marks and is_doubled):
        raise Unreadable("only first and second derivatives are read", extent(marks))
    return 1 + len(marks) + is_doubled


def _variables(bottom: Items, order: int) -> list[Items]:
    """The variables of ∂x, ∂x ∂y, ∂x² or ∂²x."""
    starts = [at for at, item in enumerate(bottom[:-1]) if item.text == bottom[0].text]
    starts = [at for at in starts if at - 1 not in starts]  # in dd, the second is the variable
    parts = [unbraced(bottom[start + 1 : end]) for start, end in pairwise([*starts, len(bottom)])]
    if order == 2 and len(parts) == 1:
        kept = tuple(item for item in parts[0] if (item.text, texts(item.items)) != ("^", ("2",)))
        parts = [kept, kept] if len(kept) < len(parts[0]) else parts
    if len(parts) != order:
        raise Unreadable("the orders above and below do not agree", extent(bottom))
    return parts


def _derived(parser: Cursor, first: Item, signs: str, variables: list[Syntax], body: Syntax | None) -> Syntax:
    body = body or _operand(parser, has_variable=bool(variables))
    syntax = Syntax("derivative", parser.since(first.span), (body, *variables), signs)
    return scripts.applied(parser, syntax, parser.take_scripts())


def _operand(parser: Cursor, *, has_variable: bool) -> Syntax:
    """The product that follows; or just a call, whose scripts then apply to the derivative, as in ∇f(x)ᵀ."""
    items, start = parser.items, parser.at
    ahead = parser.fork(start)
    operands.pass_factor(ahead)
    term_end = parser.term_end(start)
    stops = (at for at in range(ahead.at, term_end) if _is_stop(items[at]))
    end = next(stops, term_end)
    end -= end > ahead.at and items[end - 1].text in (r"\cdot", r"\times")
    goes_on = ahead.at < end
    call_end = _call_end(parser, ahead.at)
    if call_end and (not has_variable or all(map(transposes, items[call_end : ahead.at]))):
        if not (goes_on and has_variable and parser.choose(ambiguities.DERIVED_CALL)):
            return parser.parse_up_to(call_end)
    elif goes_on and ahead.at == start + 1 and parser.sees(*operands.OPENERS):
        end = ahead.at if parser.choose(ambiguities.DERIVED_PRODUCT) else end
    is_bracketed = parser.sees(*operands.OPENERS) and end == start + 1
    may_go_on = texts(items[end : end + 1]) in (("+",), ("-",)) and not is_bracketed
    if may_go_on and not any(map(_is_stop, items[end:])) and parser.choose(ambiguities.DERIVED_SUM):
        end = len(items)
    return parser.parse_up_to(end)


def _call_end(parser: Cursor, factor_end: int) -> int | None:
    """If the next factor is a call, the position after it and before its scripts."""
    if parser.items[parser.at].kind not in HEADS:
        return None
    name, _, end = parser.lexicon.name_at(parser.items, parser.at)
    if end < factor_end:
        return end + 1
    return end if parser.lexicon.is_function(name) and not parser.lexicon.is_declared(name) else None


def _is_stop(item: Item) -> bool:
    return item.text in (EVALUATION, r"\nabla", r"\partial") or is_derivative_fraction(item)


def evaluation(parser: Cursor, body: Syntax) -> Syntax:
    """`body |_{x = v}`."""
    bar = parser.take()
    marks = parser.take_scripts()
    if increments.has_limits(marks):
        return increments.increment(parser, body, marks, is_bar=True)
    parts = split(take_subscript(marks), "=")
    if len(parts) != 2 or marks:
        raise Unreadable("this bar has no partner", bar.span, r"write \lvert x \rvert, or \big|_{x = a}")
    return Syntax("at", parser.since(body.span), (body, *(parser.parse(part, bar.span) for part in parts)))
