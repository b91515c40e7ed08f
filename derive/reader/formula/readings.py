"""A step with all that is assumed for it, in each of its readings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from derive import language as L
from derive.language.printing import latex
from derive.reader.doubts import AMBIGUITY, GAP, GUESS, MISREADING, UNUSUAL, Doubt
from derive.reader.formula import randomness
from derive.reader.formula.choices import Chooser, Explored, Standing, explore
from derive.reader.formula.drafting import facts, series, symbols
from derive.reader.formula.drafting.conventions import Conventions, usage_around
from derive.reader.formula.drafting.drafts import Draft, node, refusal
from derive.reader.formula.drafting.session import Session
from derive.reader.formula.errors import FormulaError, ShapeClash, Unreadable
from derive.reader.formula.hypotheses import Bearing, bearing_on
from derive.reader.formula.parsing.items import Items, scripted
from derive.reader.formula.results import Origin, Reading, Stated, Usage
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


def readings(
    table: Table, step: Sides, premises: Sequence[Sides], *, by_convention: bool
) -> tuple[Reading, ...]:
    clashes: dict[ShapeClash, Reading] = {}

    def attempt(chooser: Chooser) -> Reading:
        likeliest = _by_convention(table, chooser, step, premises) if by_convention else None
        reading = likeliest or _read(Session(table, chooser), step, premises)
        if reading.clash:
            clashes[reading.clash] = reading
            raise reading.clash
        return reading

    explored = explore(attempt)
    found = [clashes[explored.clash]] if explored.clash else _named(explored)
    if explored.doubts:
        doubts = [Doubt(AMBIGUITY, text) for text in explored.doubts]
        found = [replace(reading, doubts=(*reading.doubts, *doubts)) for reading in found]
    return tuple(found)


def _by_convention(table: Table, chooser: Chooser, step: Sides, premises: Sequence[Sides]) -> Reading | None:
    """With the likeliest shapes, less those that must go for the rest to fit."""
    usage = usage_around(table, (side for link in (step, *premises) for side in (link.lhs, link.rhs)))

    def attempt(conventions: Conventions) -> Reading | None:
        trial = Chooser(chooser.plan)
        try:
            reading = _read(Session(table, trial, conventions=conventions), step, premises)
        except FormulaError:
            return None
        if reading.claim:
            chooser.made |= trial.made
        return reading if reading.claim else None

    first = Conventions(usage)
    return attempt(first) or next(
        filter(None, (attempt(Conventions(usage, d)) for d in first.retreats())), None
    )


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
        meanings = dict.fromkeys((*used, *related, *(m for draft, _ in assumed for m in draft.meanings)))
        guessed, guesses = randomness.guessed(claimed.term, given, meanings, _marked_random(session))
        session.doubts += guesses
        claim = _claim(claimed, (*guessed, *given))
    except ShapeClash as error:
        clash = error
    doubts = [*_of_symbols(session, related), *session.doubts]
    return Reading(
        claim=claim,
        clash=clash,
        choices={},
        inferred=session.inferred,
        declarations=tuple(dict.fromkeys(origin for meaning in used for origin in meaning.origins)),
        doubts=tuple(dict.fromkeys(doubts)),
        stated=tuple(stated),
    )


def _marked_random(session: Session) -> list[str] | None:
    """By convention, the names that the step itself shows to be random."""
    if session.conventions is None:
        return None
    shown = [key for key, usage in session.conventions.usage.items() if Usage.RANDOM in usage]
    return [*shown, *(meaning.name.key for meaning in session.averaged)]


def _of_symbols(session: Session, related: Iterable[Meaning]) -> Iterator[Doubt]:
    """What is not known of the symbols, and what is guessed."""
    for meaning, shape in session.undeclared.items():
        name, span = meaning.name.latex, meaning.name.head.span
        rows, cols = shape = session.solver.shape(shape)
        remedy = "" if session.solver.unknowns(rows, cols) else rf"{name} \in {_space(shape)}"
        yield Doubt(GAP, f"{name} is not declared", span, remedy)
        if session.conventions and meaning in session.conventions.made and cols == L.ONE:
            yield Doubt(
                GUESS, f"{name} is taken to be a {'scalar' if rows == L.ONE else 'column'}", span, remedy
            )
    for meaning in related:
        if meaning.doubt:
            yield meaning.doubt
        if Usage.COMPLEX in meaning.usage:
            yield Doubt(MISREADING, f"{meaning.name.latex} is complex, and only real numbers are checked")


def _space(shape: L.Shape) -> str:
    sizes = [latex(L.size_term(size)) for size in (shape[:1] if shape.is_column else shape)]
    return r"\mathbb{R}" + ("" if shape.is_scalar else scripted("^", r" \times ".join(sizes)))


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
        if alone.error:
            session.doubt(AMBIGUITY, f"`{fact.origin.text}` no longer fits: {alone.error.message}")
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
            doubts = [Doubt(UNUSUAL, f"it is read in a less usual way: {how}") for how in unusual]
            found[reading.claim] = replace(reading, choices=chooser.named, doubts=(*reading.doubts, *doubts))
    return list(found.values())
