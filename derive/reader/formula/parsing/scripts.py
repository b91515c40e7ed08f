"""The scripts that follow a factor: transposes, inverses, powers and entries."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from derive.reader.formula import ambiguities
from derive.reader.formula.choices import Ambiguity
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing.items import Item, Items, Kind, join, numeral, texts, unbraced
from derive.reader.formula.parsing.names import Name, is_transpose_mark
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import UPRIGHT

if TYPE_CHECKING:
    from derive.reader.formula.parsing.parser import Parser
    from derive.reader.formula.table import Meaning

PSEUDO_INVERSES = (("+",), (r"\dagger",))


def applied(parser: Parser, base: Syntax, marks: Sequence[Item]) -> Syntax:
    """`base` with its transposes, powers and entries."""
    for mark in marks:
        span = join(base.span, mark.span)
        if mark.text == "_":
            base = Syntax("entry", span, (base,), script=unbraced(mark.items))
            continue
        whole = base.named.with_script(mark) if base.kind == "symbol" else None
        raised = _raised(parser, base, unbraced(mark.items) or (mark,))
        base = Syntax(raised.kind, span, raised.parts, raised.text, whole, raised.script)
    return base


def _raised(parser: Parser, base: Syntax, above: Items) -> Syntax:
    span, written = base.span, texts(above)
    if written in PSEUDO_INVERSES:
        return Syntax("pseudo-inverse", span, (base,), written[0])
    if len(above) == 1 and is_transpose_mark(above[0]):
        is_letter = above[0].kind is Kind.LETTER and above[0].font != UPRIGHT
        text = above[0].text if is_letter or written == ("'",) else ""
        return Syntax("transpose", span, (base,), text, script=above)
    if is_transpose_mark(above[0]) and (written[1:] in (("-", "1"), ("^",))) and written[0] != "t":
        transpose = _raised(parser, base, above[:1])  # A^{T -1}, or A^{T^{-1}}
        return _raised(parser, transpose, above[1].items or above[1:])
    last, rest = above[-1], above[:-1]
    follows_number = rest and all(item.kind is Kind.NUMERAL or item.text in "-/+" for item in rest)
    is_marked = last.text in (r"\top", "'") or last.font == UPRIGHT
    if is_transpose_mark(last) and (
        is_marked or (follows_number and written[0] in "-+" and _transposes(parser, last))
    ):
        power = _raised(parser, base, (*rest, *numeral("1", last.span)) if texts(rest) == ("-",) else rest)
        return Syntax(
            "transpose", span, (power,), "t" if last.text == "t" and not is_marked else "", script=(last,)
        )
    if any(item.text in ("*", r"\star") for item in above[:1]):
        raise Unreadable("a star on a bracket is not read", above[0].span, r"for a transpose, write ^\top")
    return Syntax("power", span, (base, parser.parse(above, above[0].span)))


def _transposes(parser: Parser, letter: Item) -> bool:
    """Whether the T of A^{-T} is a transpose."""
    meaning = parser.lexicon.table.declared(Name(letter), parser.lexicon.when)
    return not (meaning and meaning.is_scalar and takes_as_exponent(parser.choose, meaning))


def takes_as_exponent(choose: Callable[[Ambiguity], int], scalar: Meaning) -> bool:
    """Whether ^T or ^t is a power, where that letter is also a scalar. T is often a number of periods."""
    if scalar.name.letter == "T":
        return bool(choose(ambiguities.POWER_T)) if scalar.is_dimension else not choose(ambiguities.SCALAR_T)
    return not (scalar.is_dimension and choose(ambiguities.SCALAR_T))
