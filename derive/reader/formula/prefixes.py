"""Operators that stand before their operand, and how far each of them reaches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from derive.reader.formula import choices, scripts
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.items import Item, Items, Kind, extent, letters, split, texts, unbraced
from derive.reader.formula.names import HEADS, Name, is_transpose_mark
from derive.reader.formula.syntax import Syntax
from derive.reader.formula.vocabulary import BRACKETS, INDEX_LETTERS, UPRIGHT

if TYPE_CHECKING:
    from derive.reader.formula.parser import Parser

_SERIES = (r"\sum", r"\prod")
SIGNS = (*_SERIES, r"\nabla", r"\partial", r"\lim")
_MOMENTS = ("expectation", "variance", "covariance")


def is_operator(item: Item) -> bool:
    return item.kind is Kind.OPERATOR or _is_derivative(item) or item.text in SIGNS


def takes_argument(before: Sequence[Item]) -> bool:
    """Whether braces after these items hold an argument."""
    last = next((item for item in reversed(before) if item.kind is not Kind.SCRIPT), before[-1])
    return is_operator(last) or last.text == "/"


def prefixed(parser: Parser) -> Syntax | None:
    item = parser.next
    if item is None:
        return None
    if item.kind is Kind.OPERATOR:
        return _named(parser)
    if item.text in _SERIES:
        return _series(parser)
    if item.text == r"\lim":
        return _limit(parser)
    return _derivative(parser)


# tr, det, log, E and their kin


def _named(parser: Parser) -> Syntax:
    operator = parser.take()
    marks = parser.take_scripts()
    below = scripts.take_subscript(marks)
    if any(not all(i.kind is Kind.NUMERAL or is_transpose_mark(i) for i in mark.items) for mark in marks):
        raise Unreadable("this script on an operator is not read", extent(marks))
    if (
        parser.next
        and parser.next.kind is Kind.GROUP
        and parser.sees("(", "[", r"\{", "{")
        and not _reaches_on(parser, operator)
    ):
        bracket = parser.take()
        marks += parser.take_scripts()
        inside = unbraced(bracket.items)
    else:
        start = parser.at
        _pass_operand(parser, operator)
        inside = parser.items[start : parser.at]
    return scripts.applied(parser, _application(parser, operator, inside, below), marks)


def _reaches_on(parser: Parser, operator: Item) -> bool:
    """Whether the operand goes on after the bracket that follows the operator."""
    bracket, ahead = parser.items[parser.at], replace(parser, at=parser.at + 1)
    if bracket.text == "{" or len(split(bracket.items, ",", r"\mid")) > 1:
        return False
    powers = [m for m in ahead.take_scripts() if m.items and not all(map(is_transpose_mark, m.items))]
    is_compound = parser.lexicon.lone_name(bracket.items) is None
    is_round = bracket.text == "("
    goes_on = ahead.sees_factor and not is_operator(ahead.items[ahead.at])
    if operator.text == "expectation":
        is_sum = len(split(bracket.items, "+", "-")) > 1
        if powers and is_compound and is_round:
            return not parser.choose(choices.EXPECTED_POWER)
        if goes_on and is_round:
            return (
                not parser.choose(choices.EXPECTED_PRODUCT)
                if is_sum
                else bool(parser.choose(choices.OPERAND_BRACKET))
            )
        return bool(powers and is_sum and parser.choose(choices.POWER_OF_RESULT))
    if operator.text in ("trace", "determinant", "log") and is_compound:
        is_square = all(texts(power.items) == ("2",) for power in powers) and operator.text != "log"
        if powers and not is_square and parser.choose(choices.POWER_OF_RESULT):
            return True
        return goes_on and bool(parser.choose(choices.TRACED_PRODUCT))
    return False


def _pass_operand(parser: Parser, operator: Item) -> None:
    """Move past an operand that has no brackets of its own."""
    first = parser.next
    _pass_factor(parser)
    is_closed = first is not None and (is_operator(first) or first.text in ("|", r"\|", r"\matrix"))
    if parser.sees_factor and not is_operator(parser.items[parser.at]):
        if first and first.text in BRACKETS:
            goes_on = True
        elif is_closed and operator.text not in _MOMENTS:
            goes_on = bool(parser.choose(choices.OPERAND_FIRST))
        else:
            goes_on = not parser.choose(choices.OPERAND_RUN)
        while goes_on and parser.sees_factor and not is_operator(parser.items[parser.at]):
            _pass_factor(parser)
    following = parser.items[parser.at + 1 : parser.at + 2]
    is_open = parser.sees("/") or (parser.sees(r"\cdot") and not any(map(is_operator, following)))
    if is_open and parser.choose(choices.OPERAND_QUOTIENT):
        parser.at = parser.term_end(parser.at)


def _pass_factor(parser: Parser) -> None:
    """Move past one factor, which the caller then parses with its neighbours."""
    item = parser.take()
    marks = parser.take_scripts()
    while is_operator(item) and parser.next:
        if item.kind is not Kind.OPERATOR:
            parser.at = parser.term_end(parser.at - 1)
            return
        item = parser.take()
        marks = parser.take_scripts()
    if item.kind in HEADS and parser.sees("("):
        name, _, _ = parser.lexicon.name_at((item, *marks), 0)
        if parser.lexicon.is_function(name) or not parser.lexicon.has_value(name):
            parser.take()
            parser.take_scripts()


def _application(parser: Parser, operator: Item, inside: Items, below: Items) -> Syntax:
    span = parser.since(operator.span)
    if operator.text in _MOMENTS:
        return _moment(parser, operator, inside, below)
    operands = tuple(parser.parse(part, span) for part in split(inside, ","))
    if len(operands) > 1 and operator.text != "diag":
        raise Unreadable(f"{operator.span.text} takes one argument", span)
    if operator.text == "logdet":
        syntax = Syntax("log", span, (Syntax("determinant", span, operands),))
    else:
        syntax = Syntax(operator.text, span, operands)
    if not below or (operator.text == "log" and texts(below) == ("e",)):
        return syntax
    if operator.text != "log":
        raise Unreadable("this subscript on an operator is not read", extent(below))
    return Syntax("quotient", span, (syntax, Syntax("log", span, (parser.parse(below, span),))))


def _moment(parser: Parser, operator: Item, inside: Items, below: Items) -> Syntax:
    span = parser.since(operator.span)
    subject, *conditions = split(inside, r"\mid")
    if len(conditions) > 1 or any("=" in texts(part) for part in conditions):
        raise Unreadable("only conditioning on symbols is read", span, r"write \mathbb{E}[y \mid X]")
    if any(item.text in (r"\sim", r"\mid", "(") for item in below):
        raise Unreadable(
            "a law in a subscript is not read", extent(below), r"state it: x \sim \mathcal{N}(0, I)"
        )
    operands = [parser.parse(part, span) for part in split(subject, ",")]
    kind = "covariance" if len(operands) == 2 and operator.text != "expectation" else operator.text
    if len(operands) > 1 + (kind == "covariance"):
        raise Unreadable(f"{operator.span.text} has too many arguments", span)
    lists = (
        Syntax("list", span, tuple(parser.parse(part, span) for part in split(items, ",") if items))
        for items in (conditions[0] if conditions else (), below)
    )
    is_unmarked = operator.font != UPRIGHT  # a plain E, which may be a matrix that nobody declared
    kind = "variance" if kind == "covariance" and len(operands) == 1 else kind
    return Syntax(kind, span, (*operands, *lists), "unmarked" * is_unmarked)


# Sums, products and limits


def _series(parser: Parser) -> Syntax:
    sign = parser.take()
    marks = parser.take_scripts()
    below = scripts.take_subscript(marks)
    above = marks[0].items if marks else ()
    end = parser.term_end(parser.at)
    indices, lower, upper = _range(sign, below, above, parser.items[parser.at : end])
    end = _series_end(parser, end, texts(indices))
    bounds = tuple(parser.parse(bound, sign.span) for bound in (lower, upper) if bound)
    syntax = parser.parse_up_to(end)
    for index in reversed(indices):
        syntax = Syntax("series", parser.since(sign.span), (syntax, *bounds), sign.text, Name(index))
    return syntax


def _range(sign: Item, below: Items, above: Items, body: Items) -> tuple[list[Item], Items, Items]:
    """The indices, and their first and last values if those are written."""
    one = (Item(Kind.NUMERAL, "1", sign.span),)
    head, lower, upper = below, one if above else (), above
    if len(parts := split(below, "=")) == 2:
        head, lower = parts
    elif len(parts := split(below, r"\le")) == 3 and not above:
        lower, head, upper = parts
    elif len(parts := split(below, r"\in")) == 2 and texts(parts[1]) == ("[",) and not above:
        head, lower, upper = parts[0], one, parts[1][0].items
    indices = [item for item in head if item.text != ","]
    if not below:
        free = [letter for letter in dict.fromkeys(letters(body)) if letter in INDEX_LETTERS]
        indices = [Item(Kind.LETTER, letter, sign.span) for letter in free if len(free) == 1]
    if not indices or any(index.kind is not Kind.LETTER for index in indices):
        raise Unreadable("the range of this index is not read", extent([sign, *below]), r"write \sum_{i=1}^n")
    if not upper and texts(lower) not in ((), ("1",)):
        raise Unreadable("this index has no last value", extent([sign, *below]))
    return indices, lower if upper else (), upper


def _series_end(parser: Parser, end: int, indices: Sequence[str]) -> int:
    """The body is the term that follows, without a tail that ignores the index, and with later terms that use it."""

    def uses_index(items: Items) -> bool:
        for item in items:
            if item.text in _SERIES:
                return False if _rebinds(items, item, indices) else any(i in indices for i in letters(items))
            if item.text in indices or uses_index(item.items):
                return True
        return False

    items = parser.items
    for at in range(parser.at + 1, end):
        is_break = items[at].text in ("/", r"\cdot", r"\times", r"\otimes", *_SERIES)
        if is_break and items[at - 1].text not in _SERIES and not uses_index(items[at:end]):
            if uses_index(items[parser.at : at]):
                return at
    while end < len(items) and uses_index(items[end : (further := parser.term_end(end))]):
        end = further
    return end


def _rebinds(items: Items, sign: Item, indices: Sequence[str]) -> bool:
    following = items[items.index(sign) + 1 :][:2]
    below = next((item.items for item in following if item.text == "_"), None)
    return below is None or any(letter in indices for letter in letters(split(below, "=")[0]))


def _limit(parser: Parser) -> Syntax:
    sign = parser.take()
    parts = split(scripts.take_subscript(parser.take_scripts()), r"\to")
    if len(parts) != 2 or texts(parts[1]) not in ((r"\infty",), ("+", r"\infty")):
        raise Unreadable("only limits as a dimension grows are checked", parser.since(sign.span))
    dimension = parser.parse(parts[0], sign.span)
    body = parser.parse_up_to(len(parser.items))
    return Syntax("limit", parser.since(sign.span), (body, dimension))


# Derivatives. The text of the node has one sign for each order: ∇, or ∂ where a row is a possible layout.


def _is_differential(items: Items) -> bool:
    return texts(items[:1]) in ((r"\partial",), ("d",)) or (
        bool(items) and items[0].kind is Kind.WORD and items[0].text[0] == "d" and len(items[0].text) == 2
    )


def _is_derivative(item: Item) -> bool:
    if item.text != r"\frac" or item.kind is not Kind.COMMAND:
        return False
    top, bottom = (unbraced(part.items) for part in item.items)
    if not (_is_differential(top) and _is_differential(bottom)) or "_" in texts(top[1:2] + bottom[1:2]):
        return False
    is_sum = any(part.kind is Kind.SIGN and part.text != r"\partial" for part in bottom)
    return not is_sum and (bottom[0].kind is Kind.WORD or any(p.kind is not Kind.SCRIPT for p in bottom[1:]))


def _derivative(parser: Parser) -> Syntax | None:
    start, item = parser.at, parser.items[parser.at]
    if item.text == r"\nabla" or (
        item.text == r"\partial" and texts(parser.items[start + 1 : start + 2]) == ("_",)
    ):
        parser.take()
        marks = parser.take_scripts()
        below = scripts.take_subscript(marks)
        order = _order(marks)
        variables = [parser.parse(part, item.span) for part in split(below, ",") if below]
        if len(variables) > 1 or (variables and variables[0].kind == "product" and order == 1):
            raise Unreadable("a gradient in several variables is not read", extent(below))
        variables = list(variables[0].parts) if variables and variables[0].kind == "product" else variables
        return _derived(parser, item, "∇" * order, variables, None)
    fraction = item if _is_derivative(item) else _slashed(parser)
    if fraction is None:
        return None
    top, bottom = (_spelled_out(unbraced(part.items)) for part in fraction.items)
    if top[0].text == "d" and top[0].font != UPRIGHT and parser.lexicon.is_declared(Name(top[0])):
        variable = parser.lexicon.lone_name(bottom[1:])
        is_size = variable and parser.lexicon.table.meaning(variable, parser.lexicon.when).is_dimension
        if is_size or parser.choose(choices.PLAIN_D):
            parser.at = start
            return None
    parser.at += fraction is item
    marks = [part for part in top[1:2] if part.kind is Kind.SCRIPT]
    order, body = _order(marks), top[1 + len(marks) :]
    variables = [parser.parse(part, fraction.span) for part in _variables(bottom, order)]
    return _derived(parser, item, "∂" * order, variables, parser.parse(body, item.span) if body else None)


def _spelled_out(items: Items) -> Items:
    if items[0].kind is not Kind.WORD:
        return items
    return (*(replace(items[0], kind=Kind.LETTER, text=letter) for letter in items[0].text), *items[1:])


def _slashed(parser: Parser) -> Item | None:
    r"""Take `\partial f / \partial x` as a fraction."""
    items, start = parser.items, parser.at
    mark = items[start].text
    if mark not in (r"\partial", "d") or texts(items[start + 1 : start + 2]) in (
        ("_",),
        ("/",) * (mark == "d"),
    ):
        return None
    slash = next(
        (at for at in range(start, min(parser.term_end(start), start + 8)) if items[at].text == "/"), 0
    )
    if not slash or texts(items[slash + 1 : slash + 2]) != (mark,):
        return None
    ahead = replace(parser, at=slash + 1)
    while ahead.sees(mark) and ahead.at + 1 < len(items) and items[ahead.at + 1].kind in HEADS:
        ahead.at += 2
        ahead.take_scripts()
    if ahead.at == slash + 1:
        return None
    parser.at = ahead.at
    span = extent(items[start : ahead.at])
    parts = (items[start:slash], items[slash + 1 : ahead.at])
    return Item(Kind.COMMAND, r"\frac", span, tuple(Item(Kind.GROUP, "{", span, part) for part in parts))


def _order(marks: Sequence[Item]) -> int:
    if [texts(mark.items) for mark in marks] not in ([], [("2",)]):
        raise Unreadable("only first and second derivatives are read", extent(marks))
    return 1 + len(marks)


def _variables(bottom: Items, order: int) -> list[Items]:
    """The variables of ∂x, ∂x ∂y, ∂x² or ∂²x."""
    starts = [at for at, item in enumerate(bottom) if item.text == bottom[0].text and at + 1 < len(bottom)]
    starts = [at for at in starts if at - 1 not in starts]
    parts = [unbraced(bottom[a + 1 : b]) for a, b in zip(starts, [*starts[1:], len(bottom)], strict=False)]
    if order == 2 and len(parts) == 1:
        kept = tuple(item for item in parts[0] if (item.text, texts(item.items)) != ("^", ("2",)))
        parts = [kept, kept] if len(kept) < len(parts[0]) else parts
    if len(parts) != order:
        raise Unreadable("the orders above and below do not agree", extent(bottom))
    return parts


def _derived(parser: Parser, first: Item, signs: str, variables: list[Syntax], body: Syntax | None) -> Syntax:
    marks: list[Item] = []
    if body is None:
        body, marks = _derivative_operand(parser, has_variable=bool(variables))
    else:
        marks = parser.take_scripts()
    variables = variables * (len(signs) // max(len(variables), 1))
    syntax = Syntax("derivative", parser.since(first.span), (body, *variables), signs)
    return scripts.applied(parser, syntax, marks)


def _derivative_operand(parser: Parser, *, has_variable: bool) -> tuple[Syntax, list[Item]]:
    """The operand, and the scripts that apply to its derivative, as in ∇f(x)ᵀ."""
    start, first, end = parser.at, parser.next, parser.term_end(parser.at)
    ahead = replace(parser)
    _pass_factor(ahead)
    factor = parser.items[start : ahead.at]
    bare = len(factor) - next(
        at for at, item in enumerate((*factor[::-1], None)) if not item or item.kind is not Kind.SCRIPT
    )
    is_call = first is not None and first.kind in HEADS and factor[bare - 1].text == "("
    if not is_call and first and first.kind in HEADS:
        name, _, _ = parser.lexicon.name_at(factor, 0)
        is_call = parser.lexicon.is_function(name) and not parser.lexicon.is_declared(name)
        bare = len(factor)
    end = next((at for at in range(ahead.at, end) if parser.items[at].text == r"\mid"), end)
    end = next((at for at in range(ahead.at, end) if _starts_derivative(parser.items[at])), end)
    end -= end > ahead.at and parser.items[end - 1].text in (r"\cdot", r"\times")
    goes_on = ahead.at < end
    is_transposed = all(mark.text == "'" or all(map(is_transpose_mark, mark.items)) for mark in factor[bare:])
    if is_call and (is_transposed or not has_variable):
        if not (goes_on and has_variable and parser.choose(choices.DERIVED_CALL)):
            return parser.parse_up_to(start + bare), parser.take_scripts()
    elif goes_on and first and first.text in (*BRACKETS, "{") and len(factor) == 1:
        end = ahead.at if parser.choose(choices.DERIVED_PRODUCT) else end
    is_bracketed = first is not None and first.text in (*BRACKETS, "{") and end == start + 1
    rest = parser.items[end:]
    if texts(rest[:1]) in (("+",), ("-",)) and not is_bracketed and not any(map(_starts_derivative, rest)):
        end = len(parser.items) if parser.choose(choices.DERIVED_SUM) else end
    return parser.parse_up_to(end), []


def _starts_derivative(item: Item) -> bool:
    return item.text in (r"\nabla", r"\partial") or _is_derivative(item)


def evaluation(parser: Parser, body: Syntax) -> Syntax:
    """`body |_{x = v}`."""
    bar = parser.take()
    marks = parser.take_scripts()
    parts = split(scripts.take_subscript(marks), "=")
    if len(parts) != 2 or marks:
        raise Unreadable("this bar has no partner", bar.span, r"write \lvert x \rvert, or \big|_{x = a}")
    return Syntax("at", parser.since(body.span), (body, *(parser.parse(part, bar.span) for part in parts)))
