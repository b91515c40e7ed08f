"""Dots in sums, products, tuples and matrices. Each run becomes one term with an index."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from derive.reader.formula.parsing.items import Item, ItemKind, Items, extent, group, letters, texts
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.names import HEADS, Name
from derive.reader.formula.parsing.patterns import Pattern, pattern

DOTS = r"\dots"
ROW, COLUMN = r"\row", r"\column"  # commands with a term, a letter, and its first and last values
_TIMES = (r"\cdot", r"\times")
_LETTERS = ("k", "j", "i", "l", r"\ell", "s", "u")


def as_series(lexicon: Lexicon, items: Items) -> Items:
    """With a Σ for each a₁ + … + aₙ and a Π for each a₁ ⋯ aₙ. Empty if some dots show no pattern."""
    starts = [at for at, item in enumerate(items) if at and item.text in ("+", "-")]
    terms = [items[start:end] for start, end in zip([0, *starts], [*starts, len(items)], strict=True)]
    signs = [term[: term[0].text in ("+", "-")] for term in terms]
    run = [term[len(sign) :] for term, sign in zip(terms, signs, strict=True)]
    while (DOTS,) in (spelled := [*map(texts, run)]):
        gap = spelled.index((DOTS,))
        found = _letter(lexicon, items, *run) and pattern(
            run, gap, *_letter(lexicon, items, *run), needs_two=False
        )
        if not (found and found.first):
            return ()
        if len({texts(sign) == ("-",) for sign in signs[found.start : found.stop]}) > 1:
            return ()
        run[found.start : found.stop] = [(_series(r"\sum", found),)]
        del signs[found.start + 1 : found.stop]
    run = [_as_product(lexicon, term) if DOTS in texts(term) else term for term in run]
    return (
        tuple(item for pair in zip(signs, run, strict=True) for part in pair for item in part)
        if all(run)
        else ()
    )


def _as_product(lexicon: Lexicon, term: Items) -> Items:
    """f(1) ⋯ f(n) has calls for its factors, and n(n − 1) ⋯ 1 has not."""
    if any(item.kind is ItemKind.SIGN and item.text not in (DOTS, *_TIMES) for item in term):
        return ()
    for has_calls in (True, False) if (letter := _letter(lexicon, term)) else ():
        run: list[Items] = []
        for before, item in zip((None, *term), term, strict=False):
            is_call = has_calls and item.text == "(" and bool(run) and run[-1][0].kind in HEADS
            if before and (item.kind is ItemKind.SCRIPT or (is_call and before.kind is not ItemKind.SIGN)):
                run[-1:] = [(*(run[-1] if run else ()), item)]
            elif item.text not in _TIMES:
                run.append((item,))
        spelled = [*map(texts, run)]
        found = pattern(run, spelled.index((DOTS,)), *letter) if spelled.count((DOTS,)) == 1 else None
        if found and found.first and not _may_be_matrix(lexicon, found.term, found.letter):
            run[found.start : found.stop] = [(_series(r"\prod", found),)]
            dot = (Item(ItemKind.SIGN, _TIMES[0], term[0].span),)
            are_apart = any(text in _TIMES for text in texts(term))
            parts = (dot * (at > 0 and (are_apart or at == found.start)) + f for at, f in enumerate(run))
            return tuple(item for part in parts for item in part)
    return ()


def _may_be_matrix(lexicon: Lexicon, term: Items, letter: Item) -> bool:
    """The order of A₁ ⋯ Aₙ matters, and that of a Π does not. The value of P(A₁) is no matrix."""
    if term[0].kind in HEADS and "(" in texts(term):
        return False
    index = (replace(letter, text="i"),)
    members = (
        Name(head, index) for head, script in pairwise(term) if head.kind in HEADS and script.text == "_"
    )
    brackets = (item.items for item in term if item.text in ("(", "[") and item.items)
    is_own = any((name.is_capital or name.is_bold) and not lexicon.is_scalar(name) for name in members)
    return is_own or any(_may_be_matrix(lexicon, inside, letter) for inside in brackets)


def _series(sign: str, found: Pattern) -> Item:
    span = extent(found.term)
    start = (found.letter, Item(ItemKind.SIGN, "=", span), *found.first)
    ends = (Item(ItemKind.SCRIPT, "_", span, start), Item(ItemKind.SCRIPT, "^", span, found.last))
    return group(
        (Item(ItemKind.SIGN, sign, span), *ends, group(found.term, span, "(")), found.letter.span, "("
    )


def _letter(lexicon: Lexicon, *formulas: Items) -> Items:
    """An index that none of the formulas holds, if there is one."""
    taken = {letter for items in (*formulas, *lexicon.context) for letter in letters(items)}
    spare = [letter for letter in _LETTERS if letter not in taken and not lexicon.table.meanings[letter]]
    return tuple(Item(ItemKind.LETTER, letter, extent(formulas[0])) for letter in spare[:1])


def has_dots(rows: Sequence[Sequence[Items]]) -> bool:
    return any(texts(cell) == (DOTS,) for row in rows for cell in row)


def collapsed(lexicon: Lexicon, rows: Sequence[Sequence[Items]]) -> list[list[Items]]:
    """With one cell for each run of cells, and then for a run of rows. Empty if there is no pattern."""
    cells = [cell for row in rows for cell in row if cell]
    across = _letter(lexicon, *cells)
    down = _letter(lexicon, *cells, across)
    if not down:
        return []
    span = down[0].span
    lines: list[Items] = []
    for row in rows:
        is_gap = has_dots([row]) and all(texts(cell) in ((DOTS,), ("0",)) for cell in row)
        if is_gap and rows[1:] and texts(row[0]) == (DOTS,):
            lines.append(row[0])
        elif run := _spread(ROW, list(row), across[0]):
            line = group(tuple(group(cell, span) for cell in run), span)
            lines.append((Item(ItemKind.COMMAND, r"\matrix", span, (line,)),))
        else:
            return []
    return [[line] for line in _spread(COLUMN, lines, down[0])]


def _spread(command: str, run: list[Items], letter: Item) -> list[Items]:
    while (DOTS,) in (spelled := [*map(texts, run)]):
        if not (found := pattern(run, spelled.index((DOTS,)), letter)):
            return []
        parts = (found.term, (letter,), found.first, found.last)
        spread = Item(
            ItemKind.COMMAND, command, letter.span, tuple(group(p, letter.span) for p in parts if p)
        )
        run[found.start : found.stop] = [(spread,)]
    return run
