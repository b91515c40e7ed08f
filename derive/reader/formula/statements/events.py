r"""Statements that A is an event or X a random variable, `A \subseteq B`, and `A \cap B = \emptyset`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing import event_marks
from derive.reader.formula.parsing.items import Item, ItemKind, Items, extent, group, numeral, split, texts
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.results import StatementOrigin, Usage
from derive.reader.formula.statements import declarations
from derive.reader.formula.statements.hypotheses import suppose
from derive.reader.formula.table import Table

_EMPTY = ((r"\emptyset",), (r"\varnothing",))
_SUBSETS, _SUPERSETS = (r"\subset", r"\subseteq"), (r"\supset", r"\supseteq")


def declare(table: Table, subjects: Sequence[Items], origin: StatementOrigin) -> None:
    for subject in subjects:
        if (name := event_marks.lone_name(subject)) is None:
            raise Unreadable("only a name can be declared an event", extent(subject))
        if Usage.EVENT not in (old := table.meaning(name, table.now)).usage or not old.is_declared:
            declarations.declare(table, name, (), origin)
            old = table.meaning(name, table.now)
            table.amend(old, replace(old, usage=old.usage & ~Usage.FIXED | Usage.EVENT, randomised=origin))


def declare_variables(table: Table, subjects: Sequence[Items], origin: StatementOrigin) -> None:
    """A random variable is a scalar, unless a shape or the notation says otherwise."""
    lexicon = Lexicon(table, table.now)
    for name in filter(None, map(event_marks.lone_name, subjects)):
        usage = table.meaning(name, table.now).usage | table.meaning(name.stem, table.now).usage
        if not (lexicon.has_value(name) or name.is_bold or Usage.ARRAY in usage):
            old = table.meaning(name, table.now)
            table.amend(old, replace(old, sizes=(), is_implied=True, origins=(origin,)))


def disjoint(table: Table, subjects: Sequence[Items], origin: StatementOrigin) -> None:
    if len(subjects) < 2 or not all(_are_events(table, each) for each in subjects):
        raise Unreadable("`disjoint` is read of two or more events", origin.span)
    for left, right in combinations(subjects, 2):
        _never(table, _joined(left, r"\cap", right), origin)


def stated(table: Table, items: Items, origin: StatementOrigin) -> bool:
    """Whether the formula is a relation between events. If so, it has been entered."""
    signs = [item.text for item in items if item.text in ("=", *_SUBSETS, *_SUPERSETS)]
    if len(signs) != 1 or not all(sides := split(items, *signs)) or not _are_events(table, sides[0]):
        return False
    left, right = sides[::-1] if signs[0] in _SUPERSETS else sides
    if signs != ["="] and _are_events(table, left) and _are_events(table, right):
        _never(table, _joined(left, r"\setminus", right), origin)
    elif signs == ["="] and texts(right) in _EMPTY:
        _never(table, left, origin)
    else:
        return False
    return True


def _are_events(table: Table, items: Items) -> bool:
    names, lexicon = list(event_marks.event_names(items)), Lexicon(table, table.now)
    return bool(names) and all(map(lexicon.is_event, names)) and event_marks.is_event(items, lexicon.is_event)


def _joined(left: Items, sign: str, right: Items) -> Items:
    span = extent(left)
    return group(left, span, "("), Item(ItemKind.SIGN, sign, span), group(right, extent(right), "(")


def _never(table: Table, event: Items, origin: StatementOrigin) -> None:
    span = extent(event)
    table.now += 1
    suppose(table, "=", ((*numeral("1", span), group(event, span, r"\{")), numeral("0", span)), origin)
