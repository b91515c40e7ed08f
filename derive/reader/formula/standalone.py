"""Reading a statement or a term on its own, apart from any step."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from derive import language as L
from derive.reader.formula.choices import Chooser, Inapplicable
from derive.reader.formula.elaboration.context import Context, current_context
from derive.reader.formula.elaboration.open_sizes import solve
from derive.reader.formula.elaboration.passes import Discoveries, explore_with_fallback
from derive.reader.formula.elaboration.state import ElaborationState
from derive.reader.formula.errors import FormulaError, Unmodelled, Unreadable
from derive.reader.formula.meanings import Pinned, SymbolInfo
from derive.reader.formula.parsing.items import Items
from derive.reader.formula.parsing.syntax import symbol
from derive.reader.formula.table import Standalone, Table
from derive.reader.formula.typed import Typed


class ValidReading(NamedTuple):
    """The likeliest reading of a statement or a term, and the options on which all its readings agree."""

    state: ElaborationState
    typed: Typed
    is_settled: bool
    pinned: Pinned


def valid_reading(
    table: Table,
    formulas: Sequence[Items],
    read: Callable[[ElaborationState], Typed],
    *,
    is_lenient: bool = False,
) -> ValidReading:
    """Elaborate the formulas in each reading. Raises `FormulaError` if none is well-formed."""

    def attempt(chooser: Chooser, discoveries: Discoveries) -> tuple[ElaborationState, Typed, bool, L.Node]:
        state = ElaborationState(
            table, chooser, formulas, discoveries=discoveries, is_stating=True, is_lenient=is_lenient
        )
        typed = read(state)
        is_settled = state.is_settled(typed)
        solve(state, typed.span)
        return state, typed, is_settled, typed.term

    explored = explore_with_fallback(
        lambda chooser, discoveries: discoveries.run(partial(attempt, chooser, discoveries))
    )
    if explored.clash:
        raise explored.clash
    (first, (state, typed, is_settled, _)), *others = explored.readings
    agreed = {
        a: option for a, option in first.made.items() if all(c.made.get(a) == option for c, _ in others)
    }
    return ValidReading(state, typed, is_settled and not others, agreed)


def standalone_result(state: ElaborationState, read: Callable[[], Typed]) -> Standalone:
    """Run `read` for the cache. The result has no term if it fails, or if its shapes depend on a step."""
    uses: tuple[SymbolInfo, ...] = ()
    try:
        typed = read()
        uses = tuple(typed.meanings)
        if state.is_settled(typed):
            solve(state, typed.span)
            return state.standalone_result(typed)
    except (Inapplicable, Unmodelled):
        pass
    except FormulaError as error:
        return Standalone(None, uses, error=error)
    return Standalone(None, uses)


def first_reading(table: Table, items: Items, *, allows_opaque: bool = True) -> L.Term:
    """The likeliest term. A caller who cannot pass on doubts should not allow uninterpreted parts."""
    found = valid_reading(table, [items], lambda state: Context.at(state, table.now).read(items))
    for doubt in () if allows_opaque else found.state.wholes:
        raise Unreadable(doubt.text, doubt.span)
    term: L.Term = found.typed.term
    return term


def closed_definitions(table: Table) -> tuple[L.Defined | L.Function, ...]:
    found = []
    for *_, meaning in table.meanings.whole().values():
        if meaning.definition and not meaning.definition.index:
            context = current_context(table)
            if typed := standalone_result(
                context.state, partial(context.elaborate, symbol(meaning.name))
            ).typed:
                found.append(typed.term.function if isinstance(typed.term, L.Call) else typed.term)
    return tuple(dict.fromkeys(term for term in found if isinstance(term, L.Defined | L.Function)))
