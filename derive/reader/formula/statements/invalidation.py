"""After each statement, elaborating again the entries of the table that it made stale."""

from dataclasses import replace

from derive.reader.formula import relevance
from derive.reader.formula.choices import Chooser
from derive.reader.formula.elaboration import facts, symbols
from derive.reader.formula.elaboration.context import Context
from derive.reader.formula.elaboration.state import ElaborationState
from derive.reader.formula.meanings import Definition, SymbolInfo
from derive.reader.formula.standalone import standalone_result
from derive.reader.formula.statements.declarations import is_alias
from derive.reader.formula.statements.heads import head_of
from derive.reader.formula.table import Standalone, StoredHypothesis, Table


def update(table: Table) -> None:
    """Aliases go first, as they change shapes; and definitions before the hypotheses that use them."""
    while any(
        _becomes_alias(table, fact) for fact in list(table.stale) if isinstance(fact, StoredHypothesis)
    ):
        pass
    stale, table.stale = table.stale, {}
    for source in stale:
        if isinstance(source, SymbolInfo) and source in table.meanings[source.slot]:
            _update_value(table, source)
    for source in stale:
        if isinstance(source, StoredHypothesis) and table.facts[source]:
            _update_fact(table, source)


def _becomes_alias(table: Table, fact: StoredHypothesis) -> bool:
    """Turn `n = p + q` into a definition of n, once its letters are known to be dimensions."""
    for side, other in (fact.parts, fact.parts[::-1]) if fact.form == "=" and table.facts[fact] else ():
        head = head_of(table, side) if len(side) == 1 else None
        old = head and table.meaning(head.name, fact.when)
        if old and not old.definition and is_alias(table, old, other):
            table.amend(old, replace(old, definition=Definition(other, fact.when), origins=(fact.origin,)))
            table.facts[fact] = None
            return True
    return False


def _update_value(table: Table, meaning: SymbolInfo) -> None:
    """Elaborate a symbol again. Dimensions, functions and indexed families are not cached."""
    definition = meaning.definition
    if meaning.is_dimension or (definition and (definition.parameters or definition.index)):
        return
    table.values[meaning] = None
    state = ElaborationState(
        table, Chooser(), [definition.body] if definition else (), is_stating=True, is_rough=True
    )
    span = meaning.name.head.span
    cached = standalone_result(state, lambda: symbols.value(Context.at(state, meaning.since), meaning, span))
    table.keep(meaning, Standalone(None, cached.uses) if state.has_derivative else cached)


def _update_fact(table: Table, fact: StoredHypothesis) -> None:
    state = ElaborationState(table, Chooser(), fact.parts, is_stating=True, is_rough=True)
    relevance.record(table, fact, standalone_result(state, lambda: facts.statement(state, fact)))
