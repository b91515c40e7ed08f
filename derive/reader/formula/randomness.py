"""Which symbols under a moment are random, where no statement says."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from derive import language as L
from derive.language.claims import random_symbols
from derive.language.moments import Moment
from derive.language.provisos import moments_in
from derive.reader.doubts import Doubt, Kind
from derive.reader.formula.results import Usage
from derive.reader.formula.table import Meaning


def guessed(
    statement: L.Statement,
    given: Sequence[L.Statement],
    meanings: Iterable[Meaning],
    marked: Iterable[str] | None,
) -> tuple[list[L.Statement], list[Doubt]]:
    """The symbols to take as random, and the doubts. A fixed symbol is a special case of a random one.

    So all open symbols are random, unless the convention applies. Then `marked` are the names that the step
    itself shows to be random, and any other is fixed if it is a matrix or also stands outside every moment.
    """
    nodes = [node for node in (statement, *given) if moments_in(node) or isinstance(node, L.Gaussian)]
    if not moments_in(*nodes):
        return [], []
    by_name = {meaning.name.latex: meaning for meaning in meanings}
    sure = set(random_symbols(tuple(each for each in given if not isinstance(each, L.Relation))))
    everywhere = L.free_symbols(statement, *given)
    owners = {s: m for s in everywhere if s not in sure and (m := by_name.get(s.name)) and m.may_be_random}
    groups = [[s for s in L.free_symbols(moment) if s in owners] for moment in moments_in(*nodes)]
    inside = dict.fromkeys(symbol for group in groups for symbol in group)
    outside = {symbol for node in nodes for symbol in _outside(node, set())}
    keys = set(marked or ())

    def is_coefficient(symbol: L.Symbol) -> bool:
        return symbol in outside or L.ONE not in symbol.shape

    random = {
        symbol: None
        for symbol, meaning in owners.items()
        if Usage.RANDOM in meaning.usage
        or (symbol in inside and (marked is None or meaning.name.key in keys or not is_coefficient(symbol)))
    }
    letters = {by_name[s.name].name.letter for s in (*sure, *random) if s.name in by_name}
    random |= {s: None for s in inside if letters.intersection(owners[s].name.script_letters)}
    for moment, group in zip(moments_in(*nodes), groups, strict=True):
        if not any(symbol in sure or symbol in random for symbol in L.free_symbols(moment)):
            random |= dict.fromkeys(group)
    doubts = [
        Doubt(Kind.GUESS, f"{symbol.name} is taken to be random", remedy=f"{symbol.name} is random")
        if symbol in random
        else Doubt(Kind.GUESS, f"{symbol.name} is taken not to be random")
        for symbol in {**random, **inside}
    ]
    return list(map(L.Random, random)), doubts


def _outside(node: L.Node, seen: set[L.Node]) -> Iterator[L.Symbol]:
    if isinstance(node, L.Symbol):
        yield node
    elif not isinstance(node, Moment) and node not in seen:
        seen.add(node)
        for child in node.children[isinstance(node, L.Gaussian) :]:
            yield from _outside(child, seen)
