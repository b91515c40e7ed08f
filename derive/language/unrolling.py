"""Other members of a recurrence, and one of its updates written out."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import cast

from derive.language.binding import fresh, substitute
from derive.language.node import Node, per_node
from derive.language.ops.indexed import Counter
from derive.language.ops.recurrences import Iterate, Previous, Recurrence, moved
from derive.language.terms import Symbol, Term, size_term


def member(iterate: Iterate, name: str, stop: Term) -> Iterate:
    """The sequence `name` of the same recurrence, when the counter has run to `stop`."""
    old = iterate.variable
    counter = Counter(old.name, old.start, stop)
    if counter is not old and counter in iterate.body.parts:
        counter = fresh(counter, iterate)
    return Iterate(substitute(Recurrence(name, iterate.body.updates), {old: counter}), counter)


def with_previous(step: Term, value: Callable[[Previous], Term]) -> Term:
    """An update with a value for each earlier member. No value may hold a variable that the update binds."""

    @cache
    def visit(node: Node) -> Node:
        if isinstance(node, Previous):
            return value(node)
        return node if isinstance(node, Iterate) else node.map(visit)

    return cast(Term, visit(step))


@per_node
def opened(iterate: Iterate) -> tuple[dict[str, Term], dict[Symbol, Previous]]:
    """Each update by name, with a new symbol for each earlier member, and the member that each stands for."""
    symbols: dict[Previous, Symbol] = {}
    for part in iterate.previous:
        symbols[part] = fresh(Symbol(part.name, *map(size_term, part.shape)), iterate, *symbols.values())
    steps = {each.name: with_previous(each.step, symbols.__getitem__) for each in iterate.body.updates}
    return steps, {symbol: part for part, symbol in symbols.items()}


def earlier_members(iterate: Iterate, at: Term) -> dict[Symbol, Term]:
    """The value of each symbol of `opened`, in the update where the counter is `at`."""
    parts = opened(iterate)[1].items()
    return {symbol: member(iterate, part.name, moved(at, -int(part.lag.value))) for symbol, part in parts}


def unrolled(iterate: Iterate, name: str, at: Term) -> Term:
    """The update of `name` where the counter is `at`, in the members before it."""
    return substitute(opened(iterate)[0][name], {iterate.variable: at, **earlier_members(iterate, at)})
