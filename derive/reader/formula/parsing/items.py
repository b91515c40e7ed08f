"""A formula without its layout: letters, numerals, words, signs, and groups of those."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from operator import attrgetter

from derive.language import OPERATORS, Fixity
from derive.reader.formula.parsing.vocabulary import BRACKETS
from derive.reader.tokens import Span

_TEXT = attrgetter("text")


class ItemKind(Enum):
    LETTER = auto()
    NUMERAL = auto()
    WORD = auto()
    SIGN = auto()
    GROUP = auto()  # `text` is the opening bracket
    SCRIPT = auto()  # ^, _ or a prime
    ACCENT = auto()
    COMMAND = auto()  # \frac, \sqrt or a matrix, with a group for each argument or row
    WHOLE = auto()  # an uninterpreted formula, used as the name of an unknown
    OPERATOR = auto()  # a name such as tr, once the declarations have shown that it is no symbol


@dataclass(slots=True, eq=False)
class Item:
    """Only the lexer may change an item. It is not frozen because that is five times as slow."""

    kind: ItemKind
    text: str
    span: Span
    items: Items = ()
    font: str = ""
    side: str = ""  # of a bracket, if the author said: left, right or middle
    gap: int = 0  # the space before it: 1 for a word's, 2 for a quad
    plain: str = field(default="", init=False, repr=False)  # kept by `written`, as names are built from it


Items = tuple[Item, ...]


def numeral(text: str, span: Span) -> Items:
    return (Item(ItemKind.NUMERAL, text, span),)


def group(items: Items, span: Span, bracket: str = "{") -> Item:
    return Item(ItemKind.GROUP, bracket, span, items)


def fraction(parts: Iterable[Items], span: Span) -> Item:
    return Item(ItemKind.COMMAND, r"\frac", span, tuple(group(part, span) for part in parts))


def join(first: Span, last: Span) -> Span:
    source, start, end = first
    other, last_start, last_end = last
    if source is not other or (start <= last_start and last_end <= end):
        return first
    return Span(source, start if start < last_start else last_start, end if end > last_end else last_end)


def extent(items: Sequence[Item]) -> Span:
    return join(items[0].span, items[-1].span)


def texts(items: Sequence[Item]) -> tuple[str, ...]:
    return tuple(map(_TEXT, items))


def is_squared(items: Items) -> bool:
    return texts(items[-1:]) == ("^",) and texts(items[-1].items) == ("2",)


def split(items: Items, *separators: str) -> list[Items]:
    parts, start = [], 0
    for at, item in enumerate(items):
        if item.text in separators and item.kind is ItemKind.SIGN:
            parts.append(items[start:at])
            start = at + 1
    parts.append(items[start:])
    return parts


def cut_at_gaps(items: Items) -> list[Items]:
    r"""Cut where space was put between two operands, as in `A \; B` or `a \quad -b`."""
    cuts = [
        at
        for at in range(1, len(items))
        if items[at].gap
        and items[at - 1].kind is not ItemKind.SIGN
        and (items[at].kind is not ItemKind.SIGN or (items[at].text == "-" and items[at].gap > 1))
    ]
    return [items[start:end] for start, end in zip([0, *cuts], [*cuts, len(items)], strict=True)]


def leaves(items: Sequence[Item]) -> Iterator[Item]:
    for item in items:
        yield from leaves(item.items) if item.items else (item,)


def letters(items: Sequence[Item]) -> tuple[str, ...]:
    return tuple(item.text for item in leaves(items) if item.kind is ItemKind.LETTER)


def unbraced(items: Items) -> Items:
    while len(items) == 1 and items[0].text == "{":
        items = items[0].items
    return items


def unbracketed(items: Items) -> Items:
    return items[0].items if texts(items) == ("(",) else items


def written(items: Sequence[Item], *, plain: bool = False) -> str:
    """LaTeX for the items. With `plain`, all spellings of a name give the same text."""
    result = ""
    for item in items:
        if item.kind is ItemKind.LETTER:
            part = item.text
        elif plain:
            part = item.plain = item.plain or _written(item, plain)
        else:
            part = _written(item, plain)
        is_joined = "\\" in result and part[:1].isalpha() and result.rpartition("\\")[2].isalpha()
        result += " " + part if is_joined else part
    return result


def scripted(sign: str, inside: str) -> str:
    """LaTeX for a script, with braces only where they are needed."""
    is_single = len(inside) == 1 or (inside[0] == "\\" and inside[1:].isalpha())
    return sign + inside if is_single else f"{sign}{{{inside}}}"


def _written(item: Item, plain: bool) -> str:
    inside = written(item.items, plain=plain) if item.items else ""
    match item.kind:
        case ItemKind.WORD if not plain:
            return rf"\mathrm{{{item.text}}}"
        case ItemKind.SIGN if plain and item.text == r"\star":
            return "*"
        case ItemKind.SIGN if plain and item.text in (r"\max", r"\min"):
            return item.text[1:]
        case ItemKind.GROUP if item.text == "{":
            return f"{{{inside}}}"
        case ItemKind.GROUP:
            return f"{item.text}{' ' * item.text[1:].isalpha()}{inside}{BRACKETS.get(item.text, item.text)}"
        case ItemKind.SCRIPT if item.items:
            return scripted(item.text, inside)
        case ItemKind.OPERATOR:
            kind = OPERATORS.get(item.text)
            is_prefix = kind and kind.operator.spelling.fixity is Fixity.PREFIX
            return kind.operator.spelling.latex if kind and is_prefix else rf"\operatorname{{{item.text}}}"
        case ItemKind.COMMAND if item.text == r"\matrix":
            rows = (" & ".join(written(cell.items, plain=plain) for cell in row.items) for row in item.items)
            return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"
        case ItemKind.COMMAND if item.text == r"\sqrt" and item.items[1:]:
            return rf"\sqrt[{written(item.items[1:], plain=plain)}]{written(item.items[:1], plain=plain)}"
        case ItemKind.ACCENT:
            return f"{item.text}{{{inside}}}"
    return item.text + inside
