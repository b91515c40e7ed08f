"""Reading a statement or a term on its own, apart from any step."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from derive import language as L
from derive.reader.formula.choices import Chooser, Inapplicable
from derive.reader.formula.drafting.drafts import Draft
from derive.reader.formula.drafting.hindsight import Hindsight, explore_keeping
from derive.reader.formula.drafting.session import Session, present
from derive.reader.formula.errors import FormulaError, Unmodelled, Unreadable
from derive.reader.formula.parsing.items import Items
from derive.reader.formula.parsing.syntax import symbol
from derive.reader.formula.table import Finished, Meaning, Pinned, Table


class Viable(NamedTuple):
    """The likeliest reading of a statement or a term, and the options on which all its readings agree."""

    session: Session
    draft: Draft
    is_settled: bool
    pinned: Pinned


def viable(
    table: Table, formulas: Sequence[Items], read: Callable[[Session], Draft], *, is_lenient: bool = False
) -> Viable:
    """Raises `FormulaError` if no reading has a meaning."""

    def attempt(chooser: Chooser, hindsight: Hindsight) -> tuple[Session, Draft, bool, L.Node]:
        session = Session(
            table, chooser, formulas, hindsight=hindsight, is_stating=True, is_lenient=is_lenient
        )
        draft = read(session)
        is_settled = session.is_settled(draft)
        session.solve(draft.span)
        return session, draft, is_settled, draft.term

    explored = explore_keeping(lambda chooser, hindsight: hindsight.run(partial(attempt, chooser, hindsight)))
    if explored.clash:
        raise explored.clash
    (first, (session, draft, is_settled, _)), *others = explored.readings
    agreed = {
        a: option for a, option in first.made.items() if all(c.made.get(a) == option for c, _ in others)
    }
    return Viable(session, draft, is_settled and not others, agreed)


def finished(session: Session, read: Callable[[], Draft]) -> Finished:
    """What `read` gives in a new session, with the first option of each choice that is not pinned."""
    uses: tuple[Meaning, ...] = ()
    try:
        draft = read()
        uses = tuple(draft.meanings)
        if session.is_settled(draft):
            session.solve(draft.span)
            return session.finished(draft)
    except (Inapplicable, Unmodelled):
        pass
    except FormulaError as error:
        return Finished(None, uses, error=error)
    return Finished(None, uses)


def first_reading(table: Table, items: Items) -> L.Term:
    term: L.Term = viable(table, [items], lambda session: session.context(table.now).read(items)).draft.term
    return term


def interpreted(table: Table, items: Items) -> L.Term:
    """As `first_reading`, for a caller who gets no doubts, and so must get no part that stays whole."""
    found = viable(table, [items], lambda session: session.context(table.now).read(items))
    for doubt in found.session.wholes:
        raise Unreadable(doubt.text, doubt.span)
    term: L.Term = found.draft.term
    return term


def closed_definitions(table: Table) -> tuple[L.Defined | L.Function, ...]:
    found = []
    for *_, meaning in table.meanings.whole().values():
        if meaning.definition and not meaning.definition.index:
            context = present(table)
            if draft := finished(context.session, partial(context.draft, symbol(meaning.name))).draft:
                found.append(draft.term.function if isinstance(draft.term, L.Call) else draft.term)
    return tuple(dict.fromkeys(term for term in found if isinstance(term, L.Defined | L.Function)))
