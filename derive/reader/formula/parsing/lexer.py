"""The lexer of formulas: from tokens to items. It drops presentation, and gives each letter its font."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from string import ascii_letters
from typing import NamedTuple

from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing import vocabulary as words
from derive.reader.formula.parsing.grouping import grouped, too_deep
from derive.reader.formula.parsing.items import Item, ItemKind, Items, fraction, group, join, split, texts
from derive.reader.limits import FORMULA_DIGITS, FORMULA_NESTING, FORMULA_TOKENS
from derive.reader.presentation import LAYOUTS, SIZES, Layout, after_arguments, after_command
from derive.reader.tokens import Span, Token, commands, span_of
from derive.session import cached, stop_if_cancelled

_DIGITS = frozenset("0123456789")
_LETTERS = frozenset(ascii_letters) | words.GREEK
_GAPS = {
    name: 1 + (layout is Layout.QUAD)
    for name, layout in LAYOUTS.items()
    if layout in (Layout.WORD, Layout.QUAD)
}
_BRACED = commands("underbrace overbrace underbracket overbracket")
_ARGUMENTS = dict.fromkeys((*words.FONTS, *words.ALPHABETS, *words.ACCENTS, r"\sqrt"), 1) | {
    r"\frac": 2,
    r"\binom": 2,
}
_DELIMITERS = words.SYNONYMS | {"<": r"\langle", ">": r"\rangle"}
_PAIRS = {":=": ":=", "<=": r"\le", ">=": r"\ge", r"\not=": r"\neq", "||": "||", "..": r"\dots"}
_TAKE_LIMITS = {*words.OPERATORS, *words.OPTIMA, *words.UNSUPPORTED, *words.PREFIXES, r"\sim"}
_INFIX_COMMANDS = {r"\over": r"\frac", r"\choose": r"\binom"}
_CASES = ("cases", "dcases")
_CONSTANT = re.compile(r"\\(bf?|v|vec)?((?P<zero>zero)|one)s?(bf|vec)?")  # macros whose names say it all
_NUMERAL_GOES_ON = re.compile(
    r"(\{,\}|\\,|,\\!) ?(?P<group>\d{3})(?!\d)|(?P<places>\.\d+)"
    r"|( |\\,)*\\%|[eE](?P<power>[-+]\d\d?)(?![\d.])"
)
_RANGE = re.compile(r" ?_ ?\{ ?[a-z] ?=")


class _Style(NamedTuple):
    font: str = ""
    alphabet: str = ""

    def under(self, command: str) -> _Style:
        if command in words.ALPHABETS:
            return _Style(self.font, words.ALPHABETS[command])
        return _Style(words.FONTS[command], self.alphabet)


_PLAIN = _Style()


def require_short(tokens: Sequence[Token]) -> None:
    if len(tokens) > FORMULA_TOKENS:
        raise Unreadable(
            f"the formula has more than {FORMULA_TOKENS:,} tokens", span_of(tokens), "split it up"
        )


def items_of(tokens: Sequence[Token]) -> Items:
    stop_if_cancelled()
    require_short(tokens)
    return _items_of(tuple(tokens))


@cached(maxsize=64)  # a side is lexed many times, and belongs to two steps
def _items_of(tokens: tuple[Token, ...]) -> Items:
    return grouped(_Lexer(tokens).sequence(_PLAIN, None))


def salvaged(tokens: Sequence[Token]) -> Items:
    """The items of a formula, without its brackets if they do not pair. Only for finding its names."""
    try:
        return items_of(tokens)
    except Unreadable:
        pass
    brackets = {*words.BRACKETS, *words.BRACKETS.values(), *SIZES, "|", r"\|"}
    kept = [
        token
        for token in tokens[:FORMULA_TOKENS]
        if words.SYNONYMS.get(token.text, token.text) not in brackets
    ]
    try:
        return items_of(kept)
    except Unreadable:
        return items_of([token for token in kept if token.text in words.GREEK or token.text.isalpha()])


class _Lexer:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.texts = [token.text for token in tokens] + ["", ""]  # one may peek past the end
        self.at = 0
        self.depth = 0

    def peek(self, ahead: int = 0) -> str:
        return self.texts[self.at + ahead]

    def upcoming(self, count: int) -> str:
        return "".join(self.texts[self.at : self.at + count])

    def next_visible(self) -> str:
        while (text := self.texts[self.at]) == " ":
            self.at += 1
        return text

    def take(self) -> Token:
        if self.texts[self.at] in (" ", "") and not self.next_visible():
            raise Unreadable("the formula ends where an argument should follow", self.tokens[-1].span)
        self.at += 1
        return self.tokens[self.at - 1]

    def since(self, start: Span) -> Span:
        last = self.tokens[self.at - 1].span
        return start if last is start else join(start, last)

    def sequence(self, style: _Style, opener: Token | None, closer: str = "}") -> list[Item]:
        found: list[Item] = []
        gap = 0
        while text := self.texts[self.at]:
            if text == " ":
                self.at += 1
            elif opener and words.SYNONYMS.get(text, text) == closer:
                self.at += 1
                return _over(found)
            elif text in words.SWITCHES:
                style = style.under(self.take().text)
            elif text in _GAPS:
                gap = max(gap, _GAPS[self.take().text])
            elif new := self.unit(style):
                new[0].gap, gap = gap or new[0].gap, 0
                found += new
        if opener:
            raise Unreadable(f"this {opener.text} is never closed", opener.span)
        return _over(found)

    def argument(self, style: _Style) -> list[Item]:
        if (text := self.next_visible()) == "{":
            return self.sequence(style, self.take())
        if text in words.SWITCHES:
            return self.unit(style.under(self.take().text), is_argument=True)
        return self.unit(style, is_argument=True)

    def group(self, style: _Style) -> Item:
        self.next_visible()
        start = self.tokens[min(self.at, len(self.tokens) - 1)].span
        items = grouped(self.argument(style))
        return group(items, self.since(start))

    def skip_argument(self) -> str:
        start, self.at = self.at, after_arguments(self.texts, self.at, "m")
        if self.at == start:
            raise Unreadable("an argument is missing, or is never closed", self.tokens[start - 1].span)
        return "".join(self.texts[start : self.at]).replace(" ", "").strip("{}")

    def skip_label(self) -> None:
        r"""Without braces a label is one command with its arguments, as in `_\hat{w}`."""
        pending = 1
        while pending:
            text = words.SYNONYMS.get(self.next_visible(), self.peek())
            self.skip_argument()
            pending += _ARGUMENTS.get(text, 0) - 1
        if text.startswith("\\") and text not in _LETTERS and self.peek() == "{":
            span = self.tokens[self.at - 1].span
            raise Unreadable("it is not clear where this label ends", span, "put braces around the label")

    def unit(self, style: _Style, *, is_argument: bool = False) -> list[Item]:
        """Take one token and its arguments, and return their items."""
        token = self.take()
        self.depth += 1
        if self.depth > 2 * FORMULA_NESTING:
            raise too_deep(token.span)
        text = words.SYNONYMS.get(token.text, token.text)
        if text in words.SERIES_LETTERS and _RANGE.match(self.upcoming(8)):
            text = words.SERIES_LETTERS[text]
        if text in _LETTERS:
            found = [self.letter(token, style, is_argument)]
        elif text in _DIGITS or (text == "." and self.peek() in _DIGITS and not is_argument):
            found = [self.numeral(token, style, is_argument)]
        elif layout := LAYOUTS.get(text):
            self.at = after_command(self.texts, self.at - 1)
            found = (
                self.braced(self.argument(style), token)
                if layout in (Layout.ATOM, Layout.BOX, Layout.ROWS)
                else []
            )
        else:
            found = self.structure(text, token, style)
        self.depth -= 1
        return found

    def numeral(self, token: Token, style: _Style, is_argument: bool) -> Item:
        text = token.text
        while not is_argument and (
            self.peek() in _DIGITS or (self.peek() == "." and "." not in text and self.peek(1) in _DIGITS)
        ):
            text += self.take().text
        while not is_argument and (more := _NUMERAL_GOES_ON.match(self.upcoming(24))):
            if not (longer := _longer(text, more)):
                break
            text, end = longer, self.at
            while len("".join(self.texts[end : self.at])) < more.end():
                self.at += 1
        if len(text) > FORMULA_DIGITS:
            raise Unreadable(f"a number has more than {FORMULA_DIGITS} digits", self.since(token.span))
        font = style.alphabet or style.font
        return Item(ItemKind.NUMERAL, text, self.since(token.span), font=font)

    def letter(self, token: Token, style: _Style, is_argument: bool) -> Item:
        text = token.text
        if style is _PLAIN:
            return Item(ItemKind.LETTER, text, token.span)
        if style.alphabet and text.isalpha():
            return Item(ItemKind.LETTER, f"{style.alphabet}{{{text}}}", token.span, font=style.font)
        while (
            style.font == words.UPRIGHT and not is_argument and (text + self.peek()).isalpha() and self.peek()
        ):
            text += self.take().text
        kind = ItemKind.WORD if len(text) > 1 and text.isalpha() else ItemKind.LETTER
        return Item(kind, text, self.since(token.span), font=style.font)

    def structure(self, text: str, token: Token, style: _Style) -> list[Item]:
        parts: Items
        if text == r"\vec" and self.next_visible() in ("(", r"\left"):  # an operator, by a macro elsewhere
            return [Item(ItemKind.WORD, "vec", token.span)]
        if text in words.FONTS or text in words.ALPHABETS:
            self.at += self.peek() == "*"
            return self.spanning(self.argument(style.under(text)), token)
        if text in SIZES:
            return [self.delimiter(token)]
        if text == "{":
            is_font = self.next_visible() in words.SWITCHES
            inside = self.sequence(style, token)
            if not inside and [t.text for t in self.tokens[self.at : self.at + 2]] == ["^", "t"]:
                raise Unreadable("a transpose on the left is not read", token.span, r"write A^\top")
            return inside if is_font else self.braced(inside, token)
        if text in _BRACED:
            inside = self.argument(style)
            if self.next_visible() == ("_" if "under" in text else "^"):
                self.take()
                self.skip_label()
            return self.braced(inside, token)
        if text in ("^", "_"):
            return self.script(token, style)
        if text in words.ACCENTS:
            return _accented(words.ACCENTS[text], self.group(style).items, self.since(token.span))
        if text == r"\begin":
            return [self.matrix(token, style)]
        if text in (r"\overset", r"\stackrel", r"\underset"):
            mark, base = self.group(_PLAIN), self.argument(style)
            place = "_" if text == r"\underset" else "^"
            if not base or base[-1].text not in _TAKE_LIMITS:
                raise Unreadable(f"{text} on a term is not read", self.since(token.span))
            return [*base, Item(ItemKind.SCRIPT, place, mark.span, mark.items)]
        if constant := _CONSTANT.fullmatch(text):
            return [Item(ItemKind.NUMERAL, "0" if constant["zero"] else "1", token.span, font=words.BOLD)]
        if text == r"\Pr":
            return [Item(ItemKind.WORD, "Pr", token.span)]
        if text[1:].isalpha() and text not in words.NO_SYMBOLS and text not in _ARGUMENTS:
            return [Item(ItemKind.LETTER, text, token.span, font=style.font)]
        if text in (r"\frac", r"\binom"):
            parts = (self.group(style), self.group(style))
        elif text == r"\sqrt":
            degree = self.sequence(style, self.take(), "]") if self.next_visible() == "[" else []
            parts = (self.group(style), *degree)
        else:
            return [self.sign(text, token)]
        return [Item(ItemKind.COMMAND, text, self.since(token.span), parts)]

    def sign(self, text: str, token: Token) -> Item:
        if text in ("}", r"\end"):
            raise Unreadable(f"this {token.text} closes nothing", token.span)
        if text + self.texts[self.at] in _PAIRS:
            text = _PAIRS[text + self.take().text]
            while text == r"\dots" and self.texts[self.at] == ".":
                self.take()
        if text == r"\\" and self.peek() == "[":
            self.at = after_arguments(self.texts, self.at, "o")
        kind = ItemKind.SCRIPT if text == "'" else ItemKind.SIGN
        return Item(kind, text, self.since(token.span), side=words.HANDED.get(token.text, ""))

    def delimiter(self, size: Token) -> Item:
        token = self.take()
        text = _DELIMITERS.get(token.text, token.text)
        if text == "{" and self.peek(1) == "}":
            text = self.take().text
            self.take()
        side = SIZES[size.text] or words.HANDED.get(token.text, "")
        return Item(ItemKind.SIGN, text, self.since(size.span), side=side)

    def script(self, token: Token, style: _Style) -> list[Item]:
        is_bare = self.next_visible() != "{"
        inside = self.argument(style)
        if is_bare and self.peek() in _DIGITS and self.peek(-1) in (*_DIGITS, "-"):
            raise Unreadable(
                "only the first character of this number is in the script",
                join(token.span, self.tokens[self.at].span),
                "put braces around the script",
            )
        if texts(inside) == (r"\|",):
            inside[0].text = r"\parallel"
        if inside and {"'", token.text}.issuperset(texts(inside)):  # ^\prime, or ^{^T}
            return inside
        return [Item(ItemKind.SCRIPT, token.text, self.since(token.span), grouped(inside))] if inside else []

    def matrix(self, token: Token, style: _Style) -> Item:
        name = self.skip_argument()
        if name.rstrip("*") not in (*words.MATRICES, *_CASES):
            raise Unreadable(f"the environment {name} is not read inside a formula", self.since(token.span))
        if name == "array" or name.endswith("*"):
            self.at = after_arguments(self.texts, self.at, "o")
        if name == "array":
            self.skip_argument()
        rows = split(tuple(self.sequence(style, token, r"\end")), r"\\")
        self.skip_argument()
        span = self.since(token.span)
        grid = tuple(group(tuple(_cell(cell, span) for cell in split(row, "&")), span) for row in rows if row)
        matrix = Item(ItemKind.COMMAND, r"\matrix", span, grid)
        if name.rstrip("*") in _CASES:
            return Item(ItemKind.COMMAND, r"\left\{", span, (matrix, Item(ItemKind.SIGN, r"\right.", span)))
        bars = words.MATRICES[name.rstrip("*")]
        return group((matrix,), span, bars) if bars else matrix

    def spanning(self, inside: list[Item], token: Token) -> list[Item]:
        """Widen the items' spans to include the command around them."""
        if inside:
            inside[0].span = join(token.span, inside[0].span)
            inside[-1].span = self.since(inside[-1].span)
        return inside

    def braced(self, inside: list[Item], token: Token) -> list[Item]:
        """Group the items, unless they are a single factor or hold an unpaired bracket."""
        opened = sum((item.text in words.BRACKETS) - (item.text in words.BRACKETS.values()) for item in inside
                     if item.kind is ItemKind.SIGN)  # fmt: skip
        items = tuple(inside) if opened or len(inside) < 2 else grouped(inside)
        if opened or all(item.kind is ItemKind.SCRIPT for item in items[1:]):
            return self.spanning(list(items), token)
        return [group(items, self.since(token.span))]


def _longer(numeral: str, more: re.Match[str]) -> str:
    r"""The plain decimal for `12{,}345.6`, `63.2\%` or `1.5e-3`; "" if the numeral ends here."""
    if more["group"] or more["places"]:
        is_whole = "." not in numeral and not numeral.startswith("0")
        return numeral + (more["group"] or more["places"]) if is_whole else ""
    if more["power"] and "." not in numeral:  # 2e-1 may be 2e − 1
        return ""
    sign, digits, exponent = Decimal(numeral).as_tuple()
    return f"{Decimal((sign, digits, int(exponent) + int(more['power'] or -2))):f}"


def _cell(items: Items, span: Span) -> Item:
    """A matrix entry, without a full stop or comma that ends the sentence there."""
    is_punctuated = len(items) > 1 and items[-1].text in (".", ",")
    return group(grouped(items[:-1] if is_punctuated else items), span)


def _accented(accent: str, inside: Items, span: Span) -> list[Item]:
    r"""A subscript under the accent moves out of it: `\hat{x_i}` is `\hat{x}_i`."""
    if not inside:
        raise Unreadable("an accent stands over nothing", span)
    if accent == r"\underline" and [item.text for item in inside] == ["0"]:
        return list(inside)
    if all(item.text == "_" for item in inside[1:]):
        return [Item(ItemKind.ACCENT, accent, span, inside[:1], font=inside[0].font), *inside[1:]]
    return [group(inside, span) if accent == r"\underline" else Item(ItemKind.ACCENT, accent, span, inside)]


def _over(items: list[Item]) -> list[Item]:
    r"""Turn `a \over b` into `\frac{a}{b}`, and `n \choose k` into `\binom{n}{k}`."""
    signs = [text for text in texts(items) if text in _INFIX_COMMANDS]
    if len(signs) != 1:
        return items
    command = fraction(map(grouped, split(tuple(items), *signs)), join(items[0].span, items[-1].span))
    command.text = _INFIX_COMMANDS[signs[0]]
    return [command]
