"""Which symbols of an event are random: the X of P(X > t) and of E[y | X = x] is, and the t and x are not."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from derive import language as L
from derive.language.claims import event_symbols
from derive.language.observations import observed_values
from derive.language.provisos import moments_in
from derive.reader.formula.meanings import SymbolInfo
from derive.reader.formula.results import Usage


class EventRoles(NamedTuple):
    named: tuple[L.Symbol, ...] = ()  # they name events, and so are surely random
    subjects: tuple[L.Symbol, ...] = ()  # they are alone on the random side of an event
    bounds: tuple[L.Symbol, ...] = ()  # they stand on its other side
    fixed: tuple[L.Symbol, ...] = ()  # they are surely not random


def event_roles(
    nodes: Sequence[L.Statement],
    owners: Mapping[L.Symbol, SymbolInfo],
    random: Collection[L.Symbol],
    outside: Collection[L.Symbol],
) -> EventRoles:
    """`random` are surely so, and `outside` also stand outside every moment."""
    inside = dict.fromkeys(part for moment in moments_in(*nodes) for part in moment.parts)

    def is_plain(symbol: L.Symbol) -> bool:
        meaning = owners.get(symbol)
        return meaning is not None and symbol not in random and Usage.RANDOM not in meaning.usage

    def is_small(symbol: L.Symbol) -> bool:
        return is_plain(symbol) and not (owners[symbol].name.is_capital or owners[symbol].name.is_opaque)

    def rank(side: L.Term) -> tuple[bool, ...]:
        symbols = L.free_symbols(side)
        return any(s in random for s in symbols), not all(map(is_small, symbols)), bool(symbols)

    events = [part for part in inside if isinstance(part, L.Relation)]
    sides = [sorted((each.lhs, each.rhs), key=rank, reverse=True) for each in events]
    values = [each.rhs for each in events if each.sign == "="]
    subjects = [symbols[0] for side, _ in sides if len(symbols := L.free_symbols(side)) == 1]
    bounds = [s for _, side in sides for s in L.free_symbols(side) if is_small(s) and s not in subjects]
    fixed = [x for node in nodes for x in observed_values(node) if x in bounds]
    means = L.free_symbols(
        *(each.rhs for each in nodes[1:] if isinstance(each, L.Relation) and _is_mean(each))
    )
    fixed += (s for s in means if is_small(s) or (sides and is_plain(s)))
    if sides and all(rank(side)[0] for side, _ in sides):
        fixed += (s for s in bounds if any(s is side for side in values))
        fixed += (
            s for s in owners if is_small(s) and (s in outside or (s in bounds and owners[s].is_declared))
        )
    return EventRoles(event_symbols(*nodes), tuple(subjects), tuple(bounds), tuple(fixed))


def _is_mean(stated: L.Relation) -> bool:
    """Whether it gives the value of a plain moment, which has nothing random in it."""
    is_plain = isinstance(stated.lhs, L.Moment) and not (stated.lhs.given or stated.lhs.over)
    return stated.sign == "=" and is_plain and not moments_in(stated.rhs)
