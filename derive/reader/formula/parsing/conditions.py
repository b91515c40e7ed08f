r"""What a moment is given: after its bar, after the bar of `E_{Y \mid X}`, or by the time of `E_t`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive.reader.formula.errors import Unmodelled
from derive.reader.formula.parsing import event_marks, events
from derive.reader.formula.parsing.cursor import Cursor
from derive.reader.formula.parsing.items import Item, ItemKind, Items, leaves, split, texts, unbraced, written
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.syntax import Syntax, combined, symbol
from derive.reader.formula.parsing.vocabulary import MOMENTS
from derive.reader.tokens import Span


def after_bars(parser: Cursor, listed: Sequence[Items], span: Span) -> tuple[Syntax, ...] | None:
    """None if they are not read."""
    if listed[1:] or any(";" in texts(part) for part in listed):
        return None
    parts = _with_pasts([each for part in listed for each in split(part, ",")])
    if any(r"\dots" in texts(part) for part in parts):
        return None
    try:
        return tuple(_condition(parser, each, span) for each in parts)
    except Unmodelled:
        return None


def _condition(parser: Cursor, items: Items, span: Span) -> Syntax:
    if event_marks.is_event(items, parser.lexicon.is_event):
        return Syntax("observed", span, (events.indicator_of(parser, items, span),))
    name = event_marks.lone_name(items)
    if name and texts(name.below[1:2]) == (":",) and not parser.lexicon.is_known(name):
        return Syntax("past", span, name=name)
    return parser.parse(items, span)


def _with_pasts(parts: list[Items]) -> list[Items]:
    r"""With `x_{1:t}` for `x_1, x_2, \dots, x_t`, in either order."""
    for at, part in enumerate(parts[1:-1], 1):
        before, after = event_marks.lone_name(parts[at - 1]), event_marks.lone_name(parts[at + 1])
        if texts(part) != (r"\dots",) or not (before and after) or before.stem.key != after.stem.key:
            continue
        names = [event_marks.lone_name(each) for each in parts]
        own = {k: name for k, name in enumerate(names) if name and name.stem.key == after.stem.key}
        first, last = own[min(own)], own[max(own)]
        first, last = (first, last) if texts(first.below) in (("0",), ("1",)) else (last, first)
        if texts(first.below) in (("0",), ("1",)) and last.below:
            past = replace(last, below=(*first.below, Item(ItemKind.SIGN, ":", part[0].span), *last.below))
            return _with_pasts(
                [past.items, *(each for k, each in enumerate(parts) if k != at and k not in own)]
            )
    return parts


def in_subscript(parser: Cursor, below: Items, span: Span) -> tuple[Syntax, ...]:
    """The conditions that a subscript gives, if that is all that it does."""
    below = unbraced(below)
    if texts(below[:1]) in (("t",), ("k",)) and _is_time(parser, below):
        return (symbol(Name(Item(ItemKind.LETTER, r"\mathcal{F}", span), below), span),)
    averaged, *given = split(below, r"\mid")
    is_plain = all(item.kind in (ItemKind.LETTER, ItemKind.SCRIPT) or item.text == "," for item in averaged)
    if (
        len(given) != 1
        or not averaged
        or not is_plain
        or not all(map(parser.lexicon.lone_name, split(given[0], ",")))
    ):
        return ()
    return after_bars(parser, given, span) or ()


def _is_time(parser: Cursor, below: Items) -> bool:
    """t or t − 1, where t only counts and something changes with it. E_k may also average over a random k."""
    clock, lexicon = Name(below[0]), parser.lexicon
    is_shifted = len(below) == 3 and below[1].text in "+-" and below[2].kind is ItemKind.NUMERAL
    meaning = lexicon.table.meaning(clock, lexicon.when)
    if (below[1:] and not is_shifted) or meaning.is_random or clock.key in lexicon.values:
        return False
    return clock.key == "t" or any(f"{clock.key}{sign}1" in lexicon.spelling for sign in "+-")


def over_values(series: Syntax) -> Syntax:
    """Σₓ g(x) P(X = x) as E g(X). Any other sum stays as it is."""
    if series.kind != "series" or series.text != r"\sum" or series.parts[1:] or series.name is None:
        return series
    if series.script and texts(series.script[:1]) != (r"\in",):
        return series
    value, body = series.name, series.parts[0].inner
    factors = list(body.parts) if body.kind in ("product", "dots") else [body]
    for at, mass in enumerate(factor.inner for factor in factors):
        if mass.kind != "expectation" or not (found := _without_value(mass.parts[0], value)):
            continue
        (variable, rest), (_, given, over) = found, mass.parts
        parts = [_at_variable(each, value, variable) for each in (*factors[:at], *rest, *factors[at + 1 :])]
        is_in_range = not series.script or variable.named.letter.upper() in written(series.script).upper()
        kept = [part for part in parts if part]
        if len(kept) == len(parts) and is_in_range and not _holds(given, value):
            operand = combined("product", kept or [Syntax("number", series.span, text="1")])
            return Syntax("expectation", series.span, (operand, given, over))
    return series


def _without_value(operand: Syntax, value: Name) -> tuple[Syntax, list[Syntax]] | None:
    """The X and the other factors of an operand with the indicator of X = x."""
    factors = list(operand.parts) if operand.kind == "product" else [operand]
    for at, factor in enumerate(factors):
        event = factor.parts[0] if factor.kind == "indicator" else factor
        conjuncts = event.parts if event.kind == "intersection" else (event,)
        for own in (each for each in conjuncts if _variable_of(each, value)):
            others = [Syntax("indicator", each.span, (each,)) for each in conjuncts if each is not own]
            return own.parts[0], [*factors[:at], *others, *factors[at + 1 :]]
    return None


def _variable_of(event: Syntax, value: Name) -> Name | None:
    is_equation = event.kind == "event" and event.text == "=" and all(p.kind == "symbol" for p in event.parts)
    return event.parts[0].name if is_equation and event.parts[1].named.key == value.key else None


def _holds(syntax: Syntax, value: Name) -> bool:
    return any(part.name and value.letter in texts(part.name.leaves) for part in syntax.walk())


def _at_variable(syntax: Syntax, value: Name, variable: Syntax) -> Syntax | None:
    """With X for x. None if x stands in a moment that is not given X = x, or is hidden in a name."""
    if not _holds(syntax, value):
        return syntax
    if syntax.kind == "symbol" and syntax.named.key == value.key:
        return variable
    if syntax.kind == "symbol" and syntax.named.applied and value.letter not in syntax.named.script_letters:
        spelled = {
            leaf: variable.named.key for leaf in leaves(syntax.named.applied) if leaf.text == value.key
        }
        return replace(syntax, name=syntax.named.respelled(spelled, ItemKind.LETTER), source=())
    if syntax.kind == "observed" and _variable_of(syntax.parts[0].parts[0], value):
        return syntax.parts[0].parts[0].parts[0]
    if syntax.kind in MOMENTS:
        observed = (each.parts[0].parts[0] for each in syntax.parts[-2].parts if each.kind == "observed")
        if not any((own := _variable_of(each, value)) and own.key == variable.named.key for each in observed):
            return None
    parts = [_at_variable(part, value, variable) for part in syntax.parts]
    kept = tuple(part for part in parts if part)
    is_plain = syntax.kind not in ("symbol", "whole", "series") and len(kept) == len(parts)
    return (
        replace(syntax, parts=kept, name=syntax.name if syntax.kind == "call" else None, source=())
        if is_plain
        else None
    )
