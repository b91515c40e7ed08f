"""The end of every statement: what it has made stale in the table is read again."""

from __future__ import annotations

from dataclasses import replace

from derive.reader.formula import hypotheses
from derive.reader.formula.alone import finished
from derive.reader.formula.choices import Chooser
from derive.reader.formula.drafting import facts, symbols
from derive.reader.formula.drafting.session import Session
from derive.reader.formula.stating.declaring import is_alias
from derive.reader.formula.stating.heads import head_of
from derive.reader.formula.table import Definition, Fact, Finished, Meaning, Table


def update(table: Table) -> None:
    """Aliases go first, as they change shapes; and definitions before the hypotheses that use them."""
    while any(_becomes_alias(table, fact) for fact in list(table.stale) if isinstance(fact, Fact)):
        pass
    stale, table.stale = table.stale, {}
    for source in stale:
        if isinstance(source, Meaning) and source in table.meanings[source.slot]:
            _update_value(table, source)
    for source in stale:
        if isinstance(source, Fact) and table.facts[source]:
            _update_fact(table, source)


def _becomes_alias(table: Table, fact: Fact) -> bool:
    """An equation whose letters have since become dimensions now makes shapes fit."""
    for side, other in (fact.parts, fact.parts[::-1]) if fact.form == "=" and table.facts[fact] else ():
        head = head_of(table, side) if len(side) == 1 else None
        old = head and table.meaning(head.name, fact.when)
        if old and not old.definition and is_alias(table, old, other):
            table.amend(old, replace(old, definition=Definition(other, fact.when), origins=(fact.origin,)))
            table.facts[fact] = None
            return True
    return False


def _update_value(table: Table, meaning: Meaning) -> None:
    """Dimensions, functions and indexed families have no value of their own to keep."""
    definition = meaning.definition
    if meaning.is_dimension or (definition and (definition.parameters or definition.index)):
        return
    table.values[meaning] = None
    session = Session(
        table, Chooser(), [definition.body] if definition else (), is_stating=True, is_rough=True
    )
    span = meaning.name.head.span
    alone = finished(session, lambda: symbols.value(session.context(meaning.since), meaning, span))
    table.keep(meaning, Finished(None, alone.uses) if session.has_derivative else alone)


def _update_fact(table: Table, fact: Fact) -> None:
    session = Session(table, Chooser(), fact.parts, is_stating=True, is_rough=True)
    hypotheses.record(table, fact, finished(session, lambda: facts.statement(session, fact)))
