"""One reading of a step: its claim under all that is assumed for it, and the doubts about that."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from derive import language as L
from derive.language.printing import latex
from derive.language.provisos import moments_in
from derive.reader.doubts import AMBIGUITY, GAP, GUESS, MISREADING, Doubt
from derive.reader.formula import randomness
from derive.reader.formula.drafting import facts, series, symbols
from derive.reader.formula.drafting.drafts import Draft, node, refusal
from derive.reader.formula.drafting.hindsight import Again
from derive.reader.formula.drafting.session import Session
from derive.reader.formula.errors import ShapeClash, Unreadable
from derive.reader.formula.hypotheses import Bearing, bearing_on
from derive.reader.formula.parsing.items import Items, Kind, scripted
from derive.reader.formula.results import Origin, Reading, Stated, Usage
from derive.reader.formula.table import Meaning

MAX_HYPOTHESES = 1_000  # that bear on one step

_Assumed = list[tuple[Draft, Origin]]


class Sides(NamedTuple):
    lhs: Items
    sign: str
    rhs: Items


def read(session: Session, step: Sides, premises: Sequence[Sides]) -> Reading:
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
    wholes = [meaning.name for meaning in used if meaning.name.head.kind is Kind.WHOLE]
    bearing = bearing_on(
        table, [*used, *(m for name in wholes for m in context.lexicon.hidden_in(name).values())]
    )
    if len(bearing.all) > MAX_HYPOTHESES:
        message = f"over {MAX_HYPOTHESES:,} hypotheses bear on this step"
        raise Unreadable(message, help="forget them with `verify: reset`")
    assumed, related = _assumed(session, bearing), bearing.related
    if session.hindsight.is_stale:
        raise Again
    random = _randomness(session, (*bearing.symbols, *related))
    claim, clash, stated = None, None, list[Stated]()
    try:
        session.solve(claimed.span)
        stated = [Stated(draft.term, origin) for draft, origin in random + assumed]
        given = (*(each.statement for each in stated), *(draft.term for draft in supposed))
        meanings = (*used, *related, *(meaning for draft, _ in assumed for meaning in draft.meanings))
        claim = _claim(claimed, (*randomness.guessed(session, claimed.term, given, meanings), *given))
    except ShapeClash as error:
        clash = error
    doubts = [*_of_shapes(session), *_of_symbols(session, related), *session.doubts]
    return Reading(
        claim=claim,
        clash=clash,
        choices={},
        inferred=session.inferred,
        declarations=tuple(dict.fromkeys(origin for meaning in used for origin in meaning.origins)),
        doubts=tuple(dict.fromkeys(doubts)),
        stated=tuple(stated),
        wholes=tuple(dict.fromkeys(session.wholes)),
        is_collapsed=session.is_collapsed,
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
        draft = None if fact in bearing.tied and session.is_reindexed(alone) else alone.draft
        if draft:
            assumed.append((draft, fact.origin))
        if fact not in bearing.tied:
            continue
        session.doubts += alone.doubts
        if alone.error:
            session.doubt(AMBIGUITY, f"`{fact.origin.text}` no longer fits: {alone.error.message}")
        elif not draft:
            assumed.append((facts.statement(session, fact), fact.origin))
        elif moments_in(draft.term) or not isinstance(draft.term, L.Relation | L.Property):
            session.laws.add("")
    return assumed


def _randomness(session: Session, meanings: Iterable[Meaning]) -> _Assumed:
    found = []
    for meaning in dict.fromkeys(meanings):
        is_in_sight = meaning in session.plain or (meaning.is_declared and meaning not in session.members)
        if meaning.randomised and is_in_sight and not meaning.definition and not meaning.is_dimension:
            draft = symbols.value(session.context(meaning.since), meaning, meaning.name.head.span)
            found.append((node(L.Random, draft.shape, draft.span, draft), meaning.randomised))
    return found


def _of_shapes(session: Session) -> Iterator[Doubt]:
    """What is not known of the undeclared symbols, and what is guessed."""
    for meaning, unsolved in session.undeclared.items():
        name, span, (rows, cols) = meaning.name.latex, meaning.name.head.span, session.solver.shape(unsolved)
        is_whole = meaning.name.head.kind is Kind.WHOLE
        remedy = (
            "" if is_whole or session.solver.unknowns(rows, cols) else rf"{name} \in {_space(rows, cols)}"
        )
        if not is_whole:
            yield Doubt(GAP, f"{name} is not declared", span, remedy)
        if session.conventions and meaning in session.conventions.made and cols == L.ONE:
            yield Doubt(
                GUESS, f"{name} is taken to be a {'scalar' if rows == L.ONE else 'column'}", span, remedy
            )


def _space(rows: L.Size, cols: L.Size) -> str:
    sizes = [latex(L.size_term(size)) for size in ([rows] if cols == L.ONE else [rows, cols])]
    return r"\mathbb{R}" + ("" if rows == cols == L.ONE else scripted("^", r" \times ".join(sizes)))


def _of_symbols(session: Session, related: Sequence[Meaning]) -> Iterator[Doubt]:
    for meaning in related:
        if meaning.doubt:
            yield meaning.doubt
        if Usage.COMPLEX in meaning.usage:
            yield Doubt(MISREADING, f"{meaning.name.latex} is complex, and only real numbers are checked")
    for gap in session.table.gaps:
        if any(gap.bears_on(meaning.name) for meaning in related):
            yield gap.doubt
