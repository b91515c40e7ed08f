"""Formulas given as plain strings, for Python callers."""

import re
from collections.abc import Iterable
from functools import reduce

from derive.language import Claim, Term
from derive.reader.formula import readings
from derive.reader.formula.claims import Sides
from derive.reader.formula.cues import Cues
from derive.reader.formula.elaboration.law_claims import DISTRIBUTED, PERPENDICULAR
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing.items import ItemKind, split
from derive.reader.formula.parsing.lexer import items_of
from derive.reader.formula.parsing.vocabulary import NO_MACROS, SIGNS
from derive.reader.formula.results import Reading, StatementOrigin
from derive.reader.formula.scope import SymbolScope
from derive.reader.macros.expander import expand
from derive.reader.macros.stream import MacroError
from derive.reader.tokens import Source, Token, scan, without_comments
from derive.session import cached

_COMMAND = re.compile(r"\\[a-zA-Z@]+")


def _tokens(source: Source) -> list[Token]:
    tokens = without_comments(scan(source.whole))
    if NO_MACROS.issuperset(_COMMAND.findall(source.text)) and source.text.isascii():
        return tokens
    try:
        return expand(tokens)
    except MacroError as error:
        raise Unreadable(str(error)) from None


@cached(maxsize=1024)
def _after(scope: SymbolScope, statement: str) -> SymbolScope:
    """Cached, since callers check many steps under the same first statements."""
    source = Source(statement)
    return scope.state_anew(_tokens(source), StatementOrigin(statement, source.whole))


def read_scope(given: Iterable[str]) -> SymbolScope:
    """The scope after these statements. Raises `Unreadable` or `ShapeClash`."""
    return reduce(_after, [given] if isinstance(given, str) else given, SymbolScope())


def read_readings(
    latex: str, given: Iterable[str] = (), *, by_convention: bool = False
) -> tuple[Reading, ...]:
    """Every reading of one relation, the likeliest first. Raises `Unreadable`."""
    items = items_of(_tokens(Source(latex)))
    for sign in (DISTRIBUTED, PERPENDICULAR):
        if len(halves := [*filter(None, parts := split(items, sign))]) == 2:
            law, cues = Sides(halves[0], sign, halves[1]), Cues(says_independent=len(parts) > 2)
            return readings.readings(read_scope(given).table, law, (), cues, by_convention=by_convention)
    signs = [item.text for item in items if item.kind is ItemKind.SIGN and item.text in SIGNS]
    sides = split(items, *signs)
    if len(signs) != 1 or not all(sides):
        raise Unreadable("a claim is two sides with one relation sign between them")
    step = Sides(sides[0], SIGNS[signs[0]], sides[1])
    return readings.readings(read_scope(given).table, step, (), by_convention=by_convention)


def read_claim(latex: str, given: Iterable[str] = ()) -> Claim:
    """The likeliest reading of one relation. Raises `Unreadable` or `ShapeClash`."""
    reading = read_readings(latex, given)[0]
    if reading.claim is None:
        raise reading.clash or Unreadable("the claim has no reading")
    for doubt in reading.wholes:
        raise Unreadable(doubt.text, doubt.span)
    return reading.claim


def read_term(latex: str, given: Iterable[str] = ()) -> Term:
    """The likeliest reading of one expression. Raises `Unreadable` or `ShapeClash`."""
    return read_scope(given).term(_tokens(Source(latex)))
