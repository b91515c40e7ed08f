"""A position in a list of items. The grammar's rules, in the other modules, read through it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Self

from derive.reader.formula.choices import Ambiguity
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing.items import Item, ItemKind, Items, join, split, texts
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import (
    INFIX_OPERATORS,
    INTEGRALS,
    OPTIMA,
    PREFIXES,
)
from derive.reader.tokens import Span

ADDITIVE = ("+", "-")
TIMES = (r"\cdot", r"\times", "*")
INFIXES = (*TIMES, "/", *INFIX_OPERATORS)
UNINTERPRETED = frozenset({*INTEGRALS, *OPTIMA})


class Cursor(ABC):
    def __init__(
        self, lexicon: Lexicon, choose: Callable[[Ambiguity], int], items: Items = (), depth: int = 0
    ) -> None:
        self.lexicon, self.choose, self.items, self.depth = lexicon, choose, items, depth
        self.texts = (*texts(items), "")  # the last stands for the end
        self.at = 0
        self.start = 0  # of the factor that is being parsed

    @abstractmethod
    def parse(self, items: Items, around: Span) -> Syntax:
        """Parse all the items as one expression. If there are none, the error points at `around`."""

    @abstractmethod
    def factor(self) -> Syntax:
        """Take one factor, with its scripts."""

    def fork(self, at: int) -> Self:
        """A second position in the same items, from which to look ahead."""
        ahead = type(self)(self.lexicon, self.choose, self.items, self.depth)
        ahead.at = at
        return ahead

    @property
    def next(self) -> Item | None:
        return self.items[self.at] if self.at < len(self.items) else None

    def sees(self, *signs: str) -> bool:
        return self.texts[self.at] in signs

    def ahead(self, count: int) -> tuple[str, ...]:
        return texts(self.items[self.at : self.at + count])

    def take(self) -> Item:
        if self.at == len(self.items):
            raise Unreadable(f"something is missing after {self.items[-1].span.text}", self.items[-1].span)
        self.at += 1
        return self.items[self.at - 1]

    def take_scripts(self) -> list[Item]:
        found = []
        while self.texts[self.at] in ("^", "_", "'") and self.items[self.at].kind is ItemKind.SCRIPT:
            found.append(self.take())
        return found

    def since(self, start: Span) -> Span:
        last = self.items[self.at - 1].span
        return start if last is start else join(start, last)

    @property
    def sees_factor(self) -> bool:
        text = self.texts[self.at]
        return text != "" and (
            self.items[self.at].kind is not ItemKind.SIGN or text in PREFIXES or text in UNINTERPRETED
        )

    def term_end(self, start: int) -> int:
        """Where the term that starts here meets its + or −."""
        ends = range(start + 1, len(self.items))
        is_end = (self.items[at].text in ADDITIVE and self.items[at - 1].text not in INFIXES for at in ends)
        return next((at for at, found in zip(ends, is_end, strict=True) if found), len(self.items))

    def parse_up_to(self, end: int) -> Syntax:
        items, around = self.items[self.at : end], self.items[self.at - 1].span
        self.at = end
        return self.parse(items, around)

    def listed(self, items: Items, around: Span, *separators: str) -> tuple[Syntax, ...]:
        return tuple(self.parse(part, around) for part in split(items, ",", *separators))
