"""What the notation alone shows about each symbol: the x of `x^T` is an array, the n of `1/n` a scalar."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing import event_marks
from derive.reader.formula.parsing.items import Item, ItemKind, Items, split, texts, unbraced
from derive.reader.formula.parsing.leibniz import is_derivative_fraction
from derive.reader.formula.parsing.lexer import items_of, salvaged
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.names import HEADS, Name, transposes
from derive.reader.formula.parsing.operands import OPENERS
from derive.reader.formula.parsing.vocabulary import (
    FUNCTION_LETTERS,
    MOMENTS,
    PROSE,
    SCALAR_CAPITALS,
    SERIES,
    SIGNS,
)
from derive.reader.formula.results import Usage
from derive.reader.formula.table import Table
from derive.reader.tokens import Token
from derive.session import cached

_NONE = Usage(0)
_MATRIX = Usage.ARRAY | Usage.MATRIX
_SMALL = Usage.SCALAR | Usage.VALUE  # a scalar if it is no capital, as in e^a and 1 − p, but not e^A or 1 − P
_OF_OPERAND = (
    dict.fromkeys(("trace", "determinant", "logdet", "rank", "vec"), _MATRIX)
    | dict.fromkeys(("log", "exp", "root"), _SMALL)
    | dict.fromkeys(MOMENTS, Usage.RANDOM)
    | {"diag": Usage.ARRAY}
)
_RELATIONS = (*SIGNS, ":=", r"\in", r"\sim", r"\approx", r"\propto", r"\to", r"\mid", ",", ";", "&", r"\\")
_RAISED_TO_T = ("e", r"\gamma", r"\rho", r"\eta")  # on these, ^t is a power far more often than a transpose
_ORDERS = ("<", ">", r"\le", r"\ge")


def usage_in(tokens: Sequence[Token]) -> dict[str, Usage]:
    """Each name in a piece of mathematics, readable or not, with what its notation shows."""
    try:
        return dict(usage_of(items_of(tokens)))
    except Unreadable:  # without its brackets, only the names are sure
        return dict.fromkeys(usage_of(salvaged(tokens)), _NONE)


@cached(maxsize=256)
def usage_of(items: Items) -> Mapping[str, Usage]:
    collector = _UsageCollector()
    collector.formula(items, _NONE)
    for event in event_marks.probabilities_in(items):
        for name in event_marks.event_names(event) if event_marks.is_event(event, lambda _: False) else ():
            collector.note(name, Usage.EVENT)
        if event_marks.orders_scalars(event):
            for name, is_applied in collector.lexicon.occurrences(event):
                collector.note(name, _NONE if is_applied else Usage.SCALAR)
    return collector.found


class _ScriptedItem(NamedTuple):
    item: Item
    name: Name | None
    scripts: Sequence[Item]  # those that are no part of the name
    arguments: Item | None = None  # the bracket of a sure call

    @property
    def is_transposed(self) -> bool:
        if self.power == ("t",) and self.item.text in _RAISED_TO_T and not self.item.font:
            return False
        return any(
            transposes(mark) or (mark.text == "^" and texts(mark.items[-1:]) in ((r"\top",), ("T",)))
            for mark in self.scripts
            if not (self.arguments and mark.text == "'") and texts(mark.items[-2:-1]) != ("/",)
        )

    @property
    def power(self) -> tuple[str, ...]:
        return next((texts(unbraced(mark.items)) for mark in self.scripts if mark.text == "^"), ())


class _UsageCollector:
    def __init__(self) -> None:
        self.found: dict[str, Usage] = {}
        self.lexicon = Lexicon(Table(), 0)

    def note(self, name: Name, usage: Usage) -> None:
        self.found[name.key] = self.found.get(name.key, _NONE) | usage
        if name.below or texts(name.above) == ("(",):
            stem = (name.stem if name.below else Name(name.head)).key
            self.found[stem] = self.found.get(stem, _NONE) | usage & (
                Usage.RANDOM | Usage.COMPLEX | Usage.EVENT
            )

    def formula(self, items: Items, role: Usage) -> None:
        """`role` is the usage that the position implies, such as SCALAR in a denominator."""
        items = self.lexicon.resolved(items)
        signs = [item.text for item in items if item.kind is ItemKind.SIGN and item.text in _RELATIONS]
        sides = split(items, *signs)
        for at, side in enumerate(sides):
            ahead = next((k for k in range(at, min(len(signs), at + 8)) if signs[k] != ","), None)
            shown = _NONE if ahead is None else _of_subject(signs[ahead], sides[ahead + 1])
            is_condition = role is Usage.RANDOM and r"\mid" in signs[:at]
            self.sum(side, shown or (_NONE if is_condition else role))

    def sum(self, items: Items, role: Usage) -> None:
        terms = [term for term in split(items, "+", "-") if term]
        if terms[1:]:
            role &= ~Usage.RANDOM
            is_number = (len(t) == 1 and t[0].kind is ItemKind.NUMERAL and not t[0].font for t in terms)
            role = role or (_SMALL if any(is_number) else _NONE)
        for term in terms:
            self.product(list(_factors(self.lexicon, term)), role)

    def product(self, factors: list[_ScriptedItem], role: Usage) -> None:
        operands = [f for f in factors if f.item.kind not in (ItemKind.NUMERAL, ItemKind.SIGN)]
        is_plain = all(f.name and not (f.is_transposed or f.name.is_bold) for f in operands) and not any(
            f.item.kind is ItemKind.SIGN or (f.name and f.name.is_capital and operands[1:]) for f in factors
        )
        for at, factor in enumerate(factors):
            before = factors[at - 1].item if at else None
            after = factors[at + 1].item.text if at + 1 < len(factors) else ""
            is_capital = factor.name is not None and factor.name.is_capital
            if before and before.kind is ItemKind.OPERATOR:
                is_whole = (
                    not after or factor.item.text in OPENERS or factors[at + 1].item.kind is before.kind
                )
                own = _OF_OPERAND.get(before.text, _NONE) if is_whole else _NONE
            elif before and before.text == "/":
                own = Usage.SCALAR if factor.item.text != "d" else _NONE
            elif after == "I" and factor.name and not (is_capital or factor.is_transposed):
                own = Usage.SCALAR
            elif len(operands) == 1 or (Usage.SCALAR in role and is_plain):
                own = role
            elif Usage.MATRIX in role:
                own = Usage.ARRAY if is_capital and factor is not operands[0] else _NONE
            else:
                own = Usage.ARRAY if Usage.ARRAY in role and at == len(factors) - 1 else _NONE
            # The Q of x^T Q (a + b) is no function.
            is_matrix = is_capital and (factors[at - 1].is_transposed if at else False)
            self.factor(factor, own, is_followed=after in ("(", "[") and not is_matrix)

    def factor(self, factor: _ScriptedItem, role: Usage, *, is_followed: bool) -> None:
        item, name = factor.item, factor.name
        is_raised = factor.power not in ((), ("2",)) and not factor.is_transposed
        if factor.is_transposed:
            role = role & ~Usage.SCALAR | Usage.ARRAY
        if name:
            self.name(factor, name, role, is_followed=is_followed)
        elif item.kind is ItemKind.COMMAND:
            self.command(item, role)
        elif item.text in (r"\|", r"\langle"):
            self.formula(item.items, Usage.ARRAY if item.text == r"\|" or "," in texts(item.items) else _NONE)
        elif item.items:
            self.formula(item.items, _NONE if item.text == "|" or (is_raised and not role) else role)
        for mark in factor.scripts:
            self.script(factor, mark)

    def name(self, factor: _ScriptedItem, name: Name, role: Usage, *, is_followed: bool) -> None:
        if name.head.kind is ItemKind.WORD and name.letter in PROSE:
            return
        if _SMALL in role:
            role &= ~(_SMALL if name.is_capital and name.letter not in SCALAR_CAPITALS else Usage.VALUE)
        if name.head.items[1:]:
            self.formula(name.head.items, _NONE)
        if name.is_bold or (name.is_capital and factor.power == ("-", "1") and not factor.arguments):
            role = role & ~Usage.SCALAR | (
                _MATRIX if name.is_capital and factor.power == ("-", "1") else Usage.ARRAY
            )
        elif factor.power == ("2",) and not name.is_capital and Usage.ARRAY not in role:
            role |= Usage.SCALAR
        if Usage.ARRAY in role and not name.is_capital and Usage.MATRIX not in role:
            role |= Usage.COLUMN
        if factor.arguments:
            self.note(name, role | Usage.FUNCTION)
            self.formula(factor.arguments.items, _NONE)
        elif is_followed and (not factor.scripts or name.letter in FUNCTION_LETTERS):
            self.note(name, role & Usage.ARRAY if name.is_bold else _NONE)
        else:
            self.note(name, role | Usage.VALUE)

    def command(self, item: Item, role: Usage) -> None:
        if is_derivative_fraction(item):
            for part in item.items:
                self.formula(tuple(each for each in part.items if each.text not in ("d", "^")), _NONE)
        elif item.text == r"\frac":
            self.formula(item.items[0].items, role & ~Usage.RANDOM)
            self.formula(item.items[1].items, Usage.SCALAR)
        else:
            for part in item.items:
                for cell in part.items if item.text == r"\matrix" else (part,):
                    self.formula(cell.items, _NONE)

    def script(self, factor: _ScriptedItem, mark: Item) -> None:
        inside, base = unbraced(mark.items), factor.item
        if mark.text == "^":
            if not factor.is_transposed and not base.text.startswith(r"\mathbb"):
                self.formula(inside, _SMALL if base.text == "e" else Usage.SCALAR)
        elif base.text in MOMENTS:
            subject, *law = split(inside, r"\sim")
            is_random = law or not any(item.text.startswith("\\") or item.text in "pqP(" for item in subject)
            is_time = not law and texts(subject[:1]) == ("t",)
            self.formula(subject, Usage.RANDOM if is_random and not is_time else _NONE)
            self.formula(law[0] if law else (), _NONE)
        elif base.text in SERIES:
            self.formula(split(inside, "=", r"\in")[-1] if inside[1:] else (), _NONE)
        elif base.kind is ItemKind.SIGN or (base.text == r"\|" and texts(inside) != ("F",)):
            self.formula(inside, _NONE)


def _factors(lexicon: Lexicon, term: Items) -> Iterator[_ScriptedItem]:
    at = 0
    while at < len(term):
        item, name, arguments = term[at], None, None
        if item.kind in HEADS and item.text not in (r"\mathbb{R}", r"\mathbb{C}"):
            name, scripts, at = lexicon.name_at(term, at)
            if item.text == "e" and texts(name.above[:1]) not in ((), ("*",)) and not name.below:
                name, scripts = Name(item), [Item(ItemKind.SCRIPT, "^", item.span, name.above)]
            if at < len(term) and _holds_arguments(lexicon, name, term[at]):
                arguments, at = term[at], at + 1
        else:
            scripts, at = [], at + 1
        while at < len(term) and term[at].kind is ItemKind.SCRIPT:
            scripts.append(term[at])
            at += 1
        yield _ScriptedItem(item, name, scripts, arguments)


def _holds_arguments(lexicon: Lexicon, name: Name, bracket: Item) -> bool:
    """Whether the bracket makes a call: it holds a list or a lone name, which no factor would."""
    if bracket.text not in ("(", "["):
        return False
    return len(split(bracket.items, ",", ";", r"\mid")) > 1 or (
        any(argument.key != name.key for argument in lexicon.lone_names(bracket))
    )


def _of_subject(sign: str, other: Items) -> Usage:
    r"""What `\sim N(0, 1)`, `\in \mathbb{R}^n` or `> 0` shows of the term before it."""
    if sign == r"\sim":
        return Usage.RANDOM
    if sign in _ORDERS and len(other) == 1 and other[0].kind is ItemKind.NUMERAL and not other[0].font:
        return Usage.SCALAR
    if sign != r"\in" or texts(other[:1]) not in ((r"\mathbb{R}",), (r"\mathbb{C}",)):
        return _NONE
    sizes = next((texts(unbraced(mark.items)) for mark in other[1:3] if mark.text == "^"), ())
    shape = Usage.SCALAR if sizes in ((), ("+",)) else Usage.ARRAY
    return shape | Usage.COMPLEX if other[0].text == r"\mathbb{C}" else shape
