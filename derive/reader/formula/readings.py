"""A step with all that is assumed for it, in each of its readings."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from derive import language as L
from derive.reader.formula.choices import Chooser, Explored, Standing, explore
from derive.reader.formula.drafting import facts, series, symbols
from derive.reader.formula.drafting.drafts import Draft, node, refusal
from derive.reader.formula.drafting.session import Session
from derive.reader.formula.errors import ShapeClash, Unreadable
from derive.reader.formula.hypotheses import Bearing, bearing_on
from derive.reader.formula.parsing.items import Items
from derive.reader.formula.results import Origin, Reading, Stated
from derive.reader.formula.table import Meaning, Table

MAX_HYPOTHESES = 1_000  # that bear on one step

_Assumed = list[tuple[Draft, Origin]]


class Sides(NamedTuple):
    lhs: Items
    sign: str
    rhs: Items


def _randomness(session: Session, meanings: Iterable[Meaning]) -> _Assumed:
    found = []
    for meaning in dict.fromkeys(meanings):
        if meaning.randomised and not meaning.definition and not meaning.is_dimension:
            draft = symbols.value(session.context(meaning.since), meaning, meaning.name.head.span)
            found.append((node(L.Random, draft.shape, draft.span, draft), meaning.randomised))
    return found


def readings(table: Table, step: Sides, premises: Sequence[Sides]) -> tuple[Reading, ...]:
    clashes: dict[ShapeClash, Reading] = {}

    def attempt(chooser: Chooser) -> Reading:
        reading = _read(Session(table, chooser), step, premises)
        if reading.clash:
            clashes[reading.clash] = reading
            raise reading.clash
        return reading

    explored = explore(attempt)
    found = [clashes[explored.clash]] if explored.clash else _named(explored)
    if explored.doubts:
        found = [replace(reading, doubts=(*reading.doubts, *explored.doubts)) for reading in found]
    return tuple(found)


def _read(session: Session, step: Sides, premises: Sequence[Sides]) -> Reading:
    table = session.table
    session.formulas = [side for link in (step, *premises) for side in (link.lhs, link.rhs)]
    context = session.context(table.now)
    context.free_indices = session.free_indices
    claimed = facts.relation(context, *step)
    if (
        session.free_indices
        and step.sign == "="
        and (summed := series.by_einstein(context, step.lhs, step.rhs))
    ):
        claimed = facts.relation(context, summed[0], "=", summed[1])
    supposed = [facts.relation(session.context(table.now), *premise) for premise in premises]
    used = [meaning for draft in (claimed, *supposed) for meaning in draft.meanings]
    bearing = bearing_on(table, used)
    if len(bearing.all) > MAX_HYPOTHESES:
        message = f"over {MAX_HYPOTHESES:,} hypotheses bear on this step"
        raise Unreadable(message, help="forget them with `verify: reset`")
    assumed, related = _assumed(session, bearing), bearing.related
    random = _randomness(session, (*bearing.symbols, *related))
    claim, clash, stated = None, None, list[Stated]()
    try:
        session.solve(claimed.span)
        stated = [Stated(draft.term, origin) for draft, origin in random + assumed]
        given = (*(each.statement for each in stated), *(draft.term for draft in supposed))
        claim = _claim(claimed, given)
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


def _claim(claimed: Draft, given: tuple[L.Statement, ...]) -> L.Claim:
    try:
        return L.Claim(claimed.term, given)
    except L.LanguageError as error:
        raise refusal(error, claimed.span) from None


def _assumed(session: Session, bearing: Bearing) -> _Assumed:
    """The closed hypotheses; and the open ones that are tied to the step, read along with it."""
    session.is_stating = True
    assumed = []
    for fact, alone in bearing.all.items():
        if alone.draft:
            assumed.append((alone.draft, fact.origin))
        if fact not in bearing.tied:
            continue
        session.doubts += alone.doubts
        session.caveats += alone.caveats
        if alone.error:
            session.doubts.append(f"`{fact.origin.text}` no longer fits: {alone.error.message}")
        elif not alone.draft:
            assumed.append((facts.statement(session, fact), fact.origin))
    return assumed


def _named(explored: Explored[Reading]) -> list[Reading]:
    """The readings with their choices. Choices that lead to the same claim are no choices."""
    if len(explored.readings) == 1 and not explored.readings[0][0].made:
        return [explored.readings[0][1]]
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
