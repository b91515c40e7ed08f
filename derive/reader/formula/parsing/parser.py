"""Sums, products and their factors. Symbols and prefix operators have a module each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from derive.reader.formula import ambiguities
from derive.reader.formula.choices import Ambiguity, Inapplicable
from derive.reader.formula.errors import Unmodelled, Unreadable
from derive.reader.formula.parsing import derivatives, operands, prefixes, primaries, scripts, wholes
from derive.reader.formula.parsing.grouping import HALF_OPEN, too_deep
from derive.reader.formula.parsing.items import (
    MAX_NESTING,
    Item,
    ItemKind,
    Items,
    cut_at_gaps,
    extent,
    join,
    numeral,
    split,
    texts,
    unbraced,
)
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.names import HEADS, take_subscript
from derive.reader.formula.parsing.syntax import Syntax, combined
from derive.reader.formula.parsing.vocabulary import EVALUATION, PREFIXES, UNSUPPORTED
from derive.reader.tokens import Span

_ADDITIVE = ("+", "-")
_TIMES = (r"\cdot", r"\times", "*")
_PRODUCT_SIGNS = (*_TIMES, "/", EVALUATION)
_TENSORS = {r"\otimes": "kronecker", r"\circ": "hadamard"}
_INFIXES = (*_TIMES, "/", *_TENSORS)
_BINARY = frozenset({*_ADDITIVE, *_INFIXES, EVALUATION})


class Parser:
    """A position in a list of items. What stands in a group gets a parser of its own."""

    def __init__(
        self, lexicon: Lexicon, choose: Callable[[Ambiguity], int], items: Items = (), depth: int = 0
    ) -> None:
        self.lexicon, self.choose, self.items, self.depth = lexicon, choose, items, depth
        self.texts = (*texts(items), "")  # the last stands for the end
        self.at = 0
        self.start = 0  # of the factor that is being parsed

    def parse(self, items: Items, around: Span) -> Syntax:
        """All of the items as one expression."""
        inner = Parser(self.lexicon, self.choose, self.lexicon.resolved(unbraced(items)), self.depth)
        if inner.texts[-2:] == (".", "") and inner.items[1:]:  # the sentence ends inside a brace
            inner = Parser(self.lexicon, self.choose, inner.items[:-1], self.depth)
        if "^" in inner.texts and (starred := scripts.with_adjoints(inner)):
            inner = Parser(self.lexicon, self.choose, starred, self.depth)
        if "{" in inner.texts:
            inner = Parser(self.lexicon, self.choose, self._without_braces(inner.items), self.depth)
        if not inner.items:
            raise Unreadable("a term is missing here", around)
        if r"\dots" in inner.texts and "," not in inner.texts:
            if r"\dots" in inner.texts[1:-2]:
                return wholes.whole(inner.items, "dots are not checked")
            if len(inner.items) == 1:
                raise Unmodelled("dots are not checked", inner.items[0].span)
        syntax = combined("product", inner.run()) if _BINARY.isdisjoint(inner.texts) else inner.sum()
        if inner.at < len(inner.items):
            raise unexpected(inner.items[inner.at])
        return syntax

    def fork(self, at: int) -> Parser:
        """A second position in the same items, from which to look ahead."""
        ahead = Parser(self.lexicon, self.choose, self.items, self.depth)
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
            self.items[self.at].kind is not ItemKind.SIGN or text in PREFIXES or text in wholes.STARTS
        )

    def term_end(self, start: int) -> int:
        """Where the term that starts here meets its + or −."""
        ends = range(start + 1, len(self.items))
        is_end = (self.items[at].text in _ADDITIVE and self.items[at - 1].text not in _INFIXES for at in ends)
        return next((at for at, found in zip(ends, is_end, strict=True) if found), len(self.items))

    def parse_up_to(self, end: int) -> Syntax:
        items, around = self.items[self.at : end], self.items[self.at - 1].span
        self.at = end
        return self.parse(items, around)

    def sum(self) -> Syntax:
        terms = [self._signed(self._tensor)]
        while self.texts[self.at] in _ADDITIVE:
            terms.append(self._signed(self._tensor))
        return combined("sum", terms)

    def _signed(self, operand: Callable[[], Syntax]) -> Syntax:
        signs = []
        while self.texts[self.at] in _ADDITIVE:
            signs.append(self.take())
        syntax = operand()
        for sign in reversed(signs):
            if sign.text == "-":
                syntax = Syntax("negative", self.since(sign.span), (syntax,))
        return syntax

    def _tensor(self) -> Syntax:
        syntax, first = self._product(), self.at
        while self.texts[self.at] in _TENSORS:
            is_first, sign = self.at == first, self.take()
            if sign.text != self.texts[first] or (not is_first and syntax.parts[1].kind == "dots"):
                raise Unreadable("it is not clear which product comes first", sign.span, "add brackets")
            syntax = _paired(_TENSORS[sign.text], syntax, self._signed(self._product), self.choose)
        return syntax

    def _product(self) -> Syntax:
        runs, signs = [combined("product", self.run())], ""
        while self.texts[self.at] in _PRODUCT_SIGNS:
            if self.sees(EVALUATION):
                runs = [derivatives.evaluation(self, combined("dots", runs, signs))]
                if self.sees_factor:
                    runs = [combined("product", runs + self.run())]
            elif (sign := self.take()).text == "/":
                runs[-1] = combined("slash", [runs[-1], *self._denominator()])
            else:
                runs.append(self._signed(lambda: combined("product", self.run())))
                signs += sign.text
        return combined("dots", runs, signs)

    def _denominator(self) -> list[Syntax]:
        return [self._signed(self.factor)] if self.sees(*_ADDITIVE) else self.run()

    def run(self) -> list[Syntax]:
        """Factors that stand side by side."""
        factors = [self.factor()]
        while self.sees_factor:
            if self.items[self.at].kind is self.items[self.at - 1].kind is ItemKind.NUMERAL:
                pair = self.items[self.at - 1 : self.at + 1]
                if not any(item.font for item in pair):
                    raise Unreadable(
                        "two numbers stand side by side", extent(pair), r"put \cdot between them"
                    )
            factors.append(self.factor())
        return factors

    def factor(self) -> Syntax:
        self.depth += 1
        if self.depth > MAX_NESTING + 1 and self.next:
            raise too_deep(self.next.span)
        may_be_prefix, outer, self.start = self.texts[self.at] in prefixes.STARTS, self.start, self.at
        try:
            syntax = (may_be_prefix and prefixes.prefixed(self)) or self._plain_factor()
        except Unmodelled as error:
            syntax = self._kept_whole(error)
        if self.sees("!"):
            self.take()
            syntax = wholes.whole(self.items[self.start : self.at], "factorials are not checked")
        syntax.source = syntax.source or self.items[self.start : self.at]
        self.depth, self.start = self.depth - 1, outer
        return syntax

    def _kept_whole(self, error: Unmodelled) -> Syntax:
        """The factor so far. Of a bracket or a norm, the powers and transposes stay outside."""
        items = self.items[self.start : self.at]
        is_closed = items[0].kind in (ItemKind.GROUP, ItemKind.COMMAND) and all(
            i.kind is ItemKind.SCRIPT for i in items[1:]
        )
        outside = [
            item for item in items[1:] if is_closed and item.text != "_" and "*" not in texts(item.items)
        ]
        inside = tuple(item for item in items if item not in outside)
        return scripts.applied(self, wholes.whole(inside, error.message), outside)

    def _plain_factor(self) -> Syntax:
        if (first := self.next) and first.text in UNSUPPORTED:
            raise unexpected(first)
        if first and first.kind in HEADS:
            return primaries.named(self)
        item = self.take()
        marks = self.take_scripts()
        match item.kind, item.text:
            case ItemKind.NUMERAL, _:
                syntax = primaries.number(self, item, marks)
            case ItemKind.GROUP, r"\|" | "|":
                syntax = primaries.norm(self, item, marks)
            case ItemKind.GROUP, r"\langle":
                syntax = self._angled(item, marks)
            case ItemKind.GROUP, _ if item.text not in HALF_OPEN:
                syntax = self.bracket(item)
            case ItemKind.COMMAND, _:
                syntax = self._command(item)
            case _:
                raise unexpected(item)
        return scripts.applied(self, syntax, marks)

    def listed(self, items: Items, around: Span, *separators: str) -> tuple[Syntax, ...]:
        return tuple(self.parse(part, around) for part in split(items, ",", *separators))

    def bracket(self, item: Item) -> Syntax:
        is_list = len(split(item.items, ",", ";")) > 1
        if not is_list and item.text in ("[", "(") and (spaced := cut_at_gaps(item.items))[1:]:
            is_wide = item.text == "[" and all(
                cell[0].caveat > 1 and cell[0].text != "-" for cell in spaced[1:]
            )
            if is_wide:
                return self._block([spaced], item.span)
            if self.choose(ambiguities.SPACED_ROW):
                try:
                    return self._block([spaced], item.span)
                except Unreadable:  # the space follows an operator, as in (tr\; A)
                    raise Inapplicable from None
        if not is_list:
            return Syntax("bracket", item.span, (self.parse(item.items, item.span),))
        if item.text not in "([":
            raise Unreadable("sets and lists are not checked", item.span)
        return self._block([split(row, ",") for row in split(item.items, ";")], item.span, "listed")

    def _block(self, rows: Sequence[Sequence[Items]], span: Span, text: str = "") -> Syntax:
        grid = tuple(Syntax("row", span, tuple(self.parse(cell, span) for cell in row)) for row in rows)
        if len({len(row.parts) for row in grid}) != 1:
            raise Unreadable("the rows of this matrix do not hold the same number of entries", span)
        return Syntax("block", span, grid, text)

    def _angled(self, item: Item, marks: list[Item]) -> Syntax:
        if "|" in texts(item.items[1:-1]) or texts(item.items).count(r"\mid") > 1:
            raise Unreadable("bras and kets are not read", item.span, r"write x^\top A y")
        parts = self.listed(item.items, item.span, r"\mid")
        below = take_subscript(marks)
        if len(parts) == 1:
            return prefixes.moment(self, replace(item, text="expectation"), item.items, below)
        if len(parts) != 2:
            raise Unreadable("an inner product takes two terms", item.span)
        weight = () if texts(below) in ((), ("F",), ("2",)) else (self.parse(below, item.span),)
        return Syntax("inner", self.since(item.span), (*parts, *weight))

    def _command(self, item: Item) -> Syntax:
        if item.text == r"\matrix":
            blank = numeral("0", item.span)
            return self._block([[cell.items or blank for cell in row.items] for row in item.items], item.span)
        if item.text not in (r"\frac", r"\sqrt"):
            raise Unmodelled("binomials and cases are not checked", item.span)
        first = self.parse(item.items[0].items, item.span)
        if item.text == r"\frac":
            return Syntax("quotient", item.span, (first, self.parse(item.items[1].items, item.span)))
        if texts(item.items[1:]) not in ((), ("2",)):
            raise Unmodelled("only square roots are read", item.span, "write a power")
        return Syntax("root", item.span, (first,))

    def _without_braces(self, items: Items) -> Items:
        """Braces do not print, so they bracket no sum. Before a script they are read both ways."""
        found: list[Item] = []
        for at, item in enumerate(items):
            before, after = found[-1] if found else None, texts(items[at + 1 : at + 2])
            if item.text != "{" or not item.items or (before and operands.takes_argument(found)):
                found.append(item)
                continue
            inside = texts(item.items)
            follows_operand = before is not None and before.kind is not ItemKind.SIGN
            is_fragment = inside[-1] in (*_ADDITIVE, *_INFIXES) or inside[0] in _INFIXES
            stands_alone = (before is None or before.text == "+") and after in ((), ("+",), ("-",))
            is_loose = any(text in _ADDITIVE for text in inside[1:]) and not stands_alone
            matters = after in (("^",), ("_",), ("'",))
            if (
                is_fragment
                or (is_loose and not matters)
                or (follows_operand and inside[0] in _ADDITIVE)
                or (matters and self.choose(ambiguities.BRACES))
            ):
                found += self._without_braces(self.lexicon.resolved(item.items))
            else:
                found.append(item)
        return tuple(found)


def _paired(kind: str, left: Syntax, right: Syntax, choose: Callable[[Ambiguity], int]) -> Syntax:
    if kind == "hadamard" and "product" in (left.kind, right.kind) and choose(ambiguities.ENTRYWISE):
        *before, left = left.parts if left.kind == "product" else (left,)
        right, *after = right.parts if right.kind == "product" else (right,)
        return combined("product", [*before, combined(kind, [left, right]), *after])
    return combined(kind, [left, right])


def unexpected(item: Item) -> Unreadable:
    if item.text in UNSUPPORTED:
        return Unreadable(f"{UNSUPPORTED[item.text]} not checked", item.span)
    if item.kind is ItemKind.SCRIPT:
        return Unreadable("this script belongs to nothing", item.span)
    if item.text == r"\mid":
        return Unreadable("this bar has no partner", item.span, r"write \lvert and \rvert")
    return Unreadable(f"{item.text} is not expected here", item.span)
