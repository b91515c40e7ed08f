"""The scripts that follow a factor: transposes, inverses, powers and entries."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from derive.reader.formula import ambiguities
from derive.reader.formula.choices import Ambiguity
from derive.reader.formula.meanings import SymbolInfo
from derive.reader.formula.parsing.cursor import Cursor
from derive.reader.formula.parsing.items import Item, ItemKind, Items, join, numeral, texts, unbraced
from derive.reader.formula.parsing.names import Name, is_transpose_mark
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.parsing.vocabulary import UPRIGHT

_ADJOINTS = frozenset({"*", r"\star"})
PSEUDO_INVERSES = (("+",), (r"\dagger",))


def applied(parser: Cursor, base: Syntax, marks: Sequence[Item]) -> Syntax:
    """`base` with its transposes, powers and entries."""
    if marks and not base.source:
        taken = parser.items[parser.start : parser.at]
        base.source = base.named.items if base.kind == "symbol" else tuple(i for i in taken if i not in marks)
    for mark in marks:
        span, source = join(base.span, mark.span), (*base.source, mark)
        if mark.text == "_" and texts(unbraced(mark.items)) == ("+",) and base.kind == "bracket":
            base = Syntax("ReLU", span, (base,), source=source)
            continue
        if mark.text == "_":
            base = Syntax("entry", span, (base,), script=unbraced(mark.items), source=source)
            continue
        whole = base.named.with_script(mark) if base.kind == "symbol" else None
        if _is_adjoint(unbraced(mark.items)):
            name = Name(Item(ItemKind.WHOLE, "", span, source))
            base = Syntax("whole", span, text="a star is not read", name=name, source=source)
            continue
        raised = _raised(parser, base, unbraced(mark.items) or (mark,))
        base = Syntax(raised.kind, span, raised.parts, raised.text, whole, raised.script, source)
    return base


def with_adjoints(parser: Cursor) -> Items:
    """The items with A^* and (AB)^* as transposes, if that reading is chosen; else nothing."""
    found: list[Item] = []
    lexicon, is_changed = parser.lexicon, False
    for item in parser.items:
        above = unbraced(item.items)
        if item.text == "^" and found and texts(above) in (("*",), (r"\dagger", "*"), ("-", "*")):
            name = Name(found[-1])
            is_matrix = (
                found[-1].kind is ItemKind.LETTER
                and name.is_capital
                and not lexicon.is_known(name.with_script(item))
            )
            is_shown = name.key in lexicon.values or above[1:] or ")^*" in lexicon.spelling
            if (found[-1].kind is ItemKind.GROUP or (is_matrix and is_shown)) and parser.choose(
                ambiguities.STAR
            ):
                found.append(replace(item, items=(*above[:-1], replace(above[-1], text=r"\top"))))
                is_changed = True
                continue
        found.append(item)
    return tuple(found) if is_changed else ()


def _is_adjoint(above: Items) -> bool:
    return bool(above) and not _ADJOINTS.isdisjoint((above[0].text, above[-1].text))


def _raised(parser: Cursor, base: Syntax, above: Items) -> Syntax:
    span, written = base.span, texts(above)
    if written in PSEUDO_INVERSES:
        return Syntax("pseudo-inverse", span, (base,), written[0])
    if len(above) == 1 and is_transpose_mark(above[0]):
        is_letter = above[0].kind is ItemKind.LETTER and above[0].font != UPRIGHT
        text = above[0].text if is_letter or written == ("'",) else ""
        return Syntax("transpose", span, (base,), text, script=above)
    if is_transpose_mark(above[0]) and (written[1:] in (("-", "1"), ("^",))) and written[0] != "t":
        transpose = _raised(parser, base, above[:1])  # A^{T -1}, or A^{T^{-1}}
        return _raised(parser, transpose, above[1].items or above[1:])
    last, rest = above[-1], above[:-1]
    follows_number = rest and all(item.kind is ItemKind.NUMERAL or item.text in "-/+" for item in rest)
    is_marked = last.text in (r"\top", "'") or last.font == UPRIGHT
    if is_transpose_mark(last) and (
        is_marked or (follows_number and written[0] in "-+" and _transposes(parser, last))
    ):
        power = _raised(parser, base, (*rest, *numeral("1", last.span)) if texts(rest) == ("-",) else rest)
        return Syntax(
            "transpose", span, (power,), "t" if last.text == "t" and not is_marked else "", script=(last,)
        )
    is_plus_half = written[0] == "+" and not {"/", r"\frac"}.isdisjoint(written)  # may be (A⁺)^{1/2}
    return Syntax("power", span, (base, parser.parse(above, above[0].span)), script=above * is_plus_half)


def _transposes(parser: Cursor, letter: Item) -> bool:
    """Whether the T of A^{-T} is a transpose."""
    meaning = parser.lexicon.table.declared(Name(letter), parser.lexicon.when)
    return not (meaning and meaning.is_scalar and takes_as_exponent(parser.choose, meaning))


def takes_as_exponent(choose: Callable[[Ambiguity], int], scalar: SymbolInfo) -> bool:
    """Whether ^T or ^t is a power, where that letter is also a scalar. T is often a number of periods."""
    if scalar.name.letter == "T":
        return bool(choose(ambiguities.POWER_T)) if scalar.is_dimension else not choose(ambiguities.SCALAR_T)
    return not (scalar.is_dimension and choose(ambiguities.SCALAR_T))
