"""An antiderivative between two limits: `[F]_a^b` and `F |_a^b`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from derive.reader.formula.choices import Ambiguity, Priority
from derive.reader.formula.parsing.cursor import Cursor
from derive.reader.formula.parsing.integrals import end_of_range
from derive.reader.formula.parsing.items import Item, ItemKind, Items, join, leaves, split, texts, unbraced
from derive.reader.formula.parsing.names import Name, is_transpose_mark
from derive.reader.formula.parsing.syntax import Syntax, combined

_REACH = Ambiguity("a + b |_0^1", Priority.EQUAL, ("the bar on the whole sum", "the bar on the last term"))
_POSITIONS = frozenset("ijklmn+-,")  # as in [v]_i^2, [x_i]_{i=1}^n and [a]_+^2


def has_limits(marks: Sequence[Item]) -> bool:
    return sorted(texts(marks)) == ["^", "_"]


def is_increment(parser: Cursor, bracket: Item, marks: Sequence[Item]) -> bool:
    """Whether the scripts of a square bracket are limits, and not an entry and a power."""
    if bracket.text != "[" or not has_limits(marks) or "," in texts(bracket.items):
        return False
    above, below = _limits(marks)
    head = split(below, "=")[0]
    if _POSITIONS.issuperset(texts(head)) or "," in texts(below) or not above:
        return False
    names = [Name(item) for item in leaves(bracket.items) if item.kind is ItemKind.LETTER]
    is_array = any(
        name.is_bold or parser.lexicon.table.meaning(name, parser.lexicon.when).sizes for name in names
    )
    may_be_entry = texts(above) in (("2",), ("-", "1")) or is_transpose_mark(above[0])
    is_plain = texts(below)[-1:] == ("0",) or r"\frac" in texts(bracket.items) or "=" in texts(below)
    if r"\int" in parser.lexicon.spelling:
        return texts(above) != (r"\top",) and (is_plain or not (is_array and may_be_entry))
    is_array |= any(name.is_capital and name.letter not in "FG" for name in names)
    return not is_array and (is_plain or not may_be_entry)


def _limits(marks: Sequence[Item]) -> list[Items]:
    """The upper one first."""
    return [unbraced(mark.items) for mark in sorted(marks, key=lambda mark: mark.text)]


def increment(parser: Cursor, body: Syntax, marks: Sequence[Item], *, is_bar: bool) -> Syntax:
    """It has a name if a limit names the variable, as `x = 0` does."""
    upper, lower = (split(limit, "=") for limit in _limits(marks))
    name = next((parser.lexicon.lone_name(limit[0]) for limit in (lower, upper) if limit[1:]), None)
    ends = (end_of_range(parser, limit[-1]) for limit in (lower, upper))
    is_open = is_bar and body.kind != "bracket"
    return Syntax("increment", parser.since(body.span), (body, *ends), "open" * is_open, name)


def under_bar(terms: list[Syntax], choose: Callable[[Ambiguity], int]) -> list[Syntax]:
    """The terms of a sum. A bar with no bracket may also cover those before its own."""
    for at, term in enumerate(terms):
        bar = term.parts[0] if term.kind == "negative" else term
        if not at or (bar.kind, bar.text) != ("increment", "open"):
            continue
        own, start = _letters(bar.parts[0]) - _letters(*bar.parts[1:]), at
        while start and own & _letters(terms[start - 1]) and not _has_binder(terms[start - 1]):
            start -= 1
        if start < at and not choose(_REACH):
            last = bar.parts[0] if bar is term else replace(term, parts=bar.parts[:1])
            body = combined("sum", [*terms[start:at], last])
            whole = replace(bar, span=join(body.span, bar.span), parts=(body, *bar.parts[1:]), text="")
            return under_bar([*terms[:start], whole, *terms[at + 1 :]], choose)
    return terms


def _letters(*trees: Syntax) -> set[str]:
    names = (part.name for tree in trees for part in tree.walk() if part.name)
    return {item.text for name in names for item in name.leaves}


def _has_binder(term: Syntax) -> bool:
    return any(part.kind in ("integral", "increment") for part in term.walk())
