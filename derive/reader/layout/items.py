"""The items at the top level of a display, and the brackets that enclose some of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from derive.reader import limits
from derive.reader.layout.signs import Sign
from derive.reader.presentation import after_command
from derive.reader.tokens import Token, commands

Unit = list[Token]  # one token, a group in braces, an environment, or `\label` with its argument


class LayoutError(ValueError):
    """The display is past a limit."""


class BreakKind(Enum):
    ROW = auto()
    COLUMN = auto()
    SPACE = auto()
    COMMA = auto()
    WORDS = auto()
    ARROW = auto()


class Break(NamedTuple):
    kind: BreakKind
    tokens: Unit
    words: str = ""


@dataclass(frozen=True)
class Operand:
    tokens: Unit
    text: str  # the first token; for `\bigl(`, the bracket


Item = Operand | Sign | Break


OPERATORS = commands("times cdot pm mp otimes circ odot") | set("+-*/")
TEXTS = commands("text textrm textit textbf textsf texttt textnormal textup emph mbox hbox")
OPENINGS = commands("{ langle lbrace lbrack") | set("([")
_CLOSINGS = commands("} rangle rbrace rbrack") | set(")]")


def units(tokens: Sequence[Token]) -> list[Unit]:
    """Group the tokens. A brace or an environment that is never closed stays a single token."""
    ends: dict[int, int] = {}
    braces: list[int] = []
    environments: list[int] = []
    for index, token in enumerate(tokens):
        if token.text in ("{", r"\begin"):
            (braces if token.text == "{" else environments).append(index)
            if len(braces) + len(environments) > limits.NESTING:
                raise LayoutError(f"the display is nested more than {limits.NESTING} deep")
        elif token.text == "}" and braces:
            ends[braces.pop()] = index
        elif token.text == r"\end" and environments:
            name = range(index, min(index + 40, len(tokens)))
            ends[environments.pop()] = next((i for i in name if tokens[i].text == "}"), index)
    found, index, texts = [], 0, [token.text for token in tokens]
    while index < len(tokens):
        end = ends[index] + 1 if index in ends else after_command(texts, index)
        found.append(list(tokens[index:end]))
        index = end
    return found


def unbraced(unit: Unit) -> Unit:
    return unit[1:-1] if len(unit) > 1 and unit[0].text == "{" else unit


def angle_brackets(items: list[Item]) -> list[Item]:
    """Read `<x, y>` as brackets where the two signs cannot both be comparisons."""
    solid = [
        index for index, item in enumerate(items) if not (isinstance(item, Operand) and item.text == " ")
    ]

    def is_value(position: int) -> bool:
        item = items[solid[position]] if 0 <= position < len(solid) else None
        return isinstance(item, Operand) and item.text not in OPERATORS

    opening, has_comma = None, False
    for position, index in enumerate(solid):
        item = items[index]
        if isinstance(item, Sign) and item.text == ">" and opening is not None:
            if has_comma or not (is_value(opening - 1) and is_value(position + 1)):
                for place, text in ((solid[opening], r"\langle"), (index, r"\rangle")):
                    items[place] = Operand([Token(text, items[place].tokens[0].span)], text)
            opening = None
        elif isinstance(item, Sign):
            opening, has_comma = position if item.text == "<" else None, False
        elif isinstance(item, Break):
            opening, has_comma = opening if item.kind is BreakKind.COMMA else None, True
    return items


def hide_bracketed(items: list[Item]) -> list[Item]:
    """Turn signs and commas inside paired brackets into operands, like the = of `P(x = 1)`."""
    change = [0] * (len(items) + 1)
    openings: list[int] = []
    for index, item in enumerate(items):
        if isinstance(item, Operand):
            if item.text in OPENINGS or item.text == r"\left":
                openings.append(index)
            elif (item.text in _CLOSINGS or item.text == r"\right") and openings:
                change[openings.pop()] += 1
                change[index] -= 1
        elif isinstance(item, Sign):
            beside = [other for other in items[max(0, index - 1) : index + 2] if isinstance(other, Break)]
            if any(other.kind in (BreakKind.ROW, BreakKind.COLUMN) for other in beside):
                openings.clear()
    shown: list[Item] = []
    depth = 0
    for item, step in zip(items, change, strict=False):
        depth += step
        if depth == 0 and isinstance(item, Operand) and item.text == " ":
            # The width of a space matters only inside brackets: [A \; B].
            shown.append(Operand([Token(" ", item.tokens[0].span)], " "))
        elif depth == 0 or isinstance(item, Operand):
            shown.append(item)
        elif isinstance(item, Sign) or item.kind not in (BreakKind.ROW, BreakKind.COLUMN):
            is_space = isinstance(item, Break) and item.kind is BreakKind.SPACE
            tokens = [Token(r"\quad", item.tokens[0].span)] if is_space else item.tokens
            shown.append(Operand(tokens, tokens[0].text))
    return shown
