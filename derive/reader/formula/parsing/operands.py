"""Where an operator's operand ends: does `log a b` mean log(ab), or (log a) b?"""

from collections.abc import Sequence

from derive.reader.formula import ambiguities
from derive.reader.formula.parsing.cursor import UNINTERPRETED, Cursor
from derive.reader.formula.parsing.items import Item, ItemKind, Items, split, unbraced
from derive.reader.formula.parsing.leibniz import is_derivative_fraction
from derive.reader.formula.parsing.names import HEADS, transposes
from derive.reader.formula.parsing.vocabulary import MOMENTS, PREFIXES

_PREFIXES = frozenset({*PREFIXES, *UNINTERPRETED})
OPENERS = ("(", "[", r"\{", "{")
_OF_PRODUCTS = ("trace", "determinant", "logdet", "rank", "log")  # as in log(1 + a)(1 + b)
_SCALAR_VALUED = (*_OF_PRODUCTS, "exp")


def is_operator(item: Item) -> bool:
    return item.kind is ItemKind.OPERATOR or item.text in _PREFIXES or is_derivative_fraction(item)


def takes_argument(before: Sequence[Item]) -> bool:
    """Whether braces after these items hold an argument."""
    last = next((item for item in reversed(before) if item.kind is not ItemKind.SCRIPT), before[-1])
    return is_operator(last) or last.text == "/"


def take_operand(parser: Cursor, operator: Item) -> tuple[Items, list[Item]]:
    """The items of the operand, and the scripts that apply to the operator's result."""
    if parser.sees(*OPENERS) and not _reaches_past_bracket(parser, operator):
        return unbraced(parser.take().items), parser.take_scripts()
    start = parser.at
    pass_factor(parser)
    if _goes_on(parser, operator) and _takes_whole_product(parser, operator, parser.items[start]):
        while _goes_on(parser, operator):
            pass_factor(parser)
    following = parser.items[parser.at + 1 : parser.at + 2]
    is_open = parser.sees("/", r"\otimes", r"\circ") or (
        parser.sees(r"\cdot") and not any(map(is_operator, following))
    )
    if is_open and parser.choose(ambiguities.OPERAND_QUOTIENT):
        parser.at = parser.term_end(parser.at)
    return parser.items[start : parser.at], []


def _goes_on(parser: Cursor, operator: Item) -> bool:
    """Whether a factor follows that could belong to the operand. Another operator of its kind ends it."""
    if not parser.sees_factor:
        return False
    item = parser.items[parser.at]
    if operator.text in MOMENTS:
        return item.text not in MOMENTS
    if operator.text in ("trace", "determinant"):
        return item.text not in _SCALAR_VALUED
    return not is_operator(item)


def _reaches_past_bracket(parser: Cursor, operator: Item) -> bool:
    bracket, ahead = parser.items[parser.at], parser.fork(parser.at + 1)
    if bracket.text == "{" or len(split(bracket.items, ",", r"\mid")) > 1:
        return False
    powers = [mark for mark in ahead.take_scripts() if mark.text == "^" and not transposes(mark)]
    if not powers and not ahead.sees_factor:
        return False
    is_compound = parser.lexicon.lone_name(bracket.items) is None
    takes_products = operator.text in _OF_PRODUCTS or (operator.text == "expectation" and bracket.text != "(")
    if (
        takes_products
        and is_compound
        and ahead.sees(bracket.text)
        and parser.choose(ambiguities.NEXT_BRACKET)
    ):
        return True
    if operator.text == "expectation":
        is_sum = len(split(bracket.items, "+", "-")) > 1
        if bracket.text == "(" and powers and is_compound:
            return not parser.choose(ambiguities.EXPECTED_POWER)
        if bracket.text == "(" and _goes_on(ahead, operator):
            ambiguity, whole = (
                (ambiguities.EXPECTED_PRODUCT, 0) if is_sum else (ambiguities.OPERAND_BRACKET, 1)
            )
            return parser.choose(ambiguity) == whole
        return bool(powers and is_sum and parser.choose(ambiguities.POWER_OF_RESULT))
    if operator.text != "log" and not (operator.text == "trace" and is_compound):
        return False
    is_plain_power = operator.text == "trace" and all(
        power.items[0].kind is ItemKind.NUMERAL for power in powers
    )
    if powers and not is_plain_power and parser.choose(ambiguities.POWER_OF_RESULT):
        return True
    return is_compound and _goes_on(ahead, operator) and bool(parser.choose(ambiguities.TRACED_PRODUCT))


def _takes_whole_product(parser: Cursor, operator: Item, first: Item) -> bool:
    if first.text in OPENERS:
        return True
    is_closed = is_operator(first) or first.text in ("|", r"\|", r"\matrix")
    if is_closed and operator.text not in MOMENTS:
        return bool(parser.choose(ambiguities.OPERAND_FIRST))
    return not parser.choose(ambiguities.OPERAND_RUN)


def pass_factor(parser: Cursor) -> None:
    """Skip one factor without parsing it."""
    start = parser.at
    item = parser.take()
    parser.take_scripts()
    while is_operator(item) and parser.next:
        if item.kind is not ItemKind.OPERATOR:
            parser.at = parser.term_end(parser.at - 1)
            return
        start, item = parser.at, parser.take()
        parser.take_scripts()
    if item.kind is ItemKind.LETTER and parser.lexicon.is_mark(item.text) and parser.sees_factor:
        pass_factor(parser)
    elif item.kind in HEADS and parser.sees("("):
        name, _, _ = parser.lexicon.name_at(parser.items, start)
        if parser.lexicon.is_function(name) or not parser.lexicon.has_value(name):
            parser.take()
            parser.take_scripts()
