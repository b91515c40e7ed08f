"""A step with all that is assumed for it, in each of its readings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from derive import language as L
from derive.reader.formula import calculus, facts, symbols  # noqa: F401  (importing calculus registers its rules)
from derive.reader.formula.choices import Chooser, Inapplicable, Standing, explore
from derive.reader.formula.drafts import Draft, Finished, Session, located, node
from derive.reader.formula.errors import FormulaError, ShapeClash
from derive.reader.formula.items import Items
from derive.reader.formula.results import Origin, Reading, Stated
from derive.reader.formula.syntax import Syntax
from derive.reader.formula.table import Fact, Meaning, Table


class Sides(NamedTuple):
    lhs: Items
    sign: str
    rhs: Items


def alone(table: Table, fact: Fact) -> Finished:
    return Session(table, Chooser()).finished(fact, lambda session: facts.statement(session, fact))


def closed_statements(table: Table) -> tuple[Stated, ...]:
    session = Session(table, Chooser())
    random = randomness(session, [meaning for meaning in table.all if meaning.is_declared])
    closed = [(draft, fact.origin) for fact in table.facts if (draft := alone(table, fact).draft)]
    return tuple(Stated(draft.term, origin) for draft, origin in random + closed)


def closed_definitions(table: Table) -> tuple[L.Defined | L.Function, ...]:
    found = []
    for *_, meaning in table.meanings.values():
        if meaning.definition and not meaning.definition.index:
            session = Session(table, Chooser())
            syntax = Syntax("symbol", meaning.name.head.span, name=meaning.name)
            with suppress(FormulaError, Inapplicable):
                draft = session.context(table.now).draft(syntax)
                if not (session.undeclared or session.chooser.is_open):
                    session.solve(syntax.span)
                    found.append(draft.term.function if isinstance(draft.term, L.Call) else draft.term)
    return tuple(dict.fromkeys(term for term in found if isinstance(term, L.Defined | L.Function)))


def randomness(session: Session, meanings: Sequence[Meaning]) -> list[tuple[Draft, Origin]]:
    found = []
    for meaning in meanings:
        if meaning.randomised and not meaning.definition and not meaning.is_dimension:
            symbol = symbols.value(session.context(0), meaning, meaning.name.head.span)
            found.append((node(L.Random, symbol.shape, symbol.span, symbol), meaning.randomised))
    return found


def readings(table: Table, step: Sides, premises: Sequence[Sides]) -> tuple[Reading, ...]:
    failed: list[Reading] = []
    on_their_own = [(fact, alone(table, fact)) for fact in table.facts]

    def attempt(chooser: Chooser) -> Reading:
        sides = [step, *premises]
        session = Session(table, chooser, [side for link in sides for side in (link.lhs, link.rhs)])
        context = session.context(table.now)
        claimed = facts.relation(replace(context, free_indices=session.free_indices), *step)
        supposed = [facts.relation(session.context(table.now), *premise) for premise in premises]
        used = dict.fromkeys(meaning for draft in (claimed, *supposed) for meaning in draft.meanings)
        related, assumed = _hypotheses(session, on_their_own, used)
        declared = [m for m in table.all if m.is_declared]
        assumed = randomness(session, list(dict.fromkeys((*declared, *related)))) + assumed
        try:
            session.solve(claimed.span)
            stated = tuple(Stated(draft.term, origin) for draft, origin in assumed)
            with located(claimed.span):
                claim = L.Claim(
                    claimed.term, (*(s.statement for s in stated), *(draft.term for draft in supposed))
                )
        except ShapeClash as clash:
            failed.append(_reading(session, used, related, None, clash))
            raise
        return replace(_reading(session, used, related, claim, None), stated=stated)

    explored = explore(attempt)
    if explored.clash:
        reading = next(reading for reading in failed if reading.clash is explored.clash)
        return (replace(reading, doubts=(*reading.doubts, *explored.doubts)),)
    has_preferred = any(not chooser.departures(Standing.DEFENCE) for chooser, _ in explored.readings)
    found: dict[object, Reading] = {}
    for chooser, reading in explored.readings:
        caveats = [f"it needs the less usual reading, {how}" for how in chooser.departures(Standing.DEFENCE)]
        named = {
            a.notation: a.options[option]
            for a, option in chooser.made.items()
            if option or a.standing is Standing.EQUAL
        }
        if same := found.get(reading.claim):
            shared = {key: option for key, option in same.choices.items() if named.get(key) == option}
            found[reading.claim] = replace(same, choices=shared)
        else:
            found[reading.claim] = replace(
                reading,
                choices=named,
                doubts=(*reading.doubts, *explored.doubts),
                caveats=(*reading.caveats, *(caveats if has_preferred else ())),
            )
    return tuple(found.values())


def _hypotheses(
    session: Session, on_their_own: Sequence[tuple[Fact, Finished]], used: dict[Meaning, None]
) -> tuple[dict[Meaning, None], list[tuple[Draft, Origin]]]:
    """The symbols that hypotheses tie to the step, and the hypotheses. Those that are no longer read cast doubt."""
    related, tied = dict(used), set[Fact]()
    while True:
        before = len(tied)
        for fact, found in on_their_own:
            subjects = [meaning for meaning in found.uses if not meaning.is_dimension] or found.uses
            if fact not in tied and (not found.uses or any(meaning in related for meaning in subjects)):
                tied.add(fact)
                related.update(dict.fromkeys(found.uses))
        if len(tied) == before:
            break
    assumed = []
    session.is_stating = True
    for fact, found in on_their_own:
        if found.draft:
            assumed.append((found.draft, fact.origin))
        if fact not in tied:
            continue
        session.doubts += found.doubts
        session.caveats += found.caveats
        if found.error:
            session.doubts.append(f"`{fact.origin.text}` no longer fits: {found.error.message}")
        elif not found.draft:
            assumed.append((facts.statement(session, fact), fact.origin))
    return related, assumed


def _reading(
    session: Session,
    used: dict[Meaning, None],
    related: dict[Meaning, None],
    claim: L.Claim | None,
    clash: ShapeClash | None,
) -> Reading:
    inferred = session.inferred
    doubts = (
        [f"{', '.join(inferred)} {'are' if len(inferred) > 1 else 'is'} not declared"] if inferred else []
    )
    doubts += [*session.doubts, *(meaning.doubt for meaning in related if meaning.doubt)]
    declarations = dict.fromkeys(origin for meaning in used for origin in meaning.origins)
    return Reading(
        claim,
        clash,
        {},
        inferred,
        tuple(declarations),
        tuple(dict.fromkeys(doubts)),
        tuple(dict.fromkeys(session.caveats)),
    )


def viable(
    table: Table, formulas: Sequence[Items], read: Callable[[Session], Draft]
) -> list[tuple[Session, Draft]]:
    """The readings of a statement or a term that have a meaning. Raises if there is none."""

    def attempt(chooser: Chooser) -> tuple[Session, Draft]:
        session = Session(table, chooser, formulas, is_stating=True)
        draft = read(session)
        session.solve(draft.span)
        draft.term  # noqa: B018  (building it is the last check)
        return session, draft

    explored = explore(attempt)
    if explored.clash:
        raise explored.clash
    return [found for _, found in explored.readings]
