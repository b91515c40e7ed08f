"""Instances of a recurrence: x_{t+1} = A x_t also gives x_1 = A x_0 and x_t = A x_{t-1}."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from derive.reader.formula.claims import Sides
from derive.reader.formula.parsing.items import Item, ItemKind, Items, group, leaves, numeral, texts, written
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.table import Table

_TIMES = frozenset("tkn")
_MOST_INSTANCES = 3
_SEPARATORS = (",", r"\mid", "(")


class _Time(NamedTuple):
    letter: str  # empty for a number
    shift: int


def instances(table: Table, step: Sides, premises: Sequence[Sides]) -> list[Sides]:
    """The definitions and premises, with their time index shifted to match a name in the step."""
    lexicon = Lexicon(table, table.now)
    wanted = [
        name
        for side in (step.lhs, step.rhs)
        for name, _ in lexicon.occurrences(side)
        if name.below or name.above
    ]
    if not wanted:
        return []
    defined = [
        (m.name, m.definition.body)
        for m in table.all()
        if m.definition and not (m.is_function or m.definition.index)
    ]
    supposed = [
        (name, each.rhs) for each in premises if each.sign == "=" and (name := lexicon.lone_name(each.lhs))
    ]
    known = {name.key for name, _ in (*defined, *supposed)}
    found: dict[str, Sides] = {}
    for name, body in (*supposed, *defined):
        for other in (other for other in wanted if other.key not in known and other.letter == name.letter):
            for letter, time in _moves(name, other):
                lhs = _moved(name.items, letter, time)
                if written(lhs, plain=True) == other.key and letter not in texts(
                    list(_outside_scripts(body))
                ):
                    found.setdefault(other.key, Sides(lhs, "=", _moved(body, letter, time)))
    return list(found.values())[:_MOST_INSTANCES]


def _moves(name: Name, other: Name) -> Iterator[tuple[str, _Time]]:
    """The substitutions for a time index that may turn `name` into `other`: t := 0 for x_{t+1} and x_1."""
    for ours in _times(name):
        for theirs in _times(other) if ours.letter in _TIMES else ():
            if theirs.letter in ("", ours.letter):
                yield ours.letter, _Time(theirs.letter, theirs.shift - ours.shift)


def _times(name: Name) -> Iterator[_Time]:
    for script in (name.below, name.above[0].items if texts(name.above) == ("(",) else ()):
        if script and (found := _time_at(script, 0)):
            yield found[0]


def _time_at(items: Items, at: int) -> tuple[_Time, int] | None:
    """The t, t + 1 or 2 that starts here, and where it ends."""
    first, *rest = texts(items[at : at + 3])
    is_shifted = len(rest) == 2 and rest[0] in ("+", "-") and rest[1].isdigit()
    end = at + 1 + 2 * is_shifted
    if (at and items[at - 1].text not in _SEPARATORS) or (
        end < len(items) and items[end].text not in _SEPARATORS
    ):
        return None
    if first.isdigit():
        return None if is_shifted else (_Time("", int(first)), end)
    return _Time(first, int("".join(rest)) if is_shifted else 0), end


def _moved(items: Items, letter: str, time: _Time, *, is_script: bool = False) -> Items:
    found: list[Item] = []
    at = 0
    while at < len(items):
        item = items[at]
        if is_script and item.text == letter:
            own = _time_at(items, at)
            spelled = _spelled(item, _Time(time.letter, time.shift + (own[0].shift if own else 0)))
            found += spelled if own else [group(spelled, item.span, "(")]
            at = own[1] if own else at + 1
        else:
            inside = _moved(item.items, letter, time, is_script=is_script or item.kind is ItemKind.SCRIPT)
            found.append(replace(item, items=inside) if inside else item)
            at += 1
    return tuple(found)


def _spelled(letter: Item, time: _Time) -> Items:
    sign = (Item(ItemKind.SIGN, "-" if time.shift < 0 else "+", letter.span),)
    number = numeral(str(abs(time.shift)), letter.span)
    if time.letter:
        return (letter, *sign, *number) if time.shift else (letter,)
    return (*sign, *number) if time.shift < 0 else number


def _outside_scripts(items: Items) -> Iterator[Item]:
    """The items outside scripts, and those under a Σ or the like, which may bind the letter."""
    for before, item in zip((None, *items), items, strict=False):
        if item.kind is not ItemKind.SCRIPT:
            yield item
            yield from _outside_scripts(item.items)
        elif before and before.kind is ItemKind.SIGN:
            yield from leaves(item.items)
