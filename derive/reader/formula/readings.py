"""A step with all that is assumed for it, in each of its readings."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from derive import language as L
from derive.reader.formula.choices import Chooser, Explored, Inapplicable, Standing, explore
from derive.reader.formula.drafting import facts, symbols
from derive.reader.formula.drafting.drafts import Draft, Finished, Session, located, node, present
from derive.reader.formula.errors import FormulaError, ShapeClash, Unreadable
from derive.reader.formula.parsing.items import Items
from derive.reader.formula.parsing.syntax import symbol
from derive.reader.formula.results import Origin, Reading, Stated
from derive.reader.formula.table import Fact, Meaning, Pinned, Table

MAX_HYPOTHESES = 200

_Assumed = list[tuple[Draft, Origin]]


class Sides(NamedTuple):
    lhs: Items
    sign: str
    rhs: Items


class Viable(NamedTuple):
    """The likeliest reading of a statement or a term, and the options on which all its readings agree."""

    session: Session
    draft: Draft
    pinned: Pinned


def viable(table: Table, formulas: Sequence[Items], read: Callable[[Session], Draft]) -> Viable:
    """Raises `FormulaError` if no reading has a meaning."""

    def attempt(chooser: Chooser) -> tuple[Session, Draft, L.Node]:
        session = Session(table, chooser, formulas, is_stating=True)
        draft = read(session)
        session.solve(draft.span)
        return session, draft, draft.term

    explored = explore(attempt)
    if explored.clash:
        raise explored.clash
    (first, (session, draft, _)), *others = explored.readings
    agreed = {
        a: option for a, option in first.made.items() if all(c.made.get(a) == option for c, _ in others)
    }
    return Viable(session, draft, agreed)


def first_reading(table: Table, items: Items) -> L.Term:
    term: L.Term = viable(table, [items], lambda session: session.context(table.now).read(items)).draft.term
    return term


def closed_statements(table: Table) -> tuple[Stated, ...]:
    random = _randomness(present(table).session, (meaning for meaning in table.all if meaning.is_declared))
    closed = [(draft, fact.origin) for fact in table.facts if (draft := _alone(table, fact).draft)]
    return tuple(Stated(draft.term, origin) for draft, origin in random + closed)


def closed_definitions(table: Table) -> tuple[L.Defined | L.Function, ...]:
    found = []
    for *_, meaning in table.meanings.values():
        if meaning.definition and not meaning.definition.index:
            context = present(table)
            with suppress(FormulaError, Inapplicable):
                draft = context.draft(symbol(meaning.name))
                if context.session.closes(draft):
                    found.append(draft.term.function if isinstance(draft.term, L.Call) else draft.term)
    return tuple(dict.fromkeys(term for term in found if isinstance(term, L.Defined | L.Function)))


def _alone(table: Table, fact: Fact) -> Finished:
    return present(table).session.finished(fact, lambda session: facts.statement(session, fact))


def _randomness(session: Session, meanings: Iterable[Meaning]) -> _Assumed:
    found = []
    for meaning in dict.fromkeys(meanings):
        if meaning.randomised and not meaning.definition and not meaning.is_dimension:
            draft = symbols.value(session.context(meaning.since), meaning, meaning.name.head.span)
            found.append((node(L.Random, draft.shape, draft.span, draft), meaning.randomised))
    return found


def readings(table: Table, step: Sides, premises: Sequence[Sides]) -> tuple[Reading, ...]:
    if len(table.facts) > MAX_HYPOTHESES:
        # A new declaration can change what any of them means, so each step pays for them all.
        raise Unreadable(
            f"over {MAX_HYPOTHESES} hypotheses are in force", help="forget them with `verify: reset`"
        )
    clashes: dict[ShapeClash, Reading] = {}
    hypotheses = {fact: _alone(table, fact) for fact in table.facts}

    def attempt(chooser: Chooser) -> Reading:
        reading = _read(Session(table, chooser), step, premises, hypotheses)
        if reading.clash:
            clashes[reading.clash] = reading
            raise reading.clash
        return reading

    explored = explore(attempt)
    found = [clashes[explored.clash]] if explored.clash else _named(explored)
    return tuple(replace(reading, doubts=(*reading.doubts, *explored.doubts)) for reading in found)


def _read(
    session: Session, step: Sides, premises: Sequence[Sides], hypotheses: dict[Fact, Finished]
) -> Reading:
    table = session.table
    session.formulas = [side for link in (step, *premises) for side in (link.lhs, link.rhs)]
    claimed = facts.relation(replace(session.context(table.now), free_indices=session.free_indices), *step)
    supposed = [facts.relation(session.context(table.now), *premise) for premise in premises]
    used = [meaning for draft in (claimed, *supposed) for meaning in draft.meanings]
    related, assumed = _assumed(session, hypotheses, used)
    random = _randomness(session, (*(meaning for meaning in table.all if meaning.is_declared), *related))
    claim, clash, stated = None, None, list[Stated]()
    try:
        session.solve(claimed.span)
        stated = [Stated(draft.term, origin) for draft, origin in random + assumed]
        given = (*(each.statement for each in stated), *(draft.term for draft in supposed))
        with located(claimed.span):
            claim = L.Claim(claimed.term, given)
    except ShapeClash as error:
        clash = error
    inferred = session.inferred
    doubts = [f"{', '.join(inferred)} {'are' if len(inferred) > 1 else 'is'} not declared"] * bool(inferred)
    doubts += [*session.doubts, *(meaning.doubt for meaning in related if meaning.doubt)]
    return Reading(
        claim=claim,
        clash=clash,
        choices={},
        inferred=inferred,
        declarations=tuple(dict.fromkeys(origin for meaning in used for origin in meaning.origins)),
        doubts=tuple(dict.fromkeys(doubts)),
        caveats=tuple(dict.fromkeys(session.caveats)),
        stated=tuple(stated),
    )


def _assumed(
    session: Session, hypotheses: dict[Fact, Finished], used: Sequence[Meaning]
) -> tuple[list[Meaning], _Assumed]:
    """The symbols that hypotheses tie to the step; and the hypotheses that are tied to it, or closed."""
    related, loose = dict.fromkeys(used), dict(hypotheses)
    while tied := [fact for fact, alone in loose.items() if _concerns(alone, related)]:
        for fact in tied:
            related.update(dict.fromkeys(loose.pop(fact).uses))
    session.is_stating = True
    assumed = []
    for fact, alone in hypotheses.items():
        if alone.draft:
            assumed.append((alone.draft, fact.origin))
        if fact in loose:
            continue
        session.doubts += alone.doubts
        session.caveats += alone.caveats
        if alone.error:
            session.doubts.append(f"`{fact.origin.text}` no longer fits: {alone.error.message}")
        elif not alone.draft:
            assumed.append((facts.statement(session, fact), fact.origin))
    return list(related), assumed


def _concerns(hypothesis: Finished, related: dict[Meaning, None]) -> bool:
    """Dimensions tie nothing together, unless a hypothesis is about them alone."""
    subjects = [meaning for meaning in hypothesis.uses if not meaning.is_dimension] or hypothesis.uses
    return not subjects or any(meaning in related for meaning in subjects)


def _named(explored: Explored[Reading]) -> list[Reading]:
    """The readings with their choices. Choices that lead to the same claim are no choices."""
    has_usual = any(not chooser.departures(Standing.DEFENCE) for chooser, _ in explored.readings)
    found: dict[L.Claim | None, Reading] = {}
    for chooser, reading in explored.readings:
        if same := found.get(reading.claim):
            shared = {key: how for key, how in same.choices.items() if chooser.named.get(key) == how}
            found[reading.claim] = replace(same, choices=shared)
        else:
            unusual = chooser.departures(Standing.DEFENCE) if has_usual else []
            caveats = (
                *reading.caveats,
                *(f"it holds only in a less usual reading: {how}" for how in unusual),
            )
            found[reading.claim] = replace(reading, choices=chooser.named, caveats=caveats)
    return list(found.values())
